// Gives the commands of OSC packets to the engine. Those that load a song are sent from a thread of
// their own, in the order in which they came, so that no other packet waits for a long one.
#ifndef WEND_SERVE_OSC_SENDER_H
#define WEND_SERVE_OSC_SENDER_H

#include "address.h"
#include "osc_packet.h"
#include "service_limits.h"

typedef struct OscRequest {
    OscPacket packet;
    Address from;
    double came_at;
    double *slot; // that it holds among the waiting bundles, or null
} OscRequest;

typedef struct OscSender {
    LiveSong *live_song;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool closing;
    double in_order_until; // other commands wait for the queue until then
    // A ring, and how many requests have ever been queued, sent, and taken back.
    OscRequest requests[MAX_WAITING_LOADS];
    uint64_t queued;
    uint64_t sent;
    uint64_t taken;
} OscSender;

// False if its thread cannot start, when there is nothing to stop.
bool wend_osc_sender_start(OscSender *sender, LiveSong *live_song);

// True if the request is done with, and has the result in its packet's `error`. Otherwise the
// sender has taken over the packet.
bool wend_osc_sender_send(OscSender *sender, OscRequest *request);

// Takes back the next of those that is done with. False if there is none.
bool wend_osc_sender_take(OscSender *sender, OscRequest *request);

// Waits for the load that is under way, and drops the rest.
void wend_osc_sender_stop(OscSender *sender);

#endif
