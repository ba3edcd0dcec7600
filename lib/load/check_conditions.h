// Warnings about a song's conditions.
#ifndef WEND_LOAD_CHECK_CONDITIONS_H
#define WEND_LOAD_CHECK_CONDITIONS_H

#include "song/song.h"

// Warns of the tracks, clips, sections and triggers that no values let play, and of values under
// which nothing does. False if there is no memory.
bool wend_check_conditions(const WendSong *song, WendDiagnostics *diagnostics);

#endif
