// The notes that one track has sounding. Each gets one off, whatever has changed since it began.
#ifndef WEND_PERFORM_ACTIVE_NOTES_H
#define WEND_PERFORM_ACTIVE_NOTES_H

#include "perform/context.h"

typedef struct ActiveNote {
    uint32_t id;
    int32_t key;
    int32_t side;
    double hz;
    Tick start; // on the performance's clock, like `end`
    Tick end;
    bool slides;
    bool inherited; // it began on the deck before a reload, which must emit its off
} ActiveNote;

typedef struct ActiveNotes {
    int32_t track;
    const DeckContext *old_context; // the deck and track of the inherited notes
    int32_t old_track;
    int32_t count;
    bool warned_of_bend;
    Tick due;                    // the earliest end, or NEVER
    ActiveNote notes[KEY_COUNT]; // oldest first, and one a key
} ActiveNotes;

// Emits a note that lasts until `end`, after ending any note on its key. The second of two
// that start together on a key is left out, unless a tuning makes it another pitch: then it takes
// the next key. A note that `slides` to its own pitch is tied to the next, since a key cannot
// overlap itself.
void wend_active_notes_start(ActiveNotes *active, DeckContext *context, WendEvent *event, Tick end,
                             bool slides);

// Ends a note now, or as soon as it has lasted `shortest`. It may have ended already.
void wend_active_notes_cut(ActiveNotes *active, const DeckContext *context, uint32_t id,
                           Tick shortest);

void wend_active_notes_release_side(ActiveNotes *active, const DeckContext *context, int32_t side);

// Ends the notes that last no later than `until`: all of them, with NEVER.
void wend_active_notes_release(ActiveNotes *active, const DeckContext *context, Tick until);

// Takes over the notes of an earlier version of the track. That deck must outlast them.
void wend_active_notes_inherit(ActiveNotes *active, ActiveNotes *old,
                               const DeckContext *old_context);

// When the last inherited note ends, or 0 if none is sounding.
Tick wend_active_notes_inherited_until(const ActiveNotes *active);

#endif
