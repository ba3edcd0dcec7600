// OSC over UDP. The socket is ours, since liblo's own server would listen on every interface.
#ifndef WEND_SERVE_OSC_H
#define WEND_SERVE_OSC_H

#include "live_song.h"
#include "osc_subscribers.h"

typedef struct Osc {
    LiveSong *live_song;
    OscSubscribers subscribers;
    double bundles_due[MAX_WAITING_BUNDLES]; // a time that has passed is a free slot
    double quiet_until;                      // refusals are not printed before then
} Osc;

// The socket stays the caller's.
void osc_init(Osc *osc, LiveSong *live_song, int socket);

// Waits up to `milliseconds` for packets, and carries out those that have come.
void osc_serve(Osc *osc, int milliseconds);

void osc_free(Osc *osc);

#endif
