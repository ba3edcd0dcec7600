// GET /song and GET /state. Any thread.
#ifndef CLI_SERVE_DESCRIBE_H
#define CLI_SERVE_DESCRIBE_H

#include "live_song.h"

#include <jansson.h>

json_t *describe_song(Stage *stage);
json_t *describe_state(Stage *stage);

#endif
