// Finds a tune's pitches, by a beam search for the line that costs least under the rules of melody.
#ifndef WEND_COMPOSE_MELODY_H
#define WEND_COMPOSE_MELODY_H

#include "compose/score.h"

void wend_compose_melody(Tune *tune);

// Changes as few pitches as the tune's present chords need. `before` has the `chord_tones` over
// which they were found.
void wend_compose_refit(Tune *tune, const GamutSet *before);

#endif
