// Events to MIDI clock: pulses, Start, Stop, Continue and song position.
#ifndef WEND_PLAYER_CLOCK_OUT_H
#define WEND_PLAYER_CLOCK_OUT_H

#include "player/throttle.h"

#include <wend/event.h>

enum {
    PULSES_PER_BEAT = 24,
    PULSES_PER_POSITION = 6, // a song position counts sixteenths
};

// How long before its event a message may be due. A device needs a moment between the song
// position, Start and the first pulse.
#define CLOCK_OUT_LEAD 0.002

// Set the first two, and leave the rest at zero.
typedef struct ClockOut {
    TimedMidiSink sink; // gets the performance's seconds
    void *user;
    int64_t pulse;       // the next of the song
    int64_t first_pulse; // that the device is to get, from where it was put
    bool running;        // the device has been started
    bool needs_position; // it must be sent the song position
} ClockOut;

void wend_clock_out_handle(ClockOut *clock, const WendEvent *event);

// For a device that has missed pulses and was stopped: it joins in again at the next sixteenth.
void wend_clock_out_rejoin(ClockOut *clock);

#endif
