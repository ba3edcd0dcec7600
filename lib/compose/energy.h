// The melody at any energy. Half energy is the tune as composed. Less leaves out its weak notes,
// and more divides its long ones and at last takes it up an octave. No note changes its time or,
// but for that octave, its pitch, so it stays the same tune and may change at any bar line.
#ifndef WEND_COMPOSE_ENERGY_H
#define WEND_COMPOSE_ENERGY_H

#include "compose/parts.h"

void wend_part_melody(PartNotes *part);

#endif
