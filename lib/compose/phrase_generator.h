// Generates a clip's phrases. Each depends only on the rules, the seed and its own number.
// Changing how they are drawn changes the notes of every seed.
#ifndef WEND_COMPOSE_PHRASE_GENERATOR_H
#define WEND_COMPOSE_PHRASE_GENERATOR_H

#include "base/watchdog.h"
#include "compose/phrase_rules.h"

typedef struct PhraseNote {
    Tick start;
    Tick end;
    const WrittenNote *hit; // of the rhythm, or null
    ChainState state;
    ChainState previous_state; // its state in the phrase before, while this one is being mutated
} PhraseNote;

typedef struct PhraseGenerator {
    const PhraseRules *rules;
    uint64_t seed;
    int64_t number; // of the phrase in `notes`, or -1
    PhraseNote *notes;
    uint32_t count;
    uint64_t draws;    // the latest of this phrase's random numbers
    bool *reaches_end; // by note of a span and state: whether the span's end can be reached
} PhraseGenerator;

// False if there is no memory. Composing allocates nothing.
bool wend_phrase_generator_init(PhraseGenerator *generator, const PhraseRules *rules, uint64_t seed,
                                Arena *arena);

// Once the watchdog refuses, the phrase is whatever is quickest to make.
void wend_phrase_generate(PhraseGenerator *generator, int64_t number, Watchdog *watchdog);

// Goes towards phrase `number`, but makes no more than `most` phrases on the way.
void wend_phrase_approach(PhraseGenerator *generator, int64_t number, int64_t most,
                          Watchdog *watchdog);

// Takes the phrase of another generator with the same rules and seed.
void wend_phrase_generator_copy(PhraseGenerator *generator, const PhraseGenerator *original);

// Whether each phrase depends on the one before.
static inline bool wend_phrase_rules_inherit(const PhraseRules *rules)
{
    return rules->mutates || !rules->chain.unconstrained;
}

static inline const WrittenNote *wend_phrase_generator_note(const PhraseGenerator *generator,
                                                            uint32_t note)
{
    return generator->rules->chain.written[generator->notes[note].state];
}

#endif
