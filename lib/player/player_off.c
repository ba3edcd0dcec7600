// For builds without devices, in which there is never a player.
#include <wend/player.h>

#include "base/diagnostics.h"

static WendStatus refuse(WendDiagnostics *diagnostics)
{
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build has no MIDI ports and no sound card: render the song to a file, "
                       "or build with -Ddevices=enabled");
}

WendStatus wend_ports_list_outputs(WendPortFunc each, void *user, WendDiagnostics *diagnostics)
{
    (void)each;
    (void)user;
    return refuse(diagnostics);
}

WendStatus wend_ports_list_inputs(WendPortFunc each, void *user, WendDiagnostics *diagnostics)
{
    return wend_ports_list_outputs(each, user, diagnostics);
}

WendStatus wend_ports_panic(const char *const *ports, uint32_t count, WendDiagnostics *diagnostics)
{
    (void)ports;
    (void)count;
    return refuse(diagnostics);
}

WendStatus wend_player_new(WendEngine *engine, const WendPlayerOptions *options,
                           WendPlayer **player, WendDiagnostics *diagnostics)
{
    (void)engine;
    (void)options;
    *player = NULL;
    return refuse(diagnostics);
}

const char *wend_player_output(const WendPlayer *player)
{
    (void)player;
    return "";
}

bool wend_player_finished(const WendPlayer *player)
{
    (void)player;
    return true;
}

WendStatus wend_player_update(WendPlayer *player, WendDiagnostics *diagnostics)
{
    (void)player;
    return refuse(diagnostics);
}

void wend_player_free(WendPlayer *player)
{
    (void)player;
}
