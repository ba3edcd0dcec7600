// A line as a track of the song.
#ifndef WEND_IMPORT_TRACK_TEXT_H
#define WEND_IMPORT_TRACK_TEXT_H

#include "import/score.h"

// `loudest` is the MIDI volume that needs no `volume`.
void wend_import_write_track(Score *score, FILE *out, const Line *line, int32_t loudest);

#endif
