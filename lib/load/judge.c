// The song's `judge`.
#include "load/fields.h"

static void load_windows(Loader *loader, Field windows, JudgeRules *rules)
{
    static const SongKey keys[WINDOW_COUNT] = {KEY_PERFECT, KEY_GOOD, KEY_OK};
    const WendSong *song = loader->song;
    wend_field_check(loader, windows);
    Micros widest_given = 0;
    for (size_t grade = 0; grade < WINDOW_COUNT; grade++) {
        const Field window = wend_field(windows, keys[grade]);
        rules->windows[grade] = wend_field_duration(loader, window);
        const Micros width = wend_duration_micros(rules->windows[grade], song->bar, song->tempo);
        if (window.value && width < widest_given) {
            wend_fail(loader->parser, window.value->text,
                      "the windows widen from perfect to good to ok");
        } else if (window.value) {
            widest_given = width;
        }
    }
}

static void load_levels(Loader *loader, Field levels, JudgeRules *rules)
{
    Text text = wend_field_items(loader, levels);
    int32_t least = (int32_t)wend_keys[KEY_LEVELS].low;
    for (Text item; item = wend_text_take_item(&text), !wend_text_empty(item);) {
        if (rules->level_count == MAX_LEVELS) {
            wend_fail(loader->parser, item, "past the limit of %d levels", MAX_LEVELS);
            return;
        }
        least = wend_parse_integer(loader->parser, item, "the streak for this level", least,
                                   (int32_t)wend_keys[KEY_LEVELS].high);
        rules->levels[rules->level_count++] = least;
    }
}

// Unlike other durations it may be negative, for a player who is early.
static Micros load_offset(Loader *loader, Field field)
{
    const WendSong *song = loader->song;
    const Text text = wend_field_text(loader, field);
    const Duration duration = wend_parse_offset(loader->parser, text, "offset");
    const Micros offset = wend_duration_micros(duration, song->bar, song->tempo);
    if (offset > SECOND || offset < -SECOND) {
        wend_fail(loader->parser, text, "offset is at most a second either way");
    }
    return offset;
}

void wend_load_judge(Loader *loader, Field judge)
{
    JudgeRules *rules = &loader->song->judge;
    wend_field_check(loader, judge);
    rules->grid = wend_field_period(loader, wend_field(judge, KEY_GRID));
    load_windows(loader, wend_field(judge, KEY_WINDOWS), rules);
    load_levels(loader, wend_field(judge, KEY_LEVELS), rules);
    rules->offset = load_offset(loader, wend_field(judge, KEY_OFFSET));
    rules->idle = wend_field_duration(loader, wend_field(judge, KEY_IDLE));
    rules->points = wend_field_integer(loader, wend_field(judge, KEY_POINTS));
    rules->ramp = wend_field_duration(loader, wend_field(judge, KEY_RAMP));
}
