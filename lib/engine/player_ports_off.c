// For builds without devices.
#include "engine/player.h"

#include "base/diagnostics.h"

static WendStatus refuse(WendDiagnostics *diagnostics)
{
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build has no MIDI ports: render the song to a .mid file, or build "
                       "with -Ddevices=enabled");
}

WendStatus wend_ports_list(WendPortFunc each, void *user, WendDiagnostics *diagnostics)
{
    (void)each;
    (void)user;
    return refuse(diagnostics);
}

WendStatus wend_port_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                WendPlayer **player, WendDiagnostics *diagnostics)
{
    (void)engine;
    (void)options;
    (void)player;
    return refuse(diagnostics);
}
