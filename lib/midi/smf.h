// Standard MIDI Files.
#ifndef WEND_MIDI_SMF_H
#define WEND_MIDI_SMF_H

#include "base/event_writer.h"

#include <wend/song.h>

#include <stdio.h>

// A writer of a type 1 file: a conductor track, then each track and cue of the song and of those
// loaded after it, or only those named `only_track`, which must outlive it. It writes when it
// finishes, and never seeks. It needs no beats or bars, which would count towards its limit of
// events. Null if there is no memory.
EventWriter *wend_smf_writer_new(const WendSongInfo *song, const char *only_track, FILE *out);

#endif
