// What a piano roll shows.
#ifndef WEND_EXPORT_PIANO_ROLL_MODEL_H
#define WEND_EXPORT_PIANO_ROLL_MODEL_H

#include <wend/event.h>
#include <wend/song.h>

enum {
    KEY_COUNT = 128,
    GRADE_COUNT = WEND_GRADE_IDLE + 1,
    SECTIONS = WEND_MAX_TRACKS, // as a span's track
};

typedef struct RollNote {
    int64_t start;
    int64_t end;
    double level; // velocity, volume and fade together, 0..1
    int32_t track;
    WendNote note;
} RollNote;

// Each kind has a row of its own above the notes, in this order.
typedef enum RollMarkKind {
    MARK_TEMPO,
    MARK_SCALE,
    MARK_SONG,
    MARK_MIX,
    MARK_CUE,
    MARK_PLACE,
    MARK_TAP,
    MARK_CHORD,
    MARK_KINDS,
} RollMarkKind;

typedef struct RollMark {
    RollMarkKind kind;
    int64_t tick;
    const char *text;
    WendGrade grade; // of a tap
} RollMark;

// A section, or a clip on a track, for as long as it plays.
typedef struct RollSpan {
    int64_t start;
    int64_t end;
    int32_t track;
    const char *text;
    const char *reason;
} RollSpan;

// Songs that follow each other share the tracks that have the same name.
typedef struct RollTrack {
    const char *name;
    bool drums;
} RollTrack;

typedef struct RollMeter {
    int64_t start;
    int64_t bars_before;
    int64_t beat_ticks; // of its own beat, which is an eighth in 6/8
    int64_t bar_ticks;
} RollMeter;

typedef struct Roll {
    const char *title;
    WendMeter opening_meter;
    const char *opening[MARK_KINDS]; // the tempo and the scale that it starts with
    int64_t end;
    RollTrack tracks[WEND_MAX_TRACKS];
    int32_t track_count;
    RollMeter *meters; // in time order, from 0
    size_t meter_count;
    RollSpan *spans; // in time order
    size_t span_count;
    RollNote *notes; // in the order of drawing
    size_t note_count;
    RollMark *marks; // in time order
    size_t mark_count;
} Roll;

static inline const RollMeter *wend_roll_meter_at(const Roll *roll, int64_t tick)
{
    const RollMeter *meter = &roll->meters[roll->meter_count - 1];
    while (meter > roll->meters && meter->start > tick) {
        meter--;
    }
    return meter;
}

// The bars that have begun by this time, which is the number of the one that it is in.
static inline int64_t wend_roll_bar_at(const Roll *roll, int64_t tick)
{
    const RollMeter *meter = wend_roll_meter_at(roll, tick);
    return meter->bars_before + (tick - meter->start) / meter->bar_ticks + 1;
}

#endif
