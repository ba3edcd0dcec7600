#include "player/throttle.h"

#include "base/macros.h"

#include <math.h>
#include <string.h>

enum {
    // So many bytes of controllers may go straight out, to shape the note that they come with.
    LONGEST_BURST = 9,
    NO_PARAMETER = 127,
};

// With more seconds of notes waiting than this, the port is either faster than a cable or
// overloaded anyway. The backlog is then forgotten, so that controllers are still sent.
#define LONGEST_BACKLOG 0.05

void wend_throttle_init(Throttle *throttle, TimedMidiSink sink, void *user)
{
    memset(throttle, 0, sizeof *throttle);
    throttle->sink = sink;
    throttle->user = user;
}

static int group_bytes(const MessageGroup *group)
{
    return group->count * wend_midi_length(group->messages[0]);
}

static void send(Throttle *throttle, const MessageGroup *group)
{
    const bool was_idle = throttle->busy_until <= throttle->now;
    throttle->burst = (was_idle ? 0 : throttle->burst) + (group->can_wait ? group_bytes(group) : 0);
    throttle->busy_until =
        fmax(throttle->busy_until, throttle->now) + group_bytes(group) * CABLE_BYTE_TIME;
    if (throttle->busy_until > throttle->now + LONGEST_BACKLOG) {
        throttle->busy_until = throttle->now;
    }
    for (int i = 0; i < group->count; i++) {
        throttle->sink(throttle->user, throttle->now, group->messages[i]);
    }
}

static bool chooses_parameter(MidiMessage message)
{
    return wend_midi_kind(message) == MIDI_CONTROL &&
           (message.bytes[1] == MIDI_CONTROL_NRPN || message.bytes[1] == MIDI_CONTROL_RPN);
}

// Identifies what a group sets, or is 0 for a note or a system message.
static uint32_t key_of(const MessageGroup *group)
{
    const MidiMessage first = group->messages[0];
    const int kind = wend_midi_kind(first);
    if (kind < MIDI_CONTROL || kind == MIDI_SYSTEM) {
        return 0;
    }
    const uint32_t control = kind == MIDI_CONTROL ? first.bytes[1] : 0;
    const uint32_t parameter =
        group->count > 1 ? 1U << 14 | (uint32_t)first.bytes[2] << 7 | group->messages[1].bytes[2]
                         : 0;
    return (uint32_t)first.bytes[0] << 24 | control << 16 | parameter;
}

static void set_unsent(Throttle *throttle, LatestValue *value, bool unsent)
{
    throttle->unsent_count = throttle->unsent_count - value->unsent + unsent;
    value->unsent = unsent;
}

// Null if it sets no value, or there is no room. Those that cannot wait are kept in the order in
// which they were last sent, since a bank must come before its program.
static LatestValue *store(Throttle *throttle, const MessageGroup *group)
{
    const uint32_t key = key_of(group);
    size_t index = 0;
    while (key != 0 && index < throttle->value_count && throttle->values[index].key != key) {
        index++;
    }
    if (key == 0 || index == MAX_LATEST_VALUES) {
        return NULL;
    }
    throttle->value_count += index == throttle->value_count;
    LatestValue *value = &throttle->values[index];
    set_unsent(throttle, value, false);
    if (!group->can_wait) {
        const size_t later = throttle->value_count - 1 - index;
        memmove(value, value + 1, later * sizeof *value);
        value += later;
    }
    *value = (LatestValue){key, false, *group};
    return value;
}

static void take_first(Throttle *throttle)
{
    const MessageGroup *group = &throttle->groups[throttle->first];
    throttle->first = (throttle->first + 1) % MAX_GROUPS;
    throttle->count--;
    throttle->now = fmax(throttle->now, group->time);

    LatestValue *value = store(throttle, group);
    const bool has_room = throttle->busy_until <= throttle->now || throttle->burst < LONGEST_BURST;
    if (value && group->can_wait && (!has_room || throttle->unsent_count > 0)) {
        set_unsent(throttle, value, true);
    } else {
        send(throttle, group);
    }
}

static void send_next_unsent(Throttle *throttle)
{
    while (!throttle->values[throttle->next_unsent].unsent) {
        throttle->next_unsent = (throttle->next_unsent + 1) % throttle->value_count;
    }
    set_unsent(throttle, &throttle->values[throttle->next_unsent], false);
    send(throttle, &throttle->values[throttle->next_unsent].group);
    throttle->next_unsent = (throttle->next_unsent + 1) % throttle->value_count;
}

static MessageGroup *group_at(Throttle *throttle, size_t index)
{
    return &throttle->groups[(throttle->first + index) % MAX_GROUPS];
}

static void close_group(Throttle *throttle)
{
    if (throttle->open.count == 0) {
        return;
    }
    if (throttle->count == MAX_GROUPS) {
        take_first(throttle); // rather than lose it
    }
    size_t index = throttle->count++;
    for (; index > 0 && group_at(throttle, index - 1)->time > throttle->open.time; index--) {
        *group_at(throttle, index) = *group_at(throttle, index - 1);
    }
    *group_at(throttle, index) = throttle->open;
    throttle->open.count = 0;
}

// A parameter's number is followed by its low half, its value, and perhaps the choice of none.
static bool continues(const MessageGroup *open, double time, MidiMessage message)
{
    if (open->count == 0 || open->count == MAX_GROUP_MESSAGES || open->time != time ||
        !chooses_parameter(open->messages[0]) || open->messages[0].bytes[0] != message.bytes[0]) {
        return false;
    }
    const int control = message.bytes[1];
    return control == MIDI_CONTROL_NRPN - 1 || control == MIDI_CONTROL_RPN - 1 ||
           control == MIDI_CONTROL_DATA || control == MIDI_CONTROL_DATA + MIDI_CONTROL_LOW ||
           (control == MIDI_CONTROL_RPN && message.bytes[2] == NO_PARAMETER);
}

void wend_throttle_post(Throttle *throttle, double time, MidiMessage message, bool can_wait)
{
    const int kind = wend_midi_kind(message);
    double *latest =
        &throttle->latest[kind == MIDI_SYSTEM ? MIDI_CHANNELS : message.bytes[0] - kind];
    *latest = fmax(*latest, time);
    if (!continues(&throttle->open, *latest, message)) {
        close_group(throttle);
        throttle->open = (MessageGroup){.time = *latest, .can_wait = can_wait};
    }
    throttle->open.messages[throttle->open.count++] = message;
}

void wend_throttle_release(Throttle *throttle, double until)
{
    close_group(throttle);
    for (;;) {
        const double due = throttle->count > 0 ? group_at(throttle, 0)->time : INFINITY;
        const double idle = fmax(throttle->busy_until, throttle->now);
        if (throttle->unsent_count > 0 && idle < fmin(due, until)) {
            throttle->now = idle;
            send_next_unsent(throttle);
        } else if (due < until) {
            take_first(throttle);
        } else {
            break;
        }
    }
    throttle->now = fmax(throttle->now, until);
}

void wend_throttle_restore(Throttle *throttle)
{
    for (size_t i = 0; i < throttle->value_count; i++) {
        LatestValue *value = &throttle->values[i];
        if (value->group.can_wait) {
            set_unsent(throttle, value, true);
        } else {
            send(throttle, &value->group);
        }
    }
}

bool wend_throttle_is_empty(const Throttle *throttle)
{
    return throttle->open.count == 0 && throttle->count == 0 && throttle->unsent_count == 0;
}
