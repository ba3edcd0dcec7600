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

// The engine is run in steps of this many frames until it has applied a follower's commands. That
// takes one tick, which even at the slowest tempo is no more than these steps.
#define ENTRY_STEP 32
#define ENTRY_STEPS 8

#define REPORT_CAPACITY 256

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

// Places the performance on the timeline.
static void set_first_frame(Playout *playout, int64_t frame)
{
    playout->first_frame = frame;
    playout->begun = true;
    const double start = to_seconds(playout, frame);
    for (size_t i = 0; i < playout->output_count; i++) {
        playout->outputs[i].midi.start = start;
    }
    atomic_store(&playout->start, start);
}

static void handle_event(void *user, const WendEvent *event)
{
    Playout *playout = user;
    if (playout->entering && event->type == WEND_EVENT_TRANSPORT && !event->transport.paused) {
        playout->entering = false;
        set_first_frame(playout, playout->entry_at - llround(event->seconds * playout->rate));
    }
    for (size_t i = 0; i < playout->output_count; i++) {
        wend_midi_output_handle(&playout->outputs[i].midi, event);
    }
    if (playout->ended && event->type == WEND_EVENT_LOAD) {
        playout->ended = false;
        playout->length = UNKNOWN_LENGTH;
        atomic_store(&playout->silent_at, INFINITY);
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

WendStatus wend_playout_open(Playout *playout, WendDiagnostics *diagnostics)
{
    const PortSet *ports = playout->ports;
    const size_t count = ports->outputs.count;
    playout->length = UNKNOWN_LENGTH;
    atomic_init(&playout->silent_at, INFINITY);
    playout->delay_frames =
        (int64_t)(count > 0 ? LONGEST_LEAD * WEND_MAX_SAMPLE_RATE : 0) + MAX_FILL;
    if (playout->has_synth) {
        playout->delay = calloc((size_t)playout->delay_frames, 2 * sizeof(float));
    }
    playout->outputs = count > 0 ? calloc(count, sizeof(PlayoutOutput)) : NULL;
    const bool reports = ports->transport && !ports->leads_transport;
    if ((playout->has_synth && !playout->delay) || (count > 0 && !playout->outputs) ||
        (reports && !wend_ring_init(&playout->reports, REPORT_CAPACITY, sizeof(TransportReport)))) {
        return wend_report_no_memory(diagnostics);
    }
    atomic_init(&playout->held, playout->follows_clock || ports->leads_transport);
    playout->output_count = count;
    for (size_t i = 0; i < count; i++) {
        PlayoutOutput *output = &playout->outputs[i];
        output->sender = ports->outputs.list[i].sender;
        const bool sends_clock = ports->outputs.list[i].for_clock;
        if (sends_clock) {
            wend_engine_enable_clock_events(playout->engine);
        }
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
    return WEND_OK;
}

void wend_playout_close(Playout *playout)
{
    wend_engine_listen(playout->engine, NULL, NULL, true);
    free(playout->outputs);
    free(playout->delay);
    wend_ring_free(&playout->reports);
}

static int64_t lead(const Playout *playout)
{
    double most = playout->output_count > 0 ? wend_engine_loaded_latency(playout->engine) : 0;
    for (size_t i = 0; i < playout->output_count; i++) {
        most = fmax(most, playout->outputs[i].midi.lead);
    }
    return to_frames(playout, fmin(most, LONGEST_LEAD));
}

// The first frame at which the synths can have been set up.
static int64_t ready_frame(const Playout *playout)
{
    return to_frames(playout, playout->wait + (playout->output_count > 0 ? PATCH_TIME : 0));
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
    render(playout, MAX(from + frames, MIN(until, playout->performed + 2 * frames)));
    // A performance that has been moved later, to meet the transport, repeats no sound.
    for (int64_t i = MAX(playout->played - from, 0); i < frames; i++) {
        memcpy(samples + 2 * i, playout->delay + 2 * ((from + i) % playout->delay_frames),
               2 * sizeof *samples);
    }
    playout->played = MAX(playout->played, from + frames);
}

// Applies the commands that a follower has held back, once the engine reaches the frame that they
// are for. The song has been paused, so the performance can be moved to make that exact.
static void enter(Playout *playout, Transport *transport, uint32_t frames)
{
    const TransportReading *now = &transport->reading;
    int64_t entry = atomic_load(&transport->entry);
    const int64_t at = now->cycle_start + entry - now->frame;
    if (entry == NO_ENTRY || now->state != TRANSPORT_ROLLING ||
        at >= playout->frame + frames + lead(playout) ||
        to_seconds(playout, playout->frame - at) > LONGEST_CATCH_UP ||
        !atomic_compare_exchange_strong(&transport->entry, &entry, NO_ENTRY)) {
        return;
    }
    if (!playout->begun) {
        set_first_frame(playout, at);
        atomic_store(&playout->held, false);
    }
    playout->entering = true;
    playout->entry_at = at;
    playout->entries++;
    wend_engine_release_held(playout->engine);
    for (int step = 0; step < ENTRY_STEPS && playout->entering; step++) {
        (playout->has_synth ? render : advance)(playout, playout->performed + ENTRY_STEP);
    }
    playout->entering = false;
}

// A leader's song begins when the transport rolls, so that it waits for slow programs.
static void start_transport(Playout *playout, Transport *transport)
{
    const TransportReading *now = &transport->reading;
    if (!playout->leader.started && playout->frame >= ready_frame(playout)) {
        wend_transport_leader_start(&playout->leader, transport);
    } else if (wend_transport_leader_has_started(&playout->leader, transport)) {
        atomic_store(&playout->held, false);
        set_first_frame(playout, now->cycle_start - now->frame);
    }
}

// Before a block.
static void meet_transport(Playout *playout, Transport *transport, uint32_t frames)
{
    if (playout->begun && playout->frame == transport->reading.cycle_start) {
        set_first_frame(playout, playout->first_frame - transport->reading.skipped);
    }
    if (!playout->ports->leads_transport) {
        enter(playout, transport, frames);
    } else if (!playout->begun && !playout->follows_clock) {
        start_transport(playout, transport);
    }
}

// After a cycle.
static void steer_transport(Playout *playout, Transport *transport)
{
    TransportReport report = {
        transport->reading, {.size = sizeof report.position}, playout->entries};
    WendPosition *position = &report.position;
    wend_engine_position(playout->engine, position);
    position->heard_at = to_seconds(playout, playout->first_frame) + position->seconds;
    if (!playout->ports->leads_transport) {
        wend_ring_push(&playout->reports, &report);
        return;
    }
    const double song_frame = wend_engine_song_seconds(playout->engine) * playout->rate;
    transport->bars = (BarPosition){song_frame,
                                    position->song_beat,
                                    position->tempo,
                                    position->bar,
                                    wend_engine_bar_start(playout->engine),
                                    position->meter};
    if (playout->begun) {
        const bool still = position->paused || playout->ended;
        const int64_t ahead =
            playout->first_frame + playout->performed - transport->reading.cycle_start;
        const int64_t move = wend_transport_leader_steer(
            &playout->leader, transport, llround(song_frame) - (still ? 0 : ahead), still);
        set_first_frame(playout, playout->first_frame - move);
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
    Transport *transport = playout->ports->transport;
    if (transport) {
        meet_transport(playout, transport, frames);
    }
    if (!playout->begun && !atomic_load(&playout->held)) {
        set_first_frame(playout, MAX(playout->frame, ready_frame(playout)) + lead(playout));
    }
    if (playout->begun) {
        perform(playout, samples, frames);
    }
    const int64_t until = playout->frame + frames;
    if (transport && until == transport->reading.cycle_start + transport->reading.period) {
        steer_transport(playout, transport);
    }
    if (release_messages(playout, to_seconds(playout, until)) &&
        until - playout->first_frame >= playout->length &&
        isinf(atomic_load(&playout->silent_at))) {
        atomic_store(&playout->silent_at, heard_at + to_seconds(playout, frames));
    }
}

// Counts its frames afresh, so that every time in seconds stays as it is. The sound that was
// rendered ahead for a track's `latency` is lost.
static void change_rate(Playout *playout, uint32_t rate)
{
    if (playout->has_synth && wend_engine_set_sample_rate(playout->engine, rate) != WEND_OK) {
        atomic_store(&playout->driver->lost, true);
        return;
    }
    const int64_t ahead = playout->first_frame + playout->performed - playout->frame;
    playout->frame = playout->frame * rate / playout->rate;
    playout->performed = playout->performed * rate / playout->rate;
    playout->first_frame = playout->frame + ahead * rate / playout->rate - playout->performed;
    playout->played = playout->performed;
    if (playout->length != UNKNOWN_LENGTH) {
        playout->length = playout->length * rate / playout->rate;
    }
    playout->rate = rate;
}

void wend_playout_fill(void *user, float *samples, uint32_t frames, double heard_at)
{
    Playout *playout = user;
    Timeline *timeline = &playout->ports->timeline;
    const uint32_t rate = playout->driver ? atomic_load(&playout->driver->rate) : playout->rate;
    if (rate != playout->rate && !atomic_exchange(&playout->engine_taken, true)) {
        change_rate(playout, rate);
        atomic_store(&playout->engine_taken, false);
    }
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
