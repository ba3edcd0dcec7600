#include "perform/chart.h"

#include "perform/track_notes.h"

#include <stdlib.h>

// A tap made in time can still be on its way, through a block of audio and the output's latency.
#define GRACE (150 * SECOND / 1000)

// A hit note lasts at least this long, so that its attack is heard.
#define SHORTEST_HIT (BEAT / 8)

bool wend_chart_init(Chart *chart, DeckContext *context, Judge *judge, Arena *arena)
{
    *chart = (Chart){
        .context = context,
        .judge = judge,
        .notes = ARENA_NEW(arena, ChartNote, judge->has_chart ? MAX_ANNOUNCED : 0),
    };
    return chart->notes != NULL;
}

void wend_chart_clear(Chart *chart)
{
    chart->count = 0;
}

// Two onsets of one pitch at one time, as in the chord 0+0, are one thing to hit.
static bool is_announced(const Chart *chart, const ChartNote *note)
{
    for (const ChartNote *other = chart->notes; other < chart->notes + chart->count; other++) {
        if (other->due == note->due && other->lane == note->lane && other->track == note->track) {
            return true;
        }
    }
    return false;
}

static void emit_note(const DeckContext *context, const ChartNote *note)
{
    WendEvent event = wend_context_event(context, WEND_EVENT_CHART, note->track->index);
    event.chart = (WendChartNote){
        .id = note->id,
        .lane = note->lane,
        .due = (double)(note->due + wend_clock_offset(&context->clock)) / BEAT,
        .beats = (double)(wend_grid_swing(&context->grid, note->onset.end) -
                          wend_grid_swing(&context->grid, note->onset.start)) /
                 BEAT,
    };
    wend_context_emit(context, &event);
}

void wend_chart_emit_pending(const Chart *chart)
{
    for (const ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
        if (note->state == CHART_WAITING) {
            emit_note(chart->context, note);
        }
    }
}

void wend_chart_announce(void *user, const Onset *onset)
{
    Chart *chart = ((const ChartTarget *)user)->chart;
    TrackState *track = ((const ChartTarget *)user)->track;
    const DeckContext *context = chart->context;
    const ClipCursor *cursor = &track->front->cursor;
    WrittenNote room;
    ChartNote note = {
        .id = chart->last_id % UINT32_MAX + 1,
        .lane = wend_lanes_find(cursor->steps ? cursor->steps->lanes : cursor->clip->lanes,
                                onset->written),
        .due = wend_onset_due(onset, &context->grid),
        .track = track,
        .clip = cursor->clip,
        .onset = *onset,
        .written = *wend_onset_note(onset, &room),
    };
    note.onset.hit = NULL;
    if (!wend_onset_plays(onset, context) || is_announced(chart, &note)) {
        return;
    }
    if (chart->count == MAX_ANNOUNCED) {
        if (!chart->warned_of_crowding) {
            wend_context_emit_text(
                context, WEND_EVENT_WARNING, track->index,
                "the chart has too many notes in its preview, so some are left out");
        }
        chart->warned_of_crowding = true;
        return;
    }
    chart->notes[chart->count++] = note;
    chart->last_id = note.id;
    emit_note(context, &note);
}

static Tick grade_tap(Chart *chart, ChartNote *note, Micros error)
{
    const bool open = note->state == CHART_WAITING;
    const WendGrade grade =
        open ? wend_judge_grade(chart->judge, &chart->context->clock, error) : WEND_GRADE_MISS;
    const bool hit = grade != WEND_GRADE_MISS;
    const WendJudgement judgement = {
        .grade = grade,
        .error_ms = (double)error / 1000,
        .has_error = true,
        .lane = note->lane,
        .chart_id = hit ? note->id : 0,
    };
    wend_judge_record(chart->judge, chart->context, judgement);
    if (!hit) {
        return NO_HIT;
    }
    note->state = CHART_HIT;
    return note->onset.start;
}

Tick wend_chart_tap(Chart *chart, int32_t lane, Micros ago)
{
    ChartNote *nearest = NULL;
    Micros least = NEVER;
    for (ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
        const Micros error = note->lane == lane
                                 ? wend_judge_error(chart->judge, chart->context, ago, note->due)
                                 : NEVER;
        if (llabs(error) < llabs(least) ||
            (nearest && llabs(error) == llabs(least) && nearest->state != CHART_WAITING)) {
            nearest = note;
            least = error;
        }
    }
    if (nearest) {
        return grade_tap(chart, nearest, least);
    }
    wend_judge_record(chart->judge, chart->context,
                      (WendJudgement){.grade = WEND_GRADE_MISS, .lane = lane});
    return NO_HIT;
}

void wend_chart_release(Chart *chart, int32_t lane)
{
    for (ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
        note->released |= note->lane == lane && note->state == CHART_HIT;
    }
    const HeldNote held = chart->held[lane];
    if (held.track) {
        wend_active_notes_cut(&held.track->active, chart->context, held.id, SHORTEST_HIT);
    }
}

// When no tap can be expected for it any more, on the performance's clock.
static Tick expiry(const Chart *chart, Tick due)
{
    const Clock *clock = &chart->context->clock;
    const Micros allowance =
        wend_judge_widest_window(chart->judge, clock) + MAX(chart->judge->rules->offset, 0) + GRACE;
    return wend_tempo_map_tick(
        clock->map, wend_tempo_map_micros(clock->map, due + wend_clock_offset(clock)) + allowance);
}

static void forget_expired(Chart *chart)
{
    const Clock *clock = &chart->context->clock;
    int32_t kept = 0;
    for (const ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
        if (note->state == CHART_HIT || note->due >= clock->song_now ||
            expiry(chart, note->due) > clock->now) {
            chart->notes[kept++] = *note;
        } else if (note->state == CHART_WAITING) {
            const WendJudgement judgement = {
                .grade = WEND_GRADE_MISS, .lane = note->lane, .chart_id = note->id};
            wend_judge_record(chart->judge, chart->context, judgement);
        }
    }
    chart->count = kept;
}

Tick wend_chart_step(Chart *chart)
{
    forget_expired(chart);
    for (int32_t i = 0; chart->judge->automatic && i < chart->count; i++) {
        ChartNote *note = &chart->notes[i];
        if (note->state == CHART_WAITING && note->due == chart->context->clock.song_now) {
            return grade_tap(chart, note, 0);
        }
    }
    return NO_HIT;
}

void wend_chart_sound_hits(Chart *chart)
{
    for (ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
        if (note->state != CHART_HIT) {
            continue;
        }
        note->state = CHART_PLAYED;
        note->onset.written = &note->written;
        const Tick end = wend_feel_note_end(note->clip, &chart->context->grid, &note->onset);
        const Tick shortest = CLAMP(end - note->due, 1, SHORTEST_HIT);
        const Tick length =
            note->released ? shortest : MAX(end - chart->context->clock.song_now, shortest);
        if (!note->track->silenced) {
            chart->held[note->lane] =
                (HeldNote){note->track,
                           wend_track_start_note(note->track, note->clip, 0, &note->onset, length)};
        }
    }
}

Tick wend_chart_due(const Chart *chart)
{
    const Clock *clock = &chart->context->clock;
    Tick oldest = NEVER;
    Tick coming = NEVER;
    for (const ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
        oldest = MIN(oldest, note->due);
        coming = note->due > clock->song_now ? MIN(coming, note->due) : coming;
    }
    const Tick expires = oldest == NEVER ? NEVER : expiry(chart, oldest);
    return chart->judge->automatic ? MIN(expires, coming + wend_clock_offset(clock)) : expires;
}
