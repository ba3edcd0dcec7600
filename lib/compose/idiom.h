// How people's tunes move from note to note, as tables of costs that add up. A cost of 7 makes a
// thing about half as likely, and a negative one makes it likelier.
//
// A degree counts the seven letters up from the tonic, and a tone counts them from the chord's
// root. A move is in degrees, as far down or up as its table goes, so no move is the middle column.
#ifndef WEND_COMPOSE_IDIOM_H
#define WEND_COMPOSE_IDIOM_H

#include "theory/scale.h"

typedef enum IdiomBeat {
    BEAT_FIRST,
    BEAT_HALF_BAR,
    BEAT_WEAK,
    BEAT_OFF,
    BEAT_BEFORE_STRONG, // the last note before either of the first two
    IDIOM_BEATS,
} IdiomBeat;

typedef enum IdiomPlace {
    PLACE_OTHER,
    PLACE_OPENING,    // the first downbeat of a phrase
    PLACE_HALF_CLOSE, // the last downbeat of a question
    PLACE_THIRD_BEFORE_CLOSE,
    PLACE_SECOND_BEFORE_CLOSE,
    PLACE_BEFORE_CLOSE,
    PLACE_CLOSE, // the last downbeat of an answer, over the tonic chord
    IDIOM_PLACES,
} IdiomPlace;

enum {
    IDIOM_MOVE = 7,  // the widest move in the tables of one move
    IDIOM_TURN = 3,  // in those of two
    IDIOM_SHAPE = 2, // in the rest
    IDIOM_MOVES = 2 * IDIOM_MOVE + 1,
    IDIOM_TURNS = 2 * IDIOM_TURN + 1,
    IDIOM_SHAPES = 2 * IDIOM_SHAPE + 1,
};

typedef struct Idiom {
    int8_t tones[IDIOM_BEATS][3][LETTERS]; // for a short note, a quarter note and a longer one
    int8_t degrees[LETTERS][LETTERS];      // over each root
    int8_t cadence_degrees[IDIOM_PLACES][LETTERS];

    // The move to a note.
    int8_t cadence_moves[IDIOM_PLACES][IDIOM_MOVES];
    int8_t moves[IDIOM_BEATS][2][IDIOM_MOVES]; // from a short note, and from any other
    int8_t degree_moves[LETTERS][IDIOM_MOVES];
    int8_t tone_moves[LETTERS][IDIOM_MOVES]; // within a chord
    int8_t changes[LETTERS][LETTERS];        // from a tone of one chord to a tone of the next

    // The same, after the move before it, or the two before.
    int8_t turns[IDIOM_BEATS][IDIOM_TURNS][IDIOM_TURNS];
    int8_t tone_turns[LETTERS][IDIOM_TURNS][IDIOM_TURNS]; // by the middle note, within a chord
    int8_t degree_turns[LETTERS][IDIOM_SHAPES][IDIOM_SHAPES];
    int8_t shapes[IDIOM_SHAPES][IDIOM_SHAPES][IDIOM_SHAPES];
} Idiom;

#endif
