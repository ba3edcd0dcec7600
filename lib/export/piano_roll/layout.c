#include "export/piano_roll/layout.h"

#include "base/macros.h"
#include "export/piano_roll/svg.h"

#include <math.h>

enum {
    SYSTEM_BEATS = 32, // at most, which leaves a sixteenth note 6 pixels
    KEYS_HEIGHT = 380, // aimed at, within the next two
    MIN_KEY_HEIGHT = 6,
    MAX_KEY_HEIGHT = 20,
    MIN_KEY_ROWS = 8,
    MIN_LABEL_WIDTH = 54,
    MAX_LABEL_WIDTH = 120,
    DRUMS_GAP = 10,
};

const char *wend_roll_drum_label(int key, char buffer[static 16])
{
    const WendName *drum = wend_drum_name(key);
    snprintf(buffer, 16, "key %d", key);
    return drum ? drum->name : buffer;
}

static void survey_notes(const Roll *roll, RollLayout *layout)
{
    bool has_drum[KEY_COUNT] = {false};
    for (size_t i = 0; i < roll->note_count; i++) {
        const RollNote *note = &roll->notes[i];
        const int key = note->note.key;
        layout->has_track[note->track] = true;
        if (roll->tracks[note->track].drums) {
            has_drum[key] = true;
        } else {
            layout->low_key = MIN(layout->low_key, key);
            layout->high_key = MAX(layout->high_key, key);
            layout->key_names[key] = note->note.name;
        }
    }
    for (int key = KEY_COUNT - 1; key >= 0; key--) {
        layout->drum_rows[key] = has_drum[key] ? layout->drum_count++ : -1;
    }
}

static void survey_marks(const Roll *roll, RollLayout *layout)
{
    for (size_t i = 0; i < roll->span_count; i++) {
        layout->has_spans[roll->spans[i].track] = true;
    }
    for (size_t i = 0; i < roll->mark_count; i++) {
        const RollMark *mark = &roll->marks[i];
        layout->has_mark[mark->kind] = true;
        if (mark->kind == MARK_TAP) {
            layout->has_grade[mark->grade] = true;
        }
    }
}

// Leaves a free row on each side of the notes. Silence gets a few rows around middle C.
static void choose_keys(const Roll *roll, RollLayout *layout)
{
    if (roll->note_count == 0 && roll->span_count == 0) {
        layout->low_key = layout->high_key = 60;
    }
    if (layout->low_key > layout->high_key) {
        return;
    }
    do {
        layout->low_key = MAX(layout->low_key - 1, 0);
        layout->high_key = MIN(layout->high_key + 1, KEY_COUNT - 1);
    } while (layout->high_key - layout->low_key + 1 < MIN_KEY_ROWS);
    const int height = KEYS_HEIGHT / (layout->high_key - layout->low_key + 1);
    layout->key_height = CLAMP(height, MIN_KEY_HEIGHT, MAX_KEY_HEIGHT);
}

static double label_width(const Roll *roll, const RollLayout *layout)
{
    double width = MIN_LABEL_WIDTH;
    for (int32_t track = 0; track < roll->track_count; track++) {
        if (layout->has_spans[track]) {
            width = fmax(
                width, fmin(wend_svg_width(roll->tracks[track].name, LABEL_SIZE), MAX_LABEL_WIDTH));
        }
    }
    for (int key = 0; key < KEY_COUNT; key++) {
        if (layout->drum_rows[key] >= 0) {
            char buffer[16];
            width = fmax(width, wend_svg_width(wend_roll_drum_label(key, buffer), LABEL_SIZE));
        }
    }
    return ceil(width);
}

// Systems hold 1, 2, 4, 8 ... bars, so that phrases line up under each other.
// Music that is only a little longer than one is squeezed in.
static void wrap(const Roll *roll, RollLayout *layout)
{
    const RollMeter *last = wend_roll_meter_at(roll, roll->end);
    const int64_t beats =
        (MAX(roll->end, 1) - last->start + last->beat_ticks - 1) / last->beat_ticks;
    layout->end = last->start + beats * last->beat_ticks;
    int64_t ticks = roll->meters->bar_ticks;
    while (2 * ticks <= SYSTEM_BEATS * WEND_TICKS_PER_BEAT) {
        ticks *= 2;
    }
    layout->system_ticks = layout->end <= ticks + ticks / 4 ? layout->end : ticks;
    layout->system_count = (int)((layout->end - 1) / layout->system_ticks) + 1;
    layout->left = PAGE_MARGIN + label_width(roll, layout);
    layout->tick_width = (PAGE_WIDTH - PAGE_MARGIN - layout->left) / (double)layout->system_ticks;
}

static void stack_rows(RollLayout *layout)
{
    double y = 0;
    for (int kind = 0; kind < MARK_KINDS; kind++) {
        layout->mark_top[kind] = y;
        y += layout->has_mark[kind] ? MARK_ROW_HEIGHT : 0;
    }
    layout->band_top[SECTIONS] = y;
    y += layout->has_spans[SECTIONS] ? BAND_HEIGHT + 2 : 0;
    layout->keys_top = y + RULER_HEIGHT;
    const int key_rows = MAX(layout->high_key - layout->low_key + 1, 0);
    layout->drums_top = layout->keys_top + key_rows * layout->key_height +
                        (key_rows && layout->drum_count ? DRUMS_GAP : 0);
    layout->bottom = layout->drums_top + layout->drum_count * DRUM_ROW_HEIGHT;
    double gap = layout->bottom > layout->keys_top ? DRUMS_GAP : 0;
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        if (layout->has_spans[track]) {
            layout->band_top[track] = layout->bottom + gap;
            layout->bottom += gap + BAND_HEIGHT;
            gap = 0;
        }
    }
}

void wend_roll_lay_out(const Roll *roll, RollLayout *layout)
{
    *layout = (RollLayout){.low_key = KEY_COUNT, .high_key = -1};
    survey_notes(roll, layout);
    survey_marks(roll, layout);
    choose_keys(roll, layout);
    wrap(roll, layout);
    stack_rows(layout);
}
