#include "player.h"

#include "controls.h"
#include "events.h"
#include "playback.h"

#include <string.h>

#define NOTIFICATION_ENTER_TREE 10

typedef struct Player {
    Instance instance;
    Variant playback;
    bool connected;
    // Dictionaries of the arguments of the last call for each name, or null.
    Variant trims;         // every new performance gets these
    Variant waiting_trims; // from while it was stopped or paused
    Variant waiting_params;
} Player;

static void remember(Variant *calls, const Call *call)
{
    const Variant arguments = new_value(TYPE(ARRAY));
    for (size_t i = 0; i < call->count; i++) {
        drop(CALL(copy(&arguments), "append", copy(call->arguments[i])));
    }
    if (godot.variant_get_type(calls) == TYPE(NIL)) {
        *calls = new_value(TYPE(DICTIONARY));
    }
    // They are repeated in the order of their last use.
    drop(CALL(copy(calls), "erase", copy(call->arguments[0])));
    drop(CALL(copy(calls), "set", copy(call->arguments[0]), arguments));
}

static void repeat(const Player *self, const char *method, const Variant *calls)
{
    if (godot.variant_get_type(calls) == TYPE(NIL)) {
        return;
    }
    const Variant each = ask(copy(calls), "values");
    while (!to_bool(ask(copy(&each), "is_empty"))) {
        drop(
            CALL(copy(&self->playback), "callv", from_text(method), ask(copy(&each), "pop_front")));
    }
    drop(each);
}

static void send_waiting(Player *self)
{
    repeat(self, "trim", &self->waiting_trims);
    repeat(self, "set_param", &self->waiting_params);
    assign(&self->waiting_trims, NIL);
    assign(&self->waiting_params, NIL);
}

static void let_go(Player *self)
{
    Playback *playback = instance_in(&self->playback, &playback_class);
    if (playback) {
        playback->player = NULL;
    }
    assign(&self->playback, NIL);
}

// AudioStreamPlayer does not say when it plays or stops, so this asks.
static Playback *find_playback(Player *self)
{
    const bool has = to_bool(ask(from_object(self->instance.object), "has_stream_playback"));
    const Variant object =
        has ? ask(from_object(self->instance.object), "get_stream_playback") : NIL;
    Playback *playback = instance_in(&object, &playback_class);
    if (playback != instance_in(&self->playback, &playback_class)) {
        let_go(self);
        if (playback) {
            playback->player = self->instance.object;
            assign(&self->playback, copy(&object));
            assign(&self->waiting_trims, NIL);
            repeat(self, "trim", &self->trims);
        }
    }
    drop(object);
    return playback;
}

static bool is_paused(const Player *self)
{
    return to_bool(ask(from_object(self->instance.object), "get_stream_paused"));
}

// A paused stream takes no commands from its queue, which a slider in a pause menu would fill.
static Variant pass_on(const Call *call)
{
    Player *self = call->self;
    const Method *method = call->method->data;
    Playback *playback = find_playback(self);
    const bool is_trim = strcmp(method->name, "trim") == 0 && call->count > 1;
    const bool is_param = strcmp(method->name, "set_param") == 0 && call->count > 1;
    Variant result = from_int(0);
    if ((is_trim || is_param) && (!playback || is_paused(self))) {
        remember(is_trim ? &self->waiting_trims : &self->waiting_params, call);
    } else if (playback) {
        if (method->result.type == TYPE(INT)) { // a command, which must come after those
            send_waiting(self);
        }
        result = method->function(&(Call){method, playback, call->arguments, call->count});
    } else {
        return refuse_while_stopped(method);
    }
    if (is_trim && to_int(copy(&result)) == 0) {
        remember(&self->trims, call);
    }
    return result;
}

static Variant on_frame(const Call *call)
{
    if (find_playback(call->self) && !is_paused(call->self)) {
        send_waiting(call->self);
    }
    return NIL;
}

// The tree calls this player before any later playback, so that gets its trims and params in time.
static void notify(void *instance, int32_t what, GDExtensionBool reversed)
{
    (void)reversed;
    Player *self = instance;
    if (what == NOTIFICATION_ENTER_TREE && !self->connected) {
        self->connected = true;
        call_each_frame(self->instance.object, "_on_frame");
        on_frame(&(Call){.self = self}); // `autoplay` has just started
    }
}

static void destroy(void *instance)
{
    Player *self = instance;
    let_go(self);
    drop(self->trims);
    drop(self->waiting_trims);
    drop(self->waiting_params);
}

const Class player_class = {.name = "WendPlayer",
                            .parent = "AudioStreamPlayer",
                            .size = sizeof(Player),
                            .destroy = destroy,
                            .notify = notify};

void register_player(void)
{
    static const Method frame = {.name = "_on_frame", .function = on_frame};
    static Method methods[MAX_METHODS];
    register_class(&player_class);
    register_method(&player_class, &frame);
    for (size_t i = 0; control_method(i); i++) {
        methods[i] = *control_method(i);
        methods[i].function = pass_on;
        methods[i].data = control_method(i);
        register_method(&player_class, &methods[i]);
    }
    register_event_signals(&player_class);
}
