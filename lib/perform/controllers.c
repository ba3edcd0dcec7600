#include "perform/controllers.h"

#include "theory/general_midi.h"

#include <string.h>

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

// A switch or a bank must not glide, as the values on the way mean nothing.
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

static void emit(const Controllers *controllers, WendControl control)
{
    WendEvent event =
        wend_context_event(controllers->context, WEND_EVENT_CONTROL, controllers->track);
    event.control = control;
    event.control.channel = controllers->spec->info.channel;
    wend_context_emit(controllers->context, &event);
}

static void emit_value(const Controllers *controllers, Controller controller, int32_t value)
{
    emit(controllers,
         (WendControl){.kind = controller.kind, .number = controller.number, .value = value});
}

static void emit_for_lock(const Controllers *controllers, int32_t number, int32_t value,
                          bool is_default)
{
    const WendControl control = {.kind = WEND_CONTROL_CC,
                                 .number = number,
                                 .value = value,
                                 .is_default = is_default,
                                 .from_lock = true};
    emit(controllers, control);
    if (controllers->predecessor) {
        emit(controllers->predecessor, control);
    }
}

// Its place among the locks, or their count if it is not locked.
static int32_t find_lock(const Controllers *controllers, Controller controller)
{
    int32_t i = 0;
    while (i < controllers->lock_count && !is_cc(controller, controllers->locks[i].lock.number)) {
        i++;
    }
    return i;
}

static bool is_locked(const Controllers *controllers, Controller controller)
{
    return find_lock(controllers, controller) < controllers->lock_count;
}

// While a note locks the controller, the value is only kept for afterwards.
static void set_value(Controllers *controllers, int32_t index, int32_t value, bool locked)
{
    ControllerState *state = &controllers->states[index];
    if (state->was_sent && state->sent == value) {
        return;
    }
    state->was_sent = true;
    state->sent = value;
    const Controller controller = controllers->spec->controllers[index];
    if (controller.kind == WEND_CONTROL_CC) {
        controllers->passed[controller.number] = 0;
    }
    if (!locked) {
        emit_value(controllers, controller, value);
    }
}

static void send(Controllers *controllers, int32_t index, int32_t value)
{
    const bool locked = is_locked(controllers, controllers->spec->controllers[index]);
    if (!controllers->has_successor) {
        set_value(controllers, index, value, locked);
    }
    if (controllers->predecessor) {
        set_value(controllers->predecessor, index, value, locked);
    }
}

static void follow_param(Controllers *controllers, const ControlLane *lane, const double *values)
{
    const Clock *clock = &controllers->context->clock;
    const Controller controller = controllers->spec->controllers[lane->controller];
    ControllerState *state = &controllers->states[lane->controller];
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
        send(controllers, lane->controller,
             (int32_t)lround(wend_ramp_at(&state->glide, clock->now)));
        const Tick next = clock->now + wend_clock_ticks(clock, GLIDE_STEP);
        state->next_step = state->glide.end > clock->now ? MIN(next, state->glide.end) : NEVER;
    }
    controllers->due = MIN(controllers->due, state->next_step);
}

static void follow_slots(Controllers *controllers, const ControlLane *lane,
                         const ClipCursor *cursor, int64_t walked_slots, Tick lead)
{
    const Clock *clock = &controllers->context->clock;
    const Grid *grid = &controllers->context->grid;
    const Tick rate = wend_meter_ticks(grid->meter, cursor->clip->rate);
    ValueInForce listed;
    if (cursor->clip->source == SOURCE_WALK) {
        listed = wend_value_list_at(&lane->list, BEAT, (MAX(walked_slots, 1) - 1) * BEAT);
    } else {
        const Tick length = wend_meter_ticks(grid->meter, cursor->clip->length);
        const int64_t cycles =
            length ? wend_grid_count(grid, cursor->origin, length, clock->song_now + lead + 1) : 0;
        const Tick start = cursor->origin + MAX(cycles - 1, 0) * length;
        const Tick begun = wend_grid_straighten(grid, clock->song_now + lead + 1) - start;
        listed = wend_value_list_at(&lane->list, rate, MAX(begun, 1) - 1);
        const Tick ahead = begun <= 0 ? 0 : length ? MIN(listed.until, length) : listed.until;
        const Tick next = wend_grid_swing(grid, start + ahead) - lead + wend_clock_offset(clock);
        controllers->due = MIN(controllers->due, next);
    }
    controllers->states[lane->controller].follows = false;
    send(controllers, lane->controller, listed.value);
}

static void follow_wave(Controllers *controllers, const ControlLane *lane, const ClipCursor *cursor,
                        Tick lead)
{
    const DeckContext *context = controllers->context;
    const Tick origin = controllers->spec->info.cue ? cursor->origin - lead : context->grid.origin;
    const Ramp piece = wend_context_wave(context, &lane->wave, origin);
    const WendControlKind kind = controllers->spec->controllers[lane->controller].kind;
    controllers->states[lane->controller].follows = false;
    send(controllers, lane->controller, wend_controller_value(kind, piece.from));
    controllers->due = MIN(controllers->due, piece.end);
}

// `moving` has a bit for each controller that a lane is driving.
static void reset_all_but(Controllers *controllers, uint32_t moving)
{
    for (int32_t i = 0; i < controllers->spec->controller_count; i++) {
        if (moving >> i & 1) {
            continue;
        }
        controllers->states[i].follows = false;
        if (controllers->states[i].was_sent && must_return(controllers->spec->controllers[i])) {
            send(controllers, i, 0);
        }
    }
}

void wend_controllers_run(Controllers *controllers, const ClipCursor *cursor, const double *values,
                          int64_t walked_slots, Tick lead)
{
    const WendTrackInfo *info = &controllers->spec->info;
    const bool paused = controllers->context->clock.paused && !(info->cue && info->plays_in_pause);
    uint32_t moving = 0;
    controllers->due = NEVER;
    for (int32_t i = 0; controllers->locks_unreported && i < controllers->lock_count; i++) {
        const ControllerLock lock = controllers->locks[i].lock;
        emit_for_lock(controllers, lock.number, lock.value, false);
    }
    controllers->locks_unreported = false;
    for (int32_t i = 0; i < cursor->clip->control_count; i++) {
        const ControlLane *lane = &cursor->clip->controls[i];
        if (lane->param.follows &&
            !(paused && must_return(controllers->spec->controllers[lane->controller]))) {
            follow_param(controllers, lane, values);
            moving |= 1U << lane->controller;
        } else if (!paused && wend_wave_exists(&lane->wave)) {
            follow_wave(controllers, lane, cursor, lead);
            moving |= 1U << lane->controller;
        } else if (!paused) {
            follow_slots(controllers, lane, cursor, walked_slots, lead);
            moving |= 1U << lane->controller;
        }
    }
    reset_all_but(controllers, moving);
}

void wend_controllers_pass(Controllers *controllers, Controller controller, int32_t value)
{
    if (controller.kind == WEND_CONTROL_BEND) {
        controllers->has_passed_bend = value != 0;
    } else if (controller.kind == WEND_CONTROL_PRESSURE) {
        controllers->has_passed_pressure = value != 0;
    } else if (controller.kind == WEND_CONTROL_CC) {
        controllers->passed[controller.number] = (uint8_t)(value + 1);
    }
    if (!is_locked(controllers, controller)) {
        emit_value(controllers, controller, value);
    }
}

void wend_controllers_end_passed(Controllers *controllers)
{
    if (controllers->has_passed_bend) {
        wend_controllers_pass(controllers, (Controller){WEND_CONTROL_BEND, 0}, 0);
    }
    if (controllers->has_passed_pressure) {
        wend_controllers_pass(controllers, (Controller){WEND_CONTROL_PRESSURE, 0}, 0);
    }
}

void wend_controllers_inherit(Controllers *controllers, Controllers *old)
{
    controllers->predecessor = old;
    old->has_successor = true;
    memcpy(controllers->locks, old->locks, sizeof old->locks);
    controllers->lock_count = old->lock_count;
    controllers->locks_unreported = true;
    old->lock_count = 0;
}

void wend_controllers_reset(Controllers *controllers)
{
    wend_controllers_end_passed(controllers);
    controllers->due = NEVER;
    reset_all_but(controllers, 0);
}

static void restore(const Controllers *controllers, int32_t number)
{
    int32_t value = controllers->passed[number] - 1;
    for (int32_t i = 0; value < 0 && i < controllers->spec->controller_count; i++) {
        if (is_cc(controllers->spec->controllers[i], number) && controllers->states[i].was_sent) {
            value = controllers->states[i].sent;
        }
    }
    emit_for_lock(controllers, number, value < 0 ? wend_controller_default(number) : value,
                  value < 0);
}

void wend_controllers_unlock(Controllers *controllers, Tick until)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < controllers->lock_count; i++) {
        if (controllers->locks[i].end > until) {
            controllers->locks[kept++] = controllers->locks[i];
        } else {
            restore(controllers, controllers->locks[i].lock.number);
        }
    }
    controllers->lock_count = kept;
}

void wend_controllers_lock(Controllers *controllers, const WrittenNote *written, Tick end)
{
    const Tick now = controllers->context->clock.now;
    for (const ControllerLock *lock = written->locks; lock < written->locks + written->lock_count;
         lock++) {
        const Controller controller = {WEND_CONTROL_CC, lock->number};
        const int32_t place = find_lock(controllers, controller);
        const bool is_new = place == controllers->lock_count;
        if (place == MAX_CONTROLLERS) {
            continue;
        }
        if (is_new || controllers->locks[place].lock.value != lock->value) {
            emit_for_lock(controllers, lock->number, lock->value, false);
        }
        controllers->lock_count += is_new;
        controllers->locks[place] = (ActiveLock){*lock, now, end};
    }
    for (ActiveLock *lock = controllers->locks; lock < controllers->locks + controllers->lock_count;
         lock++) {
        lock->end = lock->start < now ? now : lock->end;
    }
    wend_controllers_unlock(controllers, now);
}
