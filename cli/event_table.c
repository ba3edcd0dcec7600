#include "event_table.h"

#include "platform/system.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TIME_WIDTH = 9,
    MAX_TRACK_WIDTH = 24, // a longer name pushes its own rows aside
    PITCH_WIDTH = 5,
    DRUM_WIDTH = 18,
    MIN_CONTOUR_WIDTH = 24,
    MAX_CONTOUR_WIDTH = 73,
    CONTOUR_CENTRE = 63,      // the key in its middle
    MAX_REASON_LENGTH = 1200, // a condition, and the words around it
};

// Parameters of the terminal's "select graphic rendition".
#define PLAIN "0"
#define BOLD "1"
#define FAINT "2"
#define RED "31"
#define GREEN "32"

static void paint(const EventTable *table, StrBuf *text, const char *style)
{
    if (table->colour) {
        strbuf_add(text, "\033[%sm", style);
    }
}

const char *track_colour(int32_t track)
{
    static const char *const colours[] = {"33", "31", "36", "34", "35", "32"};
    return colours[(size_t)track % (sizeof colours / sizeof *colours)];
}

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static int contour_width(const EventTable *table)
{
    const int used = TIME_WIDTH + table->track_width + PITCH_WIDTH + 10;
    const int room = system_terminal_width() - used;
    return room < MIN_CONTOUR_WIDTH ? 0 : clamp(room, 0, MAX_CONTOUR_WIDTH);
}

bool wants_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && system_terminal_has_colour();
}

static int64_t bar_ticks(int32_t count, int32_t unit)
{
    return (int64_t)count * 4 * WEND_TICKS_PER_BEAT / unit;
}

EventTable event_table_begin(const Performance *performance, bool live, StrBuf *text)
{
    const WendSongInfo *song = performance->info;
    EventTable table = {.track_width = (int)strlen("track"),
                        .name_width = PITCH_WIDTH,
                        .colour = wants_colour(),
                        .bar = bar_ticks(song->meter_count, song->meter_unit)};
    for (uint32_t i = 0; i < song->track_count; i++) {
        const int width = count_characters(song->tracks[i]->name);
        table.track_width = clamp(width, table.track_width, MAX_TRACK_WIDTH);
        table.name_width = song->tracks[i]->drums ? DRUM_WIDTH : table.name_width;
    }
    table.contour_width = live ? contour_width(&table) : 0;

    paint(&table, text, BOLD);
    performance_describe(performance, text);
    paint(&table, text, PLAIN ";" FAINT);
    if (table.contour_width) {
        strbuf_add(text, "\n%-*s %-*s  step  note", TIME_WIDTH, "bar:beat", table.track_width,
                   "track");
    } else {
        strbuf_add(text, "\n%-*s seconds  %-*s  step  %-*s key  velocity  beats", TIME_WIDTH,
                   "bar:beat", table.track_width, "track", table.name_width, "note");
    }
    paint(&table, text, PLAIN);
    strbuf_add(text, "\n");
    return table;
}

typedef struct BarBeatText {
    char text[48];
} BarBeatText;

// Beats are quarter notes, as in a script. The bar is padded to `width`.
static BarBeatText time_of(const EventTable *table, int64_t tick, int width)
{
    const int64_t since = tick - table->meter_start;
    const int64_t thousandths = since % table->bar * 1000 / WEND_TICKS_PER_BEAT;
    BarBeatText time;
    snprintf(time.text, sizeof time.text, "%*" PRId64 ":%g", width,
             table->bars_before + since / table->bar + 1, 1 + (double)thousandths / 1000);
    return time;
}

static void follow_meter(EventTable *table, const WendEvent *event)
{
    const int64_t bar = bar_ticks(event->meter.count, event->meter.unit);
    if (bar != table->bar) {
        table->bars_before += (event->tick - table->meter_start + table->bar - 1) / table->bar;
        table->meter_start = event->tick;
        table->bar = bar;
    }
}

// What follows has the track's colour.
static void start_row(const EventTable *table, const WendEvent *event, StrBuf *text)
{
    paint(table, text, FAINT);
    strbuf_add(text, "%-*s ", TIME_WIDTH, time_of(table, event->tick, 3).text);
    if (!table->contour_width) {
        strbuf_add(text, "%7.3f  ", event->seconds);
    }
    paint(table, text, PLAIN);
    if (event->track >= 0) {
        paint(table, text, track_colour(event->track));
    }
    strbuf_add_printable(text, event->track_name ? event->track_name : "", table->track_width);
    strbuf_add(text, "  ");
}

static void add_note(const EventTable *table, const WendEvent *event, StrBuf *text)
{
    const WendNote *note = &event->note;
    const bool is_drum = event->track >= 0 && event->song->tracks[event->track]->drums;
    const WendName *drum = is_drum ? wend_drum_name(note->key) : NULL;
    const char *name = drum ? drum->name : note->name;
    strbuf_add(text, note->has_step ? "%4d  " : "      ", note->step);

    if (!table->contour_width) {
        strbuf_add(text, "%-*s %3d  %8d  %5.3f", table->name_width, name, note->key, note->velocity,
                   note->beats);
        if (note->mean_gain < 1) {
            strbuf_add(text, "  faded to %.0f%%", 100 * note->mean_gain);
        }
    } else if (is_drum) {
        paint(table, text, FAINT);
        strbuf_add(text, "%s", name);
    } else {
        const int column = note->key - CONTOUR_CENTRE + table->contour_width / 2;
        strbuf_add(text, "%-*s %*s\u25CF", PITCH_WIDTH, name,
                   clamp(column, 0, table->contour_width - 1), "");
    }
}

static void add_judgement(const EventTable *table, const WendJudgement *judge, StrBuf *text)
{
    paint(table, text, judge->grade >= WEND_GRADE_MISS ? RED : GREEN);
    strbuf_add(text, "%s", wend_grade_text(judge->grade));
    paint(table, text, PLAIN);
    if (judge->lane >= 0) {
        strbuf_add(text, " in lane %d", judge->lane);
    }
    if (judge->has_error && (judge->error_ms >= 0.5 || judge->error_ms <= -0.5)) {
        const bool late = judge->error_ms > 0;
        strbuf_add(text, " (%.0f ms %s)", late ? judge->error_ms : -judge->error_ms,
                   late ? "late" : "early");
    }
    strbuf_add(text, ": streak %d, level %d, score %" PRId64, judge->streak, judge->level,
               judge->score);
}

static void add_chart_note(const EventTable *table, const WendChartNote *note, StrBuf *text)
{
    paint(table, text, FAINT);
    strbuf_add(text, "lane %d is due at %s, for %.3g beat%s", note->lane,
               time_of(table, llround(note->due * WEND_TICKS_PER_BEAT), 0).text, note->beats,
               note->beats == 1 ? "" : "s");
}

// The words that go before the event's `text`, or null if it has no row.
static const char *prefix_of(const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_NOTE:
    case WEND_EVENT_JUDGE:
    case WEND_EVENT_CHART:
    case WEND_EVENT_MIX:
    case WEND_EVENT_AUDIO:
        return "";
    case WEND_EVENT_SECTION:
        return "section ";
    case WEND_EVENT_CHORD:
        return event->chord.tone_count > 0 ? "chord " : "no chord";
    case WEND_EVENT_CUE:
        return "cue ";
    case WEND_EVENT_RECORDED:
        return "recorded steps: ";
    case WEND_EVENT_LOAD:
        return "now playing ";
    case WEND_EVENT_CLIP:
        return event->text ? "plays the clip " : "is silent";
    case WEND_EVENT_ARRIVE:
        return "arrives at ";
    case WEND_EVENT_LAYER:
        return event->layer.playing ? "comes in, as " : "is out until ";
    case WEND_EVENT_COMMAND:
        return strncmp(event->text, "tap", 3) == 0 ? NULL : "> "; // a tap shows as its grade
    case WEND_EVENT_END:
        return "end";
    default:
        return NULL;
    }
}

static void add_audio(const WendEvent *event, StrBuf *text)
{
    const WendAudio *pass = &event->audio;
    strbuf_add(text, "      audio ");
    strbuf_add_printable(text, event->song->tracks[event->track]->clips[pass->clip]->audio, 0);
    if (pass->offset != 0) {
        strbuf_add(text,
                   pass->offset < 0 ? ", with a pickup of %.3g beats" : ", from %.4g beats in",
                   fabs(pass->offset));
    }
}

static void add_words(const EventTable *table, const WendEvent *event, const char *prefix,
                      StrBuf *text)
{
    const bool untitled = event->type == WEND_EVENT_LOAD && !*event->text;
    const char *subject = untitled                          ? event->song->file
                          : event->type == WEND_EVENT_CHORD ? event->chord.name
                                                            : event->text;
    paint(table, text, BOLD);
    strbuf_add(text, "%s", prefix);
    strbuf_add_printable(text, subject && event->type != WEND_EVENT_END ? subject : "", 0);
    char reason[MAX_REASON_LENGTH];
    if (wend_event_explain(event, reason, sizeof reason)) {
        paint(table, text, PLAIN ";" FAINT);
        strbuf_add(text, ": ");
        strbuf_add_printable(text, reason, 0);
    }
}

void event_table_add(EventTable *table, const WendEvent *event, StrBuf *text)
{
    if (event->type == WEND_EVENT_METER) {
        follow_meter(table, event);
    }
    const char *prefix = prefix_of(event);
    if (!prefix) {
        return;
    }
    start_row(table, event, text);
    if (event->type == WEND_EVENT_NOTE) {
        add_note(table, event, text);
    } else if (event->type == WEND_EVENT_JUDGE) {
        add_judgement(table, &event->judge, text);
    } else if (event->type == WEND_EVENT_CHART) {
        add_chart_note(table, &event->chart, text);
    } else if (event->type == WEND_EVENT_AUDIO) {
        add_audio(event, text);
    } else if (event->type == WEND_EVENT_MIX) {
        paint(table, text, BOLD);
        strbuf_add(text, "a mix of %d bar%s", event->mix.bars, plural((uint32_t)event->mix.bars));
    } else {
        add_words(table, event, prefix, text);
    }
    paint(table, text, PLAIN);
    strbuf_add(text, "\n");
}
