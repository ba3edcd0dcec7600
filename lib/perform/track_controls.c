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

static void send(TrackState *part, int32_t index, int32_t value)
{
    ControllerState *dial = &part->dials[index];
    if (dial->was_sent && dial->sent == value) {
        return;
    }
    dial->was_sent = true;
    dial->sent = value;
    const Controller controller = part->track->controllers[index];
    WendEvent event = wend_context_event(part->stage, WEND_EVENT_CONTROL, part->index);
    event.control =
        (WendControl){controller.kind, controller.number, value, part->track->info.channel};
    wend_context_emit(part->stage, &event);
}

static void follow_param(TrackState *part, const ControlLane *lane, const double *values)
{
    const Clock *clock = &part->stage->clock;
    const Controller controller = part->track->controllers[lane->controller];
    ControllerState *dial = &part->dials[lane->controller];
    const double target =
        wend_controller_value(controller.kind, wend_follower_share(&lane->param, values));
    if (!dial->follows || dial->glide.to != target) {
        const bool glides = dial->follows && !is_switch(controller);
        wend_ramp_move(&dial->glide, clock->now, target,
                       glides ? wend_clock_ticks(clock, GLIDE) : 0);
        dial->follows = true;
        dial->next_step = clock->now;
    }
    if (dial->next_step <= clock->now) {
        send(part, lane->controller, (int32_t)lround(wend_ramp_at(&dial->glide, clock->now)));
        const Tick next = clock->now + wend_clock_ticks(clock, GLIDE_STEP);
        dial->next_step = dial->glide.end > clock->now ? MIN(next, dial->glide.end) : NEVER;
    }
    part->dial_due = MIN(part->dial_due, dial->next_step);
}

static void follow_slots(TrackState *part, const ControlLane *lane, const WalkHistory *strides)
{
    const Clock *clock = &part->stage->clock;
    const Grid *grid = &part->stage->grid;
    const ClipCursor *reel = &part->front->reel;
    int64_t begun = strides->count;
    if (reel->clip->source != SOURCE_WALK) {
        const Tick rate = wend_meter_ticks(grid->meter, reel->clip->rate);
        begun = wend_grid_count(grid, reel->origin, rate, clock->song_now + 1);
        const Tick next =
            wend_grid_swing(grid, reel->origin + begun * rate) + wend_clock_lead(clock);
        part->dial_due = MIN(part->dial_due, next);
    }
    part->dials[lane->controller].follows = false;
    send(part, lane->controller, lane->values[(MAX(begun, 1) - 1) % lane->count]);
}

// `moving` has a bit for each controller that a lane has in hand.
static void rest_all_but(TrackState *part, uint32_t moving)
{
    for (int32_t i = 0; i < part->track->controller_count; i++) {
        if (moving >> i & 1) {
            continue;
        }
        part->dials[i].follows = false;
        if (part->dials[i].was_sent && must_return(part->track->controllers[i])) {
            send(part, i, 0);
        }
    }
}

void wend_track_run_controls(TrackState *part, const double *values, const WalkHistory *strides)
{
    const Clip *clip = part->front->reel.clip;
    const int32_t count = part->front->live && !part->silenced ? clip->control_count : 0;
    uint32_t moving = 0;
    part->dial_due = NEVER;
    for (int32_t i = 0; i < count; i++) {
        const ControlLane *lane = &clip->controls[i];
        const bool paused = part->stage->clock.paused;
        if (lane->param.follows &&
            !(paused && must_return(part->track->controllers[lane->controller]))) {
            follow_param(part, lane, values);
            moving |= 1U << lane->controller;
        } else if (!paused) {
            follow_slots(part, lane, strides);
            moving |= 1U << lane->controller;
        }
    }
    rest_all_but(part, moving);
}

void wend_track_rest_controls(TrackState *part)
{
    part->dial_due = NEVER;
    rest_all_but(part, 0);
}
