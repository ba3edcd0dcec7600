#include "player/input_commands.h"

#include "base/controller_thru.h"
#include "base/decimal.h"

#include <string.h>

enum {
    HIGHEST = 127,
    MIDDLE_C = 60,
    FIRST_PAD = 36,
    OCTAVE = 12,
    WHITE_KEYS = 7,
    BEND_CENTRE = 8192,
    ALL_SOUND_OFF = 120,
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

static void release_all(InputKeys *keys, FILE *commands)
{
    for (int key = 0; key < MIDI_KEYS; key++) {
        if (keys->down[key]) {
            fprintf(commands, "key %d off\n", key);
        }
    }
    fputs(keys->pedal ? "control 64 0\n" : "", commands);
    fputs(keys->bent ? "control bend 0\n" : "", commands);
    *keys = (InputKeys){0};
}

static bool pass_key(bool takes_keys, InputKeys *keys, MidiMessage message, FILE *commands)
{
    const int key = message.bytes[1];
    const bool down = wend_midi_kind(message) == MIDI_NOTE_ON && message.bytes[2] > 0;
    if (!(down ? takes_keys : keys->down[key])) {
        return false;
    }
    keys->down[key] = down;
    fprintf(commands, down ? "key %d %d\n" : "key %d off\n", key, message.bytes[2]);
    return true;
}

static bool drives_a_param(const WendSongInfo *song, int control)
{
    bool drives = false;
    for (uint32_t i = 0; i < song->param_count; i++) {
        drives |= song->params[i]->cc_in == control;
    }
    return drives;
}

static bool pass_control(bool takes_it, InputKeys *keys, MidiMessage message, FILE *commands)
{
    const int control = message.bytes[1];
    const bool is_pedal = control == MIDI_CONTROL_SUSTAIN;
    if (control == ALL_SOUND_OFF || control == MIDI_ALL_NOTES_OFF) {
        release_all(keys, commands);
        return true;
    }
    if (!(takes_it || (is_pedal && keys->pedal)) || !wend_controller_passes_thru(control)) {
        return false;
    }
    keys->pedal = is_pedal ? message.bytes[2] > HIGHEST / 2 : keys->pedal;
    fprintf(commands, "control %d %d\n", control, message.bytes[2]);
    return true;
}

bool wend_input_commands_for_keyboard(const WendSongInfo *song, bool takes_keys, InputKeys *keys,
                                      MidiMessage message, FILE *commands)
{
    const int kind = wend_midi_kind(message);
    if (kind <= MIDI_NOTE_ON) {
        return pass_key(takes_keys, keys, message, commands);
    }
    if (kind == MIDI_CONTROL) {
        return pass_control(takes_keys && !drives_a_param(song, message.bytes[1]), keys, message,
                            commands);
    }
    if (kind == MIDI_BEND && (takes_keys || keys->bent)) {
        const int bend = (message.bytes[2] << 7 | message.bytes[1]) - BEND_CENTRE;
        keys->bent = bend != 0;
        fprintf(commands, "control bend %s\n",
                wend_decimal((double)bend / (BEND_CENTRE - (bend > 0)), 5).text);
        return true;
    }
    if (kind == MIDI_PRESSURE && takes_keys) {
        fprintf(commands, "control pressure %d\n", message.bytes[1]);
        return true;
    }
    return false;
}
