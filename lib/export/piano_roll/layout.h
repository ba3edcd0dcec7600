// Fits the music to the page: how it wraps, which rows it needs and how tall they are.
#ifndef WEND_EXPORT_PIANO_ROLL_LAYOUT_H
#define WEND_EXPORT_PIANO_ROLL_LAYOUT_H

#include "export/piano_roll/model.h"

enum {
    PAGE_WIDTH = 1000,
    PAGE_MARGIN = 28,
    MARK_ROW_HEIGHT = 20,
    RULER_HEIGHT = 20,
    DRUM_ROW_HEIGHT = 15,
    BAND_HEIGHT = 18,
    LABEL_SIZE = 11, // of the font
};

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

void wend_roll_lay_out(const Roll *roll, RollLayout *layout);

// The name of a drum's row. `buffer` is used for a key that General MIDI does not name.
const char *wend_roll_drum_label(int key, char buffer[static 16]);

#endif
