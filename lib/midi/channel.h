// What has been sent to each channel of a synth, so that only changes are sent.
#ifndef WEND_MIDI_CHANNEL_H
#define WEND_MIDI_CHANNEL_H

#include "midi/message.h"

#include <wend/event.h>

enum {
    NOT_SET = -1,
    BEND_RANGE = 2, // semitones
    BEND_PER_SEMITONE = 8192 / BEND_RANGE,
    REMEMBERED_NRPNS = 16,
};

typedef struct MidiEvent {
    int64_t tick;
    double seconds;
    int track; // as the destination numbers it. An off is on the track of its on.
    MidiMessage message;
    // An off whose key an earlier track plays at this tick, or whose pedal it presses. Whoever
    // keeps the tracks apart must see that it still comes first. These lead their tick's messages.
    bool urgent;
    // A value of a lane or a volume, which a slow cable may put off, or drop for a later one. An
    // NRPN is four of these in a row. All else, the bend that tunes a note included, keeps its
    // place.
    bool can_wait;
} MidiEvent;

typedef void (*MidiSink)(void *user, const MidiEvent *event);

// Where messages go, and the time that they are for.
typedef struct MidiDestination {
    MidiSink sink;
    void *user;
    int64_t tick;
    double seconds;
} MidiDestination;

// That, with the rest of a MidiEvent but its bytes.
typedef struct MidiOut {
    const MidiDestination *destination;
    int track;
    bool urgent;
    bool can_wait;
} MidiOut;

// Each is as on the wire, or NOT_SET.
typedef struct MidiPatch {
    int bank;
    int program;
    int pan;
    int reverb;
    int bend_range;
} MidiPatch;

typedef struct MidiChannel {
    int number; // from 0
    MidiPatch patch;
    int volume;
    int pressure;
    int lane_bend;   // the bend that a lane asks for
    int detune;      // and the bend that tunes the latest note
    int bend;        // as sent: their sum
    bool knows_bend; // a lane has sent one, so that the centre need not be sent again
    bool has_range;  // it has been sent `patch.bend_range`
    int lifted;      // where the sustain pedal was before it was lifted, or NOT_SET
    int16_t controls[128];
    int nrpn_count; // ever stored; the oldest are overwritten
    WendControl nrpns[REMEMBERED_NRPNS];
} MidiChannel;

static inline void wend_midi_send(const MidiOut *out, MidiMessage message)
{
    const MidiDestination *destination = out->destination;
    const MidiEvent event = {destination->tick, destination->seconds, out->track,
                             message,           out->urgent,          out->can_wait};
    destination->sink(destination->user, &event);
}

void wend_channel_init(MidiChannel *channel, int number);

// These send what differs from the last time, and leave alone what is NOT_SET.
void wend_channel_set_patch(MidiChannel *channel, const MidiOut *out, const MidiPatch *patch);
void wend_channel_set_volume(MidiChannel *channel, const MidiOut *out, int volume);
void wend_channel_control(MidiChannel *channel, const MidiOut *out, const WendControl *control);
void wend_channel_detune(MidiChannel *channel, const MidiOut *out, int detune);

// Whether a controller has been sent, and last with another value than this.
bool wend_channel_differs(const MidiChannel *channel, const WendControl *control);

// Sets the range of its bend to its patch's, or else to BEND_RANGE.
void wend_channel_set_range(MidiChannel *channel, const MidiOut *out);

// Makes it the manager of an MPE zone with this many other channels, or with 0 ends the zone.
void wend_channel_set_zone(MidiChannel *channel, const MidiOut *out, int members);

// Lifts the sustain pedal, which would keep released notes sounding, or puts it back.
void wend_channel_lift_pedal(MidiChannel *channel, const MidiOut *out, bool lift);

#endif
