#include "song/chord_sequence.h"

#include "theory/pattern.h"

#include <string.h>

Tick wend_chord_sequence_start(const ChordSequence *sequence, int32_t index, Tick slot_length)
{
    const int64_t start =
        index < sequence->count ? sequence->changes[index].start : sequence->slot_count * ONE_SLOT;
    return start / ONE_SLOT * slot_length +
           wend_slot_ticks((uint32_t)(start % ONE_SLOT), slot_length);
}

int32_t wend_chord_sequence_find(const ChordSequence *sequence, Tick at, Tick slot_length)
{
    int32_t low = 0;
    for (int32_t high = sequence->count - 1; low < high;) {
        const int32_t middle = high - (high - low) / 2;
        if (wend_chord_sequence_start(sequence, middle, slot_length) <= at) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

bool wend_chord_sequence_equal(const ChordSequence *a, const ChordSequence *b)
{
    bool equal = a->count == b->count && a->slot_count == b->slot_count &&
                 a->composed == b->composed && a->from_keys == b->from_keys && a->seed == b->seed;
    for (int32_t i = 0; equal && i < a->count; i++) {
        equal = a->changes[i].start == b->changes[i].start &&
                memcmp(&a->changes[i].symbol, &b->changes[i].symbol, sizeof(ChordSymbol)) == 0;
    }
    return equal;
}
