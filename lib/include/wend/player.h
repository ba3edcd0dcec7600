// Live playing, for hosts with no audio loop of their own. A player opens the sound card or MIDI
// ports and takes the engine's [clock] role on threads that it starts; the host keeps the others.
// With `no_synth` and no ports it opens nothing and only keeps the time, in any build. A player may
// be used by one thread at a time.
//
// Listing ports or opening a player silences libjack's log. That belongs to the whole process, and
// stays silent afterwards.
#ifndef WEND_PLAYER_H
#define WEND_PLAYER_H

#include <wend/engine.h>

WEND_BEGIN_DECLS

typedef struct WendPlayer WendPlayer;

// A port is named by any part of its name, in any letter case. An output written "ALIAS=NAME" gets
// the tracks with `port: ALIAS`, in whichever song is playing. The other tracks go to each output
// that has no alias, or if there is none to the built-in synth, which also plays the audio clips.
typedef struct WendPlayerOptions {
    size_t size;
    const char *const *outputs;
    const char *const *inputs; // their controllers drive `cc_in`, and their keys tap and release
    uint32_t output_count;
    uint32_t input_count;
    const char *virtual_port; // an output to create, for other programs to connect to
    const char *clock_in;     // an input whose MIDI clock starts, stops and paces the song
    bool clock_out;           // send MIDI clock on every output

    bool no_synth;         // leave the sound card alone: what has no port goes unheard
    uint32_t sample_rate;  // 0 is 48000; a JACK server's own rate wins
    WendFont *font;        // null loads `soundfont`, if the synth turns out to play
    const char *soundfont; // null is the song's, or else wend_font_load_file()'s default

    // One output to send MIDI clock to, even if it gets no track. Here and in `clock_in`, "jack" or
    // "jack-transport" is JACK's transport, unless a MIDI port matches that name.
    const char *clock_out_to;
    bool clock_join; // `clock_in` does not wait for Start, if the clock is already running
} WendPlayerOptions;

// Called with each port's name, which lasts until it returns.
typedef void (*WendPortFunc)(void *user, const char *name);

// These list the MIDI outputs, and the inputs. Any thread.
// Errors: DEVICE (no MIDI system runs), MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_ports_list_outputs(WendPortFunc each, void *user,
                                            WendDiagnostics *diagnostics);
WEND_API WendStatus wend_ports_list_inputs(WendPortFunc each, void *user,
                                           WendDiagnostics *diagnostics);

// Ends every note on every channel of `count` outputs, or with 0 of all that there are. It takes
// about two seconds. Any thread. Errors: DEVICE, ARGUMENT, MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_ports_panic(const char *const *ports, uint32_t count,
                                     WendDiagnostics *diagnostics);

// The steady clock, in seconds, that players use for `heard_at`: stamp input with it. Any thread.
WEND_API double wend_now(void);

// Opens the devices and starts to play `engine`, which must have no synth, must not have moved yet
// and must outlive the player. The caller frees `*player`. It may add warnings when it succeeds.
// Errors: DEVICE, ARGUMENT, INPUT and FILE (the font), MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                    WendPlayer **player, WendDiagnostics *diagnostics);

// Where the music goes, in words. The string lasts as long as the player.
WEND_API const char *wend_player_output(const WendPlayer *player);

// Whether the song has ended and the last of it has been heard.
WEND_API bool wend_player_finished(const WendPlayer *player);

// Looks after the devices: call it several times a second, on the thread that made the player.
// It adds a warning when a MIDI port vanishes, and another when it has reconnected it.
// Errors: DEVICE, once the sound card or the JACK server has stopped. It then stops the song, so
// each note's off and the end can be polled. Free the player before listing ports or opening
// another: libjack discards its old clients at that moment, and the player would close them a
// second time.
WEND_API WendStatus wend_player_update(WendPlayer *player, WendDiagnostics *diagnostics);

// Stops, sends an off for each note that is sounding, and closes the devices.
WEND_API void wend_player_free(WendPlayer *player);

WEND_END_DECLS

#endif
