// GET /song and GET /state. Any thread.
#ifndef WEND_SERVE_DESCRIBE_H
#define WEND_SERVE_DESCRIBE_H

#include "live_song.h"

#include <jansson.h>

json_t *describe_song(LiveSong *live_song);
json_t *describe_state(LiveSong *live_song);

#endif
