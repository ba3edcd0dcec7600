// What the routes work with.
#ifndef CLI_SERVE_SERVICE_H
#define CLI_SERVE_SERVICE_H

#include "event_stream.h"
#include "live_song.h"
#include "renderer.h"

typedef struct Service {
    Settings settings;
    Renderer renderer;
    LiveSong *live_song; // these two are null with no song
    EventStream *events;
} Service;

#endif
