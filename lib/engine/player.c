#include "engine/player.h"

#include "base/diagnostics.h"
#include "base/sized.h"
#include "engine/engine.h"

WendStatus wend_player_new(WendEngine *engine, const WendPlayerOptions *options,
                           WendPlayer **player, WendDiagnostics *diagnostics)
{
    *player = NULL;
    WendPlayerOptions complete;
    wend_sized_read(&complete, sizeof complete, options);
    if (!engine || !wend_engine_is_fresh(engine)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "a player needs an engine that has no synth and has not played yet");
    }
    if (complete.port_count > 0 && !complete.ports) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "`port_count` is set, but `ports` is null");
    }
    if (complete.port_count > 0 || complete.virtual_port) {
        return wend_port_player_new(engine, &complete, player, diagnostics);
    }
    return wend_synth_player_new(engine, &complete, player, diagnostics);
}

const char *wend_player_output(const WendPlayer *player)
{
    return player->output;
}

bool wend_player_finished(const WendPlayer *player)
{
    return player->finished(player);
}

WendStatus wend_player_status(const WendPlayer *player, WendDiagnostics *diagnostics)
{
    return player->status(player, diagnostics);
}

void wend_player_free(WendPlayer *player)
{
    if (player) {
        player->free(player);
    }
}
