// A song's or a section's `chords`. The chord at any time is found without those before it.
#ifndef WEND_SONG_CHORD_SEQUENCE_H
#define WEND_SONG_CHORD_SEQUENCE_H

#include "base/ticks.h"
#include "theory/chord.h"

typedef struct ChordChange {
    ChordSymbol symbol; // relative to the tonic
    int64_t start;      // ONE_SLOT for each slot from the sequence's start
} ChordChange;

// With no changes, and not composed, there are no chords.
typedef struct ChordSequence {
    const ChordChange *changes; // in order; the first is at 0
    int32_t count;
    int64_t slot_count;
    Duration every;
    bool from_keys; // `keys`: it has none of its own
    bool composed;  // `auto`: the chords come from `seed`
    uint64_t seed;
} ChordSequence;

static inline bool wend_chord_sequence_is_empty(const ChordSequence *sequence)
{
    return sequence->count == 0 && !sequence->composed;
}

// When a change comes in the first pass. The index after the last gives the end of that pass.
Tick wend_chord_sequence_start(const ChordSequence *sequence, int32_t index, Tick slot_length);

// The change that is in force at a time within the first pass.
int32_t wend_chord_sequence_find(const ChordSequence *sequence, Tick at, Tick slot_length);

// Whether they have the same chords in the same slots.
bool wend_chord_sequence_equal(const ChordSequence *a, const ChordSequence *b);

#endif
