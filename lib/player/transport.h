// A transport that programs share, as JACK's is: it is stopped or rolling, and has a position in
// frames. Before it rolls from a new position it is starting, and waits for all to be ready.
#ifndef WEND_PLAYER_TRANSPORT_H
#define WEND_PLAYER_TRANSPORT_H

#include <wend/event.h>

#include <stdatomic.h>

// As a transport's `entry`.
#define NO_ENTRY (-1)
#define ANY_ENTRY (-2)

// A song that is up to this many seconds behind the transport catches up without a seek.
#define LONGEST_CATCH_UP 0.25

typedef enum TransportState {
    TRANSPORT_STOPPED,
    TRANSPORT_STARTING,
    TRANSPORT_ROLLING,
} TransportState;

// How it stood at the start of a cycle. Beats are quarter notes.
typedef struct TransportReading {
    TransportState state;
    int64_t cycle_start; // on the timeline, in frames
    int64_t period;
    int64_t frame;
    int64_t skipped; // frames that it rolled on by in a dropout, which the timeline lacks
    uint32_t run;    // it changes when the transport stops or jumps

    // From the program that gives it bars and beats. Without one, the tempo is 0.
    double tempo;
    double beat;
    double resolution; // of `beat`
    double bar_length;
} TransportReading;

// The bar, beat and tempo at one frame, from which a leader works out those nearby.
typedef struct BarPosition {
    double frame;
    double beat;
    double tempo;
    int64_t bar;
    double bar_start; // its beat
    WendMeter meter;
} BarPosition;

typedef struct Transport Transport;

struct Transport {
    _Atomic uint32_t rate;
    _Atomic int64_t entry; // the frame from which Wend is ready for it to roll

    // For the driver's thread.
    TransportReading reading;
    BarPosition bars; // set by a leader
    void (*locate)(Transport *transport, int64_t frame);
    void (*set_rolling)(Transport *transport, bool rolling);
};

#endif
