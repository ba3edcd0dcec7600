// MIDI outputs whose ports and clock are the host's.
#include <wend/midi.h>

#include "base/arena.h"
#include "base/sized_struct.h"
#include "engine/engine.h"
#include "player/midi_output.h"

#include <math.h>
#include <stdlib.h>

// The performance's second 0 on the outputs' timeline, whose own 0 is when patches are due.
#define START 1.0

// More than a cable takes to carry what is left at the end.
#define DRAIN_TIME 60.0

enum {
    MAX_OUTPUTS = 64
};

typedef struct HostOutput {
    WendMidiOut *owner;
    MidiOutput midi;
} HostOutput;

struct WendMidiOut {
    WendEngine *engine;
    WendMidiOutOptions options;
    Arena arena; // of the aliases
    Routes routes;
    OutputRoute route_list[MAX_OUTPUTS];
    bool ended;
    HostOutput outputs[];
};

static void send_message(void *user, double time, MidiMessage message)
{
    const HostOutput *output = user;
    const WendMidiOutOptions *options = &output->owner->options;
    options->send(options->user, (uint32_t)output->midi.config.output, time - START, message.bytes,
                  (size_t)wend_midi_length(message));
}

static void handle_event(void *user, const WendEvent *event)
{
    WendMidiOut *out = user;
    for (size_t i = 0; i < out->routes.count; i++) {
        wend_midi_output_handle(&out->outputs[i].midi, event);
    }
    out->ended |= event->type == WEND_EVENT_END;
}

static bool has_output(void *user, const WendTrackInfo *track)
{
    const WendMidiOut *out = user;
    return wend_routes_have_track(&out->routes, track);
}

static bool copy_routes(WendMidiOut *out)
{
    out->routes = (Routes){out->route_list, out->options.output_count};
    for (size_t i = 0; i < out->routes.count; i++) {
        const char *alias = out->options.aliases[i];
        const char *copy = alias ? wend_arena_string(&out->arena, alias, strlen(alias)) : NULL;
        if (alias && !copy) {
            return false;
        }
        out->route_list[i] = (OutputRoute){copy, i};
    }
    return true;
}

static void start_outputs(WendMidiOut *out, WendDiagnostics *diagnostics)
{
    for (size_t i = 0; i < out->routes.count; i++) {
        HostOutput *output = &out->outputs[i];
        const MidiOutputConfig config = {&out->routes, i, out->options.clock, send_message, output};
        output->owner = out;
        wend_midi_output_init(&output->midi, &config, wend_engine_song_info(out->engine));
        output->midi.start = START;
        if (output->midi.encoder.lacked_zone) {
            wend_report(diagnostics, WEND_OK, NULL, NO_ZONE_WARNING);
        }
    }
    if (out->options.clock) {
        wend_engine_enable_clock_events(out->engine);
    }
    wend_engine_listen(out->engine, handle_event, out, true);
    wend_engine_divert(out->engine, has_output);
}

WendStatus wend_midi_out_new(WendEngine *engine, const WendMidiOutOptions *given,
                             WendMidiOut **result, WendDiagnostics *diagnostics)
{
    *result = NULL;
    WendMidiOutOptions options;
    const WendStatus status = wend_sized_read(&options, sizeof options, given, diagnostics);
    if (status) {
        return status;
    }
    if (!options.send || !options.aliases || options.output_count == 0 ||
        options.output_count > MAX_OUTPUTS) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "MIDI needs `send`, and `aliases` for 1 to %d outputs", MAX_OUTPUTS);
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    if (position.seconds > 0) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "MIDI outputs are added before an engine's clock first moves");
    }
    WendMidiOut *out = calloc(1, sizeof *out + options.output_count * sizeof(HostOutput));
    if (!out) {
        return wend_report_no_memory(diagnostics);
    }
    out->engine = engine;
    out->options = options;
    if (!copy_routes(out)) {
        wend_midi_out_free(out);
        return wend_report_no_memory(diagnostics);
    }
    start_outputs(out, diagnostics);
    *result = out;
    return WEND_OK;
}

double wend_midi_out_update(WendMidiOut *out)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(out->engine, &position);
    double most = wend_engine_loaded_latency(out->engine);
    for (size_t i = 0; i < out->routes.count; i++) {
        MidiOutput *midi = &out->outputs[i].midi;
        wend_midi_output_release(midi, START + position.seconds +
                                           (out->ended ? DRAIN_TIME : -midi->lead));
        most = fmax(most, midi->lead);
    }
    return most;
}

void wend_midi_out_free(WendMidiOut *out)
{
    if (out) {
        wend_engine_listen(out->engine, NULL, NULL, true);
        wend_arena_free(&out->arena);
        free(out);
    }
}
