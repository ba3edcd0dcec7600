// MIDI for a host that has ports of its own, as a browser does. The messages are those that a
// player would send: see player.h.
#ifndef WEND_MIDI_H
#define WEND_MIDI_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

typedef struct WendMidiOut WendMidiOut;

// Gets a message of up to three bytes, which is due at `seconds` on the performance's clock. Each
// output's come in order of time. Those that set up a synth for the song are due before 0.
typedef void (*WendMidiFunc)(void *user, uint32_t output, double seconds, const uint8_t *bytes,
                             size_t length);

typedef struct WendMidiOutOptions {
    size_t size;
    WendMidiFunc send; // it is kept, and is called by wend_midi_out_update()
    void *user;
    // One for each output, which gets the tracks with that `port`. One that is null gets the other
    // tracks; if none is, they stay with the engine's synth, as audio clips always do.
    const char *const *aliases;
    uint32_t output_count;
    bool clock; // send MIDI clock on every output
} WendMidiOutOptions;

// Takes the notes and controllers of `engine`, whose clock must not have moved yet, and which must
// outlive it and have no player and no other WendMidiOut. Its events can still be polled. The
// caller frees `*out`. It may add a warning when it succeeds. Errors: ARGUMENT, MEMORY.
WEND_API WendStatus wend_midi_out_new(WendEngine *engine, const WendMidiOutOptions *options,
                                      WendMidiOut **out, WendDiagnostics *diagnostics);

// [clock] Sends the messages that are ready. Call it after each render or advance. It returns how
// many seconds the engine must be kept ahead of what is heard, for the tracks' `latency`.
WEND_API double wend_midi_out_update(WendMidiOut *out);

// While the clock is not running. It sends nothing: `stop` the song first, to end its notes.
WEND_API void wend_midi_out_free(WendMidiOut *out);

WEND_END_DECLS

#endif
