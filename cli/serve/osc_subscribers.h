// What goes out over OSC: events to those who subscribed, and errors. Sending never waits.
#ifndef CLI_SERVE_OSC_SUBSCRIBERS_H
#define CLI_SERVE_OSC_SUBSCRIBERS_H

#include "address.h"
#include "service_limits.h"

typedef struct Subscriber {
    Address address;
    char *types; // as in a Packet
} Subscriber;

typedef struct Audience {
    int socket;
    int count;
    Subscriber subscribers[MAX_SUBSCRIBERS]; // the longest since it subscribed comes first
} Audience;

void audience_init(Audience *audience, int socket);

// If there is no room, the first is told so and dropped.
void audience_add(Audience *audience, const Address *address, const char *types);

void audience_remove(Audience *audience, const Address *address);

// Drops those whose port has been reported closed. Call it when the socket has an error.
void audience_prune(Audience *audience);

// Sends the JSON of an event as /wend/event/TYPE, with a name and a value for each other field.
void audience_tell(Audience *audience, const char *json, size_t length);

void audience_refuse(Audience *audience, const Address *address, const char *error);

void audience_free(Audience *audience);

#endif
