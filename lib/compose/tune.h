// Composes whole tunes, and gives their notes. All is a pure function of its arguments, in whole
// numbers, and nothing allocates, so the audio thread may call it.
#ifndef WEND_COMPOSE_TUNE_H
#define WEND_COMPOSE_TUNE_H

#include "compose/score.h"

typedef enum TuneProblem {
    TUNE_FINE,
    TUNE_RANGE_TOO_NARROW, // it has fewer than three steps
    TUNE_THEME_TOO_LONG,   // for its phrase
    TUNE_THEME_TOO_MANY,   // it has more than MAX_THEME_NOTES
    TUNE_TOO_LONG,         // it has more than MAX_TUNE_BARS bars or MAX_TUNE_PULSES pulses
} TuneProblem;

// Chords that are given. `at` counts from the start of the first tune, and is asked at each pulse.
typedef struct TuneHarmony {
    TuneChord (*chord_at)(const void *context, Tick at);
    const void *context;
} TuneHarmony;

// Only a spec that is fine may be composed. This does not read the scale.
TuneProblem wend_tune_check(const TuneSpec *spec);

// The length of each of its tunes. This does not read the scale either.
Tick wend_tune_length(const TuneSpec *spec);

// Composes what is heard from `pass` times that length on. Each `repeats` passes have a new tune.
// With a null `harmony` it composes the chords too. `tune->chords` has one for each of `pulses`.
void wend_tune_compose(Tune *tune, const TuneSpec *spec, uint64_t seed, int64_t pass,
                       const TuneHarmony *harmony);

// Puts other chords under a composed tune. It keeps its rhythm, and as many pitches as suit them.
void wend_tune_refit(Tune *tune, const TuneHarmony *harmony, int64_t pass);

// Which of `tune->bars` a time in the tune falls in. They are the meter's bars, but that each
// phrase starts a new one, and that a bar of more than seven pulses is several.
int32_t wend_tune_bar_at(const Tune *tune, Tick at);

// Writes the notes of a part that start in a bar, in order, and returns how many. Each bar may have
// its own energy. A melody note may last into the next bar; the band's notes end in their own.
int32_t wend_tune_notes(const Tune *tune, TunePart part, int32_t bar, int32_t energy,
                        TuneNote notes[MAX_PART_NOTES]);

#endif
