#include "perform/judge.h"

#include <stdlib.h>

enum {
    HITS_KEPT = 64,
};

void wend_judge_init(Judge *judge, const WendSong *song)
{
    *judge = (Judge){.rules = &song->judge,
                     .grid = wend_song_ticks(song, song->judge.grid),
                     .has_chart = song->info.lane_count > 0};
}

static void postpone_idle(Judge *judge, const Clock *clock)
{
    const Tick idle = wend_clock_ticks(clock, judge->rules->idle);
    judge->idle_at = idle ? clock->song_now + idle : NEVER;
}

void wend_judge_restart(Judge *judge, const Clock *clock)
{
    judge->newest_hit = 0;
    judge->hits = 0;
    postpone_idle(judge, clock);
}

static bool was_hit(const Judge *judge, Tick point)
{
    const int64_t age = judge->newest_hit - point / judge->grid;
    return age >= HITS_KEPT || (age >= 0 && (judge->hits >> age & 1));
}

static void mark_hit(Judge *judge, Tick point)
{
    const int64_t number = point / judge->grid;
    const int64_t newer_by = number - judge->newest_hit;
    if (newer_by > 0) {
        judge->hits = newer_by < HITS_KEPT ? judge->hits << newer_by : 0;
        judge->newest_hit = number;
    }
    judge->hits |= (uint64_t)1 << (judge->newest_hit - number);
}

static int64_t ramps_played(const Judge *judge, const Clock *clock)
{
    const Duration ramp = judge->rules->ramp;
    const bool in_micros = ramp.unit == IN_MICROS;
    const int64_t length =
        in_micros ? wend_clock_micros(clock, ramp) : wend_clock_ticks(clock, ramp);
    return length ? (in_micros ? clock->song_micros : clock->song_now) / length : 0;
}

static void reward(Judge *judge, const Clock *clock)
{
    const JudgeRules *rules = judge->rules;
    judge->streak += judge->streak < INT32_MAX;
    while (judge->level < rules->level_count && judge->streak >= rules->levels[judge->level]) {
        judge->level++;
    }
    const int64_t ramps = ramps_played(judge, clock);
    judge->score = MIN(judge->score + rules->points * (1 + MIN(ramps, INT32_MAX)), NEVER);
}

void wend_judge_record(Judge *judge, const DeckContext *context, WendJudgement judgement)
{
    if (judgement.grade < WEND_GRADE_MISS) {
        reward(judge, &context->clock);
    } else {
        judge->streak = 0;
        judge->level -= judge->level > 0;
    }
    postpone_idle(judge, &context->clock);
    WendEvent event = wend_context_event(context, WEND_EVENT_JUDGE, NO_TRACK);
    event.judge = judgement;
    event.judge.streak = judge->streak;
    event.judge.level = judge->level;
    event.judge.score = judge->score;
    wend_context_emit(context, &event);
}

static Micros tapped_at(const Judge *judge, const Clock *clock, Micros ago)
{
    return clock->micros - ago - judge->rules->offset;
}

Micros wend_judge_error(const Judge *judge, const DeckContext *context, Micros ago, Tick due)
{
    const Clock *clock = &context->clock;
    return tapped_at(judge, clock, ago) -
           wend_tempo_map_micros(clock->map, due + wend_clock_offset(clock));
}

Micros wend_judge_widest_window(const Judge *judge, const Clock *clock)
{
    Micros widest = 0;
    for (int grade = 0; grade < WINDOW_COUNT; grade++) {
        widest = MAX(widest, wend_clock_micros(clock, judge->rules->windows[grade]));
    }
    return MIN(widest, wend_clock_micros(clock, (Duration){IN_TICKS, (double)judge->grid}) / 3);
}

WendGrade wend_judge_grade(const Judge *judge, const Clock *clock, Micros error)
{
    int grade = llabs(error) > wend_judge_widest_window(judge, clock) ? WEND_GRADE_MISS
                                                                      : WEND_GRADE_PERFECT;
    while (grade < WINDOW_COUNT &&
           llabs(error) > wend_clock_micros(clock, judge->rules->windows[grade])) {
        grade++;
    }
    return (WendGrade)grade;
}

static Tick grade_tap(Judge *judge, const DeckContext *context, Tick point, Micros error)
{
    const WendGrade grade =
        was_hit(judge, point) ? WEND_GRADE_MISS : wend_judge_grade(judge, &context->clock, error);
    wend_judge_record(
        judge, context,
        (WendJudgement){
            .grade = grade, .error_ms = (double)error / 1000, .has_error = true, .lane = NO_LANE});
    if (grade == WEND_GRADE_MISS) {
        return NO_HIT;
    }
    mark_hit(judge, point);
    return point;
}

Tick wend_judge_tap(Judge *judge, const DeckContext *context, Micros ago)
{
    const Clock *clock = &context->clock;
    const Grid *grid = &context->grid;
    const Tick tapped =
        wend_tempo_map_tick(clock->map, tapped_at(judge, clock, ago)) - wend_clock_offset(clock);
    const Tick after = wend_grid_multiple(grid, judge->grid, tapped);
    const Tick before = MAX(after - judge->grid, 0);
    const Micros early = wend_judge_error(judge, context, ago, wend_grid_swing(grid, after));
    const Micros late = wend_judge_error(judge, context, ago, wend_grid_swing(grid, before));
    return llabs(early) < llabs(late) ? grade_tap(judge, context, after, early)
                                      : grade_tap(judge, context, before, late);
}

static bool has_something_to_lose(const Judge *judge)
{
    return !judge->has_chart && (judge->streak > 0 || judge->level > 0);
}

Tick wend_judge_step(Judge *judge, const DeckContext *context)
{
    const Tick now = context->clock.song_now;
    if (judge->automatic && !judge->has_chart) {
        const Tick point = wend_grid_multiple(&context->grid, judge->grid, now);
        if (wend_grid_swing(&context->grid, point) == now && !was_hit(judge, point)) {
            return grade_tap(judge, context, point, 0);
        }
    }
    if (has_something_to_lose(judge) && now >= judge->idle_at) {
        wend_judge_record(judge, context,
                          (WendJudgement){.grade = WEND_GRADE_IDLE, .lane = NO_LANE});
    }
    return NO_HIT;
}

Tick wend_judge_due(const Judge *judge, const DeckContext *context)
{
    const Tick from = context->clock.song_now + 1;
    const Tick tap = judge->automatic && !judge->has_chart
                         ? wend_grid_next(&context->grid, judge->grid, from)
                         : NEVER;
    return has_something_to_lose(judge) ? MIN(tap, judge->idle_at) : tap;
}
