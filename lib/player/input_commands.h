// What a controller's knobs, keys and pads mean to a song, as commands.
#ifndef WEND_PLAYER_INPUT_COMMANDS_H
#define WEND_PLAYER_INPUT_COMMANDS_H

#include "midi/message.h"

#include <wend/song.h>

#include <stdio.h>

// These write a line for each command, or nothing.

// Sets each param whose `cc_in` is `control` to `value`, 0..127, across its range.
void wend_input_commands_for_control(const WendSongInfo *song, int control, int value,
                                     FILE *commands);

// Taps for a note-on, and in a song with a chart releases for a note-off.
void wend_input_commands_for_key(const WendSongInfo *song, MidiMessage message, FILE *commands);

#endif
