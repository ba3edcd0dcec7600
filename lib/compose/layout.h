// The empty score of a tune: its form, its bars and pulses, and the notes that it may use.
#ifndef WEND_COMPOSE_LAYOUT_H
#define WEND_COMPOSE_LAYOUT_H

#include "compose/score.h"

void wend_layout(Tune *tune, const TuneSpec *spec, uint64_t seed);

// Gives it another of the style's forms, with as many phrases. Draw 0 is the first that it had.
void wend_layout_form(Tune *tune, int32_t draw);

// Fills in `chord_tones` and `roots`, once it has `chords`.
void wend_layout_chords(Tune *tune);

// Fills in each note's `accent`, `pulse`, `value` and `same_place`, once they all have their times.
void wend_layout_notes(Tune *tune);

#endif
