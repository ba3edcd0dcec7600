// Composes tunes for the tests, and plays their parts from end to end.
#ifndef TESTS_COMPOSE_PLAYING_H
#define TESTS_COMPOSE_PLAYING_H

#include "compose/tune.h"
#include "core/cases.h"

typedef struct Playing {
    int32_t count;
    TuneNote notes[MAX_TUNE_BARS * MAX_PART_NOTES];
} Playing;

// As ck_assert(), which is too slow for millions of notes, as it reports each success too.
#define EXPECT(condition, seed) \
    ((condition) ? (void)0 : ck_abort_msg("%s, at seed %d", #condition, (int)(seed)))

// Seeds 0 to `seeds` - 1 of each style, as `style` and `seed`.
#define EACH_STYLE_AND_SEED(seeds)                                                    \
    for (const TuneStyle *style = wend_style_at(0); style; style = next_style(style)) \
        for (uint32_t seed = 0; seed < (seeds); seed++)

const TuneStyle *next_style(const TuneStyle *style);
const TuneStyle *style_named(const char *name);

// In C major and the style's own meter. A null `form` is the style's.
TuneSpec spec_of(const TuneStyle *style, const char *form);

// The first tune of a seed, over its own chords. The next call overwrites it.
const Tune *tune_of(const TuneSpec *spec, uint64_t seed);

void play(Playing *playing, const Tune *tune, TunePart part, int32_t energy);

// The note that starts at a time, or null.
const TuneNote *note_at(const Playing *playing, Tick at);

// Whether the notes that start within `length` of two times have the same times and steps.
bool sound_alike(const Playing *a, Tick a_start, const Playing *b, Tick b_start, Tick length);

const TuneChord *chord_under(const Tune *tune, Tick at);

bool is_chord_tone(const Tune *tune, const TuneNote *note);

const TuneNote *last_of(const Playing *playing);

// For a TuneHarmony: four bars of 4/4 in a natural minor, such as "1451", where 5 is a major chord.
TuneChord minor_chord_at(const void *numerals, Tick at);

#endif
