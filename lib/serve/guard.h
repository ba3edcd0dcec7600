// Who may use the service. A web page from anywhere can make its visitor's browser call this
// machine, and can point a name of its own here, so both Origin and Host are checked.
#ifndef WEND_SERVE_GUARD_H
#define WEND_SERVE_GUARD_H

#include "reply.h"
#include "settings.h"

// The headers that say where a request comes from. A header that it lacks is null.
typedef struct Caller {
    const char *host;
    const char *origin;
    const char *authorization;
    const char *token; // from the query, since a browser's EventSource cannot set a header
    int socket;
} Caller;

// Each gives NO_REPLY, or the refusal.
Reply wend_guard_site(const Settings *settings, const Caller *caller);
Reply wend_guard_token(const Settings *settings, const Caller *caller);

#endif
