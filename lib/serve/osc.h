// OSC over UDP. The socket is ours, since liblo's own server would listen on every interface.
#ifndef WEND_SERVE_OSC_H
#define WEND_SERVE_OSC_H

#include "osc_sender.h"
#include "osc_subscribers.h"

#include <wend/serve.h>

#include <locale.h>

typedef struct Osc {
    const WendServiceOptions *options;
    OscSender sender;
    OscSubscribers subscribers;
    locale_t c_locale; // for numbers in commands, whatever locale the host has set
    double bundles_due[MAX_WAITING_BUNDLES +
                       MAX_WAITING_STOPS]; // a time that has passed is a free slot
    double quiet_until;                    // the host hears of no refusal before then
} Osc;

// The socket stays the caller's. Null if there is no memory or no thread.
Osc *wend_osc_new(LiveSong *live_song, int socket, const WendServiceOptions *options);

// Waits up to `milliseconds` for packets, and carries out those that have come.
void wend_osc_serve(Osc *osc, int milliseconds);

// Accepts null.
void wend_osc_free(Osc *osc);

#endif
