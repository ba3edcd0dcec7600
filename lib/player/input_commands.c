#include "player/input_commands.h"

#include "base/decimal.h"

#include <string.h>

enum {
    HIGHEST = 127,
    MIDDLE_C = 60,
    FIRST_PAD = 36,
    OCTAVE = 12,
    WHITE_KEYS = 7,
};

static void put_word(FILE *commands, const char *word)
{
    fprintf(commands, strpbrk(word, " \t#") ? " \"%s\"" : " %s", word);
}

static void put_value(FILE *commands, const WendParamInfo *param, int value)
{
    if (param->kind == WEND_PARAM_FLAG) {
        put_word(commands, value > HIGHEST / 2 ? "true" : "false");
    } else if (param->kind == WEND_PARAM_CHOICE) {
        put_word(commands, param->choices[(uint32_t)value * param->choice_count / (HIGHEST + 1)]);
    } else {
        const double share = (double)value / HIGHEST;
        put_word(commands, wend_decimal(param->low * (1 - share) + param->high * share, 6).text);
    }
}

void wend_input_commands_for_control(const WendSongInfo *song, int control, int value,
                                     FILE *commands)
{
    for (uint32_t i = 0; i < song->param_count; i++) {
        if (song->params[i]->cc_in == control) {
            fputs("set", commands);
            put_word(commands, song->params[i]->name);
            put_value(commands, song->params[i], value);
            fputs("\n", commands);
        }
    }
}

// Lanes run along the white keys from middle C, or along the pads of the drum channel, and repeat.
// A black key counts as the white one below it.
static int lane_of(MidiMessage message, int lane_count)
{
    static const int whites[OCTAVE] = {0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6};
    const int key = message.bytes[1];
    const int place = (message.bytes[0] & 0x0F) == MIDI_DRUM_CHANNEL
                          ? key - FIRST_PAD
                          : (key / OCTAVE - MIDDLE_C / OCTAVE) * WHITE_KEYS + whites[key % OCTAVE];
    return (place % lane_count + lane_count) % lane_count;
}

void wend_input_commands_for_key(const WendSongInfo *song, MidiMessage message, FILE *commands)
{
    const bool down = wend_midi_kind(message) == MIDI_NOTE_ON && message.bytes[2] > 0;
    if (song->lane_count > 0) {
        fprintf(commands, "%s %d\n", down ? "tap" : "release",
                lane_of(message, (int)song->lane_count));
    } else if (down) {
        fputs("tap\n", commands);
    }
}
