// Stands in for Windows's winmm.dll, since Wine has MIDI ports only where the kernel has ALSA's
// sequencer. Its output prints each message on standard error, and its input sends one note.
#include <stdint.h>
#include <stdio.h>

typedef void (*InputCallback)(void *port, unsigned kind, uintptr_t user, uintptr_t message,
                              uintptr_t milliseconds);

// How MIDIOUTCAPS and MIDIINCAPS start.
typedef struct Capabilities {
    uint32_t ids[2];
    char name[32];
} Capabilities;

enum {
    MIM_DATA = 0x3C3,
    MIDDLE_C_ON = 0x643C90,
};

static InputCallback input;
static uintptr_t input_user;

static unsigned describe(Capabilities *capabilities, const char *name)
{
    snprintf(capabilities->name, sizeof capabilities->name, "%s", name);
    return 0;
}

#define RETURNS(name, result) \
    unsigned name(void)       \
    {                         \
        return result;        \
    }
RETURNS(midiOutGetNumDevs, 1)
RETURNS(midiOutClose, 0)
RETURNS(midiOutReset, 0)
RETURNS(midiOutLongMsg, 0)
RETURNS(midiOutPrepareHeader, 0)
RETURNS(midiOutUnprepareHeader, 0)
RETURNS(midiInGetNumDevs, 1)
RETURNS(midiInAddBuffer, 0)
RETURNS(midiInClose, 0)
RETURNS(midiInPrepareHeader, 0)
RETURNS(midiInUnprepareHeader, 0)
RETURNS(midiInReset, 0)
RETURNS(midiInStart, 0)
RETURNS(midiInStop, 0)

unsigned midiOutGetDevCapsA(uintptr_t index, Capabilities *capabilities)
{
    return describe(capabilities, "Synthé");
}

unsigned midiInGetDevCapsA(uintptr_t index, Capabilities *capabilities)
{
    return describe(capabilities, "Keys");
}

unsigned midiOutOpen(void **port)
{
    *port = &input;
    return 0;
}

unsigned midiInOpen(void **port, unsigned index, InputCallback callback, uintptr_t user)
{
    *port = &input;
    input = callback;
    input_user = user;
    return 0;
}

// The input answers the first E that is played.
unsigned midiOutShortMsg(void *port, uint32_t message)
{
    fprintf(stderr, "midi %02x %d\n", message & 0xFF, message >> 8 & 0xFF);
    if (input && (message & 0xFFFF) == 0x4090) {
        input(port, MIM_DATA, input_user, MIDDLE_C_ON, 0);
        input = NULL;
    }
    return 0;
}
