// `chords: keys`: finds the chord that a hand means, although its keys go down and come up a little
// apart. The chord stands in for a `chord` command.
#ifndef WEND_PERFORM_KEY_CHORDS_H
#define WEND_PERFORM_KEY_CHORDS_H

#include "perform/context.h"

// All that a chord from the keys follows from.
typedef struct KeyedChord {
    int32_t keys[WEND_MAX_CHORD_TONES]; // the lowest of each pitch class, rising
    int32_t count;
    int32_t sharps; // of the key signature that spells it
    int32_t step;   // of the scale, which gives the chord if there is one pitch class
} KeyedChord;

typedef struct KeyChords {
    DeckContext *context;
    bool down[KEY_COUNT];
    bool fresh[KEY_COUNT]; // struck along with the latest key, and perhaps up again
    Micros latest;         // when that was struck
    Tick due;              // when the keys are read, on the performance's clock; or NEVER
    KeyedChord chord;
    ChordSymbol symbol;
    Command command;
} KeyChords;

void wend_key_chords_press(KeyChords *chords, int32_t key);
void wend_key_chords_release(KeyChords *chords, int32_t key);

// Sets the chord if its keys have settled, and ends it in a section with chords of its own.
void wend_key_chords_step(KeyChords *chords);

void wend_key_chords_set(KeyChords *chords, KeyedChord chord);

static inline bool wend_key_chords_in_force(const KeyChords *chords)
{
    return chords->context->chord_command == &chords->command;
}

#endif
