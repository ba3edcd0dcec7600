#include "playback.h"

#include <math.h>
#include <poll.h>

// After a longer gap, as when the program was stopped, the song goes on from where it was.
#define LONGEST_GAP 1.0

// Longer than a block of sound, and than the way of a note-off to its port.
#define SETTLING_SECONDS 0.06

Exit playback_open(Playback *playback, Performance *performance)
{
    *playback = (Playback){.performance = performance, .position.size = sizeof(WendPosition)};
    const bool on_ports = performance_uses_ports(performance);
    const WendStatus status = performance_open_player(performance, &playback->player);
    playback->silent_until = wend_now();
    if (!on_ports && (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED)) {
        const WendDiagnostic *why = wend_diagnostics_get(performance->diagnostics, 0);
        say("playing silently: %s", why ? why->message : wend_status_text(status));
        wend_diagnostics_clear(performance->diagnostics);
        return EXIT_OK;
    }
    return report(status, performance->diagnostics);
}

void playback_step(Playback *playback)
{
    WendEngine *engine = playback->performance->engine;
    if (!playback->player) {
        const double now = wend_now();
        const double seconds = fmin(now - playback->silent_until, LONGEST_GAP);
        wend_engine_advance(engine, seconds, now - seconds);
        playback->silent_until = now;
    } else if (playback->status == WEND_OK) {
        playback->status = wend_player_update(playback->player, playback->performance->diagnostics);
    }
    wend_engine_position(engine, &playback->position);
}

bool playback_is_over(const Playback *playback)
{
    return playback->status != WEND_OK || (playback->player ? wend_player_finished(playback->player)
                                                            : playback->position.finished);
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
