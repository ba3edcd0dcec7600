// Composed chords, in phrases that cadence. Any moment's chord is found without those before it.
#ifndef WEND_COMPOSE_PROGRESSION_H
#define WEND_COMPOSE_PROGRESSION_H

#include "compose/form.h"
#include "compose/mode.h"
#include "compose/pulse.h"
#include "compose/style.h"

typedef struct HarmonicPlan {
    const TuneStyle *style;
    uint64_t seed;
    PulseMeter meter;
    Tick phrase;
    TuneForm form;
} HarmonicPlan;

// The plan of `chords: auto`: sixteen bars as A A B A, over and over. A caller may then put a
// tune's own `style`, `phrase` and `form` into it, so that the chords come back when the tune does.
HarmonicPlan wend_progression_auto(uint64_t seed, int32_t meter_count, int32_t meter_unit);

// The numeral, from 0 for I, that sounds at a time from the plan's start; a TuneMode has its chord.
// `until`, which may be null, gets the time of the next chord, which may be the same one again.
int32_t wend_progression_numeral(const HarmonicPlan *plan, Tick at, Tick *until);

#endif
