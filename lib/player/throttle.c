#include "player/throttle.h"

#include "base/macros.h"

#include <math.h>
#include <string.h>

enum {
    // So many bytes of controllers may go straight out, to shape the note that they come with.
    LONGEST_BURST = 9,
    NO_PARAMETER = 127,
};

// A port that is given more notes than this is no cable, or is past helping. Controllers get a
// turn.
#define LONGEST_BACKLOG 0.05

void wend_throttle_init(Throttle *cable, TimedMidiSink sink, void *user)
{
    memset(cable, 0, sizeof *cable);
    cable->sink = sink;
    cable->user = user;
}

static int parcel_bytes(const MessageGroup *parcel)
{
    return parcel->count * wend_midi_length(parcel->messages[0]);
}

static void send(Throttle *cable, const MessageGroup *parcel)
{
    const bool was_idle = cable->busy_until <= cable->now;
    cable->burst = (was_idle ? 0 : cable->burst) + (parcel->can_wait ? parcel_bytes(parcel) : 0);
    cable->busy_until =
        fmax(cable->busy_until, cable->now) + parcel_bytes(parcel) * CABLE_BYTE_TIME;
    if (cable->busy_until > cable->now + LONGEST_BACKLOG) {
        cable->busy_until = cable->now;
    }
    for (int i = 0; i < parcel->count; i++) {
        cable->sink(cable->user, cable->now, parcel->messages[i]);
    }
}

static bool chooses_parameter(MidiMessage message)
{
    return wend_midi_kind(message) == MIDI_CONTROL &&
           (message.bytes[1] == MIDI_CONTROL_NRPN || message.bytes[1] == MIDI_CONTROL_RPN);
}

// What a parcel sets, or 0 if it is no setting.
static uint32_t key_of(const MessageGroup *parcel)
{
    const MidiMessage first = parcel->messages[0];
    const int kind = wend_midi_kind(first);
    if (kind < MIDI_CONTROL || kind == MIDI_SYSTEM) {
        return 0;
    }
    const uint32_t control = kind == MIDI_CONTROL ? first.bytes[1] : 0;
    const uint32_t parameter =
        parcel->count > 1 ? 1U << 14 | (uint32_t)first.bytes[2] << 7 | parcel->messages[1].bytes[2]
                          : 0;
    return (uint32_t)first.bytes[0] << 24 | control << 16 | parameter;
}

static void mark(Throttle *cable, LatestValue *setting, bool unsent)
{
    cable->unsent_count = cable->unsent_count - setting->unsent + unsent;
    setting->unsent = unsent;
}

// Null if it is no setting, or there is no room. Those that cannot wait are kept in the order in
// which they were last sent, since a bank must come before its program.
static LatestValue *store(Throttle *cable, const MessageGroup *parcel)
{
    const uint32_t key = key_of(parcel);
    size_t index = 0;
    while (key != 0 && index < cable->setting_count && cable->settings[index].key != key) {
        index++;
    }
    if (key == 0 || index == MAX_SETTINGS) {
        return NULL;
    }
    cable->setting_count += index == cable->setting_count;
    LatestValue *setting = &cable->settings[index];
    mark(cable, setting, false);
    if (!parcel->can_wait) {
        const size_t later = cable->setting_count - 1 - index;
        memmove(setting, setting + 1, later * sizeof *setting);
        setting += later;
    }
    *setting = (LatestValue){key, false, *parcel};
    return setting;
}

static void take_first(Throttle *cable)
{
    const MessageGroup *parcel = &cable->parcels[cable->first];
    cable->first = (cable->first + 1) % MAX_GROUPS;
    cable->count--;
    cable->now = fmax(cable->now, parcel->time);

    LatestValue *setting = store(cable, parcel);
    const bool has_room = cable->busy_until <= cable->now || cable->burst < LONGEST_BURST;
    if (setting && parcel->can_wait && (!has_room || cable->unsent_count > 0)) {
        mark(cable, setting, true);
    } else {
        send(cable, parcel);
    }
}

static void send_next_unsent(Throttle *cable)
{
    while (!cable->settings[cable->turn].unsent) {
        cable->turn = (cable->turn + 1) % cable->setting_count;
    }
    mark(cable, &cable->settings[cable->turn], false);
    send(cable, &cable->settings[cable->turn].parcel);
    cable->turn = (cable->turn + 1) % cable->setting_count;
}

static MessageGroup *parcel_at(Throttle *cable, size_t index)
{
    return &cable->parcels[(cable->first + index) % MAX_GROUPS];
}

static void close_parcel(Throttle *cable)
{
    if (cable->open.count == 0) {
        return;
    }
    if (cable->count == MAX_GROUPS) {
        take_first(cable); // rather than lose it
    }
    size_t index = cable->count++;
    for (; index > 0 && parcel_at(cable, index - 1)->time > cable->open.time; index--) {
        *parcel_at(cable, index) = *parcel_at(cable, index - 1);
    }
    *parcel_at(cable, index) = cable->open;
    cable->open.count = 0;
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

void wend_throttle_post(Throttle *cable, double time, MidiMessage message, bool can_wait)
{
    const int kind = wend_midi_kind(message);
    double *latest = &cable->latest[kind == MIDI_SYSTEM ? MIDI_CHANNELS : message.bytes[0] - kind];
    *latest = fmax(*latest, time);
    if (!continues(&cable->open, *latest, message)) {
        close_parcel(cable);
        cable->open = (MessageGroup){.time = *latest, .can_wait = can_wait};
    }
    cable->open.messages[cable->open.count++] = message;
}

void wend_throttle_release(Throttle *cable, double until)
{
    close_parcel(cable);
    for (;;) {
        const double due = cable->count > 0 ? parcel_at(cable, 0)->time : INFINITY;
        const double idle = fmax(cable->busy_until, cable->now);
        if (cable->unsent_count > 0 && idle < fmin(due, until)) {
            cable->now = idle;
            send_next_unsent(cable);
        } else if (due < until) {
            take_first(cable);
        } else {
            break;
        }
    }
    cable->now = fmax(cable->now, until);
}

void wend_throttle_restore(Throttle *cable)
{
    for (size_t i = 0; i < cable->setting_count; i++) {
        LatestValue *setting = &cable->settings[i];
        if (setting->parcel.can_wait) {
            mark(cable, setting, true);
        } else {
            send(cable, &setting->parcel);
        }
    }
}

bool wend_throttle_is_empty(const Throttle *cable)
{
    return cable->open.count == 0 && cable->count == 0 && cable->unsent_count == 0;
}
