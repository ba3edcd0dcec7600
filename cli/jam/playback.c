#include "playback.h"

#include <math.h>
#include <poll.h>

// No wait for the player is longer, nor any guess at how far it has moved since its last position.
#define LONGEST_GAP 1.0

// Longer than a block of sound, and than the way of a note-off to its port.
#define SETTLING_SECONDS 0.06

Exit playback_open(Playback *playback, Performance *performance)
{
    *playback = (Playback){.performance = performance, .position.size = sizeof(WendPosition)};
    const bool on_ports = performance_uses_ports(performance);
    WendStatus status = performance_open_player(performance, &playback->player);
    if (!on_ports && (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED)) {
        const WendDiagnostic *why = wend_diagnostics_get(performance->diagnostics, 0);
        say("playing silently: %s", why ? why->message : wend_status_text(status));
        wend_diagnostics_clear(performance->diagnostics);
        const WendPlayerOptions options = {.size = sizeof options, .no_synth = true};
        status = wend_player_new(performance->engine, &options, &playback->player,
                                 performance->diagnostics);
        playback->silent = true;
    }
    return report(status, performance->diagnostics);
}

void playback_step(Playback *playback)
{
    if (playback->status == WEND_OK) {
        playback->status = wend_player_update(playback->player, playback->performance->diagnostics);
    }
    wend_engine_position(playback->performance->engine, &playback->position);
}

bool playback_is_over(const Playback *playback)
{
    return playback->status != WEND_OK || wend_player_finished(playback->player);
}

void playback_settle(Playback *playback)
{
    const double deadline = wend_now() + LONGEST_GAP;
    playback_step(playback);
    const double enough = fmax(playback->position.heard_at, wend_now()) + SETTLING_SECONDS;
    while (!playback_is_over(playback) && fmin(playback->position.heard_at, wend_now()) < enough &&
           wend_now() < deadline) {
        poll(NULL, 0, 2);
        playback_step(playback);
    }
}

void playback_close(Playback *playback)
{
    playback_send(playback, "stop");
    playback_settle(playback);
    wend_player_free(playback->player);
    playback->player = NULL;
}

PlaybackTime playback_heard(const Playback *playback, double at)
{
    const WendPosition *position = &playback->position;
    const double since = position->heard_at != 0 ? fmin(at - position->heard_at, LONGEST_GAP) : 0;
    return (PlaybackTime){position->beat + since * position->tempo / 60, position->seconds + since};
}

bool playback_send(const Playback *playback, const char *lines)
{
    return wend_engine_send(playback->performance->engine, lines, NULL) == WEND_OK;
}
