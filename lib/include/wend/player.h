// Live playing, for hosts with no audio loop of their own. A player opens the sound card or MIDI
// ports and takes the engine's [clock] role on threads that it starts; the host keeps the others.
// A player may be used by one thread at a time.
//
// Listing ports or opening a player silences libjack's log, and playing on the sound card also
// FluidSynth's. Those logs belong to the whole process, and they stay silent afterwards.
#ifndef WEND_PLAYER_H
#define WEND_PLAYER_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

typedef struct WendPlayer WendPlayer;

// With a port or a virtual port, every track goes there and no sound card is needed.
// With neither, the built-in synth plays on the sound card.
typedef struct WendPlayerOptions {
    size_t size;
    const char *const *ports; // any part of each output's name, in any letter case
    uint32_t port_count;
    const char *virtual_port; // the name of an output to create, for other programs to connect to
    WendFont *font;           // null takes the song's font, or else wend_font_load_file()'s default
    uint32_t sample_rate;     // 0 is 48000; a JACK server's own rate wins
} WendPlayerOptions;

// Called with each port's name, which lasts until it returns.
typedef void (*WendPortFunc)(void *user, const char *name);

// Lists the MIDI outputs. Any thread. Errors: DEVICE (no MIDI system runs), MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_ports_list(WendPortFunc each, void *user, WendDiagnostics *diagnostics);

// The steady clock, in seconds, that players use for `heard_at`: stamp input with it. Any thread.
WEND_API double wend_now(void);

// Opens the devices and starts to play `engine`, which must have no synth, must not have moved yet
// and must outlive the player. The caller frees `*player`.
// Errors: DEVICE, ARGUMENT, INPUT and FILE (the font), MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                    WendPlayer **player, WendDiagnostics *diagnostics);

// Where the music goes, in words. The string lasts as long as the player.
WEND_API const char *wend_player_output(const WendPlayer *player);

// Whether the song has ended and the last of it has been heard.
WEND_API bool wend_player_finished(const WendPlayer *player);

// WEND_OK, or WEND_ERROR_DEVICE once the output has stopped taking the music. If a JACK server
// has died, free the player before listing ports or opening another: libjack discards its old
// clients at that moment, and the player would then close them a second time.
WEND_API WendStatus wend_player_status(const WendPlayer *player, WendDiagnostics *diagnostics);

// Stops, sends an off for each note that is sounding, and closes the devices.
WEND_API void wend_player_free(WendPlayer *player);

WEND_END_DECLS

#endif
