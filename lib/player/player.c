// Opening, watching and closing a player.
#include <wend/player.h>

#include "base/diagnostics.h"
#include "base/sized_struct.h"
#include "engine/engine.h"
#include "player/drivers/soundcard.h"
#include "player/drivers/timer.h"
#include "player/midi_input.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SAMPLE_RATE = 48000,
};

// Time for a patchbay or a sequencer to notice a new port and connect to it.
#define VIRTUAL_PORT_TIME (500 * MILLISECOND)

// A driver that has asked for nothing for this many seconds is gone. No more than the second counts
// between two looks, since the whole process may have been suspended.
#define STALLED 10.0
#define LONGEST_LOOK 1.0

struct WendPlayer {
    PortSet ports;
    Playout playout;
    MidiInput input;
    char *output;

    // One of these three is the driver.
    Jack *jack; // which is the rack's
    Soundcard *card;
    Timer timer;

    double looked_at;
    double reached; // by the driver then
    double stalled; // seconds for which it has not moved
};

static bool is_playable(uint32_t rate)
{
    return rate >= WEND_MIN_SAMPLE_RATE && rate <= WEND_MAX_SAMPLE_RATE;
}

static WendStatus check_options(const WendEngine *engine, const WendPlayerOptions *options,
                                WendDiagnostics *diagnostics)
{
    const char *problem = NULL;
    if (!engine || !wend_engine_is_fresh(engine)) {
        problem = "a player needs an engine that has no synth and has not played yet";
    } else if (options->output_count > 0 && !options->outputs) {
        problem = "`output_count` is set, but `outputs` is null";
    } else if (options->input_count > 0 && !options->inputs) {
        problem = "`input_count` is set, but `inputs` is null";
    } else if (options->clock_out && options->output_count == 0 && !options->virtual_port) {
        problem = "the clock needs a MIDI port to go out on";
    } else if (!is_playable(options->sample_rate)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, options->sample_rate);
    }
    return problem ? wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL, "%s", problem) : WEND_OK;
}

// It is no error, since a song that is loaded later may have the alias.
static void warn_of_unused_aliases(const Routes *routes, const WendSongInfo *song,
                                   WendDiagnostics *diagnostics)
{
    for (size_t i = 0; i < routes->count; i++) {
        const Routes one = {&routes->list[i], 1};
        bool used =
            !one.list->alias || wend_routes_have_alias(&(Routes){routes->list, i}, one.list->alias);
        for (uint32_t track = 0; track < song->track_count && !used; track++) {
            used = wend_routes_have_track(&one, song->tracks[track]);
        }
        if (!used) {
            wend_report(diagnostics, WEND_OK, NULL, "no track of this song has `port: %s`",
                        one.list->alias);
        }
    }
}

// JACK's rate wins. Errors: DEVICE, MEMORY, UNSUPPORTED.
static WendStatus open_speakers(WendPlayer *player, WendDiagnostics *diagnostics)
{
    Jack *jack = player->ports.systems.jack;
    if (!jack || !WEND_HAVE_AUDIO) {
        return wend_soundcard_open(player->playout.rate, &player->card, diagnostics);
    }
    const uint32_t rate = wend_jack_sample_rate(jack);
    if (!is_playable(rate)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "JACK runs at %u Hz, but the synth plays at %d to %d: change its rate, "
                           "or render the song to a file",
                           rate, WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE);
    }
    if (!wend_jack_add_speakers(jack)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "JACK cannot make the ports \"left\" and \"right\" for the sound");
    }
    player->jack = jack;
    player->playout.rate = rate;
    return WEND_OK;
}

static WendStatus add_synth(Playout *playout, const WendPlayerOptions *options,
                            WendDiagnostics *diagnostics)
{
    const char *songs = wend_engine_song_info(playout->engine)->soundfont;
    WendFont *own = NULL;
    WendStatus status = WEND_OK;
    if (!options->font) {
        status =
            wend_font_load_file(options->soundfont ? options->soundfont : songs, &own, diagnostics);
    }
    if (status == WEND_OK) {
        status = wend_engine_use_synth(playout->engine, own ? own : options->font, playout->rate,
                                       diagnostics);
    }
    wend_font_release(own);
    playout->has_synth = status == WEND_OK;
    return status;
}

// The synth is needed for notes that have no port. It is only welcome for audio clips, and for
// the tracks that a later song might leave to it.
static WendStatus open_synth(WendPlayer *player, const WendPlayerOptions *options,
                             WendDiagnostics *diagnostics)
{
    const Routes *routes = &player->ports.routes;
    const WendSongInfo *song = wend_engine_song_info(player->playout.engine);
    bool needed = routes->count == 0;
    bool has_audio = false;
    for (uint32_t i = 0; i < song->track_count; i++) {
        needed |= !wend_routes_have_track(routes, song->tracks[i]) &&
                  !wend_is_audio_alone(song->tracks[i]);
        has_audio |= song->tracks[i]->has_audio;
    }
    if (options->no_synth || (wend_routes_have_alias(routes, NULL) && !has_audio)) {
        return WEND_OK;
    }
    // The device comes first: it decides the rate, and without one a font would load for nothing.
    const WendStatus status = open_speakers(player, needed ? diagnostics : NULL);
    if (status == WEND_OK) {
        return add_synth(&player->playout, options, diagnostics);
    }
    if (!needed && has_audio) {
        wend_report(diagnostics, WEND_OK, NULL, "with no sound device, audio clips are left out");
    }
    return needed ? status : WEND_OK;
}

static WendStatus describe(WendPlayer *player, WendDiagnostics *diagnostics)
{
    size_t length = 0;
    FILE *out = open_memstream(&player->output, &length);
    if (!out) {
        return wend_report_no_memory(diagnostics);
    }
    const MidiPortList *outputs = &player->ports.outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        const MidiPort *port = &outputs->list[i];
        fprintf(out, "%s%sMIDI port %s", i > 0 ? ", " : "", port->is_virtual ? "virtual " : "",
                port->name.text);
        if (port->is_virtual) {
            break; // the rest are the same port on other systems
        }
    }
    if (player->playout.has_synth) {
        fprintf(out, "%sthe built-in synth (%s, %u Hz)", outputs->count > 0 ? ", " : "",
                player->card ? wend_soundcard_name(player->card) : "JACK", player->playout.rate);
    } else if (outputs->count == 0) {
        fputs("no output", out);
    }
    return fclose(out) == 0 ? WEND_OK : wend_report_no_memory(diagnostics);
}

static WendStatus start(WendPlayer *player, const WendPlayerOptions *options,
                        WendDiagnostics *diagnostics)
{
    Playout *playout = &player->playout;
    if (!playout->has_synth) {
        player->jack =
            wend_port_set_uses_jack(&player->ports, true) ? player->ports.systems.jack : NULL;
        playout->rate = player->jack ? wend_jack_sample_rate(player->jack) : TIMER_RATE;
    }
    playout->wait = options->virtual_port ? VIRTUAL_PORT_TIME : 0;
    atomic_store(&playout->held, options->clock_in != NULL);
    WendStatus status = wend_playout_open(playout, options->clock_out, diagnostics);
    if (status == WEND_OK && player->ports.inputs.count > 0) {
        status = wend_midi_input_start(&player->input, playout, diagnostics);
    }
    if (status != WEND_OK) {
        return status;
    }
    if (player->jack) {
        wend_jack_play(player->jack, wend_playout_fill, playout);
    } else if (player->card) {
        wend_soundcard_play(player->card, wend_playout_fill, playout);
    } else {
        status = wend_timer_start(&player->timer, wend_playout_fill, playout, diagnostics);
    }
    return status;
}

WendStatus wend_player_new(WendEngine *engine, const WendPlayerOptions *given, WendPlayer **player,
                           WendDiagnostics *diagnostics)
{
    *player = NULL;
    WendPlayerOptions options;
    WendStatus status = wend_sized_read(&options, sizeof options, given, diagnostics);
    options.sample_rate = options.sample_rate ? options.sample_rate : DEFAULT_SAMPLE_RATE;
    status = status ? status : check_options(engine, &options, diagnostics);
    if (status != WEND_OK) {
        return status;
    }
    WendPlayer *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->playout.engine = engine;
    made->playout.ports = &made->ports;
    made->playout.rate = options.sample_rate;

    status = wend_port_set_open(&made->ports, &options, diagnostics);
    if (status == WEND_OK) {
        warn_of_unused_aliases(&made->ports.routes, wend_engine_song_info(engine), diagnostics);
        status = open_synth(made, &options, diagnostics);
    }
    status = status == WEND_OK ? describe(made, diagnostics) : status;
    status = status == WEND_OK ? start(made, &options, diagnostics) : status;
    if (status != WEND_OK) {
        wend_player_free(made);
        return status;
    }
    *player = made;
    return WEND_OK;
}

const char *wend_player_output(const WendPlayer *player)
{
    return player->output;
}

bool wend_player_finished(const WendPlayer *player)
{
    return wend_now() >= atomic_load(&player->playout.silent_at) &&
           wend_port_set_is_idle(&player->ports);
}

static bool has_stalled(WendPlayer *player)
{
    const double now = wend_now();
    const double reached = atomic_load(&player->ports.timeline.reached);
    player->stalled = reached == player->reached
                          ? player->stalled + fmin(now - player->looked_at, LONGEST_LOOK)
                          : 0;
    player->reached = reached;
    player->looked_at = now;
    return player->stalled > STALLED;
}

WendStatus wend_player_update(WendPlayer *player, WendDiagnostics *diagnostics)
{
    if ((player->jack || wend_port_set_uses_jack(&player->ports, false)) &&
        wend_jack_is_lost(player->ports.systems.jack)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "cannot play on: the JACK server has stopped");
    }
    if (has_stalled(player)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "cannot play on: %s has asked for nothing for %d seconds",
                           player->card ? wend_soundcard_name(player->card) : "JACK", (int)STALLED);
    }
    wend_port_set_watch(&player->ports, diagnostics);
    return WEND_OK;
}

void wend_player_free(WendPlayer *player)
{
    if (!player) {
        return;
    }
    wend_midi_input_stop(&player->input);
    atomic_store(&player->playout.stopping, true);
    wend_timer_stop(&player->timer);
    wend_soundcard_close(player->card);
    wend_port_set_close(&player->ports);
    wend_playout_close(&player->playout);
    free(player->output);
    free(player);
}
