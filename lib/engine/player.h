// The two kinds of player. Each one's own struct starts with a WendPlayer.
#ifndef WEND_ENGINE_PLAYER_H
#define WEND_ENGINE_PLAYER_H

#include <wend/player.h>

struct WendPlayer {
    const char *output;
    bool (*finished)(const WendPlayer *player);
    WendStatus (*status)(const WendPlayer *player, WendDiagnostics *diagnostics);
    void (*free)(WendPlayer *player);
};

// These are as wend_player_new(), for a fresh engine and complete options.

// Plays on MIDI ports, with a timer for the engine's clock.
WendStatus wend_port_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                WendPlayer **player, WendDiagnostics *diagnostics);

// Plays the built-in synth on the sound card, whose callback is the engine's clock.
WendStatus wend_synth_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                 WendPlayer **player, WendDiagnostics *diagnostics);

#endif
