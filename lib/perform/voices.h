// The notes that one track has sounding. Each gets one off, whatever has changed since it began.
#ifndef WEND_PERFORM_VOICES_H
#define WEND_PERFORM_VOICES_H

#include "perform/context.h"

typedef struct Voice {
    uint32_t id;
    int32_t key;
    int32_t side;
    double detune; // semitones above its key
    Tick start;    // on the performance's clock, like `end`
    Tick end;
} Voice;

typedef struct Voices {
    int32_t track;
    int32_t count;
    bool warned_of_bend;
    Tick due;                  // the earliest end, or NEVER
    Voice sounding[KEY_COUNT]; // oldest first, and one a key
} Voices;

// Emits a note that lasts until `end`, after ending any note on its key. The second of two
// that start together on a key is left out, unless a tuning makes it another pitch: then it takes
// the next key.
void wend_voices_strike(Voices *voices, DeckContext *stage, WendEvent *event, Tick end);

// Ends a note now, or as soon as it has lasted `shortest`. It may have ended already.
void wend_voices_cut(Voices *voices, const DeckContext *stage, uint32_t id, Tick shortest);

void wend_voices_release_side(Voices *voices, const DeckContext *stage, int32_t side);

// Ends the notes that last no later than `until`: all of them, with NEVER.
void wend_voices_release(Voices *voices, const DeckContext *stage, Tick until);

#endif
