// The notes that one track has sounding. Each gets one off, whatever has changed since it began.
#ifndef WEND_PERFORM_ACTIVE_NOTES_H
#define WEND_PERFORM_ACTIVE_NOTES_H

#include "perform/context.h"

typedef struct ActiveNote {
    uint32_t id;
    int32_t key;
    int32_t side;
    double detune; // semitones above its key
    Tick start;    // on the performance's clock, like `end`
    Tick end;
} ActiveNote;

typedef struct ActiveNotes {
    int32_t track;
    int32_t count;
    bool warned_of_bend;
    Tick due;                    // the earliest end, or NEVER
    ActiveNote notes[KEY_COUNT]; // oldest first, and one a key
} ActiveNotes;

// Emits a note that lasts until `end`, after ending any note on its key. The second of two
// that start together on a key is left out, unless a tuning makes it another pitch: then it takes
// the next key.
void wend_active_notes_start(ActiveNotes *active, DeckContext *context, WendEvent *event, Tick end);

// Ends a note now, or as soon as it has lasted `shortest`. It may have ended already.
void wend_active_notes_cut(ActiveNotes *active, const DeckContext *context, uint32_t id,
                           Tick shortest);

void wend_active_notes_release_side(ActiveNotes *active, const DeckContext *context, int32_t side);

// Ends the notes that last no later than `until`: all of them, with NEVER.
void wend_active_notes_release(ActiveNotes *active, const DeckContext *context, Tick until);

#endif
