// The keys of a `tune` clip, and the song that plays a tune with its band.
#ifndef WEND_LOAD_TUNES_H
#define WEND_LOAD_TUNES_H

#include "load/fields.h"

// Whether any of these tracks, which need not have been checked, names a `tune`.
bool wend_tracks_name_tune(Field tracks);

// Reads the style and the part, which decide the defaults of the clip's other keys.
const TuneStyle *wend_load_tune_part(Loader *loader, ClipFields fields, Clip *clip);

// Reads the rest, once the clip has its rate.
void wend_load_tune(Loader *loader, ClipFields fields, const TuneStyle *style, Clip *clip);

// Gives each part of a band the tune that it accompanies, once all the tracks are loaded.
void wend_join_bands(WendSong *song);

// After a failure it returns the first style.
const TuneStyle *wend_parse_style(Parser *parser, Text text);

// A chart's lanes for a tune, whose notes are not known beforehand.
void wend_tune_lanes(ChartLanes *lanes, const WendSong *song, const Clip *clip);

#endif
