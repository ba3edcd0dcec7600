// The last stage before a port. It puts messages that tracks sent early by different amounts back
// in order, and thins controllers to what a 31,250-baud cable can carry between the notes.
// Times are in seconds. Nothing here allocates.
#ifndef WEND_PLAYER_THROTTLE_H
#define WEND_PLAYER_THROTTLE_H

#include "midi/message.h"

#include <stdbool.h>
#include <stddef.h>

#define CABLE_BYTE_TIME (10.0 / 31250) // with its start and stop bits

enum {
    MAX_GROUP_MESSAGES = 6,
    MAX_GROUPS = 4096,
    MAX_LATEST_VALUES = 512,
};

typedef void (*TimedMidiSink)(void *user, double time, MidiMessage message);

// Messages that stay together: one, or those that choose a parameter and set it.
typedef struct MessageGroup {
    double time;
    bool can_wait;
    uint8_t count;
    MidiMessage messages[MAX_GROUP_MESSAGES];
} MessageGroup;

// The latest value of a controller, parameter, program, bend or pressure.
typedef struct LatestValue {
    uint32_t key;
    bool unsent;
    MessageGroup group;
} LatestValue;

typedef struct Throttle {
    TimedMidiSink sink;
    void *user;
    double latest[MIDI_CHANNELS + 1]; // that was posted on each channel, and on none
    double now;                       // nothing more leaves before this
    double busy_until;
    int burst;         // bytes that could have waited, since the cable was last idle
    MessageGroup open; // the last that was posted, which may still grow
    size_t first;
    size_t count;
    MessageGroup groups[MAX_GROUPS]; // a ring, in order of time
    size_t value_count;
    size_t unsent_count;
    size_t next_unsent; // the values take turns, so that none is starved
    LatestValue values[MAX_LATEST_VALUES];
} Throttle;

void wend_throttle_init(Throttle *throttle, TimedMidiSink sink, void *user);

// The messages of a channel keep their order, whatever their times. One that `can_wait` may be put
// off, or dropped for a later value; the last value always arrives.
void wend_throttle_post(Throttle *throttle, double time, MidiMessage message, bool can_wait);

// Passes on, in order, what is due before `until`. Whatever is posted later for before then is
// late.
void wend_throttle_release(Throttle *throttle, double until);

// Sends every latest value again, for a synth that has missed some or was switched off.
void wend_throttle_restore(Throttle *throttle);

bool wend_throttle_is_empty(const Throttle *throttle);

#endif
