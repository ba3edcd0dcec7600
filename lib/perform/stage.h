// What every part of a performance shares: the song, the time, the harmony and the way out.
#ifndef WEND_PERFORM_STAGE_H
#define WEND_PERFORM_STAGE_H

#include "perform/clock.h"
#include "perform/grid.h"
#include "song/command.h"

// `source` is the batch that the event's text lives in, or null.
typedef void (*EventSink)(void *user, const WendEvent *event, Batch *source);

typedef struct Stage {
    const WendSong *song;
    Clock clock;
    Grid grid;
    const WendScale *scale;
    uint32_t last_note_id;
    bool warned_of_range;
    EventSink sink;
    void *user;
} Stage;

#define NO_TRACK (-1)

// An event that happens now, for the caller to fill in.
static inline WendEvent wend_stage_event(const Stage *stage, WendEventType type, int32_t track)
{
    return (WendEvent){
        .size = sizeof(WendEvent),
        .type = type,
        .tick = stage->clock.now,
        .beat = (double)stage->clock.now / BEAT,
        .seconds = (double)stage->clock.micros / SECOND,
        .song = &stage->song->info,
        .track = track,
        .track_name = track == NO_TRACK ? NULL : stage->song->tracks[track].info.name,
    };
}

static inline void wend_stage_emit(const Stage *stage, const WendEvent *event)
{
    stage->sink(stage->user, event, NULL);
}

// Emits an event that has only a text, which must last as long as the song.
static inline void wend_stage_say(const Stage *stage, WendEventType type, int32_t track,
                                  const char *text)
{
    WendEvent event = wend_stage_event(stage, type, track);
    event.text = text;
    wend_stage_emit(stage, &event);
}

#endif
