#include "perform/seek.h"

// Bounds the time that a seek takes on the audio thread. It counts conditions read, roughly.
enum {
    SEEK_BUDGET = 200000,
};

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

// Makes the choices that are due now, and returns when the next are.
static Tick fast_forward_step(Deck *deck, bool first, int64_t *budget)
{
    const DeckContext *context = &deck->context;
    const Grid *grid = &context->grid;
    const Tick now = context->clock.song_now;
    wend_deck_read_built_ins(deck);
    FormChange change = wend_conductor_step(&deck->conductor, now);
    change.jump = first;
    Tick due = earlier(wend_grid_bar_start(grid, now) + grid->bar,
                       wend_conductor_due(&deck->conductor, now));
    *budget -= 1 + (int64_t)context->song->info.section_count;
    for (TrackState *track = deck->tracks; track < deck->tracks + context->song->first_cue;
         track++) {
        wend_clip_picker_step(&track->picker, grid, deck->params.values, change,
                              wend_track_now(track));
        due = earlier(due, wend_clip_picker_due(&track->picker, grid, wend_track_now(track)) -
                               track->preview);
        *budget -= track->spec->clip_count;
    }
    return due;
}

static void forget_draws(Deck *deck)
{
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        track->picker.clip = NULL;
        track->picker.end = NEVER;
    }
}

// Has `tempos` go on as the section that is playing would. A wave counts as its middle.
static void follow_tempo(const Deck *deck, TempoMap *tempos)
{
    const TempoPlan *plan =
        wend_tempo_scale_tempo_of(&deck->tempo_scale, wend_conductor_section(&deck->conductor));
    const Tempo tempo = (plan->from + plan->to) / 2;
    if (tempo != wend_tempo_map_tempo(tempos)) {
        wend_tempo_map_set(tempos, deck->context.clock.song_now, tempo);
    }
}

static Tick next_threshold(const Deck *deck, const TempoMap *tempos)
{
    const Micros micros =
        deck->context.song->reads_seconds ? wend_deck_next_threshold(deck) : NEVER;
    return micros == NEVER ? NEVER : wend_tempo_map_tick(tempos, micros);
}

// Sections, mixes and draws each depend on those before. So they are made again, without sound.
static void fast_forward(Deck *deck, Moment goal)
{
    Conductor *conductor = &deck->conductor;
    Clock *clock = &deck->context.clock;
    wend_conductor_rewind(conductor);
    forget_draws(deck);
    TempoMap tempos;
    wend_tempo_map_init(&tempos, deck->tempo_scale.base_tempo.from);
    Tick now = 0;
    for (int64_t budget = SEEK_BUDGET; now < wend_tempo_map_resolve(&tempos, goal) && budget > 0;) {
        wend_clock_seek(clock, now, &tempos);
        const Tick due = fast_forward_step(deck, now == 0, &budget);
        follow_tempo(deck, &tempos);
        now = earlier(due, next_threshold(deck, &tempos));
    }
    const Tick destination = wend_tempo_map_resolve(&tempos, goal);
    wend_clock_seek(clock, destination, &tempos);
    clock->bar = deck->context.grid.bar;
    if (now < destination) { // too far: what was playing goes on, and the rest starts afresh
        forget_draws(deck);
        conductor->coming = NO_CHANGE;
        conductor->ends = conductor->ends == NEVER ? NEVER : MAX(conductor->ends, destination);
    }
}

void wend_deck_seek(Deck *deck, Moment destination)
{
    const Section *section = wend_conductor_section(&deck->conductor);
    wend_deck_emit_upcoming(deck, &NO_CHANGE);
    wend_cues_clear(&deck->cues);
    wend_deck_interrupt(deck);
    for (TrackState *track = deck->tracks + deck->context.song->first_cue; track < deck->tracks_end;
         track++) {
        wend_track_stop(track);
    }
    fast_forward(deck, destination);
    if (wend_conductor_section(&deck->conductor) != section) {
        wend_tempo_scale_enter(&deck->tempo_scale, wend_conductor_section(&deck->conductor));
    }
    wend_judge_restart(&deck->judge, &deck->context.clock);
    wend_walk_history_clear(&deck->walk_history);
    wend_chart_clear(&deck->chart);
    deck->jumped = deck->transport_jumped = true;
    deck->transport_reported = false;
}

static void inherit_mix(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->context.song;
    deck->context.master.volume = old->context.master.volume;
    deck->context.master.has_volume = old->context.master.has_volume;
    for (const TrackState *track = old->tracks; track < old->tracks_end; track++) {
        const int32_t match = wend_song_match_track(old->context.song, track->index, song);
        if (match != NOT_FOUND) {
            deck->tracks[match].muted = track->muted;
            deck->solo = old->solo == track->index ? match : deck->solo;
        }
    }
    wend_deck_update_silences(deck);
    for (TrackState *track = deck->tracks;
         deck->context.master.has_volume && track < deck->tracks_end; track++) {
        wend_track_gain_changed(&track->gain, 0);
    }
}

static void inherit_gameplay(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->context.song;
    deck->judge.streak = old->judge.streak;
    deck->judge.level = MIN(old->judge.level, song->judge.level_count);
    deck->judge.score = old->judge.score;
    deck->judge.automatic = old->judge.automatic;
    wend_judge_restart(&deck->judge, &deck->context.clock);
    deck->chart.last_id = old->chart.last_id;
    if (song->map.path_names.count > 0 && song->map.shape == old->context.song->map.shape) {
        wend_walker_inherit(&deck->walker, &old->walker);
        deck->route_command = old->route_command;
        wend_batch_use(&deck->route_owner, old->route_owner);
    }
}

// With another meter the same bar is at another time.
static void keep_place(Deck *deck, const Deck *old)
{
    const DeckContext *before = &old->context;
    const Tick bar = deck->context.song->bar;
    const Tick now = bar == before->song->bar
                         ? before->clock.song_now
                         : (wend_grid_bar_number(&before->grid, before->clock.song_now) - 1) * bar;
    wend_tempo_scale_inherit(&deck->tempo_scale, &old->tempo_scale);
    fast_forward(deck, (Moment){false, now});
    const Grid simulated = deck->context.grid;
    if (now == before->clock.song_now) {
        deck->context.clock.song_micros = before->clock.song_micros;
        wend_conductor_inherit(&deck->conductor, &old->conductor, now);
    }
    if (simulated.origin != deck->context.grid.origin ||
        simulated.meter != deck->context.grid.meter) {
        forget_draws(deck);
    }
    deck->context.clock.bar = deck->context.grid.bar;
    deck->transport_jumped = now != before->clock.song_now;
    wend_cues_inherit(&deck->cues, &old->cues);
}

void wend_deck_take_over(Deck *deck, Deck *old, bool keeps_place)
{
    DeckContext *context = &deck->context;
    context->number = old->context.number + 1;
    context->clock.now = old->context.clock.now;
    context->clock.micros = old->context.clock.micros;
    deck->transport_jumped = true;
    wend_params_inherit(&deck->params, context->song, &old->params, old->context.song);
    inherit_gameplay(deck, old);
    if (keeps_place) {
        keep_place(deck, old);
        wend_judge_restart(&deck->judge, &context->clock);
    }
    inherit_mix(deck, old);
    context->standby = false;

    wend_deck_emit_upcoming(old, &NO_CHANGE);
    wend_cues_clear(&old->cues);
    wend_chart_clear(&old->chart);
    old->context.clock.ramp.next_step = NEVER;
    old->leaving = true;
}

static void shift_ramp(Ramp *ramp, Tick ticks)
{
    ramp->start += ticks;
    ramp->end += ticks;
}

static void shift_moment(Moment *moment, const Clock *clock)
{
    moment->value += moment->in_micros ? clock->micros : clock->now;
}

// In a deck that was read from a save, times on the performance's clock count from 0.
static void shift_times(Deck *deck)
{
    Clock *clock = &deck->context.clock;
    if (clock->ramp.next_step != NEVER) {
        shift_moment(&clock->ramp.start, clock);
        shift_moment(&clock->ramp.end, clock);
        clock->ramp.next_step += clock->now;
    }
    for (int32_t i = 0; i < deck->params.timer_count; i++) {
        shift_moment(&deck->params.timers[i].until, clock);
    }
    shift_ramp(&deck->context.master.volume, clock->now);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        for (size_t side = 0; side < COUNT_OF(track->gain.sides); side++) {
            shift_ramp(&track->gain.sides[side].fader.volume, clock->now);
            shift_ramp(&track->gain.sides[side].fader.fade, clock->now);
        }
    }
}

void wend_deck_resume(Deck *deck, const Deck *old)
{
    DeckContext *context = &deck->context;
    Clock *clock = &context->clock;
    clock->now = old->context.clock.now;
    clock->micros = old->context.clock.micros;
    clock->song_now = deck->saved_position.song_now;
    clock->song_micros = deck->saved_position.song_micros;
    wend_tempo_map_resume(clock->map, clock->now, &deck->saved_position.tempos);
    shift_times(deck);
    context->number = old->context.number + 1;
    context->standby = false;
    deck->transport_jumped = true;
    // A song that is loaded later may keep these, after this deck has let go of its batch.
    wend_batch_use(&deck->route_owner, deck->owner);
    wend_batch_use(&deck->tempo_scale.scale_owner, deck->owner);
}
