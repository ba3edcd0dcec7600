// The tunes that a deck has composed lately. A melody, its band and the chords all read the same.
#ifndef WEND_PERFORM_TUNE_CACHE_H
#define WEND_PERFORM_TUNE_CACHE_H

#include "song/song.h"

// A tune clip as it is being played.
typedef struct PlacedTune {
    const TuneRules *rules; // or null
    const TuneSpec *spec;   // the one for its meter
    Tick origin;
} PlacedTune;

// All that a tune depends on.
typedef struct TuneKey {
    PlacedTune placed;
    int64_t pass;
    uint64_t harmony_version;
    bool overruled; // it has been fitted to a `chord` command
} TuneKey;

typedef struct TuneCache {
    struct CachedTune *entries;
    int32_t count;
    uint64_t uses;
} TuneCache;

static inline bool wend_placed_tunes_equal(PlacedTune a, PlacedTune b)
{
    return a.rules == b.rules && a.spec == b.spec && a.origin == b.origin;
}

// Has room for as many tunes as the song can play at once. Null if there is no memory.
TuneCache *wend_tune_cache_new(const WendSong *song, Arena *arena);

// The tune of this key, or null.
const Tune *wend_tune_cache_find(TuneCache *cache, const TuneKey *key);

// Room for a tune, which the caller composes. The one that gives the chords has a place of its own,
// since it may be needed while another is being composed.
Tune *wend_tune_cache_add(TuneCache *cache, const TuneKey *key, bool gives_chords);

#endif
