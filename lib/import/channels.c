#include "import/channels.h"

#include "midi/message.h"
#include "theory/general_midi.h"

#include <stdlib.h>

enum {
    RESET_CONTROLLERS = 121,
    DATA_INCREMENT = 96,
    NO_PARAMETER = 0x3FFF,
    RPN_BEND_RANGE = 0,
    RPN_FINE_TUNING = 1,
    RPN_COARSE_TUNING = 2,
    USUAL_BEND_RANGE = 2,
    WIDEST_BEND_RANGE = 127,
    LONGEST_RINGING_BEATS = 16, // under the pedal, after which a piano has died away
    GM2_DRUM_BANK = 120,
    GM2_PITCHED_BANK = 121,
    XG_FIRST_DRUM_BANK = 126, // which has sound effects
    EFFECTS_KIT = 56,
};

// What "reset all controllers" returns to their defaults, besides the bend.
static const int16_t reset_controllers[] = {CONTROL_PRESSURE,        MIDI_CONTROL_MODULATION,
                                            MIDI_CONTROL_EXPRESSION, MIDI_CONTROL_SUSTAIN,
                                            MIDI_CONTROL_SOSTENUTO,  MIDI_CONTROL_SOFT};

typedef struct ChannelSettings {
    int8_t program;
    int32_t bank;
    int32_t next_bank; // it takes effect with a program change
    bool drums;
    int32_t parameter; // that data entry sets
    bool is_nrpn;
    int32_t bend;
    int32_t bend_range;
    int32_t fine_tuning;   // in 64ths of a semitone
    int32_t coarse_tuning; // in semitones
    Tick last_note;
    Tick notes_end;
    Tick pedal_pressed; // or NEVER if it is up
    uint32_t moved;     // a bit for each of `reset_controllers`
} ChannelSettings;

typedef struct ChannelFollower {
    ImportState *state;
    bool is_xg;
    size_t capacity; // of the controls
    ChannelSettings channels[PORT_CHANNELS];
} ChannelFollower;

int32_t wend_import_default(int controller)
{
    return controller >= CONTROL_NRPN   ? 64 << 7 // for which GS and XG change nothing
           : controller >= CONTROL_BEND ? 0
                                        : wend_controller_default(controller);
}

static void move_pedal(ChannelFollower *follower, SmfChange change, bool down)
{
    ChannelSettings *channel = &follower->channels[change.port_channel];
    if (!down && channel->pedal_pressed < channel->notes_end) {
        follower->state->channels[change.port_channel].rings_until =
            MIN(change.tick, channel->notes_end + LONGEST_RINGING_BEATS * BEAT);
    }
    channel->pedal_pressed = down ? MIN(channel->pedal_pressed, change.tick) : NEVER;
}

// A song sends controllers before notes, so one that follows a note on its tick comes just after.
static void add_control(ChannelFollower *follower, SmfChange change, int controller, int32_t value)
{
    ImportState *state = follower->state;
    ChannelSettings *channel = &follower->channels[change.port_channel];
    SmfChange *controls = wend_parser_grow(&state->parser, state->controls, state->control_count,
                                           &follower->capacity, sizeof change);
    for (size_t i = 0; i < COUNT_OF(reset_controllers); i++) {
        channel->moved |= (uint32_t)(controller == reset_controllers[i]) << i;
    }
    if (controller == MIDI_CONTROL_SUSTAIN) {
        move_pedal(follower, change, value >= MIDI_PEDAL_DOWN);
    }
    if (controls) {
        change.tick += change.tick == channel->last_note ? FINEST : 0;
        change.controller = (int16_t)controller;
        change.value = value;
        controls[state->control_count++] = change;
        state->controls = controls;
    }
}

// A song has no tuning for one track, so the channel's goes into its bend.
static void add_bend(ChannelFollower *follower, SmfChange change)
{
    const ChannelSettings *channel = &follower->channels[change.port_channel];
    int32_t *widest = &follower->state->channels[change.port_channel].bend_range;
    const int32_t most = WIDEST_BEND_RANGE * SEMITONE_BEND;
    const int32_t tuning =
        channel->coarse_tuning * SEMITONE_BEND + channel->fine_tuning * (SEMITONE_BEND / 64);
    const int32_t bend = CLAMP(channel->bend * channel->bend_range + tuning, -most, most);
    *widest = MAX(*widest, channel->bend ? channel->bend_range : 0);
    *widest = MAX(*widest, (abs(bend) + SEMITONE_BEND - 1) / SEMITONE_BEND);
    add_control(follower, change, CONTROL_BEND, bend);
}

static void enter_data(ChannelFollower *follower, SmfChange change)
{
    ChannelSettings *channel = &follower->channels[change.port_channel];
    if (channel->parameter == NO_PARAMETER) {
        return;
    }
    if (channel->is_nrpn) {
        add_control(follower, change, CONTROL_NRPN + channel->parameter, change.value << 7);
    } else if (channel->parameter == RPN_BEND_RANGE) {
        channel->bend_range = change.value;
        add_bend(follower, change);
    } else if (channel->parameter <= RPN_COARSE_TUNING) {
        *(channel->parameter == RPN_FINE_TUNING ? &channel->fine_tuning : &channel->coarse_tuning) =
            change.value - 64;
        add_bend(follower, change);
    } else {
        follower->state->losses[LOSS_PARAMETER]++;
    }
}

static void reset(ChannelFollower *follower, SmfChange change)
{
    ChannelSettings *channel = &follower->channels[change.port_channel];
    for (size_t i = 0; i < COUNT_OF(reset_controllers); i++) {
        if (channel->moved >> i & 1) {
            add_control(follower, change, reset_controllers[i],
                        wend_import_default(reset_controllers[i]));
        }
    }
    channel->moved = 0;
    channel->parameter = NO_PARAMETER;
    if (channel->bend != 0) {
        channel->bend = 0;
        add_bend(follower, change);
    }
}

static int32_t with_seven_bits(int32_t pair, bool high, int32_t value)
{
    return high ? value << 7 | (pair & 0x7F) : (pair & ~0x7F) | value;
}

static void follow_control(ChannelFollower *follower, SmfChange change)
{
    ChannelSettings *channel = &follower->channels[change.port_channel];
    const int number = change.controller;
    if (number == MIDI_CONTROL_BANK || number == MIDI_CONTROL_BANK + MIDI_CONTROL_LOW) {
        channel->next_bank =
            with_seven_bits(channel->next_bank, number == MIDI_CONTROL_BANK, change.value);
    } else if (number >= MIDI_CONTROL_NRPN - 1 && number <= MIDI_CONTROL_RPN) {
        channel->is_nrpn = number <= MIDI_CONTROL_NRPN;
        channel->parameter = with_seven_bits(channel->parameter, number % 2, change.value);
    } else if (number == MIDI_CONTROL_DATA) {
        enter_data(follower, change);
    } else if (number == MIDI_CONTROL_DATA + MIDI_CONTROL_LOW || number == DATA_INCREMENT ||
               number == DATA_INCREMENT + 1) {
        follower->state->losses[LOSS_PARAMETER] += change.value != 0 || number >= DATA_INCREMENT;
    } else if (number == CONTROL_BEND) {
        channel->bend = change.value;
        add_bend(follower, change);
    } else if (number == RESET_CONTROLLERS) {
        reset(follower, change);
    } else if (number <= LAST_CC || number == CONTROL_PRESSURE) {
        add_control(follower, change, number, change.value);
    }
}

static bool plays_kit(const ChannelFollower *follower, const ChannelSettings *channel)
{
    const int32_t bank = channel->bank >> 7;
    return (channel->drums && bank != GM2_PITCHED_BANK) || bank == GM2_DRUM_BANK ||
           (follower->is_xg && bank >= XG_FIRST_DRUM_BANK);
}

// Rolls, brush swirls, the long whistle and guiro, jingle bells, applause and sound effects stop
// at their note-off.
static bool drum_sustains(const ChannelSettings *channel, int key)
{
    static const bool sustains[KEY_COUNT] = {[25] = true, [26] = true, [28] = true, [29] = true,
                                             [72] = true, [74] = true, [83] = true, [88] = true};
    return sustains[key] || channel->program == EFFECTS_KIT ||
           channel->bank >> 7 == XG_FIRST_DRUM_BANK;
}

static void follow_change(ChannelFollower *follower, SmfChange change)
{
    ChannelSettings *channel = &follower->channels[change.port_channel];
    if (change.kind == CHANGE_CONTROL) {
        follow_control(follower, change);
    } else if (change.kind == CHANGE_PROGRAM) {
        channel->program = (int8_t)change.value;
        channel->bank = channel->next_bank;
    } else if (change.kind == CHANGE_DRUMS) {
        channel->drums = change.value;
    }
    follower->is_xg |= change.kind == CHANGE_XG;
}

static bool comes_before(const SmfChange *change, const PlayedNote *note)
{
    return change->tick != note->start ? change->tick < note->start : change->order < note->order;
}

void wend_import_channels(ImportState *state)
{
    ChannelFollower follower = {.state = state};
    state->channels = PARSER_NEW(&state->parser, ImportChannel, PORT_CHANNELS);
    if (!state->channels) {
        return;
    }
    for (int i = 0; i < PORT_CHANNELS; i++) {
        follower.channels[i] = (ChannelSettings){.program = UNSET,
                                                 .drums = i % MIDI_CHANNELS == MIDI_DRUM_CHANNEL,
                                                 .parameter = NO_PARAMETER,
                                                 .bend_range = USUAL_BEND_RANGE,
                                                 .last_note = NEVER,
                                                 .pedal_pressed = NEVER};
    }
    size_t next = 0;
    for (PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        while (next < state->change_count && comes_before(&state->changes[next], note)) {
            follow_change(&follower, state->changes[next++]);
        }
        ChannelSettings *channel = &follower.channels[note->port_channel];
        channel->last_note = note->start;
        note->drum = plays_kit(&follower, channel);
        note->one_shot = note->drum && !drum_sustains(channel, note->key);
        channel->notes_end = MAX(channel->notes_end, note->drum ? 0 : note->end);
        note->program = channel->program;
        note->bank = (int16_t)(note->drum ? 0 : channel->bank);
    }
    while (next < state->change_count) {
        follow_change(&follower, state->changes[next++]);
    }
    // The file's end silences what a pedal still holds, though the song's last bar may go on.
    for (int i = 0; i < PORT_CHANNELS; i++) {
        const SmfChange end = {state->file_end, UINT32_MAX, .port_channel = (PortChannel)i};
        add_control(&follower, end, MIDI_CONTROL_SUSTAIN, 0);
    }
}
