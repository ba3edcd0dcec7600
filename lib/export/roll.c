// Collects a performance, since nothing can be placed until its length and its keys are known.
#include "export/roll.h"

#include "base/arena.h"
#include "base/decimal.h"
#include "base/diagnostics.h"
#include "export/roll_model.h"

#include <stdlib.h>
#include <string.h>

typedef struct RollWriter {
    Writer writer;
    FILE *out;
    Roll roll;
    Arena texts;
    double volumes[WEND_MAX_TRACKS];
    uint32_t sounding[WEND_MAX_TRACKS][KEY_COUNT]; // one more than the note's index, or 0
} RollWriter;

static WendStatus refuse(WendDiagnostics *diagnostics, int limit, const char *things)
{
    return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                       "a piano roll holds at most %d %s: draw fewer bars", limit, things);
}

// An array's room is the next power of two, so it is full when its count is one.
static void *with_room_for_one(void *items, size_t count, size_t size)
{
    return (count & (count - 1)) == 0 ? realloc(items, MAX(2 * count, 1) * size) : items;
}

static WendStatus add_note(RollWriter *self, const WendEvent *event, WendDiagnostics *diagnostics)
{
    Roll *roll = &self->roll;
    if (roll->note_count == ROLL_MAX_NOTES) {
        return refuse(diagnostics, ROLL_MAX_NOTES, "notes");
    }
    RollNote *notes = with_room_for_one(roll->notes, roll->note_count, sizeof *notes);
    if (!notes) {
        return wend_report_no_memory(diagnostics);
    }
    roll->notes = notes;
    const WendNote *note = &event->note;
    notes[roll->note_count++] = (RollNote){
        .start = event->tick,
        .end = event->tick,
        .level = note->velocity / 127.0 * note->mean_gain * self->volumes[event->track],
        .track = event->track,
        .note = *note,
    };
    self->sounding[event->track][note->key] = (uint32_t)roll->note_count;
    return WEND_OK;
}

static void end_note(RollWriter *self, const WendEvent *event)
{
    uint32_t *number = &self->sounding[event->track][event->note.key];
    if (*number) {
        self->roll.notes[*number - 1].end = event->tick;
        *number = 0;
    }
}

static WendStatus add_mark(RollWriter *self, RollMark mark, WendDiagnostics *diagnostics)
{
    Roll *roll = &self->roll;
    if (roll->mark_count == ROLL_MAX_MARKS) {
        return refuse(diagnostics, ROLL_MAX_MARKS, "places, taps and changes");
    }
    mark.text = wend_arena_string(&self->texts, mark.text, strlen(mark.text));
    if (!mark.text) {
        return wend_report_no_memory(diagnostics);
    }
    if (mark.tick == 0 && (mark.kind == MARK_TEMPO || mark.kind == MARK_SCALE)) {
        roll->opening[mark.kind] = mark.text;
        return WEND_OK;
    }
    RollMark *marks = with_room_for_one(roll->marks, roll->mark_count, sizeof *marks);
    if (!marks) {
        return wend_report_no_memory(diagnostics);
    }
    roll->marks = marks;
    marks[roll->mark_count++] = mark;
    return WEND_OK;
}

static WendStatus add_tempo(RollWriter *self, int64_t tick, double bpm,
                            WendDiagnostics *diagnostics)
{
    char text[48];
    snprintf(text, sizeof text, "%s BPM", wend_decimal(bpm, 1).text);
    return add_mark(self, (RollMark){.kind = MARK_TEMPO, .tick = tick, .text = text}, diagnostics);
}

static WendStatus add_tap(RollWriter *self, const WendEvent *event, WendDiagnostics *diagnostics)
{
    const WendJudgement *judge = &event->judge;
    char error[48] = "";
    if (judge->has_error) {
        snprintf(error, sizeof error, " (%s ms)", wend_decimal(judge->error_ms, 0).text);
    }
    char text[128];
    snprintf(text, sizeof text, "%s%s, streak %d, level %d", wend_grade_text(judge->grade), error,
             judge->streak, judge->level);
    return add_mark(self, (RollMark){MARK_TAP, event->tick, text, judge->grade}, diagnostics);
}

static WendStatus handle(Writer *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    RollWriter *self = (RollWriter *)writer;
    Roll *roll = &self->roll;
    if (event->tick > ROLL_MAX_BARS * roll->bar_ticks) {
        return refuse(diagnostics, ROLL_MAX_BARS, "bars");
    }
    roll->end = event->tick;
    const bool drawn = event->deck == 0 && event->track >= 0 &&
                       (roll->only_track == ALL_TRACKS || roll->only_track == event->track);
    RollMark mark = {.tick = event->tick, .text = event->text};

    switch (event->type) {
    case WEND_EVENT_NOTE:
        return drawn ? add_note(self, event, diagnostics) : WEND_OK;
    case WEND_EVENT_NOTE_OFF:
        if (drawn) {
            end_note(self, event);
        }
        return WEND_OK;
    case WEND_EVENT_GAIN:
        if (drawn) {
            self->volumes[event->track] = event->gain.volume;
        }
        return WEND_OK;
    case WEND_EVENT_LOAD:
        return wend_report(diagnostics, WEND_OK, NULL,
                           "a piano roll shows only the first song, and leaves out %s",
                           event->song->file);
    case WEND_EVENT_TEMPO:
        return add_tempo(self, event->tick, event->tempo.bpm, diagnostics);
    case WEND_EVENT_JUDGE:
        return add_tap(self, event, diagnostics);
    case WEND_EVENT_SCALE:
    case WEND_EVENT_ARRIVE:
        mark.kind = event->type == WEND_EVENT_SCALE ? MARK_SCALE : MARK_PLACE;
        return add_mark(self, mark, diagnostics);
    default:
        return WEND_OK;
    }
}

// Last tracks first: the first is most often the tune, and should lie on top.
static int by_drawing_order(const void *left, const void *right)
{
    const RollNote *a = left;
    const RollNote *b = right;
    if (a->track != b->track) {
        return b->track - a->track;
    }
    return (a->note.id > b->note.id) - (a->note.id < b->note.id);
}

static WendStatus finish(Writer *writer, WendDiagnostics *diagnostics)
{
    (void)diagnostics;
    RollWriter *self = (RollWriter *)writer;
    if (self->roll.notes) {
        qsort(self->roll.notes, self->roll.note_count, sizeof(RollNote), by_drawing_order);
    }
    wend_roll_draw_page(&self->roll, self->out);
    return WEND_OK;
}

static void free_writer(Writer *writer)
{
    RollWriter *self = (RollWriter *)writer;
    wend_arena_free(&self->texts);
    free(self->roll.notes);
    free(self->roll.marks);
    free(self);
}

Writer *wend_roll_writer_new(const WendSongInfo *song, int only_track, FILE *out)
{
    RollWriter *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    const int64_t beat_ticks = 4 * WEND_TICKS_PER_BEAT / song->meter_unit;
    self->writer = (Writer){handle, finish, free_writer};
    self->out = out;
    self->roll = (Roll){
        .song = song,
        .only_track = only_track,
        .opening[MARK_SCALE] = song->scale,
        .beat_ticks = beat_ticks,
        .bar_ticks = beat_ticks * song->meter_count,
    };
    for (size_t track = 0; track < WEND_MAX_TRACKS; track++) {
        self->volumes[track] = 1;
    }
    if (add_tempo(self, 0, song->tempo, NULL) != WEND_OK) {
        free_writer(&self->writer);
        return NULL;
    }
    return &self->writer;
}
