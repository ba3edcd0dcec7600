// Nothing that wend_playout_fill() calls may allocate, lock or call the system.
#include "player/playout.h"

#include "base/diagnostics.h"
#include "engine/engine.h"
#include "platform/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_LEAD 0.5 // the most `latency` that a song may give

// Synths drop or delay notes for a moment after a program change.
#define PATCH_TIME (50 * MILLISECOND)

// Callbacks come unevenly, so each corrects the timeline's origin by only this share of its error.
// An error above DROPOUT is corrected at once.
#define CORRECTION 0.02
#define DROPOUT (50 * MILLISECOND)

// A `stop` may have to wait for a block that is under way, or for room among earlier commands.
#define ABORT_TIMEOUT 1.0

#define MICROS 1000000
#define UNKNOWN_LENGTH INT64_MAX

static double to_seconds(const Playout *playout, int64_t frames)
{
    return (double)frames / playout->rate;
}

static int64_t to_frames(const Playout *playout, double seconds)
{
    return (int64_t)ceil(seconds * playout->rate);
}

static void handle_event(void *user, const WendEvent *event)
{
    Playout *playout = user;
    for (size_t i = 0; i < playout->output_count; i++) {
        wend_midi_output_handle(&playout->outputs[i].midi, event);
    }
    playout->ended |= event->type == WEND_EVENT_END;
    if (event->type == WEND_EVENT_END && !playout->has_synth) {
        playout->length = to_frames(playout, event->seconds);
    }
}

static bool has_port(void *user, const WendTrackInfo *track)
{
    const Playout *playout = user;
    return wend_routes_have_track(&playout->ports->routes, track);
}

static void post(void *user, double time, MidiMessage message)
{
    wend_port_sender_post(user, time, message);
}

WendStatus wend_playout_open(Playout *playout, bool sends_clock, WendDiagnostics *diagnostics)
{
    const PortSet *ports = playout->ports;
    const size_t count = ports->outputs.count;
    playout->length = UNKNOWN_LENGTH;
    atomic_init(&playout->silent_at, INFINITY);
    playout->delay_frames = to_frames(playout, count > 0 ? LONGEST_LEAD : 0) + MAX_FILL;
    if (playout->has_synth) {
        playout->delay = calloc((size_t)playout->delay_frames, 2 * sizeof(float));
    }
    playout->outputs = count > 0 ? calloc(count, sizeof(PlayoutOutput)) : NULL;
    if ((playout->has_synth && !playout->delay) || (count > 0 && !playout->outputs)) {
        return wend_report_no_memory(diagnostics);
    }
    playout->output_count = count;
    for (size_t i = 0; i < count; i++) {
        PlayoutOutput *output = &playout->outputs[i];
        output->sender = ports->outputs.list[i].sender;
        wend_midi_output_init(
            &output->midi,
            &(MidiOutputConfig){&ports->routes, i, sends_clock, post, output->sender},
            wend_engine_song_info(playout->engine));
        if (output->midi.encoder.lacked_zone) {
            wend_report(diagnostics, WEND_OK, NULL, NO_ZONE_WARNING);
        }
    }
    wend_engine_listen(playout->engine, handle_event, playout, true);
    wend_engine_divert(playout->engine, has_port);
    if (sends_clock) {
        wend_engine_enable_clock_events(playout->engine);
    }
    return WEND_OK;
}

void wend_playout_close(Playout *playout)
{
    wend_engine_listen(playout->engine, NULL, NULL, true);
    free(playout->outputs);
    free(playout->delay);
}

static int64_t lead(const Playout *playout)
{
    double most = playout->output_count > 0 ? wend_engine_loaded_latency(playout->engine) : 0;
    for (size_t i = 0; i < playout->output_count; i++) {
        most = fmax(most, playout->outputs[i].midi.lead);
    }
    return to_frames(playout, fmin(most, LONGEST_LEAD));
}

static void begin(Playout *playout)
{
    const double ready = playout->wait + (playout->output_count > 0 ? PATCH_TIME : 0);
    playout->first_frame = MAX(playout->frame, to_frames(playout, ready)) + lead(playout);
    playout->begun = true;
    const double start = to_seconds(playout, playout->first_frame);
    for (size_t i = 0; i < playout->output_count; i++) {
        playout->outputs[i].midi.start = start;
    }
    atomic_store(&playout->start, start);
}

// When the next frame that the engine performs will be heard.
static double next_heard_at(const Playout *playout)
{
    return atomic_load(&playout->ports->timeline.origin) +
           to_seconds(playout, playout->first_frame + playout->performed);
}

// In whole microseconds, which the engine adds up without rounding.
static void advance(Playout *playout, int64_t until)
{
    const int64_t rate = playout->rate;
    int64_t micros[2] = {playout->performed, until};
    for (size_t i = 0; i < 2; i++) {
        micros[i] = micros[i] / rate * MICROS + (micros[i] % rate * MICROS + rate - 1) / rate;
    }
    wend_engine_advance(playout->engine, (double)(micros[1] - micros[0]) / MICROS,
                        next_heard_at(playout));
    playout->performed = until;
}

static void render(Playout *playout, int64_t until)
{
    while (playout->performed < until) {
        const int64_t at = playout->performed % playout->delay_frames;
        const int64_t frames = MIN(until - playout->performed, playout->delay_frames - at);
        wend_engine_render(playout->engine, playout->delay + 2 * at, (uint32_t)frames,
                           next_heard_at(playout));
        playout->performed += frames;
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(playout->engine, &position);
    if (position.finished) {
        playout->length = MIN(playout->length, playout->performed);
    }
}

static void perform(Playout *playout, float *samples, uint32_t frames)
{
    const int64_t from = playout->frame - playout->first_frame;
    // The first instant is performed at once, for its controllers to go out with the patches.
    const int64_t until = MAX(from + frames + lead(playout), 1);
    if (!playout->has_synth) {
        if (until > playout->performed) {
            advance(playout, until);
        }
        return;
    }
    // A song that is loaded may need more lead, which is gained a block at a time.
    render(playout, MIN(until, playout->performed + 2 * frames));
    for (int64_t i = MAX(-from, 0); i < frames; i++) {
        memcpy(samples + 2 * i, playout->delay + 2 * ((from + i) % playout->delay_frames),
               2 * sizeof *samples);
    }
}

// Whether they have nothing more to send.
static bool release_messages(Playout *playout, double until)
{
    bool empty = true;
    for (size_t i = 0; i < playout->output_count; i++) {
        PlayoutOutput *output = &playout->outputs[i];
        const uint32_t reconnections = wend_port_sender_reconnections(output->sender);
        if (reconnections != output->reconnections) {
            output->reconnections = reconnections;
            wend_midi_output_restore(&output->midi);
        }
        wend_midi_output_release(&output->midi, until);
        empty &= wend_throttle_is_empty(&output->midi.throttle);
    }
    return empty;
}

static void play(Playout *playout, float *samples, uint32_t frames, double heard_at)
{
    if (!playout->begun && !atomic_load(&playout->held)) {
        begin(playout);
    }
    if (playout->begun) {
        perform(playout, samples, frames);
    }
    const int64_t until = playout->frame + frames;
    if (release_messages(playout, to_seconds(playout, until)) &&
        until - playout->first_frame >= playout->length &&
        isinf(atomic_load(&playout->silent_at))) {
        atomic_store(&playout->silent_at, heard_at + to_seconds(playout, frames));
    }
}

void wend_playout_fill(void *user, float *samples, uint32_t frames, double heard_at)
{
    Playout *playout = user;
    Timeline *timeline = &playout->ports->timeline;
    const double now = to_seconds(playout, playout->frame);
    const double origin = atomic_load(&timeline->origin);
    const double error = heard_at - now - origin;
    atomic_store(&timeline->origin, origin + (fabs(error) > DROPOUT ? error : CORRECTION * error));

    if (playout->has_synth) {
        memset(samples, 0, 2 * (size_t)frames * sizeof *samples);
    }
    if (now >= playout->wait && !atomic_load(&playout->stopping) &&
        !atomic_exchange(&playout->engine_taken, true)) {
        play(playout, samples, frames, heard_at);
        atomic_store(&playout->engine_taken, false);
    }
    for (size_t i = 0; i < playout->output_count; i++) {
        wend_port_sender_end_block(playout->outputs[i].sender);
    }
    playout->frame += frames;
    atomic_store(&timeline->reached, to_seconds(playout, playout->frame));
}

void wend_playout_abort(Playout *playout)
{
    atomic_store(&playout->stopping, true);
    const double deadline = wend_now() + ABORT_TIMEOUT;
    while (atomic_exchange(&playout->engine_taken, true)) {
        if (wend_now() > deadline) {
            return;
        }
        wend_sleep(MILLISECOND);
    }
    for (bool sent = false; !playout->ended && wend_now() < deadline;) {
        sent = sent || wend_engine_send(playout->engine, "stop", NULL) == WEND_OK;
        (playout->has_synth ? render : advance)(playout, playout->performed + MAX_FILL);
    }
    atomic_store(&playout->engine_taken, false);
}
