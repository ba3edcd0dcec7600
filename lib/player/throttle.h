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
    MAX_PARCEL = 6,
    MAX_PARCELS = 4096,
    MAX_SETTINGS = 512,
};

typedef void (*CableSink)(void *user, double time, MidiMessage message);

// Messages that stay together: one, or those that choose a parameter and set it.
typedef struct Parcel {
    double time;
    bool can_wait;
    uint8_t count;
    MidiMessage messages[MAX_PARCEL];
} Parcel;

// The latest value of a controller, parameter, program, bend or pressure.
typedef struct Setting {
    uint32_t key;
    bool unsent;
    Parcel parcel;
} Setting;

typedef struct Cable {
    CableSink sink;
    void *user;
    double latest[MIDI_CHANNELS + 1]; // that was posted on each channel, and on none
    double now;                       // nothing more leaves before this
    double busy_until;
    int burst;   // bytes that could have waited, since the cable was last idle
    Parcel open; // the last that was posted, which may still grow
    size_t first;
    size_t count;
    Parcel parcels[MAX_PARCELS]; // a ring, in order of time
    size_t setting_count;
    size_t unsent_count;
    size_t turn; // the setting to send next, so that none is starved
    Setting settings[MAX_SETTINGS];
} Cable;

void wend_cable_init(Cable *cable, CableSink sink, void *user);

// The messages of a channel keep their order, whatever their times. One that `can_wait` may be put
// off, or dropped for a later value; the last value always arrives.
void wend_cable_post(Cable *cable, double time, MidiMessage message, bool can_wait);

// Passes on, in order, what is due before `until`. Whatever is posted later for before then is
// late.
void wend_cable_release(Cable *cable, double until);

// Sends every setting again, for a synth that has missed some or was switched off.
void wend_cable_restore(Cable *cable);

bool wend_cable_is_empty(const Cable *cable);

#endif
