// Collects a performance, since nothing can be placed until its length and its keys are known.
#include "export/piano_roll/piano_roll.h"

#include "base/arena.h"
#include "base/decimal.h"
#include "base/diagnostics.h"
#include "export/piano_roll/draw.h"

#include <stdlib.h>
#include <string.h>

typedef struct RollWriter {
    EventWriter writer;
    FILE *out;
    Roll roll;
    Arena texts;
    const char *only_track;
    uint32_t deck;
    double volumes[WEND_MAX_TRACKS];
    // One more than an index into the notes or the spans, or 0. Notes go by deck and its own
    // tracks.
    uint32_t sounding[2][WEND_MAX_TRACKS][KEY_COUNT];
    uint32_t open_spans[SECTIONS + 1];
    uint32_t last_passes[WEND_MAX_TRACKS];
    int32_t rows[2][WEND_MAX_TRACKS]; // for each deck's tracks, the roll's
    size_t chord_count;               // among the marks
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

static const char *copy_text(RollWriter *self, const char *text)
{
    return wend_arena_string(&self->texts, text, strlen(text));
}

static WendStatus add_tracks(RollWriter *self, const WendSongInfo *song,
                             WendDiagnostics *diagnostics)
{
    Roll *roll = &self->roll;
    for (uint32_t i = 0; i < song->track_count; i++) {
        const WendTrackInfo *track = song->tracks[i];
        int32_t row = 0;
        while (row < roll->track_count && (strcmp(roll->tracks[row].name, track->name) != 0 ||
                                           roll->tracks[row].drums != track->drums)) {
            row++;
        }
        if (row == WEND_MAX_TRACKS) {
            return refuse(diagnostics, WEND_MAX_TRACKS, "tracks");
        }
        if (row == roll->track_count) {
            roll->tracks[row] = (RollTrack){copy_text(self, track->name), track->drums};
            if (!roll->tracks[row].name) {
                return wend_report_no_memory(diagnostics);
            }
            roll->track_count++;
        }
        self->rows[self->deck % 2][i] = row;
        self->volumes[row] = 1;
    }
    return WEND_OK;
}

static WendStatus add_meter(Roll *roll, int64_t tick, WendMeter given, WendDiagnostics *diagnostics)
{
    const int64_t beat_ticks = 4 * WEND_TICKS_PER_BEAT / given.unit;
    const RollMeter meter = {tick, tick ? wend_roll_bar_at(roll, tick - 1) : 0, beat_ticks,
                             beat_ticks * given.count};
    if (tick == 0) {
        roll->opening_meter = given;
        roll->meter_count = 0;
    }
    RollMeter *meters = with_room_for_one(roll->meters, roll->meter_count, sizeof *meters);
    if (!meters) {
        return wend_report_no_memory(diagnostics);
    }
    roll->meters = meters;
    meters[roll->meter_count++] = meter;
    return WEND_OK;
}

static void end_span(RollWriter *self, int32_t row, int64_t tick)
{
    if (self->open_spans[row]) {
        self->roll.spans[self->open_spans[row] - 1].end = tick;
        self->open_spans[row] = 0;
    }
}

static void end_spans(RollWriter *self, int64_t tick)
{
    for (int32_t row = 0; row <= SECTIONS; row++) {
        end_span(self, row, tick);
    }
}

// An event with no text is a silence, which only ends the span before.
static WendStatus add_span(RollWriter *self, int32_t row, const WendEvent *event,
                           WendDiagnostics *diagnostics)
{
    Roll *roll = &self->roll;
    end_span(self, row, event->tick);
    if (!event->text) {
        return WEND_OK;
    }
    if (roll->span_count == ROLL_MAX_MARKS) {
        return refuse(diagnostics, ROLL_MAX_MARKS, "sections and clips");
    }
    char reason[200];
    wend_event_explain(event, reason, sizeof reason);
    const RollSpan span = {event->tick, event->tick, row, copy_text(self, event->text),
                           copy_text(self, reason)};
    RollSpan *spans = span.text && span.reason
                          ? with_room_for_one(roll->spans, roll->span_count, sizeof *spans)
                          : NULL;
    if (!spans) {
        return wend_report_no_memory(diagnostics);
    }
    roll->spans = spans;
    spans[roll->span_count++] = span;
    self->open_spans[row] = (uint32_t)roll->span_count;
    return WEND_OK;
}

static WendStatus add_note(RollWriter *self, int32_t row, const WendEvent *event,
                           WendDiagnostics *diagnostics)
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
        .level = note->velocity / 127.0 * note->mean_gain * self->volumes[row],
        .track = row,
        .note = *note,
    };
    self->sounding[event->deck % 2][event->track][note->key] = (uint32_t)roll->note_count;
    return WEND_OK;
}

static void end_note(RollWriter *self, const WendEvent *event)
{
    uint32_t *number = &self->sounding[event->deck % 2][event->track][event->note.key];
    if (*number) {
        self->roll.notes[*number - 1].end = event->tick;
        *number = 0;
    }
}

static WendStatus add_mark(RollWriter *self, RollMark mark, WendDiagnostics *diagnostics)
{
    Roll *roll = &self->roll;
    if (mark.kind != MARK_CHORD && roll->mark_count - self->chord_count == ROLL_MAX_MARKS) {
        return refuse(diagnostics, ROLL_MAX_MARKS, "places, taps and changes");
    }
    mark.text = copy_text(self, mark.text);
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

// Too many are left out, and do not fail the picture.
static WendStatus add_chord(RollWriter *self, const WendEvent *event, WendDiagnostics *diagnostics)
{
    if (self->chord_count == ROLL_MAX_MARKS) {
        return WEND_OK;
    }
    self->chord_count++;
    const char *name = event->chord.tone_count > 0 ? event->chord.name : "N.C.";
    return add_mark(self, (RollMark){.kind = MARK_CHORD, .tick = event->tick, .text = name},
                    diagnostics);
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

static WendStatus add_mix(RollWriter *self, const WendEvent *event, WendDiagnostics *diagnostics)
{
    char text[32];
    snprintf(text, sizeof text, "%d bar%s", event->mix.bars, event->mix.bars == 1 ? "" : "s");
    return add_mark(self, (RollMark){.kind = MARK_MIX, .tick = event->tick, .text = text},
                    diagnostics);
}

static WendStatus add_song(RollWriter *self, const WendEvent *event, WendDiagnostics *diagnostics)
{
    const RollMark mark = {.kind = MARK_SONG,
                           .tick = event->tick,
                           .text = *event->text ? event->text : event->song->file};
    end_spans(self, event->tick);
    self->deck = event->deck;
    const WendStatus status = add_tracks(self, event->song, diagnostics);
    return status ? status : add_mark(self, mark, diagnostics);
}

// An audio track with no `clips` has no draws to go by, so its passes are drawn instead.
static bool shows_passes(const WendEvent *event)
{
    const WendTrackInfo *track = event->song->tracks[event->track];
    return track->cue ||
           (track->clip_count == 1 && strcmp(track->clips[0]->name, track->name) == 0);
}

static WendStatus handle_track(RollWriter *self, const WendEvent *event,
                               WendDiagnostics *diagnostics)
{
    const int32_t row = self->rows[event->deck % 2][event->track];
    const bool is_newest = event->deck == self->deck;
    if (self->only_track && strcmp(self->only_track, self->roll.tracks[row].name) != 0) {
        return WEND_OK;
    }
    switch (event->type) {
    case WEND_EVENT_NOTE:
        return add_note(self, row, event, diagnostics);
    case WEND_EVENT_NOTE_OFF:
        end_note(self, event);
        return WEND_OK;
    case WEND_EVENT_GAIN:
        self->volumes[row] = event->gain.volume;
        return WEND_OK;
    case WEND_EVENT_CLIP: // no event ends a cue's variation
        return is_newest && !event->song->tracks[event->track]->cue
                   ? add_span(self, row, event, diagnostics)
                   : WEND_OK;
    case WEND_EVENT_AUDIO:
        self->last_passes[row] = event->audio.id;
        return is_newest && shows_passes(event) ? add_span(self, row, event, diagnostics) : WEND_OK;
    case WEND_EVENT_AUDIO_OFF:
        if (is_newest && shows_passes(event) && self->last_passes[row] == event->audio.id) {
            end_span(self, row, event->tick);
        }
        return WEND_OK;
    case WEND_EVENT_CUE:
        return add_mark(self,
                        (RollMark){.kind = MARK_CUE, .tick = event->tick, .text = event->text},
                        diagnostics);
    default:
        return WEND_OK;
    }
}

static WendStatus handle(EventWriter *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    RollWriter *self = (RollWriter *)writer;
    Roll *roll = &self->roll;
    if (wend_roll_bar_at(roll, event->tick - 1) > ROLL_MAX_BARS) {
        return refuse(diagnostics, ROLL_MAX_BARS, "bars");
    }
    roll->end = event->tick;
    RollMark mark = {.tick = event->tick, .text = event->text};
    switch (event->type) {
    case WEND_EVENT_METER:
        return add_meter(roll, event->tick, event->meter, diagnostics);
    case WEND_EVENT_TEMPO:
        return add_tempo(self, event->tick, event->tempo.bpm, diagnostics);
    case WEND_EVENT_JUDGE:
        return add_tap(self, event, diagnostics);
    case WEND_EVENT_SECTION:
        return add_span(self, SECTIONS, event, diagnostics);
    case WEND_EVENT_CHORD:
        return add_chord(self, event, diagnostics);
    case WEND_EVENT_MIX:
        return add_mix(self, event, diagnostics);
    case WEND_EVENT_LOAD:
        return add_song(self, event, diagnostics);
    case WEND_EVENT_SCALE:
    case WEND_EVENT_ARRIVE:
        mark.kind = event->type == WEND_EVENT_SCALE ? MARK_SCALE : MARK_PLACE;
        return add_mark(self, mark, diagnostics);
    default:
        return event->track >= 0 ? handle_track(self, event, diagnostics) : WEND_OK;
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

static WendStatus finish(EventWriter *writer, WendDiagnostics *diagnostics)
{
    (void)diagnostics;
    RollWriter *self = (RollWriter *)writer;
    end_spans(self, self->roll.end);
    if (self->roll.notes) {
        qsort(self->roll.notes, self->roll.note_count, sizeof(RollNote), by_drawing_order);
    }
    wend_roll_draw_page(&self->roll, self->out);
    return WEND_OK;
}

static void free_writer(EventWriter *writer)
{
    RollWriter *self = (RollWriter *)writer;
    wend_arena_free(&self->texts);
    free(self->roll.notes);
    free(self->roll.marks);
    free(self->roll.spans);
    free(self->roll.meters);
    free(self);
}

EventWriter *wend_roll_writer_new(const WendSongInfo *song, const char *only_track, FILE *out)
{
    RollWriter *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->writer = (EventWriter){handle, finish, free_writer};
    self->out = out;
    self->only_track = only_track;
    Roll *roll = &self->roll;
    roll->title = copy_text(self, song->title);
    roll->opening[MARK_SCALE] = copy_text(self, song->scale);
    if (!roll->title || !roll->opening[MARK_SCALE] || add_tracks(self, song, NULL) ||
        add_meter(roll, 0, (WendMeter){song->meter_count, song->meter_unit}, NULL) ||
        add_tempo(self, 0, song->tempo, NULL)) {
        free_writer(&self->writer);
        return NULL;
    }
    return &self->writer;
}
