// A pattern looping in time. Its place follows from the time alone, so it can start anywhere.
//
// A position counts the slots played since the origin or, with a rhythm, the hits. With a
// `length`, each cycle of that length has the same number of positions.
#ifndef WEND_PERFORM_PATTERN_CURSOR_H
#define WEND_PERFORM_PATTERN_CURSOR_H

#include "perform/onset.h"

// How far the cells of a shuffled pass have been laid out.
typedef struct Shuffle {
    int64_t pass;
    uint32_t place;
    int64_t first_slot;
} Shuffle;

typedef struct PatternCursor {
    const Pattern *pattern;
    const Pattern *rhythm; // or null
    Direction direction;
    Tick rate;
    Tick origin;
    Tick length;   // after which it starts again, or 0
    int64_t phase; // added to the position, after a `direction` command
    Shuffle shuffle;

    // The next note, which is heard at `due`. After any change above, seek before reading it.
    Onset next;
    Tick due;
    const Note *note;
    const Note *slot_end;
    Tick cycle_start;
    int64_t place; // its position in that cycle
} PatternCursor;

// Goes to the first note heard at or after `now` or, with `with_held`, far enough back to include
// every note that could still be sounding then.
void wend_pattern_cursor_seek(PatternCursor *cursor, const Grid *grid, Tick now, bool with_held);

void wend_pattern_cursor_advance(PatternCursor *cursor, const Grid *grid);

// Changes direction so that the next cell is a neighbour of the one that began before `now`.
void wend_pattern_cursor_turn(PatternCursor *cursor, const Grid *grid, Tick now,
                              Direction direction);

#endif
