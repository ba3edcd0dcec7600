#include "perform/seek.h"

#include <string.h>

// Bounds the time that a seek takes on the audio thread. A step costs 1 for each section and track,
// and 1 for each clip that it looks at.
enum {
    SEEK_BUDGET = 2000000,
};

// Steps only to the times at which a choice can differ from the last one.
typedef struct Simulation {
    Deck *deck;
    Conductor *conductor;
    TempoMap tempos;
    Tick now;
    Tick threshold;               // when `bar` or `seconds` may next change a condition
    Tick bar_line;                // the first after the last change of section
    bool unread[WEND_MAX_TRACKS]; // a track's conditions may have changed since its last sync point
    int64_t budget;
} Simulation;

static void add_threshold(Simulation *simulation, const Condition *when)
{
    const double *values = simulation->conductor->values;
    const Grid *grid = simulation->conductor->grid;
    const Micros now = wend_tempo_map_micros(&simulation->tempos, simulation->now);
    const Micros micros = wend_condition_next_change(when, values, now);
    const int64_t bar = wend_condition_next_bar(when, values);
    const Tick by_seconds =
        micros == NEVER ? NEVER : wend_tempo_map_tick(&simulation->tempos, micros);
    const Tick by_bar =
        bar == NEVER ? NEVER : grid->meter_start + (bar - 1 - grid->bars_before) * grid->bar;
    simulation->threshold = MIN(simulation->threshold, MIN(by_seconds, by_bar));
}

static void find_threshold(Simulation *simulation)
{
    const WendSong *song = simulation->conductor->song;
    simulation->threshold = NEVER;
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        add_threshold(simulation, song->sections[i].when);
    }
    for (int32_t i = 0; i < song->first_cue; i++) {
        const Track *track = &song->tracks[i];
        simulation->unread[i] = track->conditional;
        add_threshold(simulation, track->when);
        for (int32_t clip = 0; clip < track->clip_count; clip++) {
            add_threshold(simulation, track->clips[clip].when);
        }
        simulation->budget -= track->clip_count;
    }
}

// A tempo wave counts as its middle. Returns when a list of tempos moves on, or NEVER.
static Tick follow_tempo(Simulation *simulation)
{
    const TempoScale *tempo_scale = &simulation->deck->tempo_scale;
    const Section *section = wend_conductor_section(simulation->conductor);
    const TempoPlan *plan = wend_tempo_scale_tempo_of(tempo_scale, section);
    Tempo tempo = (plan->from + plan->to) / 2;
    Tick due = NEVER;
    if (plan->list.count > 0) {
        const Tick origin =
            plan == &tempo_scale->base_tempo ? 0 : simulation->conductor->grid->origin;
        const ValueInForce listed = wend_value_list_at(&plan->list, BEAT, simulation->now - origin);
        tempo = listed.value;
        due = origin + listed.until;
    }
    if (tempo != wend_tempo_map_tempo(&simulation->tempos)) {
        wend_tempo_map_set(&simulation->tempos, simulation->now, tempo);
    }
    return due;
}

// Returns when the track next has something to choose.
static Tick step_track(Simulation *simulation, TrackState *track, FormChange change)
{
    const Grid *grid = simulation->conductor->grid;
    ClipPicker *picker = &track->lookahead;
    bool *unread = &simulation->unread[track->index];
    const Tick now = simulation->now + track->preview;
    const bool reads = *unread && wend_grid_sync(grid, track->spec->sync, now) == now;
    if (reads || change.start || change.section || change.meter || change.mix ||
        wend_clip_picker_end(picker, grid) <= now) {
        wend_clip_picker_step(picker, grid, simulation->conductor->values, change, now);
        simulation->budget -= track->spec->clip_count;
    }
    *unread = *unread && !reads;
    const Tick due =
        *unread ? wend_clip_picker_due(picker, grid, now) : wend_clip_picker_end(picker, grid);
    return due - track->preview;
}

// Makes the choices that are due now, and returns when the next are.
static Tick step(Simulation *simulation)
{
    Conductor *conductor = simulation->conductor;
    const WendSong *song = conductor->song;
    const Grid *grid = conductor->grid;
    const Tick now = simulation->now;
    conductor->values[VALUE_SECONDS] =
        (double)wend_tempo_map_micros(&simulation->tempos, now) / SECOND;
    conductor->values[VALUE_BAR] = (double)wend_grid_bar_number(grid, now);
    FormChange change = wend_conductor_step(conductor, now);
    change.start = now == 0;
    const Tick tempo_due = follow_tempo(simulation);
    if (change.section || change.meter || now >= simulation->threshold) {
        find_threshold(simulation);
    }
    if (change.section) { // a new meter waits for the next bar line
        simulation->bar_line = wend_grid_bar_start(grid, now) + grid->bar;
    }
    Tick due = wend_conductor_due(conductor, now);
    due = MIN(due, MIN(simulation->threshold, tempo_due));
    due = simulation->bar_line > now ? MIN(due, simulation->bar_line) : due;
    for (int32_t i = 0; i < song->first_cue; i++) {
        const Tick track_due = step_track(simulation, &simulation->deck->tracks[i], change);
        due = MIN(due, track_due);
    }
    simulation->budget -= 1 + (int64_t)song->info.section_count + song->first_cue;
    return due;
}

// The simulation shares the deck's values, so its built-ins are kept in the plan meanwhile.
static void begin_simulation(Simulation *simulation, SeekPlan *plan, Deck *deck)
{
    wend_deck_read_built_ins(deck);
    memcpy(plan->built_ins, deck->params.values, sizeof plan->built_ins);
    wend_conductor_fork(&plan->conductor, &deck->conductor, &plan->grid);
    for (int32_t i = 0; i < deck->context.song->first_cue; i++) {
        wend_clip_picker_forget(&deck->tracks[i].lookahead);
    }
    *simulation = (Simulation){.deck = deck, .conductor = &plan->conductor, .budget = SEEK_BUDGET};
    wend_tempo_map_init(&simulation->tempos, deck->tempo_scale.base_tempo.from);
}

// Gives the deck its built-ins back, and the plan the simulation's.
static void end_simulation(SeekPlan *plan, Deck *deck)
{
    for (int32_t i = 0; i < BUILT_IN_COUNT; i++) {
        const double simulated = deck->params.values[i];
        deck->params.values[i] = plan->built_ins[i];
        plan->built_ins[i] = simulated;
    }
}

bool wend_seek_plan(SeekPlan *plan, Deck *deck, Moment destination)
{
    Simulation simulation;
    begin_simulation(&simulation, plan, deck);
    const TempoMap *tempos = &simulation.tempos;
    while (simulation.now < wend_tempo_map_resolve(tempos, destination) && simulation.budget > 0) {
        simulation.now = step(&simulation);
    }
    plan->song_now = wend_tempo_map_resolve(tempos, destination);
    plan->song_micros = wend_tempo_map_micros(tempos, plan->song_now);
    end_simulation(plan, deck);
    return simulation.now >= plan->song_now;
}

Tick wend_seek_find_section(Deck *deck, int32_t section)
{
    SeekPlan plan;
    Simulation simulation;
    begin_simulation(&simulation, &plan, deck);
    const Conductor *conductor = &plan.conductor;
    bool may_change = true;
    while (may_change && conductor->present.section != section && simulation.budget > 0) {
        simulation.now = step(&simulation);
        may_change = simulation.now < wend_conductor_form_end(conductor) &&
                     MIN(conductor->coming.at, simulation.threshold) != NEVER;
    }
    end_simulation(&plan, deck);
    return conductor->present.section == section ? conductor->present.at : NEVER;
}

void wend_seek_apply(const SeekPlan *plan, Deck *deck)
{
    Clock *clock = &deck->context.clock;
    const Section *section = wend_conductor_section(&deck->conductor);
    wend_deck_emit_upcoming(deck, &NO_CHANGE);
    wend_cues_clear(&deck->cues);
    wend_recorder_cancel(&deck->keyboard.recorder);
    wend_deck_interrupt(deck);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (track->spec->info.cue) {
            wend_track_stop(track);
        } else {
            wend_clip_picker_copy(&track->picker, &track->lookahead);
        }
    }
    memcpy(deck->params.values, plan->built_ins, sizeof plan->built_ins);
    deck->conductor = plan->conductor;
    deck->conductor.grid = &deck->context.grid;
    deck->context.grid = plan->grid;
    clock->song_now = plan->song_now;
    clock->song_micros = plan->song_micros;
    clock->in_pauses.micros = 0;
    clock->bar = plan->grid.bar;
    if (wend_conductor_section(&deck->conductor) != section) {
        wend_tempo_scale_enter(&deck->tempo_scale, wend_conductor_section(&deck->conductor));
    }
    wend_judge_restart(&deck->judge, clock);
    wend_walk_history_clear(&deck->walk_history);
    wend_chart_clear(&deck->chart);
    deck->jumped = deck->transport_jumped = true;
    deck->transport_reported = false;
}
