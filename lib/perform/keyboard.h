// The keys, wheels and pedal that commands bring. They sound on the `thru` tracks and give chords,
// or else go to the one track that is armed to record.
#ifndef WEND_PERFORM_KEYBOARD_H
#define WEND_PERFORM_KEYBOARD_H

#include "perform/key_chords.h"
#include "perform/recorder.h"

typedef struct KeyState {
    uint8_t velocity; // of a note that is to start at this tick, or 0
    bool down;
    bool sounds; // it is down, or the pedal holds it
} KeyState;

typedef struct Keyboard {
    DeckContext *context;
    TrackState *tracks;
    KeyState keys[KEY_COUNT];
    bool has_notes_to_start;
    bool pedal;
    KeyChords chords;
    Recorder recorder;
} Keyboard;

void wend_keyboard_init(Keyboard *keyboard, DeckContext *context, TrackState *tracks);

// These apply the commands `key` and `control`.
void wend_keyboard_key(Keyboard *keyboard, const Command *command);
void wend_keyboard_control(Keyboard *keyboard, const Command *command);

// Ends the notes of all its keys, and rests the bend and the pressure. The pedal stays as it is.
void wend_keyboard_silence(Keyboard *keyboard);

// Takes over the pedal and the chord, and ends the notes of the old one.
void wend_keyboard_inherit(Keyboard *keyboard, Keyboard *old);

// Starts the notes of the keys that went down at this tick.
void wend_keyboard_play(Keyboard *keyboard);

// When a chord or a recording is next due, on the performance's clock; or NEVER.
Tick wend_keyboard_due(const Keyboard *keyboard);

#endif
