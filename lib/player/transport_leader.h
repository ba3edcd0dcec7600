// Making a shared transport follow the song, whose time is then its position. The transport cannot
// start or jump at once, so it is put where the song will be a few cycles later, and held there
// until that cycle. This runs on the driver's thread.
#ifndef WEND_PLAYER_TRANSPORT_LEADER_H
#define WEND_PLAYER_TRANSPORT_LEADER_H

#include "player/transport.h"

// It starts zeroed. Times are frames on the timeline.
typedef struct TransportLeader {
    bool started;      // it has asked the transport to roll
    bool is_cued;      // and has not yet seen it roll
    int64_t cued_at;   // when it asked
    int64_t rolls_at;  // and for when
    int64_t wait;      // that other programs have needed to get ready
    int64_t parked_at; // the position that it was last put at while the song was paused
} TransportLeader;

// Starts it from frame 0, for a song that begins when it rolls.
void wend_transport_leader_start(TransportLeader *leader, Transport *transport);

// Whether it has, from there and not from where it was rolling before.
bool wend_transport_leader_has_started(const TransportLeader *leader, const Transport *transport);

// Call it once a cycle, with the song's time at the start of that. Returns a few frames by which
// the song must move on, or back, to agree with a transport that started a little off its time.
int64_t wend_transport_leader_steer(TransportLeader *leader, Transport *transport,
                                    int64_t song_frame, bool paused);

#endif
