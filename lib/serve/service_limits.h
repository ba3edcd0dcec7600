// What clients may ask of the service. docs/service.md and web/openapi.json state these.
#ifndef WEND_SERVE_SERVICE_LIMITS_H
#define WEND_SERVE_SERVICE_LIMITS_H

enum {
    MAX_BODY_BYTES = 1 << 20,
    MAX_CONNECTIONS = 512,
    IDLE_SECONDS = 30, // after which a connection is closed

    MAX_LISTENERS = 256,
    MAX_LISTENER_LAG = 1 << 20, // bytes
    MAX_STALL_SECONDS = 10,     // for which a listener may take nothing

    MAX_WAITING_RENDERS = 64,
    MAX_WAIT_SECONDS = 5,         // for a worker
    MAX_UNSENT_BYTES = 256 << 20, // of finished renders, which their clients have yet to read

    MAX_SCRIPT_BYTES = 64 << 10, // since reading one cannot be interrupted
    MAX_RENDER_BARS = 10000,
    MAX_RENDER_EVENTS = 200000,
    MAX_LIST_BYTES = 32 << 20, // of events as JSON
    MAX_WARNING_BYTES = 3000,  // of a render's, which go in a header
    MAX_MUSIC_SECONDS = 3600,
    MAX_AUDIO_SECONDS = 180,
    MAX_ARRANGING_SECONDS = 2, // of processor time, to work out the notes
    MAX_WORK_SECONDS = 30,     // and for the whole render

    MAX_SUBSCRIBERS = 64,
    MAX_BUNDLE_DEPTH = 8,
    MAX_WAITING_BUNDLES = 512, // half the engine's queue, so that commands still get through
    MAX_WAITING_STOPS = 256,   // more, for bundles that have `stop`
    MAX_WAITING_LOADS = 64,
    MAX_BUNDLE_SECONDS = 3600, // ahead
};

#endif
