// Finds the chord of each bar, or half of one, and writes it as a symbol.
#ifndef WEND_IMPORT_CHORD_TEXT_H
#define WEND_IMPORT_CHORD_TEXT_H

#include "import/state.h"

#include <stdio.h>

typedef struct BarHarmony BarHarmony;

// What sounds in each bar. Null if no bar has enough different notes to make a chord.
const BarHarmony *wend_import_harmony(ImportState *state);

// Writes the value of a section's `chords`.
void wend_chords_write(FILE *out, const ImportState *state, const BarHarmony *harmony,
                       const ImportSection *section);

#endif
