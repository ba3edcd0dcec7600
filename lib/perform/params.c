#include "perform/params.h"

bool wend_params_init(Params *params, const WendSong *song, Arena *arena)
{
    const int32_t count = song->param_names.count;
    *params = (Params){
        .declared = song->params,
        .values = ARENA_NEW(arena, double, BUILT_IN_COUNT + count),
        .holds = ARENA_NEW(arena, Hold, count),
    };
    for (int32_t i = 0; params->values && i < count; i++) {
        params->values[BUILT_IN_COUNT + i] = song->params[i].start;
    }
    return params->values && params->holds;
}

static Hold *find_hold(const Params *params, int32_t param)
{
    for (int32_t i = 0; i < params->hold_count; i++) {
        if (params->holds[i].param == param) {
            return &params->holds[i];
        }
    }
    return NULL;
}

static void end_hold(Params *params, Hold *hold, double value)
{
    params->values[BUILT_IN_COUNT + hold->param] = value;
    *hold = params->holds[--params->hold_count];
}

static void hold_for(Params *params, const Clock *clock, int32_t param, Duration duration)
{
    Hold *hold = find_hold(params, param);
    if (!hold) {
        hold = &params->holds[params->hold_count++];
    }
    *hold = (Hold){param, wend_clock_after(clock, duration)};
    params->values[BUILT_IN_COUNT + param] = 1;
}

void wend_params_set(Params *params, const Clock *clock, int32_t param, double value)
{
    const Duration duration = params->declared[param].hold;
    double *current = &params->values[BUILT_IN_COUNT + param];
    Hold *hold = find_hold(params, param);
    if (hold) {
        // Clearing a flag that is already clear must not start its timer again.
        if (value != 0) {
            end_hold(params, hold, value);
        }
    } else if (duration.amount > 0 && *current != 0 && value == 0) {
        hold_for(params, clock, param, duration);
    } else {
        *current = value;
    }
}

void wend_params_pulse(Params *params, const Clock *clock, int32_t param)
{
    const Duration duration = params->declared[param].hold;
    hold_for(params, clock, param, duration.amount > 0 ? duration : (Duration){IN_BARS, 1});
}

void wend_params_step(Params *params, const Clock *clock)
{
    for (int32_t i = params->hold_count; i-- > 0;) {
        if (wend_tempo_map_resolve(&clock->map, params->holds[i].until) <= clock->now) {
            end_hold(params, &params->holds[i], 0);
        }
    }
}

Tick wend_params_due(const Params *params, const Clock *clock)
{
    Tick due = NEVER;
    for (int32_t i = 0; i < params->hold_count; i++) {
        const Tick until = wend_tempo_map_resolve(&clock->map, params->holds[i].until);
        due = MIN(due, until);
    }
    return due;
}
