// Loading a clip, whose keys may be its own or its track's.
#ifndef WEND_LOAD_CLIPS_H
#define WEND_LOAD_CLIPS_H

#include "load/fields.h"

// clang-format off
#define CLIP_KEYS \
    "steps", "drums", "walk", "choose", "like", "when", "weight", "rate", "gate", "velocity", \
    "volume", "octave", "octaves", "follow", "direction", "rhythm", "phrase", "repeats", \
    "lengths", "leap", "mutate", "memory"
// clang-format on
#define RESERVED_CLIP_KEYS "cc audio bars pickup bpm"

// For a track without `clips` the two are the same.
typedef struct ClipFields {
    Field own;
    Field track;
} ClipFields;

static inline Field wend_clip_field(ClipFields fields, const char *name)
{
    const Field own = wend_field(fields.own, name);
    const Field inherited = wend_field(fields.track, name);
    return own.value || !inherited.value ? own : inherited;
}

// Loads all but its name, its dice and its `when`.
void wend_load_clip(Loader *loader, ClipFields fields, Clip *clip);

// For a clip whose pitches, rate and rhythm have been loaded. Null on failure.
const Generator *wend_load_generator(Loader *loader, ClipFields fields, const Clip *clip);

#endif
