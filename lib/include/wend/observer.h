// An observer follows an engine for a tool, such as a debug overlay, beside the host that owns the
// engine. It gets its own copy of each event and its own hold on the playing song, so neither of
// them disturbs the other, even by falling behind.
#ifndef WEND_OBSERVER_H
#define WEND_OBSERVER_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

typedef struct WendObserver WendObserver;

// [control] Starts to observe `engine`, whose clock may be running. The caller frees `*observer`
// before the engine. Errors: ARGUMENT (the engine already has one), MEMORY.
WEND_API WendStatus wend_observer_new(WendEngine *engine, WendObserver **observer,
                                      WendDiagnostics *diagnostics);

// [control] The clock may still be running.
WEND_API void wend_observer_free(WendObserver *observer);

// As wend_engine_poll(), on one thread at a time. It gives no off for a note that began before the
// observer did. Its queue is as long as the engine's, and drops events by the same rules.
WEND_API const WendEvent *wend_observer_poll(WendObserver *observer);

// How many it has lost by not polling in time, not counting offs. Any thread.
WEND_API uint64_t wend_observer_dropped_events(const WendObserver *observer);

// [control] As wend_engine_song(), wend_engine_track() and wend_engine_param(). Leave these three
// to one thread at a time, which need not be the one that polls.
WEND_API const WendSongInfo *wend_observer_song(WendObserver *observer);
WEND_API WendStatus wend_observer_track(WendObserver *observer, int32_t track,
                                        WendTrackState *state);
WEND_API WendStatus wend_observer_param(WendObserver *observer, int32_t param,
                                        WendParamState *state);

// [control] As wend_engine_send_stamped() and wend_engine_schedule(), for text that the host did
// not write. These commands, and the songs that they load, name files as under WEND_FILES_BESIDE,
// or none under WEND_FILES_NONE. The host's own commands keep their access.
WEND_API WendStatus wend_observer_send(WendObserver *observer, const char *commands,
                                       double happened_at, WendDiagnostics *diagnostics);
WEND_API WendStatus wend_observer_schedule(WendObserver *observer, const char *script,
                                           WendDiagnostics *diagnostics);

WEND_END_DECLS

#endif
