// The clock thread's side, and what other threads read of it.
// Nothing here may allocate, lock or call the system.
#include "engine/state.h"

#include "base/sample_rate.h"
#include "perform/dispatch.h"
#include "perform/ending.h"

#include <string.h>

#define LONGEST_ADVANCE 1e7 // seconds

// Of release 0.1.0: every caller's struct has this much, even if its `size` was left at 0.
#define FIRST_POSITION_SIZE (offsetof(WendPosition, volume) + sizeof(double))

_Static_assert(sizeof((WendScale *)0)->name == WEND_SCALE_NAME_SIZE,
               "a position holds any scale's name");
_Static_assert(sizeof(WendPosition) % sizeof(uint64_t) == 0, "a position is copied in words");

static bool is_diverted(const WendEngine *engine, const WendEvent *event)
{
    return engine->is_diverted &&
           (event->type == WEND_EVENT_NOTE || event->type == WEND_EVENT_NOTE_OFF ||
            event->type == WEND_EVENT_CONTROL) &&
           engine->is_diverted(engine->listener_user, event->song->tracks[event->track]);
}

static void mix(WendEngine *engine, const WendEvent *event)
{
    const Performer *performer = &engine->performer;
    if (event->type == WEND_EVENT_LOAD) {
        wend_mixer_load(engine->mixer, event, performer->deck->loaded->mixer);
    } else if (!is_diverted(engine, event)) {
        wend_mixer_handle(engine->mixer, event);
    }
    if (!performer->leaving) {
        wend_mixer_retire_previous(engine->mixer);
    }
}

// False if it was dropped.
static bool queue_event(const WendEngine *engine, EventQueue *queue, EventReader reader,
                        const WendEvent *event, Batch *source)
{
    if (!wend_event_queue_push(queue, event)) {
        return false;
    }
    const Performer *performer = &engine->performer;
    const Deck *deck =
        performer->deck->context.number == event->deck ? performer->deck : performer->leaving;
    const uint64_t written = atomic_load_explicit(&queue->ring.written, memory_order_relaxed);
    deck->owner->events_until[reader] = written;
    if (source) {
        source->events_until[reader] = written;
    }
    return true;
}

// The flag is set before the pointer is read, and wend_observer_free() reads it after clearing
// the pointer, so an observer is never freed while it is in use here.
static void feed_observer(WendEngine *engine, const WendEvent *event, Batch *source)
{
    atomic_store(&engine->feeding_observer, true);
    WendObserver *observer = atomic_load(&engine->observer);
    // An off is left out only if its start was, perhaps for coming before the observer.
    const bool is_off = event->type == WEND_EVENT_NOTE_OFF || event->type == WEND_EVENT_AUDIO_OFF;
    if (observer && !queue_event(engine, &observer->events, READER_OBSERVER, event, source)) {
        atomic_fetch_add(&observer->dropped, !is_off);
    }
    atomic_store(&engine->feeding_observer, false);
}

void wend_engine_deliver(void *user, const WendEvent *event, Batch *source)
{
    WendEngine *engine = user;
    // The load event of a reload that changed nothing is only for the host.
    bool no_change = false;
    if (event->type == WEND_EVENT_LOAD) {
        no_change = event->deck == engine->loaded_deck;
        engine->loaded_deck = event->deck;
    }
    if (engine->mixer && !no_change) {
        mix(engine, event);
    }
    if (engine->listener && !no_change) {
        engine->listener(engine->listener_user, event);
    }
    if (engine->polled) {
        queue_event(engine, &engine->events, READER_HOST, event, source);
    }
    if (atomic_load_explicit(&engine->observer, memory_order_relaxed)) {
        feed_observer(engine, event, source);
    }
}

// The block that starts at `start` on the performance's clock is heard at `heard_at` on the
// host's, which places each batch's input on the first, and each event on the second.
static void take_batches(WendEngine *engine, Micros start, double heard_at)
{
    atomic_store_explicit(&engine->heard_origin,
                          heard_at != 0 ? heard_at - (double)start / SECOND : -INFINITY,
                          memory_order_relaxed);
    for (Batch *const *next; (next = wend_ring_peek(&engine->inbox));) {
        Batch *batch = *next;
        wend_ring_pop(&engine->inbox);
        const double age = (heard_at - batch->happened_at) * SECOND;
        batch->stamped = heard_at != 0 && batch->happened_at != 0 && isfinite(age);
        if (batch->stamped) {
            batch->stamp = start - llround(CLAMP(age, -MAX_TAP_AGE, MAX_TAP_AGE));
        }
        if (batch->is_held) {
            wend_batch_use(&engine->held, NULL);
            engine->held = batch;
        } else {
            wend_performer_add(&engine->performer, batch);
        }
    }
    if (engine->held_released && engine->held) {
        wend_performer_add(&engine->performer, engine->held);
        engine->held = NULL;
    }
    engine->held_released = false;
}

void wend_engine_release_held(WendEngine *engine)
{
    engine->held_released = true;
}

// Rounded up, so that performing until then covers every event before that frame.
static Micros frame_time(const WendEngine *engine, int64_t frame)
{
    return (frame * SECOND + engine->sample_rate - 1) / engine->sample_rate;
}

// A host's time that is not known stays unknown.
static double later_by(double heard_at, double seconds)
{
    return heard_at != 0 ? heard_at + seconds : 0;
}

void wend_engine_publish_snapshot(WendEngine *engine)
{
    Performer *performer = &engine->performer;
    Deck *deck = performer->deck;
    const Instant now = wend_performer_mark_position(performer);
    wend_snapshot_publish(deck->loaded->snapshots, deck, now);
    atomic_store(&engine->snapshots, deck->loaded->snapshots);
}

static void perform_until(WendEngine *engine, Micros until)
{
    atomic_fetch_add(&engine->performer_runs, 1);
    wend_performer_run(&engine->performer, until);
    wend_engine_publish_snapshot(engine);
    atomic_fetch_add(&engine->performer_runs, 1);
}

WendStatus wend_engine_set_sample_rate(WendEngine *engine, uint32_t sample_rate)
{
    if (!wend_sample_rate_is_valid(sample_rate)) {
        return WEND_ERROR_ARGUMENT;
    }
    atomic_store(&engine->output_rate, sample_rate);
    return WEND_OK;
}

static void clear(float *samples, uint32_t frames)
{
    if (samples) {
        memset(samples, 0, 2 * (size_t)frames * sizeof *samples);
    }
}

void wend_engine_render_buses(WendEngine *engine, float *samples, float *const *buses,
                              uint32_t frames, double heard_at)
{
    if (!engine->mixer) {
        clear(samples, frames);
        for (int i = 0; buses && i < engine->bus_count; i++) {
            clear(buses[i], frames);
        }
        return;
    }
    const uint32_t changed = atomic_load(&engine->output_rate);
    const uint32_t rate = changed ? changed : engine->sample_rate;
    take_batches(engine, frame_time(engine, engine->frames), heard_at);
    for (uint32_t done = 0; done < frames;) {
        int64_t needed = 0;
        const uint32_t block = wend_mixer_plan(engine->mixer, rate, frames - done, &needed);
        perform_until(engine, frame_time(engine, needed + MIXER_LOOKAHEAD));
        engine->frames = wend_mixer_play(engine->mixer, samples, buses, done, block);
        wend_engine_update_streams(engine);
        done += block;
    }
    wend_engine_publish(engine, frame_time(engine, engine->frames),
                        later_by(heard_at, (double)frames / rate));
}

void wend_engine_render(WendEngine *engine, float *samples, uint32_t frames, double heard_at)
{
    wend_engine_render_buses(engine, samples, NULL, frames, heard_at);
}

WendStatus wend_engine_set_param(WendEngine *engine, int32_t param, double value)
{
    return wend_performer_set_param(&engine->performer, param, value);
}

WendStatus wend_engine_trim(const WendEngine *engine, int32_t trim, WendTrimState *state)
{
    const Trims *trims = &engine->performer.shared.trims;
    if (trim < 0 || trim >= atomic_load(&trims->count) || state->size < sizeof state->size) {
        return WEND_ERROR_ARGUMENT;
    }
    const Trim *found = &trims->items[trim];
    const WendTrimState whole = {state->size, found->kind, found->name, atomic_load(&found->level)};
    memcpy(state, &whole, MIN(whole.size, sizeof whole));
    return WEND_OK;
}

void wend_engine_advance(WendEngine *engine, double seconds, double heard_at)
{
    if (engine->mixer || !(seconds >= 0)) {
        return;
    }
    const Micros start = engine->nanoseconds / 1000;
    engine->nanoseconds += llround(MIN(seconds, LONGEST_ADVANCE) * 1e9);
    engine->nanoseconds = MIN(engine->nanoseconds, INT64_MAX / 2);
    take_batches(engine, start, heard_at);
    perform_until(engine, engine->nanoseconds / 1000);
    wend_engine_publish(engine, engine->nanoseconds / 1000, later_by(heard_at, seconds));
}

double wend_engine_expected_seconds(const WendEngine *engine)
{
    const Tick end = wend_performer_expected_end(&engine->performer);
    if (end == NEVER) {
        return HUGE_VAL;
    }
    const Deck *deck = engine->performer.deck;
    const Clock *clock = &deck->context.clock;
    const Micros ahead = wend_conductor_micros_ahead(
        &deck->conductor, clock->song_now, MAX(end - clock->now, 0),
        wend_tempo_map_tempo(clock->map), &deck->tempo_scale.base_tempo);
    return (double)(clock->micros + ahead) / SECOND;
}

double wend_engine_song_seconds(const WendEngine *engine)
{
    return atomic_load_explicit(&engine->song_seconds, memory_order_relaxed);
}

double wend_engine_bar_start(const WendEngine *engine)
{
    const DeckContext *context = &engine->performer.deck->context;
    return (double)wend_grid_bar_start(&context->grid, context->clock.song_now) / BEAT;
}

const WendEvent *wend_engine_poll(WendEngine *engine)
{
    return wend_event_queue_next(&engine->events, INFINITY);
}

const WendEvent *wend_engine_poll_heard(WendEngine *engine, double now)
{
    // Until the first block has made an event, the origin may not have been set.
    const bool any = atomic_load(&engine->events.ring.written) > 0;
    return wend_event_queue_next(&engine->events,
                                 any ? now - atomic_load(&engine->heard_origin) : -INFINITY);
}

const WendEvent *wend_engine_preview(WendEngine *engine)
{
    return wend_event_queue_preview(&engine->events);
}

static int32_t mix_bars_left(const Deck *deck)
{
    const Grid *grid = &deck->context.grid;
    const Tick ends = deck->conductor.mix_ends;
    return ends == NEVER ? 0
                         : (int32_t)(wend_grid_bar_number(grid, ends) -
                                     wend_grid_bar_number(grid, deck->context.clock.song_now));
}

void wend_engine_publish(WendEngine *engine, Micros micros, double heard_at)
{
    const Performer *performer = &engine->performer;
    const Deck *deck = performer->deck;
    const Clock *clock = &deck->context.clock;
    const Tick tick = wend_tempo_map_tick(clock->map, micros);
    const bool still = clock->paused || performer->ending.finished;
    const Tick song_tick = clock->song_now + (still ? 0 : tick - clock->now);
    const Micros song_micros = clock->song_micros + (still ? 0 : micros - clock->micros);
    const SectionChange *coming = &deck->reported_coming;
    const Waypoint goal = wend_walker_goal(&deck->walker);
    const Tick end = wend_performer_expected_end(performer);
    WendPosition position = {
        .beat = (double)tick / BEAT,
        .seconds = (double)micros / SECOND,
        .heard_at = heard_at,
        .tempo = (double)wend_tempo_map_tempo(clock->map) / ONE_BPM,
        .bar = wend_grid_bar_number(&deck->context.grid, clock->song_now),
        .score = deck->judge.score,
        .streak = deck->judge.streak,
        .level = deck->judge.level,
        .dropped_events = engine->events.dropped,
        .paused = clock->paused,
        .finished = performer->ending.finished && !performer->ending.awaits_load &&
                    (!engine->mixer || wend_mixer_finished(engine->mixer)),
        .song_beat = (double)MAX(song_tick, 0) / BEAT,
        .deck = deck->context.number,
        .section = deck->conductor.present.section,
        .mix_bars_left = mix_bars_left(deck),
        .solo = deck->solo,
        .end_beat = end == NEVER ? -1 : (double)end / BEAT,
        .reached_fallback = engine->performer.ending.reached_fallback,
        .volume = deck->context.master.volume.to,
        .place = deck->context.song->info.path_count > 0 ? deck->walker.place : NOT_FOUND,
        .path = deck->walker.path,
        .offset = (int32_t)deck->walker.offset,
        .auto_taps = deck->judge.automatic,
        .meter = {deck->context.grid.meter->count, deck->context.grid.meter->unit},
        .next_section = coming->section,
        .next_section_beat = coming->section == NOT_FOUND ? 0 : (double)coming->at / BEAT,
        .goal_place = goal.is_path ? NOT_FOUND : goal.index,
        .goal_path = goal.is_path ? goal.index : NOT_FOUND,
        .chord = deck->context.shared->reported_chord,
    };
    memcpy(position.scale, deck->context.scale->name, sizeof position.scale);
    atomic_store_explicit(&engine->song_seconds, (double)MAX(song_micros, 0) / SECOND,
                          memory_order_relaxed);
    atomic_store(&engine->taken_at_end,
                 performer->ending.finished ? (int64_t)atomic_load(&engine->inbox.read) : -1);
    uint64_t words[POSITION_WORDS];
    memcpy(words, &position, sizeof words);
    SharedPosition *shared = &engine->position;
    atomic_fetch_add(&shared->version, 1);
    for (size_t i = 0; i < POSITION_WORDS; i++) {
        atomic_store_explicit(&shared->words[i], words[i], memory_order_release);
    }
    atomic_fetch_add(&shared->version, 1);
}

void wend_engine_position(const WendEngine *engine, WendPosition *position)
{
    const SharedPosition *shared = &engine->position;
    uint64_t words[POSITION_WORDS];
    uint64_t version = 0;
    do {
        version = atomic_load(&shared->version);
        for (size_t i = 0; i < POSITION_WORDS; i++) {
            words[i] = atomic_load_explicit(&shared->words[i], memory_order_acquire);
        }
    } while (version % 2 != 0 || version != atomic_load(&shared->version));

    const size_t size = position->size;
    memcpy(position, words, size ? MIN(size, sizeof words) : FIRST_POSITION_SIZE);
    position->size = size;
}
