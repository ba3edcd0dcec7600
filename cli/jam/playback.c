#include "playback.h"

#include <math.h>
#include <poll.h>

// After a longer gap, as when the program was stopped, the song goes on from where it was.
#define LONGEST_GAP 1.0

// Longer than a block of sound, and than the way of a note-off to its port.
#define SETTLING_SECONDS 0.06

Exit playback_open(Playback *sound, Performance *performance)
{
    *sound = (Playback){.performance = performance, .position.size = sizeof(WendPosition)};
    const bool on_ports = performance_uses_ports(performance);
    const WendStatus status = performance_open_player(performance, &sound->player);
    sound->silent_until = wend_now();
    if (!on_ports && (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED)) {
        const WendDiagnostic *why = wend_diagnostics_get(performance->diagnostics, 0);
        say("playing silently: %s", why ? why->message : wend_status_text(status));
        wend_diagnostics_clear(performance->diagnostics);
        return EXIT_OK;
    }
    return report(status, performance->diagnostics);
}

void playback_step(Playback *sound)
{
    WendEngine *engine = sound->performance->engine;
    if (!sound->player) {
        const double now = wend_now();
        const double seconds = fmin(now - sound->silent_until, LONGEST_GAP);
        wend_engine_advance(engine, seconds, now - seconds);
        sound->silent_until = now;
    } else if (sound->status == WEND_OK) {
        sound->status = wend_player_update(sound->player, sound->performance->diagnostics);
    }
    wend_engine_position(engine, &sound->position);
}

bool playback_is_over(const Playback *sound)
{
    return sound->status != WEND_OK ||
           (sound->player ? wend_player_finished(sound->player) : sound->position.finished);
}

void playback_settle(Playback *sound)
{
    const double deadline = wend_now() + LONGEST_GAP;
    playback_step(sound);
    const double enough = fmax(sound->position.heard_at, wend_now()) + SETTLING_SECONDS;
    while (!playback_is_over(sound) && fmin(sound->position.heard_at, wend_now()) < enough &&
           wend_now() < deadline) {
        poll(NULL, 0, 2);
        playback_step(sound);
    }
}

void playback_close(Playback *sound)
{
    playback_send(sound, "stop");
    playback_settle(sound);
    wend_player_free(sound->player);
    sound->player = NULL;
}

Moment playback_heard(const Playback *sound, double at)
{
    const WendPosition *position = &sound->position;
    const double since = position->heard_at != 0 ? fmin(at - position->heard_at, LONGEST_GAP) : 0;
    return (Moment){position->beat + since * position->tempo / 60, position->seconds + since};
}

bool playback_send(const Playback *sound, const char *lines)
{
    return wend_engine_send(sound->performance->engine, lines, NULL) == WEND_OK;
}
