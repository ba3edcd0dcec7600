// Random numbers with no state. Each draw hashes the seed, a name, a position and a purpose, so no
// draw disturbs another and any moment can be reached without playing up to it.
// Changing anything here changes the notes of every seed.
#ifndef WEND_BASE_RANDOM_H
#define WEND_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef enum Purpose {
    PURPOSE_CHANCE = 1,
    PURPOSE_SHUFFLE = 2,
    PURPOSE_PHRASE = 3,
    PURPOSE_CLIP = 4,
    PURPOSE_SILENCE = 5,
    PURPOSE_MIX = 6,
    PURPOSE_HIT_CHANCE = 7,
    PURPOSE_HUMANIZE = 8,
    PURPOSE_VELOCITY = 9,
    PURPOSE_WAVE = 20,
} Purpose;

// Mixes `value` into `hash`, with the constants of SplitMix64.
static inline uint64_t wend_hash(uint64_t hash, uint64_t value)
{
    uint64_t bits = hash + (value + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t wend_hash_text(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        hash = wend_hash(hash, (unsigned char)text[i]);
    }
    return hash;
}

// One of 0..count-1, evenly.
static inline uint32_t wend_random_below(uint64_t hash, uint32_t count)
{
    return (uint32_t)((hash >> 32) * count >> 32);
}

// What stands at `place` in a shuffle of 0..count-1. This is the swap-or-not shuffle, which needs
// no table: each round pairs every item with a partner, and tosses a coin for each pair.
static inline uint32_t wend_shuffled(uint64_t hash, uint32_t place, uint32_t count)
{
    for (uint64_t round = 0; round < 40; round++) {
        const uint64_t key = wend_hash(hash, round);
        const uint32_t partner = (wend_random_below(key, count) + count - place) % count;
        if (wend_hash(key, partner > place ? partner : place) & 1) {
            place = partner;
        }
    }
    return place;
}

#endif
