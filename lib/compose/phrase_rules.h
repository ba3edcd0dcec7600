// The rules that phrases are made by: a graph for the pitches, and figures for the rhythm.
#ifndef WEND_COMPOSE_PHRASE_RULES_H
#define WEND_COMPOSE_PHRASE_RULES_H

#include "theory/pattern.h"

enum {
    MAX_CHOSEN = 128,
    MAX_LEARNED = 512,
    MAX_PHRASE_NOTES = 4096,
};

typedef uint16_t ChainState;

// A melody is a walk over states, each of which sounds one pitch. For `choose` a state is a place
// in the list; for `like` it is the last few steps. An edge that is listed twice is twice as
// likely.
typedef struct MarkovChain {
    int32_t state_count;
    const WrittenNote **written;
    // The edges of state s are first[s] up to first[s + 1]. Those of the state after the last are
    // where a melody may begin.
    uint32_t *first;
    ChainState *edges;
    bool unconstrained; // anything may follow anything
} MarkovChain;

// A run of notes that starts on a beat and ends on one: `count` of `length`, then `fillers` of
// `filler`.
typedef struct RhythmFigure {
    Tick length;
    int32_t count;
    Tick filler;
    int32_t fillers;
    uint32_t weight;
} RhythmFigure;

typedef struct PhraseRules {
    MarkovChain chain;
    RhythmFigure *figures; // or else a rhythm gives the timing
    int32_t figure_count;
    // If no figure can be cut: for each number of beats in a phrase, whether figures add up to it.
    const bool *fillable;
    const Pattern *rhythm;
    Tick rate;
    Tick length; // of a phrase
    int32_t repeats;
    bool mutates;
    double mutation;
    uint32_t most_notes; // in a phrase
} PhraseRules;

// These return false if there is no memory. `leap` is in places of the list.
bool wend_chain_choose(MarkovChain *chain, Arena *arena, const Pattern *chosen, int32_t leap);
bool wend_chain_learn(MarkovChain *chain, Arena *arena, const Pattern *melody, int32_t memory);

// Completes the figures, of which `length` and `weight` are set, for the length of the phrase.
// False if there is no memory.
bool wend_figures_plan(PhraseRules *rules, Arena *arena);

static inline Tick wend_figure_span(const RhythmFigure *figure)
{
    return figure->count * figure->length + figure->fillers * figure->filler;
}

// Whether a figure may be drawn with `left` ticks of the phrase to fill.
bool wend_figure_fits(const PhraseRules *rules, const RhythmFigure *figure, Tick left);

bool wend_phrase_rules_same_timing(const PhraseRules *a, const PhraseRules *b);

Tick wend_common_divisor(Tick a, Tick b);

#endif
