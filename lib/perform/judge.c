#include "perform/judge.h"

#include <stdlib.h>

enum {
    HITS_KEPT = 64,
};

void wend_judge_init(Judge *judge, const WendSong *song)
{
    *judge = (Judge){.rules = &song->judge, .grid = wend_song_ticks(song, song->judge.grid)};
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

static void give_grade(Judge *judge, const Stage *stage, WendGrade grade, Micros error)
{
    if (grade < WEND_GRADE_MISS) {
        reward(judge, &stage->clock);
    } else {
        judge->streak = 0;
        judge->level -= judge->level > 0;
    }
    postpone_idle(judge, &stage->clock);
    WendEvent event = wend_stage_event(stage, WEND_EVENT_JUDGE, NO_TRACK);
    event.judge =
        (WendJudgement){grade, judge->streak, judge->level, judge->score, (double)error / 1000};
    wend_stage_emit(stage, &event);
}

// How late a tap at `tapped`, on the performance's clock, is for a grid point.
static Micros lateness(const Stage *stage, Micros tapped, Tick point)
{
    const Tick heard = wend_grid_swing(&stage->grid, point) + wend_clock_lead(&stage->clock);
    return tapped - wend_tempo_map_micros(&stage->clock.map, heard);
}

static WendGrade grade_error(const Judge *judge, const Clock *clock, Micros error)
{
    const Micros widest = wend_clock_micros(clock, (Duration){IN_TICKS, (double)judge->grid}) / 3;
    for (int grade = 0; grade < WINDOW_COUNT && llabs(error) <= widest; grade++) {
        if (llabs(error) <= wend_clock_micros(clock, judge->rules->windows[grade])) {
            return (WendGrade)grade;
        }
    }
    return WEND_GRADE_MISS;
}

static Tick settle(Judge *judge, const Stage *stage, Tick point, Micros error)
{
    const WendGrade grade =
        was_hit(judge, point) ? WEND_GRADE_MISS : grade_error(judge, &stage->clock, error);
    give_grade(judge, stage, grade, error);
    if (grade == WEND_GRADE_MISS) {
        return NO_HIT;
    }
    mark_hit(judge, point);
    return point;
}

Tick wend_judge_tap(Judge *judge, const Stage *stage, Micros ago)
{
    const Clock *clock = &stage->clock;
    const Micros tapped = clock->micros - ago - judge->rules->offset;
    const Tick in_song = wend_tempo_map_tick(&clock->map, tapped) - wend_clock_lead(clock);
    const Tick after = wend_grid_multiple(&stage->grid, judge->grid, in_song);
    const Tick before = MAX(after - judge->grid, 0);
    const bool early =
        llabs(lateness(stage, tapped, after)) < llabs(lateness(stage, tapped, before));
    const Tick point = early ? after : before;
    return settle(judge, stage, point, lateness(stage, tapped, point));
}

static bool has_something_to_lose(const Judge *judge)
{
    return judge->streak > 0 || judge->level > 0;
}

Tick wend_judge_step(Judge *judge, const Stage *stage)
{
    const Tick now = stage->clock.song_now;
    if (judge->automatic) {
        const Tick point = wend_grid_multiple(&stage->grid, judge->grid, now);
        if (wend_grid_swing(&stage->grid, point) == now && !was_hit(judge, point)) {
            return settle(judge, stage, point, 0);
        }
    }
    if (has_something_to_lose(judge) && now >= judge->idle_at) {
        give_grade(judge, stage, WEND_GRADE_IDLE, 0);
    }
    return NO_HIT;
}

Tick wend_judge_due(const Judge *judge, const Stage *stage)
{
    const Tick from = stage->clock.song_now + 1;
    const Tick tap = judge->automatic ? wend_grid_next(&stage->grid, judge->grid, from) : NEVER;
    return has_something_to_lose(judge) ? MIN(tap, judge->idle_at) : tap;
}
