// Loading a clip, whose keys may be its own or its track's.
#ifndef WEND_LOAD_CLIPS_H
#define WEND_LOAD_CLIPS_H

#include "load/fields.h"

// For a track without `clips` the two are the same.
typedef struct ClipFields {
    Field own;
    Field track;
} ClipFields;

static inline Field wend_clip_field(ClipFields fields, SongKey key)
{
    const Field own = wend_field(fields.own, key);
    const Field inherited = wend_field(fields.track, key);
    return own.value || !inherited.value ? own : inherited;
}

// Whether text that could be a number or a param's name is the name.
static inline bool wend_names_a_value(Text text)
{
    double number = 0;
    Text first = wend_text_take_item(&text);
    return !wend_text_empty(first) && !wend_text_is(first, ". _ ~") &&
           !wend_text_take_number(&first, &number);
}

// Loads all but its name, its dice and its `when`.
void wend_load_clip(Loader *loader, ClipFields fields, Track *track, Clip *clip);

void wend_load_control_lanes(Loader *loader, Field cc, Track *track, Clip *clip);

// For a clip whose pitches, rate and rhythm have been loaded.
void wend_load_phrase_rules(Loader *loader, ClipFields fields, bool one_shot, Clip *clip);

// Loads how a track whose clips are there is heard: its instrument, channel, pan and port.
void wend_load_instrument(Loader *loader, Field field, Track *track);

// Gives a channel to each of the song's tracks that names none.
void wend_assign_channels(WendSong *song);

#endif
