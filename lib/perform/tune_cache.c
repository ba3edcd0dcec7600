#include "perform/tune_cache.h"

typedef struct CachedTune {
    TuneKey key;
    uint64_t last_use;
    Tune tune;
} CachedTune;

// One for the chords, and one for each track that does not only accompany another.
static int32_t most_tunes(const WendSong *song)
{
    int32_t count = 0;
    bool any = false;
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        bool has_own = false;
        for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
            has_own |= clip->tune && clip->tune->seed == clip->seed;
        }
        count += has_own * (1 + track->info.crossfades);
        any |= has_own;
    }
    return count + any;
}

TuneCache *wend_tune_cache_new(const WendSong *song, Arena *arena)
{
    TuneCache *cache = ARENA_NEW(arena, TuneCache, 1);
    if (cache) {
        cache->count = most_tunes(song);
        cache->entries = ARENA_NEW(arena, CachedTune, cache->count);
    }
    return cache && cache->entries ? cache : NULL;
}

const Tune *wend_tune_cache_find(TuneCache *cache, const TuneKey *key)
{
    for (CachedTune *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
        if (wend_placed_tunes_equal(entry->key.placed, key->placed) &&
            entry->key.pass == key->pass && entry->key.harmony_version == key->harmony_version &&
            entry->key.overruled == key->overruled) {
            entry->last_use = ++cache->uses;
            return &entry->tune;
        }
    }
    return NULL;
}

Tune *wend_tune_cache_add(TuneCache *cache, const TuneKey *key, bool gives_chords)
{
    CachedTune *oldest = &cache->entries[!gives_chords];
    for (CachedTune *entry = oldest; !gives_chords && entry < cache->entries + cache->count;
         entry++) {
        oldest = entry->last_use < oldest->last_use ? entry : oldest;
    }
    oldest->key = *key;
    oldest->last_use = ++cache->uses;
    return &oldest->tune;
}
