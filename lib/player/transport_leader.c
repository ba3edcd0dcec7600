#include "player/transport_leader.h"

#include "base/macros.h"

#include <stdlib.h>

enum {
    // A new position takes two cycles to show, and the word that all are ready two more.
    START_CYCLES = 4,
    READY_CYCLES = 2,
    ROUNDING_FRAMES = 1,
};

// JACK waits two seconds for its clients.
#define LONGEST_WAIT 1.5

void wend_transport_leader_start(TransportLeader *leader, Transport *transport)
{
    atomic_store(&transport->entry, 0);
    transport->locate(transport, 0);
    transport->set_rolling(transport, true);
    leader->started = true;
    leader->cued_at = transport->reading.cycle_start;
}

bool wend_transport_leader_has_started(const TransportLeader *leader, const Transport *transport)
{
    const TransportReading *now = &transport->reading;
    return leader->started && now->state == TRANSPORT_ROLLING &&
           now->cycle_start > leader->cued_at &&
           (double)now->frame < LONGEST_CATCH_UP * transport->rate;
}

static void cue(TransportLeader *leader, Transport *transport, int64_t song_frame)
{
    const TransportReading *now = &transport->reading;
    const int64_t least = MAX(leader->wait, -song_frame); // a song may be about to begin
    const int64_t wait = MAX(START_CYCLES, (least + now->period - 1) / now->period) * now->period;
    atomic_store(&transport->entry, NO_ENTRY);
    transport->locate(transport, song_frame + wait);
    transport->set_rolling(transport, true);
    leader->started = leader->is_cued = true;
    leader->cued_at = now->cycle_start;
    leader->rolls_at = now->cycle_start + wait;
}

static void park(TransportLeader *leader, Transport *transport, int64_t song_frame)
{
    atomic_store(&transport->entry, ANY_ENTRY);
    if (leader->started) {
        transport->set_rolling(transport, false);
        *leader = (TransportLeader){.wait = leader->wait, .parked_at = NO_ENTRY};
    } else if (transport->reading.state == TRANSPORT_STOPPED && song_frame != leader->parked_at) {
        transport->locate(transport, song_frame);
        leader->parked_at = song_frame;
    }
}

// A transport that another program stops stays so until the song next resumes.
int64_t wend_transport_leader_steer(TransportLeader *leader, Transport *transport,
                                    int64_t song_frame, bool paused)
{
    const TransportReading *now = &transport->reading;
    if (paused) {
        park(leader, transport, song_frame);
        return 0;
    }
    if (!leader->started) {
        cue(leader, transport, song_frame);
        return 0;
    }
    const int64_t left = leader->rolls_at - now->cycle_start;
    if (left <= READY_CYCLES * now->period) {
        atomic_store(&transport->entry, ANY_ENTRY);
    }
    if (left > 0 || now->state != TRANSPORT_ROLLING) {
        return 0;
    }
    const int64_t error = now->frame - song_frame;
    const bool was_cued = leader->is_cued;
    leader->is_cued = false;
    if (llabs(error) <= ROUNDING_FRAMES) {
        return 0;
    }
    if (was_cued && llabs(error) <= READY_CYCLES * now->period) {
        return error;
    }
    if (was_cued && left < 0) {
        leader->wait = MIN(2 * (now->cycle_start - leader->cued_at),
                           (int64_t)(LONGEST_WAIT * transport->rate));
    }
    cue(leader, transport, song_frame);
    return 0;
}
