// A row of slots with notes in them: what step notation and hits compile to.
#ifndef WEND_THEORY_PATTERN_H
#define WEND_THEORY_PATTERN_H

#include "base/arena.h"
#include "base/ticks.h"
#include "theory/pitch.h"

#include <wend/event.h>

// Places within a slot are fractions of this, fine enough to land on the exact tick at any rate.
#define SLOT_BITS 30
#define ONE_SLOT ((int64_t)1 << SLOT_BITS)

enum {
    ACCENT = 24,
    ALWAYS = 100,
    MAX_LOCKS = 4,    // on one note
    NAMED_OCTAVE = 4, // in which a note name without an octave is stored
};

// A controller's value for one note.
typedef struct ControllerLock {
    uint8_t number;
    uint8_t value;
} ControllerLock;

// A note's pitch and marks, without its timing. Apart from `percent`, 0 means that it has no such
// mark.
typedef struct WrittenNote {
    bool fixed;          // `pitch` is the note itself,
    bool in_clip_octave; // once it is moved from NAMED_OCTAVE to the clip's
    int16_t step;        // otherwise it is this step, with `pitch.key` semitones added
    Pitch pitch;
    uint8_t velocity; // 0 takes the clip's
    bool accent;
    bool ghost;
    bool slides;
    float gate;    // as a clip's
    int32_t nudge; // how late it is, where ONE_SLOT is a slot
    uint8_t lock_count;
    ControllerLock locks[MAX_LOCKS];
    WendTextSpan span; // in the song's text

    // When it plays.
    uint8_t percent; // how often
    uint8_t on_pass; // with `passes`: on that pass of so many, from 0
    uint8_t passes;
    bool negated; // on the other passes instead, or while the flag is false
    uint8_t turn; // with `turns`: inside < >, on that pass of so many
    uint8_t turns;
    uint32_t draw;    // notes of one slot with the same number share one random draw
    const char *flag; // by name, because a `steps` command outlasts a reload; or null
} WrittenNote;

// Whether it has a `?`.
static inline bool wend_written_is_conditional(const WrittenNote *written)
{
    return written->percent != ALWAYS || written->passes || written->flag;
}

// Adds the marks of a group or hit that say how a note sounds. The note's own come first.
void wend_written_add_marks(WrittenNote *written, const WrittenNote *marks);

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
    uint32_t largest_nudge;      // either way, where ONE_SLOT is a slot
    bool takes_turns;            // it has a < >
    bool reads_flags;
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

// Compiles items that fill `slot_count` slots in order, where those that take turns lie over each
// other. Null if there is no memory.
const Pattern *wend_pattern_new(Arena *arena, const PatternItem *items, size_t item_count,
                                uint32_t slot_count);

// The same, with its working memory in the arena too, of which it takes at most
// wend_pattern_most_bytes().
const Pattern *wend_pattern_new_in_place(Arena *arena, const PatternItem *items, size_t item_count,
                                         uint32_t slot_count);
size_t wend_pattern_most_bytes(size_t item_count, size_t slot_count);

// Whether they have the same notes, with the same marks, in the same slots.
bool wend_pattern_equal(const Pattern *a, const Pattern *b);

// The cell that a slot belongs to.
uint32_t wend_pattern_cell_at(const Pattern *pattern, uint32_t slot);

// A place within a slot, in ticks.
static inline Tick wend_slot_ticks(uint32_t place, Tick slot_length)
{
    return (place * slot_length + ONE_SLOT / 2) >> SLOT_BITS;
}

// When a note starts and ends, in ticks from the start of its pattern.
static inline Tick wend_note_start(const Note *note, Tick slot_length)
{
    return note->slot * slot_length + wend_slot_ticks(note->start, slot_length);
}

static inline Tick wend_note_end(const Note *note, Tick slot_length)
{
    return (note->slot + note->held_slots) * slot_length + wend_slot_ticks(note->end, slot_length);
}

#endif
