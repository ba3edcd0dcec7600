// The JSON of GET /song and GET /state. This file and those that it uses have no sockets and no
// threads, so they also suit a host in a browser.
#ifndef WEND_SERVE_DESCRIBE_H
#define WEND_SERVE_DESCRIBE_H

#include "history.h"

#include <wend/observer.h>

#include <jansson.h>

// Each gives null if there is no memory.
json_t *wend_describe_song(const WendSongInfo *song);
json_t *wend_describe_state(WendEngine *engine, WendObserver *observer,
                            const EventHistory *history);

#endif
