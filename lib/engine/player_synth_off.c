// For builds without audio or without devices.
#include "engine/player.h"

#include "base/diagnostics.h"

WendStatus wend_synth_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                 WendPlayer **player, WendDiagnostics *diagnostics)
{
    (void)engine;
    (void)options;
    (void)player;
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build cannot play on a sound card: %s, or build with "
                       "-Daudio=enabled -Ddevices=enabled",
                       WEND_HAVE_DEVICES ? "choose a MIDI port" : "render the song to a file");
}
