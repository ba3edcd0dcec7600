// What the routes work with.
#ifndef CLI_SERVE_SERVICE_H
#define CLI_SERVE_SERVICE_H

#include "feed.h"
#include "renderer.h"
#include "stage.h"

typedef struct Service {
    Settings settings;
    Renderer renderer;
    Stage *stage; // these two are null with no song
    Feed *feed;
} Service;

#endif
