// The controllers that a part's `cc` lanes move.
#include "perform/track.h"

#define GLIDE_STEP ((Duration){IN_MICROS, 10000})

enum {
    CC_BANK = 0,
    CC_BANK_FINE = 32,
    CC_SUSTAIN = 64,
    CC_SOSTENUTO = 66,
    CC_HOLD = 69,
};

static bool is_cc(Controller controller, int32_t number)
{
    return controller.kind == WEND_CONTROL_CC && controller.number == number;
}

// The values between two of these mean nothing.
static bool is_switch(Controller controller)
{
    return is_cc(controller, CC_BANK) || is_cc(controller, CC_BANK_FINE) ||
           (controller.kind == WEND_CONTROL_CC && controller.number >= CC_SUSTAIN &&
            controller.number <= CC_HOLD);
}

static bool must_return(Controller controller)
{
    return controller.kind == WEND_CONTROL_BEND || is_cc(controller, CC_SUSTAIN) ||
           is_cc(controller, CC_SOSTENUTO) || is_cc(controller, CC_HOLD);
}

static void send(TrackState *track, int32_t index, int32_t value)
{
    ControllerState *state = &track->controllers[index];
    if (state->was_sent && state->sent == value) {
        return;
    }
    state->was_sent = true;
    state->sent = value;
    const Controller controller = track->spec->controllers[index];
    WendEvent event = wend_context_event(track->context, WEND_EVENT_CONTROL, track->index);
    event.control =
        (WendControl){controller.kind, controller.number, value, track->spec->info.channel};
    wend_context_emit(track->context, &event);
}

static void follow_param(TrackState *track, const ControlLane *lane, const double *values)
{
    const Clock *clock = &track->context->clock;
    const Controller controller = track->spec->controllers[lane->controller];
    ControllerState *state = &track->controllers[lane->controller];
    const double target =
        wend_controller_value(controller.kind, wend_follower_share(&lane->param, values));
    if (!state->follows || state->glide.to != target) {
        const bool glides = state->follows && !is_switch(controller);
        wend_ramp_move(&state->glide, clock->now, target,
                       glides ? wend_clock_ticks(clock, GLIDE) : 0);
        state->follows = true;
        state->next_step = clock->now;
    }
    if (state->next_step <= clock->now) {
        send(track, lane->controller, (int32_t)lround(wend_ramp_at(&state->glide, clock->now)));
        const Tick next = clock->now + wend_clock_ticks(clock, GLIDE_STEP);
        state->next_step = state->glide.end > clock->now ? MIN(next, state->glide.end) : NEVER;
    }
    track->controller_due = MIN(track->controller_due, state->next_step);
}

static void follow_slots(TrackState *track, const ControlLane *lane,
                         const WalkHistory *walk_history)
{
    const Clock *clock = &track->context->clock;
    const Grid *grid = &track->context->grid;
    const ClipCursor *cursor = &track->front->cursor;
    int64_t begun = walk_history->count;
    if (cursor->clip->source != SOURCE_WALK) {
        const Tick rate = wend_meter_ticks(grid->meter, cursor->clip->rate);
        begun = wend_grid_count(grid, cursor->origin, rate, clock->song_now + 1);
        const Tick next =
            wend_grid_swing(grid, cursor->origin + begun * rate) + wend_clock_offset(clock);
        track->controller_due = MIN(track->controller_due, next);
    }
    track->controllers[lane->controller].follows = false;
    send(track, lane->controller, lane->values[(MAX(begun, 1) - 1) % lane->count]);
}

// `moving` has a bit for each controller that a lane has in hand.
static void reset_all_but(TrackState *track, uint32_t moving)
{
    for (int32_t i = 0; i < track->spec->controller_count; i++) {
        if (moving >> i & 1) {
            continue;
        }
        track->controllers[i].follows = false;
        if (track->controllers[i].was_sent && must_return(track->spec->controllers[i])) {
            send(track, i, 0);
        }
    }
}

void wend_track_run_controls(TrackState *track, const double *values,
                             const WalkHistory *walk_history)
{
    const Clip *clip = track->front->cursor.clip;
    const int32_t count = track->front->live && !track->silenced ? clip->control_count : 0;
    uint32_t moving = 0;
    track->controller_due = NEVER;
    for (int32_t i = 0; i < count; i++) {
        const ControlLane *lane = &clip->controls[i];
        const bool paused = track->context->clock.paused;
        if (lane->param.follows &&
            !(paused && must_return(track->spec->controllers[lane->controller]))) {
            follow_param(track, lane, values);
            moving |= 1U << lane->controller;
        } else if (!paused) {
            follow_slots(track, lane, walk_history);
            moving |= 1U << lane->controller;
        }
    }
    reset_all_but(track, moving);
}

void wend_track_reset_controls(TrackState *track)
{
    track->controller_due = NEVER;
    reset_all_but(track, 0);
}
