// The service: the mixer page, HTTP and OSC, for an engine that the host owns. It is a library of
// its own, `wend-serve` to pkg-config, and wend.h does not include it.
//
// It runs on threads of its own, which block every signal, and is the engine's observer. The host
// still gets every event, and need not poll. Clients may send any command, but may name files only
// in the song's folder, as with wend_observer_send().
#ifndef WEND_SERVE_H
#define WEND_SERVE_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

#define WEND_HTTP_PORT 7440
#define WEND_OSC_PORT 7441
#define WEND_ANY_PORT (-1) // one that is free
#define WEND_MAX_WORKERS 64

typedef struct WendService WendService;

// Apart from the callbacks, these are the flags of `wend serve`. Messages name them in backquotes.
typedef struct WendServiceOptions {
    size_t size;
    int32_t http; // a port; 0 is WEND_HTTP_PORT
    int32_t osc;  // 0 is WEND_OSC_PORT

    const char *listen;     // the IP address for HTTP, which then needs a token; null is 127.0.0.1
    const char *osc_listen; // the same for OSC, which has no token
    const char *token;      // that requests must send; or null
    // Other sites whose pages may use the service, such as "http://localhost:3000", and then null.
    const char *const *allow_origin;

    bool watch;           // reload the song when its files are saved, as in watch.h
    uint32_t workers;     // how many renders may run at once; 0 is the number of cores
    uint32_t sample_rate; // of renders that name none
    WendFont *font;       // for renders, which must outlive the service; null is the default

    // These are kept, and may be null. They run on the service's threads, and must not stop it.
    // After each save. If `status` is a failure, the song plays on as it was.
    void (*on_reload)(void *user, const char *file, WendStatus status,
                      const WendDiagnostics *diagnostics);
    // Why an OSC packet was refused, once a second at most. Many senders never read the answer.
    void (*on_osc_error)(void *user, const char *message);
    void *user;
} WendServiceOptions;

// [control] Starts to serve `engine`, whose clock may be running. With a null engine it serves only
// renders. The caller frees `*service` before the engine.
// Errors: ARGUMENT (also if the engine has an observer), DEVICE (a port is taken), MEMORY.
WEND_API WendStatus wend_service_new(WendEngine *engine, const WendServiceOptions *options,
                                     WendService **service, WendDiagnostics *diagnostics);

// The page's address, such as "http://127.0.0.1:7440/", and the one for OSC, which is null without
// an engine. Any thread; the strings last as long as the service.
WEND_API const char *wend_service_url(const WendService *service);
WEND_API const char *wend_service_osc_url(const WendService *service);

// How many events came too fast to be passed on to clients. Any thread.
WEND_API uint64_t wend_service_dropped_events(const WendService *service);

// The font that renders use for a song with this `soundfont`, so that the host's synth can share
// it. The service keeps it. It is null if the song names a file and the options have no `font`.
// Any thread. Errors: as for wend_font_load_file().
WEND_API WendStatus wend_service_font(WendService *service, const char *soundfont, WendFont **font,
                                      WendDiagnostics *diagnostics);

// [control] Closes the ports and leaves the engine playing. Listeners first get the events so far.
// It waits for a file that is loading, and gives requests 3 s to finish.
WEND_API void wend_service_free(WendService *service);

WEND_END_DECLS

#endif
