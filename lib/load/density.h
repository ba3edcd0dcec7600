// The limit on notes a second, which keeps every song that loads playable in real time.
#ifndef WEND_LOAD_DENSITY_H
#define WEND_LOAD_DENSITY_H

#include "load/parser.h"

// The mean over one pass.
double wend_notes_per_beat(const Pattern *pattern, Tick slot_length);

// Notes a beat with the densest clip of every track playing. A controller's value counts as one.
double wend_song_density(const WendSong *song);

Tempo wend_fastest_tempo(const WendSong *song);

void wend_check_density(Parser *parser, Text where, double notes_per_beat, Tempo tempo);

#endif
