// What goes out over OSC: events to those who subscribed, and errors. Sending never waits.
#ifndef WEND_SERVE_OSC_SUBSCRIBERS_H
#define WEND_SERVE_OSC_SUBSCRIBERS_H

#include "address.h"
#include "service_limits.h"

typedef struct Subscriber {
    Address address;
    char *types; // as in an OscPacket
} Subscriber;

typedef struct OscSubscribers {
    int socket;
    int count;
    Subscriber subscribers[MAX_SUBSCRIBERS]; // the longest since it subscribed comes first
} OscSubscribers;

void wend_osc_subscribers_init(OscSubscribers *subscribers, int socket);

// If there is no room, the first is told so and dropped.
void wend_osc_subscribers_add(OscSubscribers *subscribers, const Address *address,
                              const char *types);

void wend_osc_subscribers_remove(OscSubscribers *subscribers, const Address *address);

// Drops those whose port has been reported closed. Call it when the socket has an error.
void wend_osc_subscribers_prune(OscSubscribers *subscribers);

// Sends the JSON of an event as /wend/event/TYPE, with a name and a value for each other field.
void wend_osc_subscribers_send(OscSubscribers *subscribers, const char *json, size_t length);

void wend_osc_subscribers_refuse(OscSubscribers *subscribers, const Address *address,
                                 const char *error);

void wend_osc_subscribers_free(OscSubscribers *subscribers);

#endif
