// Chords to steps, and drums to hits.
#ifndef WEND_IMPORT_STEP_TEXT_H
#define WEND_IMPORT_STEP_TEXT_H

#include "import/state.h"

#include <stdio.h>

// Whole bars of one voice, or of one of its drums.
typedef struct ImportPhrase {
    const ImportBar *bars;
    int32_t bar_count;
    ImportChord *chords;
    size_t count;
} ImportPhrase;

// How a track writes its notes.
typedef struct StepSpelling {
    char keys[KEY_COUNT][WEND_NOTE_NAME_SIZE];
    int32_t velocity; // that needs no mark
    bool quantized;   // small differences of velocity and length get no mark
    bool hits;
    bool compact; // so long a song that its rests could pass the limit
    size_t *losses;
} StepSpelling;

typedef struct StepLayout {
    Tick rate;
    int32_t gate; // in per cent, or 0 for the default
} StepLayout;

// Fills in the step, or failing that the name, of every key.
void wend_spell_keys(StepSpelling *spelling, const WendScale *scale, int32_t octave);

// Chooses the rate and gate that write a clip's lines in the fewest and plainest slots.
StepLayout wend_steps_layout(const ImportPhrase *lines, size_t count, const StepSpelling *spelling);

// Writes one line as a YAML value, with rows after the first indented by `indent`.
void wend_steps_write(FILE *out, const ImportPhrase *phrase, const StepSpelling *spelling,
                      StepLayout layout, int indent);

#endif
