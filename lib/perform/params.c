#include "perform/params.h"

bool wend_params_init(Params *params, const WendSong *song, Arena *arena)
{
    const int32_t count = song->param_names.count;
    *params = (Params){
        .declared = song->params,
        .values = ARENA_NEW(arena, double, BUILT_IN_COUNT + count),
        .told = ARENA_NEW(arena, double, count),
        .holds = ARENA_NEW(arena, Hold, count),
    };
    for (int32_t i = 0; params->values && params->told && i < count; i++) {
        params->values[BUILT_IN_COUNT + i] = params->told[i] = song->params[i].info.start;
    }
    return params->values && params->told && params->holds;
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
    params->changed = true;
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
    params->changed = true;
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
        params->changed = true;
    }
}

void wend_params_pulse(Params *params, const Clock *clock, int32_t param)
{
    const Duration duration = params->declared[param].hold;
    hold_for(params, clock, param, duration.amount > 0 ? duration : (Duration){IN_BARS, 1});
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
        const Hold *running = find_hold(old, i);
        Hold *own = find_hold(params, match);
        if (own) {
            end_hold(params, own, value);
        }
        if (running) {
            params->holds[params->hold_count++] = (Hold){match, running->until};
        }
        params->values[BUILT_IN_COUNT + match] = value;
    }
    params->changed = true;
}

void wend_params_step(Params *params, const DeckContext *stage)
{
    const Clock *clock = &stage->clock;
    for (int32_t i = params->hold_count; i-- > 0;) {
        if (wend_tempo_map_resolve(clock->map, params->holds[i].until) <= clock->now) {
            end_hold(params, &params->holds[i], 0);
        }
    }
    for (int32_t i = 0; params->changed && i < stage->song->param_names.count; i++) {
        if (params->told[i] != params->values[BUILT_IN_COUNT + i]) {
            params->told[i] = params->values[BUILT_IN_COUNT + i];
            WendEvent event = wend_context_event(stage, WEND_EVENT_PARAM, NO_TRACK);
            event.text = params->declared[i].info.name;
            event.param = (WendParam){i, params->told[i]};
            wend_context_emit(stage, &event);
        }
    }
    params->changed = false;
}

Tick wend_params_due(const Params *params, const Clock *clock)
{
    Tick due = NEVER;
    for (int32_t i = 0; i < params->hold_count; i++) {
        const Tick until = wend_tempo_map_resolve(clock->map, params->holds[i].until);
        due = MIN(due, until);
    }
    return due;
}
