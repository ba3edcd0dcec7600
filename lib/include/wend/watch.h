// Live update: reloads the playing song when its file, or a recording or tuning that it names, is
// saved. A file from a host's callbacks counts as saved when its `length` or `version` changes.
// A watch may be used by one [control] thread at a time.
#ifndef WEND_WATCH_H
#define WEND_WATCH_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

typedef struct WendWatch WendWatch;

// Watches whichever song `engine` plays. The caller frees `*watch` before the engine.
// Errors: MEMORY.
WEND_API WendStatus wend_watch_new(WendEngine *engine, WendWatch **watch,
                                   WendDiagnostics *diagnostics);

// Call this often: it looks at the files ten times a second. After a save it sends `reload`, which
// may take a while, and returns true with the result in `*status` and `diagnostics`. A song that
// fails to load leaves the old one playing. A full queue of commands clears `diagnostics`, and the
// next look tries again.
WEND_API bool wend_watch_update(WendWatch *watch, WendStatus *status, WendDiagnostics *diagnostics);

// The path of the song that it watches. It lasts until the next update.
WEND_API const char *wend_watch_file(const WendWatch *watch);

WEND_API void wend_watch_free(WendWatch *watch);

WEND_END_DECLS

#endif
