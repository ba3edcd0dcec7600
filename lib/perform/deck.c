#include "perform/deck.h"

#include "perform/gameplay.h"
#include "perform/harmony.h"
#include "perform/readout.h"
#include "perform/track_notes.h"

#define CLOCK_PULSE (BEAT / 24)

static bool init_tracks(Deck *deck, Arena *arena)
{
    const WendSong *song = deck->context.song;
    const int32_t count = song->track_names.count;
    deck->tracks = ARENA_NEW(arena, TrackState, count);
    deck->track_readout = ARENA_NEW(arena, TrackReadout, count);
    bool ready = deck->tracks && deck->track_readout;
    for (int32_t i = 0; ready && i < count; i++) {
        ready = wend_track_init(&deck->tracks[i], &deck->context, i, arena);
    }
    deck->tracks_end = ready ? deck->tracks + count : NULL;
    return ready;
}

Deck *wend_deck_new(LoadedSong *loaded, SharedContext *shared)
{
    const WendSong *song = loaded->song;
    Arena *arena = &loaded->batch->arena;
    Deck *deck = ARENA_NEW(arena, Deck, 1);
    if (!deck) {
        return NULL;
    }
    DeckContext *context = &deck->context;
    *context = (DeckContext){.song = song,
                             .shared = shared,
                             .standby = true,
                             .clock = wend_clock(&shared->map, song->bar),
                             .master = wend_fader(),
                             .blank = {.size = sizeof(WendEvent), .song = &song->info},
                             .duck = 1};
    deck->loaded = loaded;
    deck->walk_history.slot_length = wend_song_ticks(song, song->walker.slot);
    deck->solo = EVERY_TRACK;
    deck->jumped = true;
    deck->stops_at = NEVER;
    deck->reported_coming.section = NOT_FOUND;
    deck->value_readout =
        ARENA_NEW(arena, _Atomic double, BUILT_IN_COUNT + song->param_names.count);
    deck->timer_readout = ARENA_NEW(arena, _Atomic Tick, song->param_names.count);
    wend_tempo_scale_init(&deck->tempo_scale, context);
    wend_judge_init(&deck->judge, song);
    context->tunes = wend_tune_cache_new(song, arena);
    if (!context->tunes || !deck->value_readout || !deck->timer_readout ||
        !wend_params_init(&deck->params, song, arena) ||
        !wend_conductor_init(&deck->conductor, song, &context->grid, deck->params.values, arena) ||
        !wend_chart_init(&deck->chart, context, &deck->judge, arena) ||
        !wend_walker_init(&deck->walker, &song->map, song->walker.start, arena) ||
        !init_tracks(deck, arena)) {
        return NULL;
    }
    context->values = deck->params.values;
    wend_keyboard_init(&deck->keyboard, context, deck->tracks);
    wend_cues_init(&deck->cues, context, deck->tracks, deck->params.values);
    wend_deck_publish(deck);
    return deck;
}

void wend_deck_release(Deck *deck)
{
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_batch_use(&track->steps_owner, NULL);
    }
    wend_batch_use(&deck->keyboard.recorder.owner, NULL);
    wend_batch_use(&deck->route_owner, NULL);
    wend_batch_use(&deck->tempo_scale.scale_owner, NULL);
    wend_batch_use(&deck->context.chord_owner, NULL);
    Batch *owner =
        deck->owner; // a copy, because the deck may be freed as soon as its batch is released
    wend_batch_use(&owner, NULL);
}

void wend_deck_interrupt(Deck *deck)
{
    wend_keyboard_silence(&deck->keyboard);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_track_interrupt(track);
    }
}

void wend_deck_set_paused(Deck *deck, bool paused)
{
    if (paused == deck->context.clock.paused) {
        return;
    }
    if (paused) {
        wend_keyboard_silence(&deck->keyboard);
    }
    for (TrackState *track = deck->tracks; paused && track < deck->tracks_end; track++) {
        if (!track->spec->info.plays_in_pause) {
            wend_track_interrupt(track);
        }
    }
    deck->context.clock.paused = paused;
    deck->transport_reported = false;
}

void wend_deck_stop(Deck *deck, const TrackState *spared)
{
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (track != spared) {
            wend_track_stop(track);
        }
    }
    wend_recorder_cancel(&deck->keyboard.recorder);
    wend_chart_clear(&deck->chart);
    wend_walk_history_clear(&deck->walk_history);
    deck->over = true;
}

void wend_deck_fade(Deck *deck, double to, Tick length)
{
    wend_ramp_move(&deck->context.master.fade, deck->context.clock.now, to, length);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_track_gain_changed(&track->gain, length);
    }
}

static void emit_trim(const DeckContext *context, const Trim *trim, Micros reached)
{
    WendEvent event = wend_context_event(context, WEND_EVENT_TRIM, NO_TRACK);
    event.text = trim->name;
    event.trim = (WendTrim){trim->kind, wend_ramp_at(&trim->ramp, reached),
                            (double)(reached - context->clock.micros) / SECOND};
    wend_context_emit(context, &event);
}

void wend_deck_follow_trim(Deck *deck, const Trim *trim, bool jumps)
{
    const Micros now = deck->context.clock.micros;
    if (jumps && !deck->leaving) {
        emit_trim(&deck->context, trim, now);
    }
    if (trim->ramp.end > now && !deck->leaving) {
        emit_trim(&deck->context, trim, trim->ramp.end);
    }
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (wend_trim_covers(trim, &track->spec->info)) {
            wend_track_gain_changed(&track->gain, !jumps);
        }
    }
}

void wend_deck_read_built_ins(Deck *deck)
{
    const DeckContext *context = &deck->context;
    double *values = deck->params.values;
    values[VALUE_SECONDS] = (double)context->clock.song_micros / SECOND;
    values[VALUE_BAR] = (double)wend_grid_bar_number(&context->grid, context->clock.song_now);
    values[VALUE_STREAK] = deck->judge.streak;
    values[VALUE_LEVEL] = deck->judge.level;
    values[VALUE_SCORE] = (double)deck->judge.score;
}

void wend_deck_clear_solo(Deck *deck)
{
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        track->soloed = false;
    }
}

// A solo is heard even if it is muted.
void wend_deck_update_silences(Deck *deck)
{
    deck->solo = EVERY_TRACK;
    for (const TrackState *track = deck->tracks;
         track < deck->tracks_end && deck->solo == EVERY_TRACK; track++) {
        deck->solo = track->soloed ? track->index : EVERY_TRACK;
    }
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_track_silence(track, deck->solo == EVERY_TRACK ? track->muted : !track->soloed);
    }
}

static inline void move_to(Deck *deck, Tick tick)
{
    wend_clock_move(&deck->context.clock, tick);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (track->active.due <= tick) {
            wend_active_notes_release(&track->active, &deck->context, tick);
            wend_track_unlock(track);
        }
    }
}

void wend_deck_move(Deck *deck, Tick tick)
{
    move_to(deck, tick);
}

static void emit_pulses(Deck *deck)
{
    const DeckContext *context = &deck->context;
    const Tick now = context->clock.song_now;
    const Tick in_bar = now - wend_grid_bar_start(&context->grid, now);
    const Tick next_beat = now + MIN(BEAT - in_bar % BEAT, context->grid.bar - in_bar);
    const Tick next_clock =
        context->shared->emits_clock ? now + CLOCK_PULSE - now % CLOCK_PULSE : NEVER;
    deck->pulse_due = MIN(next_beat, next_clock);
    if (next_clock == now + CLOCK_PULSE) {
        wend_context_emit_text(context, WEND_EVENT_CLOCK, NO_TRACK, NULL);
    }
    if (in_bar % BEAT != 0) {
        return;
    }
    WendEvent event;
    wend_context_init_event(context, &event, WEND_EVENT_BAR, NO_TRACK);
    event.metronome =
        (WendMetronome){wend_grid_bar_number(&context->grid, now), (int32_t)(in_bar / BEAT) + 1};
    if (in_bar == 0) {
        wend_context_emit(context, &event);
    }
    event.type = WEND_EVENT_BEAT;
    wend_context_emit(context, &event);
}

static Tick chord_due(const Deck *deck)
{
    return deck->leaving || deck->over ? NEVER : deck->context.chord_due;
}

// The first tune that is heard leads. If all are silent, the chords go on as if the first were not.
static void choose_lead(Deck *deck)
{
    DeckContext *context = &deck->context;
    const ClipPicker *lead = NULL;
    for (int32_t i = 0; context->tunes->count && i < context->song->first_cue; i++) {
        const ClipPicker *picker = &deck->tracks[i].picker;
        if (picker->clip && picker->clip->tune &&
            (!lead || (wend_clip_picker_is_heard(picker) && !wend_clip_picker_is_heard(lead)))) {
            lead = picker;
        }
    }
    const TuneRules *rules = lead ? lead->clip->tune : NULL;
    wend_harmony_set_lead(
        context, rules
                     ? (PlacedTune){rules, &rules->specs[context->grid.meter->index], lead->origin}
                     : (PlacedTune){0});
}

static void emit_chord(Deck *deck)
{
    if (chord_due(deck) <= deck->context.clock.song_now) {
        wend_harmony_emit_change(&deck->context);
    }
}

static bool has_walked_slots_to_play(const Deck *deck)
{
    return deck->walk_history.unfinished < deck->walk_history.count;
}

// In the song's time, as if that were running; or NEVER.
static Tick next_note(const TrackState *track)
{
    if (track->note_due == NEVER || wend_track_is_paused(track)) {
        return NEVER;
    }
    return track->note_due - wend_track_lead(track);
}

static void play_notes_at(Deck *deck, Tick tick)
{
    const Clock *clock = &deck->context.clock;
    move_to(deck, tick);
    if (!clock->paused && deck->pulse_due <= clock->song_now) {
        emit_pulses(deck);
    }
    if (!clock->paused) {
        emit_chord(deck);
    }
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (next_note(track) <= clock->song_now) {
            wend_track_run(track, &deck->walk_history);
        }
    }
    if (!clock->paused && has_walked_slots_to_play(deck)) {
        wend_deck_play_walked_slots(deck);
    }
    if (deck->walk_history.count > 0) {
        deck->context.state_version++; // a save lists the walked slots that may still sound
    }
}

static inline Tick notes_due(const Deck *deck)
{
    const DeckContext *context = &deck->context;
    const bool paused = context->clock.paused;
    Tick off = NEVER;
    Tick on = deck->leaving || paused ? NEVER : MIN(deck->pulse_due, chord_due(deck));
    for (const TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        const Tick note = next_note(track);
        off = MIN(off, track->active.due);
        on = MIN(on, note);
    }
    if (!paused && has_walked_slots_to_play(deck)) {
        const Tick walked = wend_walk_history_due(&deck->walk_history, &context->grid);
        on = MIN(on, walked);
    }
    return MIN(off, on + wend_clock_offset(&context->clock));
}

Tick wend_deck_notes_due(const Deck *deck)
{
    return notes_due(deck);
}

// Every note passes through this loop twice, so its steps are inline.
void wend_deck_play_notes(Deck *deck, Tick from, Tick until)
{
    for (;;) {
        const Tick due = notes_due(deck);
        const Tick tick = MAX(due, from);
        if (tick >= until) {
            return;
        }
        play_notes_at(deck, tick);
        from = tick + 1;
    }
}

static void emit_transport(Deck *deck)
{
    const DeckContext *context = &deck->context;
    WendEvent event = wend_context_event(context, WEND_EVENT_TRANSPORT, NO_TRACK);
    event.transport =
        (WendTransport){context->clock.song_now, context->clock.paused, deck->transport_jumped};
    wend_context_emit(context, &event);
    deck->transport_reported = true;
    deck->transport_jumped = false;
}

void wend_deck_emit_section(const Deck *deck, bool arrived)
{
    const Section *section = wend_conductor_section(&deck->conductor);
    if (!section) {
        return;
    }
    const WendReason reason = deck->conductor.present.reason;
    const bool falls_back = reason == WEND_REASON_FALLBACK;
    WendEvent event = wend_context_event(&deck->context, WEND_EVENT_SECTION, NO_TRACK);
    event.text = section->info.name;
    event.choice = (WendChoice){
        arrived && !falls_back && reason != WEND_REASON_FORM ? WEND_REASON_START : reason,
        falls_back ? NULL : section->info.when, 1};
    wend_context_emit(&deck->context, &event);
}

static void emit_form(Deck *deck, FormChange change)
{
    const Conductor *conductor = &deck->conductor;
    if (change.section || change.jump || deck->reloaded) {
        wend_deck_emit_section(deck, change.jump || !change.section);
    }
    deck->reloaded = false;
    if (change.mix) {
        WendEvent event = wend_context_event(&deck->context, WEND_EVENT_MIX, NO_TRACK);
        event.mix.bars = conductor->mix_bars;
        wend_context_emit(&deck->context, &event);
    }
}

void wend_deck_emit_upcoming(Deck *deck, const SectionChange *coming)
{
    const Section *sections = deck->context.song->sections;
    const SectionChange *reported = &deck->reported_coming;
    if (reported->section != NOT_FOUND && reported->section != coming->section) {
        wend_context_emit_upcoming(&deck->context, NO_TRACK, sections[reported->section].info.name,
                                   reported->at, true);
    }
    if (coming->section != NOT_FOUND &&
        (coming->section != reported->section || coming->at != reported->at)) {
        wend_context_emit_upcoming(&deck->context, NO_TRACK, sections[coming->section].info.name,
                                   coming->at, false);
    }
    deck->reported_coming = *coming;
}

static FormChange step_form(Deck *deck)
{
    DeckContext *context = &deck->context;
    Conductor *conductor = &deck->conductor;
    FormChange change = wend_conductor_step(conductor, context->clock.song_now);
    change.jump = deck->jumped;
    change.start = deck->jumped && context->clock.song_now == 0;
    deck->jumped = false;
    context->clock.bar = context->grid.bar;
    if (change.jump || change.meter || change.restart) {
        wend_context_harmony_changed(context);
    }
    if (change.section || !deck->tempo_scale.tempo) {
        wend_tempo_scale_enter(&deck->tempo_scale, wend_conductor_section(conductor));
    }
    wend_tempo_scale_step(&deck->tempo_scale);
    return change;
}

static void plan_ahead(Deck *deck, FormChange change)
{
    const Conductor *conductor = &deck->conductor;
    if (change.section && deck->reported_coming.section == conductor->present.section) {
        deck->reported_coming.section = NOT_FOUND; // it has begun
    }
    wend_deck_emit_upcoming(deck, &conductor->coming);
    wend_cues_set_lead_in(&deck->cues, INTO_SECTION, conductor->coming.lead_in);
    wend_cues_set_lead_in(&deck->cues, INTO_MIX, conductor->mix_lead_in);
    wend_cues_watch(&deck->cues);
}

static void advance_lineages(Deck *deck, FormChange change)
{
    const DeckContext *context = &deck->context;
    const Tick now = context->clock.song_now;
    if (change.jump || wend_grid_bar_start(&context->grid, now) == now) {
        for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
            wend_lineages_advance(&track->lineages, now, context->grid.bar,
                                  &context->shared->watchdog);
        }
    }
}

void wend_deck_catch_up(Deck *deck, Tick song_now)
{
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_lineages_advance(&track->lineages, song_now, song_now, &(Watchdog){0});
    }
}

// A pause reaches no sync point, so the tracks that play through it read their conditions at once.
static void arrange_in_pause(Deck *deck)
{
    const double *values = deck->params.values;
    for (int32_t i = 0; !deck->over && i < deck->context.song->first_cue; i++) {
        TrackState *track = &deck->tracks[i];
        if (!wend_track_is_paused(track)) {
            wend_clip_picker_read(&track->picker, values);
            wend_track_arrange(track, values, (FormChange){.jump = !track->picker.clip});
        }
    }
    if (!deck->leaving && !deck->over) {
        wend_cues_watch(&deck->cues);
    }
    wend_cues_step(&deck->cues);
}

void wend_deck_arrange(Deck *deck)
{
    const DeckContext *context = &deck->context;
    const bool in_charge = !deck->leaving && !deck->over && !context->clock.paused;
    FormChange change = {0};
    wend_params_step(&deck->params, context);
    if (in_charge) {
        wend_deck_step_gameplay(deck);
        wend_deck_read_built_ins(deck);
        change = step_form(deck);
    }
    wend_key_chords_step(&deck->keyboard.chords);
    if (!deck->leaving) {
        wend_tempo_scale_emit_changes(&deck->tempo_scale);
    }
    if (!deck->transport_reported && !deck->leaving) {
        emit_transport(deck);
    }
    if (context->clock.paused) {
        choose_lead(deck);
        emit_chord(deck);
        if (context->song->plays_in_pause) {
            arrange_in_pause(deck);
        }
        return;
    }
    if (!deck->leaving) {
        emit_pulses(deck);
    }
    if (in_charge) {
        emit_form(deck, change);
        plan_ahead(deck, change);
        advance_lineages(deck, change);
    }
    for (int32_t i = 0; !deck->over && i < context->song->first_cue; i++) {
        wend_track_arrange(&deck->tracks[i], deck->params.values, change);
    }
    choose_lead(deck);
    emit_chord(deck);
    wend_recorder_step(&deck->keyboard.recorder);
    wend_cues_step(&deck->cues);
}

static void play_track(Deck *deck, TrackState *track)
{
    const WendTrackInfo *info = &track->spec->info;
    wend_track_expect_exit(track, deck->params.values, &deck->conductor, deck->stops_at);
    if (info->has_audio) {
        wend_track_run_audio(track, deck->leaving || deck->over ? NULL : &deck->conductor);
    }
    if (info->chart && deck->leaving) {
        track->front->cursor.due = NEVER; // taps go to the new song
    } else if (info->chart) {
        wend_clip_instance_run(track->front, &deck->walk_history, wend_chart_announce,
                               &(ChartTarget){&deck->chart, track});
    } else {
        wend_track_run(track, &deck->walk_history);
    }
}

void wend_deck_play(Deck *deck)
{
    const DeckContext *context = &deck->context;
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_track_run_levels(track, deck->params.values, deck->walk_history.count);
    }
    if (!context->clock.paused) {
        wend_chart_sound_hits(&deck->chart);
    }
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (!wend_track_is_paused(track)) {
            play_track(deck, track);
        }
    }
    if (!context->clock.paused) {
        wend_deck_play_walked_slots(deck);
        wend_keyboard_play(&deck->keyboard);
    }
}

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

// The song's next time at which a condition that reads `seconds` may change, or NEVER.
static Micros next_threshold(const Deck *deck)
{
    const WendSong *song = deck->context.song;
    const Clock *clock = &deck->context.clock;
    const double *values = deck->params.values;
    Micros change = NEVER;
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        change = earlier(
            change, wend_condition_next_change(song->sections[i].when, values, clock->song_micros));
    }
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        change =
            earlier(change, wend_condition_next_change(track->when, values, clock->song_micros));
        for (int32_t i = 0; track->sync.amount == 0 && i < track->clip_count; i++) {
            change = earlier(change, wend_condition_next_change(track->clips[i].when, values,
                                                                clock->song_micros));
        }
    }
    return change;
}

// Conditions are read at each decision. Only `seconds` changes in between.
static Tick change_of_seconds(const Deck *deck)
{
    const Clock *clock = &deck->context.clock;
    const Micros change = next_threshold(deck);
    return change == NEVER
               ? NEVER
               : wend_tempo_map_tick(clock->map, change + clock->micros - clock->song_micros);
}

// The next thing on the song's own time, which stands still while it is paused.
static Tick song_due(const Deck *deck)
{
    const DeckContext *context = &deck->context;
    const Grid *grid = &context->grid;
    const Tick now = context->clock.song_now;
    Tick due = wend_grid_bar_start(grid, now) + grid->bar;
    due = earlier(due, wend_cues_due(&deck->cues));
    due = earlier(due, wend_conductor_due(&deck->conductor, now));
    due = earlier(due, wend_tempo_scale_due(&deck->tempo_scale));
    for (const TrackState *track = deck->tracks;
         !deck->over && track < deck->tracks + context->song->first_cue; track++) {
        due = earlier(due, wend_clip_picker_due(&track->picker, grid, wend_track_now(track)) -
                               track->preview);
    }
    return due + wend_clock_offset(&context->clock);
}

Tick wend_deck_due(const Deck *deck)
{
    const Clock *clock = &deck->context.clock;
    Tick due = earlier(clock->ramp.next_step, wend_params_due(&deck->params, clock));
    due = earlier(due, wend_keyboard_due(&deck->keyboard));
    if (!clock->paused) {
        due = earlier(due, song_due(deck));
    }
    if (!clock->paused && !deck->leaving && !deck->over) {
        due = earlier(due, wend_deck_gameplay_due(deck));
        due = earlier(due, deck->context.song->reads_seconds ? change_of_seconds(deck) : NEVER);
    }
    for (const TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        due = earlier(due, wend_track_due(track));
    }
    return due;
}
