// An OSC packet, read into the commands that it stands for.
#ifndef WEND_SERVE_OSC_PACKET_H
#define WEND_SERVE_OSC_PACKET_H

#include "live_song.h"

typedef enum Subscription {
    SUBSCRIPTION_AS_IT_IS,
    SUBSCRIPTION_BEGIN,
    SUBSCRIPTION_END,
} Subscription;

typedef struct OscPacket {
    StringBuilder commands; // a line for each message
    StringBuilder script;   // the same, each behind its time
    double delay;           // the seconds until the last is due; 0 if all are for now
    bool loads;             // a command reads a song, which may take long
    bool stops;
    Subscription subscription;
    StringBuilder types; // of the events to subscribe to, each between spaces; empty for all
    StringBuilder error; // why it is refused, or empty
} OscPacket;

// Free the packet whether or not it has an error.
void wend_osc_packet_read(OscPacket *packet, LiveSong *live_song, char *bytes, size_t length);

// Whether it has an error, even one that there was no memory to write.
static inline bool wend_osc_packet_is_refused(const OscPacket *packet)
{
    return packet->error.length > 0 || packet->error.failed;
}

void wend_osc_packet_free(OscPacket *packet);

#endif
