// The HTTP server. Each connection has a thread, so whatever one waits for holds up no other.
#ifndef WEND_SERVE_HTTP_H
#define WEND_SERVE_HTTP_H

#include "routes.h"

typedef struct Http Http;

// Takes over `socket`, which is listening. Null if the server cannot start.
Http *wend_http_start(Service *service, int socket);

// Turns new requests away, and gives those under way a few seconds to finish.
// Close the event stream first. Accepts null.
void wend_http_stop(Http *http);

#endif
