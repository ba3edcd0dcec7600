// A row of slots with notes in them: what step notation and hits compile to.
#ifndef WEND_THEORY_PATTERN_H
#define WEND_THEORY_PATTERN_H

#include "base/arena.h"
#include "base/ticks.h"
#include "theory/pitch.h"

// Places within a slot are fractions of this, fine enough to land on the exact tick at any rate.
#define SLOT_BITS 30
#define ONE_SLOT ((int64_t)1 << SLOT_BITS)

enum {
    ACCENT = 24,
    ALWAYS = 100,
};

// A note's pitch and marks, without its timing.
typedef struct WrittenNote {
    bool fixed;   // `pitch` is the note itself
    int16_t step; // otherwise it is this step, with `pitch.key` semitones added
    Pitch pitch;
    uint8_t velocity; // 0 takes the clip's
    bool accent;
    uint8_t percent; // how often it plays
    uint8_t on_pass; // with `passes`: plays on that pass of so many, from 0
    uint8_t passes;
    uint32_t draw; // notes of one slot with the same number share one random draw
} WrittenNote;

typedef struct Note {
    WrittenNote written;
    uint32_t slot;       // it starts in this slot,
    uint32_t start;      // at this place;
    uint32_t held_slots; // it ends this many slots later,
    uint32_t end;        // at this place within that one
    uint32_t last;       // the length of its last slot, or share of a slot, which the gate shortens
} Note;

// A pattern's notes in the order that one direction plays them.
// Those of slot s are first[s] up to first[s + 1].
typedef struct NoteList {
    const Note *notes;
    const uint32_t *first;
} NoteList;

// A cell is a slot with the slots that its notes are held through. Directions keep cells whole.
typedef struct Pattern {
    NoteList lists[2]; // forward, and mirrored in time
    uint32_t slot_count;
    uint32_t note_count;
    uint32_t cell_count;
    const uint32_t *cell_starts; // and slot_count after the last
    uint32_t longest_hold;       // in slots
    uint32_t shortest;           // the shortest note with its holds, as a share of up to a slot
} Pattern;

typedef enum ItemKind {
    ITEM_NOTE,
    ITEM_CHORD_NOTE, // sounds with the item before
    ITEM_REST,
    ITEM_HOLD,
} ItemKind;

// One item of the notation. Its start and end count ONE_SLOT a slot from the pattern's start.
typedef struct PatternItem {
    ItemKind kind;
    WrittenNote written;
    int64_t start;
    int64_t end;
} PatternItem;

// Orders pitches from low to high, steps before fixed ones. Marks make no difference.
int wend_written_compare(const WrittenNote *a, const WrittenNote *b);

// Compiles items that fill `slot_count` slots in order. Null if there is no memory.
const Pattern *wend_pattern_new(Arena *arena, const PatternItem *items, size_t item_count,
                                uint32_t slot_count);

// Whether they have the same notes, with the same marks, in the same slots.
bool wend_pattern_equal(const Pattern *a, const Pattern *b);

// The cell that a slot belongs to.
uint32_t wend_pattern_cell_at(const Pattern *pattern, uint32_t slot);

// A place within a slot, in ticks.
static inline Tick wend_slot_ticks(uint32_t place, Tick slot_length)
{
    return (place * slot_length + ONE_SLOT / 2) >> SLOT_BITS;
}

#endif
