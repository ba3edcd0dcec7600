// The bass, the chords and the drums: the style's patterns, over the tune's chords and form.
#ifndef WEND_COMPOSE_BAND_H
#define WEND_COMPOSE_BAND_H

#include "compose/parts.h"

void wend_part_bass(PartNotes *part);
void wend_part_chords(PartNotes *part);
void wend_part_drums(PartNotes *part);

#endif
