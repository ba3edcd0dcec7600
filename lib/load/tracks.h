// Loading a song's `tracks` and `cues`.
#ifndef WEND_LOAD_TRACKS_H
#define WEND_LOAD_TRACKS_H

#include "load/fields.h"

void wend_load_tracks(Loader *loader, Field tracks, Field cues);

#endif
