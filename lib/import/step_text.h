// Chords to step notation.
#ifndef WEND_IMPORT_STEP_TEXT_H
#define WEND_IMPORT_STEP_TEXT_H

#include "import/state.h"

#include <stdio.h>

// Whole bars of one voice. No note sounds on past them.
typedef struct ImportPhrase {
    const ImportBar *bars;
    int32_t bar_count;
    const ImportChord *chords;
    size_t count;
} ImportPhrase;

// How a track writes its notes.
typedef struct StepSpelling {
    char keys[KEY_COUNT][WEND_NOTE_NAME_SIZE];
    int32_t velocity; // that needs no mark
    int32_t leeway;   // how far from that a velocity may be, and still go without one
} StepSpelling;

typedef struct StepLayout {
    Tick rate;
    int32_t gate; // in per cent, or 0 for the default
    int32_t bars_in_row;
} StepLayout;

// Fills in the step, or failing that the name, of every key. With a null scale all are names.
void wend_spell_keys(StepSpelling *spelling, const WendScale *scale, int32_t octave);

// Chooses the rate and gate that write it in the fewest and plainest slots.
StepLayout wend_steps_layout(const ImportPhrase *phrase, const StepSpelling *spelling);

// Writes the value of `steps`, with rows after the first line indented by `indent`.
void wend_steps_write(FILE *out, const ImportPhrase *phrase, const StepSpelling *spelling,
                      const StepLayout *layout, int indent);

#endif
