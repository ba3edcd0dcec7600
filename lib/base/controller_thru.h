// Shared by the parser of `control` and the MIDI input that sends it.
#ifndef WEND_BASE_CONTROLLER_THRU_H
#define WEND_BASE_CONTROLLER_THRU_H

#include <stdbool.h>
#include <stdint.h>

// Whether a keyboard's controller is passed on to the tracks that it plays. Those that choose a
// sound, set a parameter or a mode, or hold notes as the second and third pedals do, are not.
static inline bool wend_controller_passes_thru(int32_t number)
{
    const bool bank = number == 0 || number == 32;
    const bool parameter = number == 6 || number == 38 || (number >= 96 && number <= 101);
    return !bank && !parameter && number != 66 && number != 69 && number < 120;
}

#endif
