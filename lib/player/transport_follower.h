// Following a shared transport by ordinary commands, so that a recording replays it. It knows no
// device or thread. The commands that start the song are sent ahead of time and held back, for the
// driver's thread to apply on the exact frame.
#ifndef WEND_PLAYER_TRANSPORT_FOLLOWER_H
#define WEND_PLAYER_TRANSPORT_FOLLOWER_H

#include "player/phase_lock.h"
#include "player/transport.h"

// What the driver's thread reports after each cycle.
typedef struct TransportReport {
    TransportReading reading;
    WendPosition position; // its `heard_at` is on the timeline
    uint32_t entries;      // how often held commands have been applied
} TransportReport;

typedef enum FollowerStage {
    FOLLOWER_WAITING,
    FOLLOWER_CUED, // the commands that start the song are being held
    FOLLOWER_PLAYING,
} FollowerStage;

// All zeros is waiting.
typedef struct TransportFollower {
    TransportReport last;
    int steady_cycles; // since the transport stopped or jumped
    FollowerStage stage;
    uint32_t run;     // that the song was cued in
    uint32_t entries; // by then
    int64_t entry;
    PhaseLock lock;
    int64_t steered_at; // the frame at which the tempo was last set
} TransportFollower;

typedef struct TransportSteering {
    char commands[FOLLOWER_TEXT_SIZE]; // or ""
    int64_t entry; // hold them until the transport rolls at this frame; with NO_ENTRY send them now
} TransportSteering;

void wend_transport_follower_receive(TransportFollower *follower, const TransportReport *report);

// What keeps the song with the transport, after the reports so far.
TransportSteering wend_transport_follower_steer(TransportFollower *follower, uint32_t rate);

#endif
