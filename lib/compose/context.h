// What the idiom is told about a note, and which pitches its costs are for. Any change here needs
// the idiom to be fitted again: see tools/idiom.
//
// A height counts letters up from the tonic, and a degree is a height in the first octave.
#ifndef WEND_COMPOSE_CONTEXT_H
#define WEND_COMPOSE_CONTEXT_H

#include "compose/idiom.h"
#include "compose/score.h"

enum {
    WIDEST_MOVE = LETTERS, // that the idiom knows
    // The idiom's outputs are for each degree, for each tone counted from the chord's root, and
    // then each for one height.
    IDIOM_TARGETS = IDIOM_WIDTH - 2 * LETTERS,
    NO_HEIGHT = INT16_MIN / 2,
};

// The earlier notes that a note is likely to imitate.
typedef enum Parallel {
    PARALLEL_MODEL, // or else a phrase before
    PARALLEL_HALF_BAR,
    PARALLEL_BAR,
    PARALLEL_TWO_BARS,
    PARALLELS,
} Parallel;

// What is the same for every line to a note. Notes are given by index, or as NO_MODEL.
typedef struct NoteContext {
    const Tune *tune;
    int32_t note;
    int32_t root;       // the degree of its chord
    int32_t floor, top; // heights
    int32_t downbeat, last_downbeat;
    int32_t goal;    // a note that has the pitch of the next one that is fixed
    int32_t to_goal; // how many notes later that one is
    int32_t parallels[PARALLELS];
    IdiomFacts facts;
} NoteContext;

typedef struct LineContext {
    int32_t height;                 // of its last note
    int32_t targets[IDIOM_TARGETS]; // heights
    IdiomFacts facts;
} LineContext;

// From one degree up to another, 0 to 6.
static inline int32_t wend_letters_above(int32_t from, int32_t to)
{
    return to - from + (to < from ? LETTERS : 0);
}

void wend_note_context_init(NoteContext *context, const Tune *tune, const TuneBar *bar,
                            int32_t note);

// `heights` has those of the notes before this one, and of all that are fixed.
void wend_line_context_init(LineContext *line, const NoteContext *context, const int16_t *heights);

#endif
