// What the player and the exporter need of an engine, beyond its public functions.
#ifndef WEND_ENGINE_ENGINE_H
#define WEND_ENGINE_ENGINE_H

#include <wend/engine.h>

// Called on the [clock] thread with each event as it happens. All the events of one tick come
// within one call of render or advance.
typedef void (*EventListener)(void *user, const WendEvent *event);

// Sets the one listener, or with null removes it, while the clock is not running.
// Unless `also_poll` is set, events no longer queue for wend_engine_poll().
void wend_engine_listen(WendEngine *engine, EventListener listener, void *user, bool also_poll);

// The song that it opens with. For an engine whose clock is not running.
const WendSongInfo *wend_engine_song_info(const WendEngine *engine);

// Whether it has no synth and its clock has not moved.
bool wend_engine_is_fresh(const WendEngine *engine);

// Sets `fallback_bars`, if the engine's options did not. For a fresh engine.
void wend_engine_ensure_end(WendEngine *engine, uint32_t bars);

// [clock] About when the song will end, in seconds, if the tempo stays as it is.
// Call it once the clock has moved; it is huge if nothing is known to end the song.
double wend_engine_expected_seconds(const WendEngine *engine);

#endif
