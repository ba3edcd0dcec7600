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

// Whether a track's notes and controllers are played elsewhere, and not by the synth.
typedef bool (*TrackFilter)(void *user, const WendTrackInfo *track);

// Sets that filter, which gets the listener's `user`. It goes when the listener does.
void wend_engine_divert(WendEngine *engine, TrackFilter filter);

// Sets the option `clock_events`. For a fresh engine, or one that has only been given its synth.
void wend_engine_enable_clock_events(WendEngine *engine);

// [control] Shows `read` the song that is playing, without ending the life of what
// wend_engine_song() gave. It must not call the engine.
void wend_engine_read_song(WendEngine *engine, void (*read)(void *user, const WendSongInfo *song),
                           void *user);

// [control] Whether a keyboard's keys are to be sent as `key`, rather than tap.
bool wend_engine_takes_keys(WendEngine *engine);

// [control] Calls `visit` with each song that is playing or waiting to be loaded. It must not call
// the engine.
void wend_engine_each_song(WendEngine *engine, void (*visit)(void *user, const WendSongInfo *song),
                           void *user);

// The most `latency` in any song that a command has named so far, whether or not it plays yet.
// Any thread.
double wend_engine_loaded_latency(const WendEngine *engine);

// [control] As wend_engine_send(), but the commands wait for wend_engine_release_held(). They
// replace any that are still waiting.
WendStatus wend_engine_send_held(WendEngine *engine, const char *commands,
                                 WendDiagnostics *diagnostics);

// [clock] Has those applied at the start of the next block.
void wend_engine_release_held(WendEngine *engine);

// [clock] The song's time at the end of the last block, and the beat on which its `bar` began.
double wend_engine_song_seconds(const WendEngine *engine);
double wend_engine_bar_start(const WendEngine *engine);

// How many sends and scripts it has accepted. Any thread.
uint64_t wend_engine_send_count(const WendEngine *engine);

// The song that it opens with. For an engine whose clock is not running.
const WendSongInfo *wend_engine_song_info(const WendEngine *engine);

// Whether it has no synth and its clock has not moved.
bool wend_engine_is_fresh(const WendEngine *engine);

// Sets `fallback_bars`, if the engine's options did not. For a fresh engine.
void wend_engine_ensure_end(WendEngine *engine, uint32_t bars);

// [clock] About when the song will end, in seconds, if only its form changes the tempo.
// Call it once the clock has moved; it is huge if nothing is known to end the song.
double wend_engine_expected_seconds(const WendEngine *engine);

#endif
