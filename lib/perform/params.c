#include "perform/params.h"

bool wend_params_init(Params *params, const WendSong *song, Arena *arena)
{
    const int32_t count = song->param_names.count;
    *params = (Params){
        .declared = song->params,
        .values = ARENA_NEW(arena, double, BUILT_IN_COUNT + count),
        .reported = ARENA_NEW(arena, double, count),
        .timers = ARENA_NEW(arena, FlagTimer, count),
        .ramps = ARENA_NEW(arena, ParamRamp, count),
    };
    for (int32_t i = 0; params->values && params->reported && i < count; i++) {
        params->values[BUILT_IN_COUNT + i] = params->reported[i] = song->params[i].info.start;
    }
    return params->values && params->reported && params->timers && params->ramps;
}

static FlagTimer *find_timer(const Params *params, int32_t param)
{
    for (int32_t i = 0; i < params->timer_count; i++) {
        if (params->timers[i].param == param) {
            return &params->timers[i];
        }
    }
    return NULL;
}

static void end_timer(Params *params, FlagTimer *timer, double value)
{
    params->values[BUILT_IN_COUNT + timer->param] = value;
    params->changed = true;
    *timer = params->timers[--params->timer_count];
}

static void start_timer(Params *params, const Clock *clock, int32_t param, Duration duration)
{
    FlagTimer *timer = find_timer(params, param);
    if (!timer) {
        timer = &params->timers[params->timer_count++];
    }
    *timer = (FlagTimer){param, wend_clock_after(clock, duration)};
    params->values[BUILT_IN_COUNT + param] = 1;
    params->changed = true;
}

void wend_params_set(Params *params, const Clock *clock, int32_t param, double value)
{
    const Duration duration = params->declared[param].hold;
    double *current = &params->values[BUILT_IN_COUNT + param];
    FlagTimer *timer = find_timer(params, param);
    params->ramps[param].active = false;
    if (timer) {
        // Clearing a flag that is already clear must not start its timer again.
        if (value != 0) {
            end_timer(params, timer, value);
        }
    } else if (duration.amount > 0 && *current != 0 && value == 0) {
        start_timer(params, clock, param, duration);
    } else {
        *current = value;
        params->changed = true;
    }
}

static void start_ramp(Params *params, int32_t param, Ramp line)
{
    const WendParamInfo *info = &params->declared[param].info;
    line.from = CLAMP(line.from, info->low, info->high);
    line.to = CLAMP(line.to, info->low, info->high);
    params->ramps[param] = (ParamRamp){true, line};
    params->ramps_end = MAX(params->ramps_end, param + 1);
}

void wend_params_ramp(Params *params, const Clock *clock, int32_t param, double to, Duration over)
{
    const double from = params->values[BUILT_IN_COUNT + param];
    start_ramp(params, param,
               (Ramp){from, to, clock->now, clock->now + wend_clock_ticks(clock, over)});
}

static Tick last_step(const Ramp *line, Tick now)
{
    return now >= line->end ? line->end : now - (now - line->start) % RAMP_STEP;
}

static void step_ramps(Params *params, Tick now)
{
    const int32_t end = params->ramps_end;
    params->ramps_end = 0;
    for (int32_t i = 0; i < end; i++) {
        ParamRamp *ramp = &params->ramps[i];
        if (ramp->active) {
            params->values[BUILT_IN_COUNT + i] =
                wend_ramp_at(&ramp->line, last_step(&ramp->line, now));
            params->changed = true;
            ramp->active = now < ramp->line.end;
            params->ramps_end = i + 1;
        }
    }
}

void wend_params_pulse(Params *params, const Clock *clock, int32_t param)
{
    const Duration duration = params->declared[param].hold;
    start_timer(params, clock, param, duration.amount > 0 ? duration : (Duration){IN_BARS, 1});
}

void wend_params_inherit(Params *params, const WendSong *song, const Params *old,
                         const WendSong *old_song)
{
    for (int32_t i = 0; i < old_song->param_names.count; i++) {
        double value = old->values[BUILT_IN_COUNT + i];
        const int32_t match = wend_song_match_param(old_song, i, song, &value);
        if (match == NOT_FOUND) {
            continue;
        }
        const FlagTimer *running = find_timer(old, i);
        FlagTimer *own = find_timer(params, match);
        if (own) {
            end_timer(params, own, value);
        }
        if (running) {
            params->timers[params->timer_count++] = (FlagTimer){match, running->until};
        }
        params->ramps[match].active = false;
        if (old->ramps[i].active) {
            start_ramp(params, match, old->ramps[i].line);
        }
        params->values[BUILT_IN_COUNT + match] = value;
    }
    params->changed = true;
}

void wend_params_step(Params *params, const DeckContext *context)
{
    const Clock *clock = &context->clock;
    for (int32_t i = params->timer_count; i-- > 0;) {
        if (wend_tempo_map_resolve(clock->map, params->timers[i].until) <= clock->now) {
            end_timer(params, &params->timers[i], 0);
        }
    }
    step_ramps(params, clock->now);
    for (int32_t i = 0; params->changed && i < context->song->param_names.count; i++) {
        if (params->reported[i] != params->values[BUILT_IN_COUNT + i]) {
            params->reported[i] = params->values[BUILT_IN_COUNT + i];
            WendEvent event = wend_context_event(context, WEND_EVENT_PARAM, NO_TRACK);
            event.text = params->declared[i].info.name;
            event.param = (WendParam){i, params->reported[i]};
            wend_context_emit(context, &event);
        }
    }
    params->changed = false;
}

Tick wend_params_timer_end(const Params *params, const Clock *clock, int32_t param)
{
    const FlagTimer *timer = find_timer(params, param);
    return timer ? wend_tempo_map_resolve(clock->map, timer->until) : NEVER;
}

Tick wend_params_due(const Params *params, const Clock *clock)
{
    Tick due = NEVER;
    for (int32_t i = 0; i < params->timer_count; i++) {
        const Tick until = wend_tempo_map_resolve(clock->map, params->timers[i].until);
        due = MIN(due, until);
    }
    for (const ParamRamp *ramp = params->ramps; ramp < params->ramps + params->ramps_end; ramp++) {
        const Tick next = last_step(&ramp->line, clock->now) + RAMP_STEP;
        due = ramp->active ? MIN(due, MIN(next, ramp->line.end)) : due;
    }
    return due;
}
