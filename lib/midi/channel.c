#include "midi/channel.h"

#include "base/macros.h"

enum {
    RPN_BEND_RANGE = 0,
    RPN_MPE_ZONE = 6,
    RPN_NONE = 0x3FFF,
    BEND_CENTRE = 8192,
};

void wend_channel_init(MidiChannel *channel, int number)
{
    *channel = (MidiChannel){.number = number,
                             .patch = {NOT_SET, NOT_SET, NOT_SET, NOT_SET, NOT_SET},
                             .volume = NOT_SET,
                             .pressure = NOT_SET,
                             .lifted = NOT_SET};
    for (size_t i = 0; i < COUNT_OF(channel->controls); i++) {
        channel->controls[i] = NOT_SET;
    }
}

static void send_control(MidiChannel *channel, const MidiOut *out, int number, int value)
{
    channel->controls[number] = (int16_t)value;
    wend_midi_send(out, wend_midi_message(MIDI_CONTROL, channel->number, number, value));
}

// Fourteen bits, as two controllers.
static void send_pair(MidiChannel *channel, const MidiOut *out, int high, int value)
{
    send_control(channel, out, high, value >> 7);
    send_control(channel, out, high < MIDI_CONTROL_LOW ? high + MIDI_CONTROL_LOW : high - 1,
                 value & 0x7F);
}

// Whether `wanted` is set and is not `*had`, which it then becomes.
static bool changes(int *had, int wanted)
{
    const bool differs = wanted != NOT_SET && wanted != *had;
    *had = differs ? wanted : *had;
    return differs;
}

void wend_channel_set_patch(MidiChannel *channel, const MidiOut *out, const MidiPatch *patch)
{
    if (changes(&channel->patch.bank, patch->bank)) {
        send_pair(channel, out, MIDI_CONTROL_BANK, patch->bank);
        channel->patch.program = NOT_SET; // a bank takes effect with the next program change
    }
    if (changes(&channel->patch.program, patch->program)) {
        wend_midi_send(out, wend_midi_message(MIDI_PROGRAM, channel->number, patch->program, 0));
    }
    if (changes(&channel->patch.pan, patch->pan)) {
        send_control(channel, out, MIDI_CONTROL_PAN, patch->pan);
    }
    if (changes(&channel->patch.reverb, patch->reverb)) {
        send_control(channel, out, MIDI_CONTROL_REVERB, patch->reverb);
    }
    if (changes(&channel->patch.bend_range, patch->bend_range)) {
        wend_channel_set_range(channel, out);
    }
}

void wend_channel_set_volume(MidiChannel *channel, const MidiOut *out, int volume)
{
    if (changes(&channel->volume, volume)) {
        send_control(channel, out, MIDI_CONTROL_VOLUME, volume);
    }
}

static int bend_range_of(const MidiChannel *channel)
{
    return channel->patch.bend_range == NOT_SET ? BEND_RANGE : channel->patch.bend_range;
}

static void send_bend(MidiChannel *channel, const MidiOut *out, bool even_if_same)
{
    const int detune = channel->detune * BEND_RANGE / bend_range_of(channel);
    const int bend = CLAMP(channel->lane_bend + detune, -BEND_CENTRE, BEND_CENTRE - 1);
    if (bend != channel->bend || even_if_same) {
        channel->bend = bend;
        const int value = bend + BEND_CENTRE;
        wend_midi_send(out,
                       wend_midi_message(MIDI_BEND, channel->number, value & 0x7F, value >> 7));
    }
}

// The number goes with every value, so that each stands alone if others are dropped.
static void send_nrpn(MidiChannel *channel, const MidiOut *out, const WendControl *control)
{
    WendControl *known = NULL;
    for (int i = 0; i < MIN(channel->nrpn_count, REMEMBERED_NRPNS); i++) {
        known = channel->nrpns[i].number == control->number ? &channel->nrpns[i] : known;
    }
    if (known && known->value == control->value) {
        return;
    }
    known = known ? known : &channel->nrpns[channel->nrpn_count++ % REMEMBERED_NRPNS];
    *known = *control;
    send_pair(channel, out, MIDI_CONTROL_NRPN, control->number);
    send_pair(channel, out, MIDI_CONTROL_DATA, control->value);
}

void wend_channel_control(MidiChannel *channel, const MidiOut *out, const WendControl *control)
{
    switch (control->kind) {
    case WEND_CONTROL_CC:
        if (channel->controls[control->number] != control->value) {
            send_control(channel, out, control->number, control->value);
        }
        channel->lifted = control->number == MIDI_CONTROL_SUSTAIN ? NOT_SET : channel->lifted;
        break;
    case WEND_CONTROL_PRESSURE:
        if (changes(&channel->pressure, control->value)) {
            wend_midi_send(out,
                           wend_midi_message(MIDI_PRESSURE, channel->number, control->value, 0));
        }
        break;
    case WEND_CONTROL_BEND:
        channel->lane_bend = control->value;
        send_bend(channel, out, !channel->knows_bend);
        channel->knows_bend = true;
        break;
    case WEND_CONTROL_NRPN:
        send_nrpn(channel, out, control);
        break;
    }
}

bool wend_channel_differs(const MidiChannel *channel, const WendControl *control)
{
    if (control->kind == WEND_CONTROL_BEND) {
        return channel->lane_bend != control->value;
    }
    const int sent =
        control->kind == WEND_CONTROL_CC ? channel->controls[control->number] : channel->pressure;
    return sent != NOT_SET && sent != control->value;
}

void wend_channel_set_range(MidiChannel *channel, const MidiOut *out)
{
    send_pair(channel, out, MIDI_CONTROL_RPN, RPN_BEND_RANGE);
    send_pair(channel, out, MIDI_CONTROL_DATA, bend_range_of(channel) << 7);
    send_pair(channel, out, MIDI_CONTROL_RPN, RPN_NONE); // or a data knob would change it
    channel->has_range = true;
}

void wend_channel_detune(MidiChannel *channel, const MidiOut *out, int detune)
{
    if (detune != 0 && !channel->has_range) {
        wend_channel_set_range(channel, out);
    }
    channel->detune = detune;
    send_bend(channel, out, false);
}

void wend_channel_set_zone(MidiChannel *channel, const MidiOut *out, int members)
{
    send_pair(channel, out, MIDI_CONTROL_RPN, RPN_MPE_ZONE);
    send_control(channel, out, MIDI_CONTROL_DATA, members);
    send_pair(channel, out, MIDI_CONTROL_RPN, RPN_NONE);
}

void wend_channel_lift_pedal(MidiChannel *channel, const MidiOut *out, bool lift)
{
    if (lift && channel->controls[MIDI_CONTROL_SUSTAIN] >= MIDI_PEDAL_DOWN) {
        channel->lifted = channel->controls[MIDI_CONTROL_SUSTAIN];
        send_control(channel, out, MIDI_CONTROL_SUSTAIN, 0);
    } else if (!lift && channel->lifted != NOT_SET) {
        send_control(channel, out, MIDI_CONTROL_SUSTAIN, channel->lifted);
        channel->lifted = NOT_SET;
    }
}
