// A player's [clock] side. Whichever driver calls it, it runs the engine far enough ahead for the
// track with the most latency, holds the sound back by as much, and passes messages to the ports.
#ifndef WEND_PLAYER_PLAYOUT_H
#define WEND_PLAYER_PLAYOUT_H

#include "player/midi_output.h"
#include "player/port_set.h"
#include "player/transport_follower.h"
#include "player/transport_leader.h"

typedef struct PlayoutOutput {
    MidiOutput midi;
    PortSender *sender;
    uint32_t reconnections; // of its device, after which its settings were sent again
} PlayoutOutput;

// Frames are the driver's, and seconds on the ports' timeline.
typedef struct Playout {
    // Set before it is opened.
    WendEngine *engine;
    PortSet *ports;
    uint32_t rate;
    Driver *driver; // whose rate it follows from then on; or null
    bool has_synth;
    double wait;        // nothing is sent before this
    bool follows_clock; // MIDI's or the transport's, and so it is `held` until that starts

    // Between threads.
    atomic_bool held; // the performance must not begin yet
    atomic_bool stopping;
    atomic_bool engine_taken; // whoever sets it has the [clock] role, and the fields below
    _Atomic double start;     // the performance's second 0
    _Atomic double silent_at; // the wend_now() by which all has been heard; infinite until known
    Ring reports;             // of TransportReport, while the transport is followed

    // For the driver's thread.
    PlayoutOutput *outputs;
    size_t output_count;
    int64_t frame; // the next
    bool begun;
    bool ended;          // the engine has reported WEND_EVENT_END
    int64_t first_frame; // of the performance
    int64_t performed;   // frames that the engine has been given
    int64_t length;      // of the performance, once it has ended
    float *delay;        // a ring of the sound that is rendered but not yet due
    int64_t delay_frames;
    int64_t played; // frames of that sound that have gone out

    TransportLeader leader;
    bool entering; // the next resume is to fall on the frame `entry_at`
    int64_t entry_at;
    uint32_t entries;
} Playout;

// Listens to the engine. Close it even if this fails. Errors: MEMORY.
WendStatus wend_playout_open(Playout *playout, WendDiagnostics *diagnostics);

// [control] Takes the engine from a driver that has been lost, and stops the song, so that the host
// gets an off for each note and then the end. The driver may still call, and gets silence.
void wend_playout_abort(Playout *playout);

// Call it once the driver has stopped.
void wend_playout_close(Playout *playout);

// A FillFunc, whose `user` is the playout. Without a synth it leaves `samples` alone.
void wend_playout_fill(void *user, float *samples, uint32_t frames, double heard_at);

#endif
