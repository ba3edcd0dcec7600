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
    StrBuf commands; // a line for each message
    StrBuf script;   // the same, each behind its time
    double delay;    // the seconds until the last is due; 0 if all are for now
    Subscription subscription;
    StrBuf
        types; // of the events to subscribe to, each with a space before and after; empty for all
    StrBuf error; // why it is refused, or empty
} OscPacket;

// Free the packet whether or not it has an error.
void osc_packet_read(OscPacket *packet, LiveSong *live_song, char *bytes, size_t length);

void osc_packet_free(OscPacket *packet);

#endif
