#include "perform/clock.h"

#include "base/macros.h"

Clock wend_clock(TempoMap *map, Tick bar)
{
    return (Clock){.map = map, .bar = bar, .ramp.next_step = NEVER};
}

// Each step has the tempo of its own middle, so the steps take as long as a smooth ramp would.
static void step_ramp(Clock *clock)
{
    TempoRamp *ramp = &clock->ramp;
    const Tick end = wend_tempo_map_resolve(clock->map, ramp->end);
    if (end <= clock->now) {
        wend_tempo_map_set(clock->map, clock->now, ramp->to);
        ramp->next_step = NEVER;
        return;
    }
    const Tick middle = (clock->now + MIN(clock->now + RAMP_STEP, end)) / 2;
    const int64_t at = ramp->end.in_micros ? wend_tempo_map_micros(clock->map, middle) : middle;
    const int64_t rise = (int64_t)(ramp->to - ramp->from) * (at - ramp->start.value);
    const Tempo tempo = ramp->from + (Tempo)(rise / (ramp->end.value - ramp->start.value));
    wend_tempo_map_set(clock->map, clock->now, tempo);
    const Tick new_end = wend_tempo_map_resolve(clock->map, ramp->end);
    ramp->next_step = MIN(clock->now + RAMP_STEP, new_end);
}

void wend_clock_move(Clock *clock, Tick tick)
{
    const Micros micros = wend_tempo_map_micros(clock->map, tick);
    if (!clock->paused) {
        clock->song_now += tick - clock->now;
        clock->song_micros += micros - clock->micros;
    } else {
        clock->in_pauses.tick += tick - clock->now;
        clock->in_pauses.micros += micros - clock->micros;
    }
    clock->now = tick;
    clock->micros = micros;
    if (tick >= clock->ramp.next_step) {
        step_ramp(clock);
    }
}

void wend_clock_set_tempo(Clock *clock, Tempo tempo, Duration over)
{
    clock->ramp = (TempoRamp){
        .from = wend_tempo_map_tempo(clock->map),
        .to = tempo,
        .start = wend_clock_after(clock, (Duration){over.unit, 0}),
        .end = wend_clock_after(clock, over),
    };
    step_ramp(clock);
}

Tick wend_clock_ticks(const Clock *clock, Duration duration)
{
    return wend_duration_ticks(duration, clock->bar, wend_tempo_map_tempo(clock->map));
}

Micros wend_clock_micros(const Clock *clock, Duration duration)
{
    return wend_duration_micros(duration, clock->bar, wend_tempo_map_tempo(clock->map));
}

Moment wend_clock_after(const Clock *clock, Duration duration)
{
    if (duration.unit == IN_MICROS) {
        return (Moment){true, clock->micros + wend_clock_micros(clock, duration)};
    }
    return (Moment){false, clock->now + wend_clock_ticks(clock, duration)};
}
