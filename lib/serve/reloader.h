// The option `watch`, on a thread of its own, so that nothing waits for a reload's files.
#ifndef WEND_SERVE_RELOADER_H
#define WEND_SERVE_RELOADER_H

#include "live_song.h"

#include <wend/serve.h>

typedef struct Reloader Reloader;

// Null if there is no memory or no thread.
Reloader *wend_reloader_new(LiveSong *live_song, const WendServiceOptions *options);

// Whether there has been a save since the last call. Its result is in the song's history.
// This and the next accept null.
bool wend_reloader_take_save(Reloader *reloader);

// Waits for a reload that is under way.
void wend_reloader_free(Reloader *reloader);

#endif
