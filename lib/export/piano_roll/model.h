// What a piano roll shows (roll.c collects it), and where on the page (roll_layout.c).
#ifndef WEND_EXPORT_PIANO_ROLL_MODEL_H
#define WEND_EXPORT_PIANO_ROLL_MODEL_H

#include <wend/event.h>
#include <wend/song.h>

#include <stdio.h>

enum {
    KEY_COUNT = 128,
    GRADE_COUNT = WEND_GRADE_IDLE + 1,
    PAGE_WIDTH = 1000,
    PAGE_MARGIN = 28,
    MARK_ROW_HEIGHT = 20,
    RULER_HEIGHT = 20,
    DRUM_ROW_HEIGHT = 15,
    BAND_HEIGHT = 18,
    SECTIONS = WEND_MAX_TRACKS, // as a span's track
    LABEL_SIZE = 11,            // of the font
};

typedef struct RollNote {
    int64_t start;
    int64_t end;
    double level; // velocity, volume and fade together, 0..1
    int32_t track;
    WendNote note;
} RollNote;

// Each kind has a row of its own above the notes, in this order.
typedef enum MarkKind {
    MARK_TEMPO,
    MARK_SCALE,
    MARK_SONG,
    MARK_MIX,
    MARK_CUE,
    MARK_PLACE,
    MARK_TAP,
    MARK_KINDS,
} MarkKind;

typedef struct RollMark {
    MarkKind kind;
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

// Long music wraps into systems, as a score does. They all have the same rows.
typedef struct RollLayout {
    int64_t end; // rounded up to a beat
    int64_t system_ticks;
    int system_count;
    double left; // where time starts, after the labels
    double tick_width;

    int low_key; // of the pitched rows; above `high_key` if there are none
    int high_key;
    double key_height;
    const char *key_names[KEY_COUNT]; // of the keys that are played
    int drum_rows[KEY_COUNT];         // from the top, or -1
    int drum_count;

    bool has_track[WEND_MAX_TRACKS];
    bool has_spans[SECTIONS + 1];
    bool has_grade[GRADE_COUNT];
    bool has_mark[MARK_KINDS];

    // From the top of a system.
    double mark_top[MARK_KINDS];
    double band_top[SECTIONS + 1];
    double keys_top;
    double drums_top;
    double bottom;
} RollLayout;

const RollMeter *wend_roll_meter_at(const Roll *roll, int64_t tick);

// The bars that have begun by this time, which is the number of the one that it is in.
int64_t wend_roll_bar_at(const Roll *roll, int64_t tick);

void wend_roll_lay_out(const Roll *roll, RollLayout *layout);

// The name of a drum's row. `buffer` is used for a key that General MIDI does not name.
const char *wend_roll_drum_label(int key, char buffer[static 16]);

// Writes the whole picture (roll_page.c).
void wend_roll_draw_page(const Roll *roll, FILE *out);

// Writes one system, with its top at 0 (roll_system.c).
void wend_roll_draw_system(const Roll *roll, const RollLayout *layout, int index, FILE *out);

#endif
