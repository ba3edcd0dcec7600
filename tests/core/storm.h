// Seeded random steps and commands, and a song with a bit of everything to aim them at.
#ifndef TESTS_CORE_STORM_H
#define TESTS_CORE_STORM_H

#include "base/macros.h"

#include <stddef.h>
#include <stdint.h>

// Its state is its seed.
typedef uint64_t Rng;

// One of 0..count-1.
int roll(Rng *rng, int count);

#define PICK(rng, ...)                                                                          \
    ((const char *const[]){__VA_ARGS__})[roll(rng, sizeof((const char *const[]){__VA_ARGS__}) / \
                                                       sizeof(const char *))]

// Text that is built up piece by piece. All zeros is empty.
typedef struct Draft {
    size_t length;
    char text[8192];
} Draft;

PRINTF_LIKE(2) void add(Draft *draft, const char *format, ...);

// Up to eight slots with chords, groups, rests, holds and accents, and perhaps `?` marks.
typedef enum Chances {
    CERTAIN,
    CHANCY
} Chances;
void add_steps(Draft *draft, Rng *rng, Chances chances);

// Its tracks are lead, arp, pad, kit, pool and walk. They come last, so more can be added.
void add_song(Draft *draft, Rng *rng);

// A command for that song, other than `end` and `stop`, with no newline.
void add_command(Draft *draft, Rng *rng);

// A script of `count` such commands within about 32 beats, and then an `end` or `stop`.
void add_script(Draft *draft, Rng *rng, int count);

#endif
