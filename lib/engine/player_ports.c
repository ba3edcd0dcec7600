#include "engine/player.h"

#include "base/diagnostics.h"
#include "device/rack.h"
#include "device/realtime.h"
#include "engine/engine.h"
#include "midi/encoder.h"

#include <stdatomic.h>
#include <stdlib.h>

// The engine runs this far ahead of the ports, so that a late timer does not make a late note.
#define LOOKAHEAD (5 * MILLISECOND)

// Synths are deaf or late for a moment after a program change.
#define PATCH_TIME (50 * MILLISECOND)

// Time for a patchbay or a sequencer to notice a new port and connect to it.
#define VIRTUAL_PORT_TIME (500 * MILLISECOND)

// A timer this late was suspended. The song goes on from where it was, rather than rush to catch
// up.
#define SUSPENDED (250 * MILLISECOND)

typedef struct PortPlayer {
    WendPlayer player;
    WendEngine *engine;
    Rack rack;
    pthread_t timer;
    atomic_bool stopping;
    atomic_bool ended; // the last message has been posted
    // For the timer alone. Times are reckoned from `origin`, never from each other, so none drifts.
    double origin;    // the wend_now() of the performance's second 0
    double performed; // seconds that the engine has been given
    bool saw_end;
    double end_seconds;
    MidiEncoder encoder;
} PortPlayer;

static void post(void *user, const MidiEvent *event)
{
    PortPlayer *player = user;
    for (size_t i = 0; i < player->rack.count; i++) {
        wend_port_post(player->rack.slots[i].port, player->origin + event->seconds, event->message);
    }
}

static void take_event(void *user, const WendEvent *event)
{
    PortPlayer *player = user;
    wend_midi_encoder_handle(&player->encoder, event);
    if (event->type == WEND_EVENT_END) {
        player->saw_end = true;
        player->end_seconds = event->seconds;
    }
}

static void perform_until(PortPlayer *player, double time)
{
    const double behind = time - player->origin - player->performed;
    if (behind > SUSPENDED) {
        player->origin += behind;
    } else if (behind > 0) {
        wend_engine_advance(player->engine, behind, player->origin + player->performed);
        wend_midi_encoder_flush(&player->encoder);
        player->performed += behind;
    }
}

static void *run_timer(void *user)
{
    PortPlayer *player = user;
    while (!atomic_load(&player->stopping) && !player->saw_end) {
        const double now = wend_now();
        perform_until(player, now + LOOKAHEAD);
        wend_sleep_until(now + MILLISECOND);
    }
    if (player->saw_end) {
        wend_sleep_until(player->origin + player->end_seconds);
        atomic_store(&player->ended, true);
    }
    return NULL;
}

static bool finished(const WendPlayer *base)
{
    const PortPlayer *player = (const PortPlayer *)base;
    return atomic_load(&player->ended) && wend_rack_is_idle(&player->rack);
}

static WendStatus status_of(const WendPlayer *base, WendDiagnostics *diagnostics)
{
    return wend_rack_status(&((const PortPlayer *)base)->rack, diagnostics);
}

static void discard(PortPlayer *player)
{
    wend_engine_listen(player->engine, NULL, NULL, true);
    wend_rack_close(&player->rack);
    free(player);
}

static void stop(WendPlayer *base)
{
    PortPlayer *player = (PortPlayer *)base;
    atomic_store(&player->stopping, true);
    pthread_join(player->timer, NULL);
    discard(player);
}

static WendStatus start(PortPlayer *player, double delay, WendDiagnostics *diagnostics)
{
    const WendSongInfo *song = wend_engine_song_info(player->engine);
    wend_midi_encoder_init(&player->encoder, NULL, post, player);
    player->origin = wend_now() + delay;
    wend_midi_encoder_start(&player->encoder, song);
    player->origin += PATCH_TIME;

    wend_engine_listen(player->engine, take_event, player, true);
    return wend_thread_start(&player->timer, run_timer, player, diagnostics);
}

WendStatus wend_port_player_new(WendEngine *engine, const WendPlayerOptions *options,
                                WendPlayer **player, WendDiagnostics *diagnostics)
{
    PortPlayer *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->engine = engine;
    WendStatus status = wend_rack_open(&made->rack, options, diagnostics);
    if (status == WEND_OK) {
        status = start(made, options->virtual_port ? VIRTUAL_PORT_TIME : 0, diagnostics);
    }
    if (status != WEND_OK) {
        discard(made);
        return status;
    }
    made->player = (WendPlayer){made->rack.description, finished, status_of, stop};
    *player = &made->player;
    return WEND_OK;
}
