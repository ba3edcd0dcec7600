// What a `tune` clip asks of the composer.
#ifndef WEND_SONG_TUNE_RULES_H
#define WEND_SONG_TUNE_RULES_H

#include "compose/tune.h"

// A melody and the parts of its band share one.
typedef struct TuneRules {
    const TuneSpec *specs; // one for each of the song's meters; they have no scale
    uint64_t seed;
} TuneRules;

// The slot that a tune's gate applies to, and that it is written out in: a pulse, if all are equal.
Tick wend_tune_slot(const Tune *tune);

// Whether they give the same tunes in the opening meter, if their themes are the same.
bool wend_tune_rules_equal(const TuneRules *a, const TuneRules *b);

#endif
