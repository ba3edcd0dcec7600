// MIDI messages of up to three bytes.
#ifndef WEND_MIDI_MESSAGE_H
#define WEND_MIDI_MESSAGE_H

#include <stdint.h>

enum {
    MIDI_CHANNELS = 16,
    MIDI_KEYS = 128,
    MIDI_VOICES = MIDI_CHANNELS * MIDI_KEYS, // a voice is one key of one channel

    MIDI_NOTE_OFF = 0x80,
    MIDI_NOTE_ON = 0x90,
    MIDI_KEY_PRESSURE = 0xA0,
    MIDI_CONTROL = 0xB0,
    MIDI_PROGRAM = 0xC0,
    MIDI_PRESSURE = 0xD0,
    MIDI_BEND = 0xE0,
    MIDI_SYSTEM = 0xF0, // the kind of the rest, which have no channel
    MIDI_SONG_POSITION = 0xF2,
    MIDI_CLOCK = 0xF8,
    MIDI_START = 0xFA,
    MIDI_CONTINUE = 0xFB,
    MIDI_STOP = 0xFC,

    // The controllers below 32 have their low seven bits in the one that is 32 higher.
    MIDI_CONTROL_BANK = 0,
    MIDI_CONTROL_MODULATION = 1,
    MIDI_CONTROL_DATA = 6,
    MIDI_CONTROL_VOLUME = 7,
    MIDI_CONTROL_PAN = 10,
    MIDI_CONTROL_EXPRESSION = 11,
    MIDI_CONTROL_LOW = 32,
    MIDI_CONTROL_SUSTAIN = 64,
    MIDI_CONTROL_PORTAMENTO = 65,
    MIDI_CONTROL_SOSTENUTO = 66,
    MIDI_CONTROL_SOFT = 67,
    MIDI_CONTROL_HOLD = 69,
    MIDI_CONTROL_REVERB = 91,
    MIDI_CONTROL_NRPN = 99, // these two have theirs in the one below
    MIDI_CONTROL_RPN = 101,

    MIDI_PEDAL_DOWN = 64, // and above

    // In General MIDI.
    MIDI_DRUM_CHANNEL = 9,
    MIDI_DEFAULT_VOLUME = 100,

    // What the standard asks of a sender that does not sense how a key is released.
    MIDI_RELEASE_VELOCITY = 64,
};

typedef struct MidiMessage {
    _Alignas(4) uint8_t bytes[3]; // so that it is copied as one word
} MidiMessage;

// `channel` counts from 0, as on the wire.
static inline MidiMessage wend_midi_message(int kind, int channel, int first, int second)
{
    return (MidiMessage){{(uint8_t)(kind | channel), (uint8_t)first, (uint8_t)second}};
}

static inline MidiMessage wend_midi_note(int kind, int voice, int velocity)
{
    return wend_midi_message(kind, voice / MIDI_KEYS, voice % MIDI_KEYS, velocity);
}

static inline int wend_midi_kind(MidiMessage message)
{
    return message.bytes[0] & 0xF0;
}

// Of a note-on or a note-off.
static inline int wend_midi_voice(MidiMessage message)
{
    return (message.bytes[0] & 0x0F) * MIDI_KEYS + message.bytes[1];
}

static inline int wend_midi_length(MidiMessage message)
{
    const int kind = wend_midi_kind(message);
    if (message.bytes[0] >= MIDI_CLOCK) {
        return 1;
    }
    return kind == MIDI_PROGRAM || kind == MIDI_PRESSURE ? 2 : 3;
}

#endif
