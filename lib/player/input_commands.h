// What a controller's knobs, keys and pads mean to a song, as commands.
#ifndef WEND_PLAYER_INPUT_COMMANDS_H
#define WEND_PLAYER_INPUT_COMMANDS_H

#include "midi/message.h"

#include <wend/song.h>

#include <stdio.h>

enum {
    MIDI_ALL_NOTES_OFF = 123,
};

// What one input has pressed by `key` and `control`, and has yet to let go of.
typedef struct InputKeys {
    bool down[MIDI_KEYS];
    bool pedal;
    bool bent;
    bool must_release; // a message was lost
} InputKeys;

// These write a line for each command, or nothing.

// Sets each param whose `cc_in` is `control` to `value`, 0..127, across its range.
void wend_input_commands_for_control(const WendSongInfo *song, int control, int value,
                                     FILE *commands);

// Taps for a note-on, and in a song with a chart releases for a note-off.
void wend_input_commands_for_key(const WendSongInfo *song, MidiMessage message, FILE *commands);

// Passes on a key, wheel, pedal or knob if the song `takes_keys`, and in any case the release of
// one that was passed on. A knob that drives a param is not. All Notes Off releases everything.
// False if the message is not for it.
bool wend_input_commands_for_keyboard(const WendSongInfo *song, bool takes_keys, InputKeys *keys,
                                      MidiMessage message, FILE *commands);

#endif
