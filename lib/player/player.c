// Opening, watching and closing a player.
#include <wend/player.h>

#include "base/diagnostics.h"
#include "base/sample_rate.h"
#include "base/sized_struct.h"
#include "engine/engine.h"
#include "platform/file.h"
#include "player/midi_input.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SAMPLE_RATE = 48000,
};

// Time for a patchbay or a sequencer to notice a new port and connect to it.
#define VIRTUAL_PORT_TIME (500 * MILLISECOND)

// A device that has asked for nothing for this many seconds is lost. The time between two updates
// counts for no more than the second, since the whole process may have been suspended.
#define STALL_SECONDS 10.0
#define LONGEST_UPDATE_GAP 1.0

// On closing there is no waiting for that, and one that is this far behind counts as lost.
#define CLOSING_STALL_SECONDS 0.5

struct WendPlayer {
    PortSet ports;
    Playout playout;
    MidiInput input;
    Driver *driver;
    char *output;

    double updated_at;
    double reached; // by the driver then
    double stalled; // seconds for which it has not moved
};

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
    } else if (options->clock_join && !options->clock_in) {
        problem = "`clock_join` is set, but `clock_in` is null";
    } else if (!wend_sample_rate_is_valid(options->sample_rate)) {
        return wend_report_bad_sample_rate(options->sample_rate, diagnostics);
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

// Chooses the driver for the synth. JACK's rate wins. Errors: DEVICE, MEMORY, UNSUPPORTED.
static WendStatus open_speakers(WendPlayer *player, uint32_t rate, WendDiagnostics *diagnostics)
{
    Jack *jack = player->ports.systems.jack;
    if (!WEND_HAVE_SOUNDCARD) {
        return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                           WEND_HAVE_DEVICES
                               ? "this build has no synth: send every track to a MIDI "
                                 "port, or build with -Daudio=enabled"
                               : NO_DEVICES_MESSAGE);
    }
    if (!WEND_HAVE_JACK || !jack) {
        player->driver = WEND_HAVE_PULSE ? wend_pulse_open(rate) : NULL;
        return player->driver ? WEND_OK : wend_soundcard_open(rate, &player->driver, diagnostics);
    }
    if (!wend_sample_rate_is_valid(jack->driver.rate)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "JACK runs at %u Hz, but the synth plays at %d to %d: change its rate, "
                           "or render the song to a file",
                           jack->driver.rate, WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE);
    }
    const WendStatus status = wend_jack_add_speakers(jack, diagnostics);
    player->driver = status == WEND_OK ? &jack->driver : NULL;
    return status;
}

static WendStatus add_synth(Playout *playout, const WendPlayerOptions *options,
                            WendDiagnostics *diagnostics)
{
    const WendSongInfo *song = wend_engine_song_info(playout->engine);
    WendFont *own = NULL;
    WendStatus status = WEND_OK;
    if (!options->font) {
        status = wend_font_load_asset(song->assets,
                                      options->soundfont ? options->soundfont : song->soundfont,
                                      &own, diagnostics);
    }
    if (status == WEND_OK) {
        status = wend_engine_use_synth(playout->engine, own ? own : options->font, playout->rate,
                                       diagnostics);
    }
    wend_font_release(own);
    playout->has_synth = status == WEND_OK;
    return status;
}

// The synth is needed for notes that have no port. It is optional for audio clips, and for the
// tracks that a later song might leave to it.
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
    const WendStatus status =
        open_speakers(player, options->sample_rate, needed ? diagnostics : NULL);
    if (status == WEND_OK) {
        player->playout.rate = player->driver->rate;
        return add_synth(&player->playout, options, diagnostics);
    }
    if (!needed && has_audio) {
        wend_report(diagnostics, WEND_OK, NULL, "with no sound device, audio clips are left out");
    }
    return needed ? status : WEND_OK;
}

static WendStatus describe(WendPlayer *player, WendDiagnostics *diagnostics)
{
    MemoryFile memory;
    FILE *out = wend_memory_file_open(&memory);
    if (!out) {
        return wend_report_no_memory(diagnostics);
    }
    const MidiPortList *outputs = &player->ports.outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        const MidiPort *port = &outputs->list[i];
        if (i > 0 && port->is_virtual && port[-1].is_virtual) {
            continue; // the same port on another system
        }
        fprintf(out, "%s%sMIDI port %s", i > 0 ? ", " : "", port->is_virtual ? "virtual " : "",
                port->name.text);
    }
    if (player->playout.has_synth) {
        fprintf(out, "%sthe built-in synth (%s, %u Hz)", outputs->count > 0 ? ", " : "",
                player->driver->name, player->playout.rate);
    } else if (outputs->count == 0) {
        fputs("no output", out);
    }
    if (player->ports.transport) {
        fprintf(out, ", %s JACK's transport",
                player->ports.leads_transport ? "leading" : "following");
    }
    player->output = wend_memory_file_close(&memory);
    return player->output ? WEND_OK : wend_report_no_memory(diagnostics);
}

static WendStatus start(WendPlayer *player, const WendPlayerOptions *options,
                        WendDiagnostics *diagnostics)
{
    Playout *playout = &player->playout;
    const PortSet *ports = &player->ports;
    player->driver = player->driver ? player->driver : wend_port_set_server(ports, true);
    player->driver = player->driver
                         ? player->driver
                         : wend_timer_open(ports->outputs.count > 0 || ports->inputs.count > 0);
    if (!player->driver) {
        return wend_report_no_memory(diagnostics);
    }
    playout->rate = player->driver->rate;
    playout->driver = player->driver;
    playout->wait = options->virtual_port ? VIRTUAL_PORT_TIME : 0;
    playout->follows_clock = options->clock_in != NULL;
    player->input.follower.joins = options->clock_join;
    const WendStatus status = wend_playout_open(playout, diagnostics);
    if (status != WEND_OK) {
        return status;
    }
    const bool started = ((ports->inputs.count == 0 && !options->clock_in) ||
                          wend_midi_input_start(&player->input, playout)) &&
                         player->driver->start(player->driver, wend_playout_fill, playout);
    return started ? WEND_OK
                   : wend_report(diagnostics, WEND_ERROR_MEMORY, NULL, "cannot start a thread");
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
    WendPlayer *created = calloc(1, sizeof *created);
    if (!created) {
        return wend_report_no_memory(diagnostics);
    }
    created->playout.engine = engine;
    created->playout.ports = &created->ports;

    status = wend_port_set_open(&created->ports, &options, diagnostics);
    if (status == WEND_OK) {
        warn_of_unused_aliases(&created->ports.routes, wend_engine_song_info(engine), diagnostics);
        status = open_synth(created, &options, diagnostics);
    }
    status = status == WEND_OK ? describe(created, diagnostics) : status;
    status = status == WEND_OK ? start(created, &options, diagnostics) : status;
    if (status != WEND_OK) {
        wend_player_free(created);
        return status;
    }
    *player = created;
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
    if (reached != player->reached && player->stalled <= STALL_SECONDS) {
        player->stalled = 0;
    } else {
        player->stalled += fmin(now - player->updated_at, LONGEST_UPDATE_GAP);
    }
    player->reached = reached;
    player->updated_at = now;
    return player->driver->is_device && player->stalled > STALL_SECONDS;
}

// The driver, or else the server of a port, if that has been lost.
static const Driver *lost_server(const WendPlayer *player)
{
    const Driver *server = atomic_load(&player->driver->lost)
                               ? player->driver
                               : wend_port_set_server(&player->ports, false);
    return server && atomic_load(&server->lost) ? server : NULL;
}

WendStatus wend_player_update(WendPlayer *player, WendDiagnostics *diagnostics)
{
    const Driver *lost = lost_server(player);
    if (!lost && !has_stalled(player)) {
        wend_port_set_watch(&player->ports, diagnostics);
        if (player->driver->update) {
            player->driver->update(player->driver, diagnostics);
        }
        return WEND_OK;
    }
    wend_playout_abort(&player->playout);
    return lost ? wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                              "cannot play on: the %s server has stopped", lost->name)
                : wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                              "cannot play on: %s has asked for nothing for %d seconds",
                              player->driver->name, (int)STALL_SECONDS);
}

// Whether the driver has begun and is now lost, even if no update has found that out yet.
static bool has_failed(const WendPlayer *player)
{
    const Timeline *timeline = &player->ports.timeline;
    const double reached = atomic_load(&timeline->reached);
    const double behind = wend_now() - atomic_load(&timeline->origin) - reached;
    return reached > 0 &&
           (lost_server(player) || (player->driver->is_device && behind > CLOSING_STALL_SECONDS));
}

void wend_player_free(WendPlayer *player)
{
    if (!player) {
        return;
    }
    wend_midi_input_stop(&player->input);
    if (has_failed(player)) {
        wend_playout_abort(&player->playout);
    }
    atomic_store(&player->playout.stopping, true);
    if (player->driver && player->driver->close) {
        player->driver->close(player->driver);
    }
    wend_port_set_close(&player->ports);
    wend_playout_close(&player->playout);
    free(player->output);
    free(player);
}
