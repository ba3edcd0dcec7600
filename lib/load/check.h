// Warnings about a song that loads, but has parts that cannot play as they are written.
#ifndef WEND_LOAD_CHECK_H
#define WEND_LOAD_CHECK_H

#include "song/condition_search.h"
#include "song/song.h"

PRINTF_LIKE(3)
void wend_warn_at(WendDiagnostics *diagnostics, Location where, const char *format, ...);

// Warns of the tracks, clips, sections and triggers that no values let play, and of values under
// which nothing does. False if there is no memory.
bool wend_check_conditions(const WendSong *song, WendDiagnostics *diagnostics);

#endif
