#include "perform/deck.h"

static bool init_parts(Deck *deck, Arena *arena)
{
    const WendSong *song = deck->stage.song;
    const int32_t count = song->track_names.count;
    deck->parts = ARENA_NEW(arena, TrackState, count);
    deck->track_readout = ARENA_NEW(arena, TrackReadout, count);
    bool ready = deck->parts && deck->track_readout;
    for (int32_t i = 0; ready && i < count; i++) {
        ready = wend_track_init(&deck->parts[i], &deck->stage, i, arena);
    }
    deck->parts_end = ready ? deck->parts + count : NULL;
    return ready;
}

Deck *wend_deck_new(LoadedSong *loading, SharedContext *venue)
{
    const WendSong *song = loading->song;
    Arena *arena = &loading->batch->arena;
    Deck *deck = ARENA_NEW(arena, Deck, 1);
    if (!deck) {
        return NULL;
    }
    DeckContext *stage = &deck->stage;
    *stage = (DeckContext){.song = song,
                           .venue = venue,
                           .muffled = true,
                           .clock = wend_clock(&venue->map, song->bar),
                           .master = wend_fader(),
                           .blank = {.size = sizeof(WendEvent), .song = &song->info},
                           .duck = 1};
    deck->loading = loading;
    deck->strides.slot_length = wend_song_ticks(song, song->walker.slot);
    deck->solo = EVERY_TRACK;
    deck->jumped = true;
    deck->told_coming.section = NOT_FOUND;
    deck->value_readout =
        ARENA_NEW(arena, _Atomic double, BUILT_IN_COUNT + song->param_names.count);
    wend_tempo_scale_init(&deck->setting, stage);
    wend_judge_init(&deck->judge, song);
    if (!deck->value_readout || !wend_params_init(&deck->params, song, arena) ||
        !wend_conductor_init(&deck->conductor, song, &stage->grid, deck->params.values, arena) ||
        !wend_chart_init(&deck->chart, stage, &deck->judge, arena) ||
        !wend_walker_init(&deck->walker, &song->map, song->walker.start, arena) ||
        !init_parts(deck, arena)) {
        return NULL;
    }
    wend_cues_init(&deck->cues, stage, deck->parts, deck->params.values);
    wend_deck_publish(deck);
    return deck;
}

void wend_deck_release(Deck *deck)
{
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_batch_use(&part->steps_owner, NULL);
    }
    wend_batch_use(&deck->route_owner, NULL);
    wend_batch_use(&deck->setting.scale_owner, NULL);
    Batch *owner = deck->owner; // a copy, because the deck may be freed as soon as it lets go
    wend_batch_use(&owner, NULL);
}

void wend_deck_break_off(Deck *deck)
{
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_track_break_off(part);
    }
}

void wend_deck_stop(Deck *deck, const TrackState *spared)
{
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        if (part != spared) {
            wend_track_stop(part);
        }
    }
    wend_chart_clear(&deck->chart);
    wend_walk_history_clear(&deck->strides);
    deck->over = true;
}

void wend_deck_fade(Deck *deck, double to, Tick length)
{
    wend_ramp_move(&deck->stage.master.fade, deck->stage.clock.now, to, length);
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_track_touch_gain(part, length);
    }
}

void wend_deck_read_built_ins(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    double *values = deck->params.values;
    values[VALUE_SECONDS] = (double)stage->clock.song_micros / SECOND;
    values[VALUE_BAR] = (double)wend_grid_bar_number(&stage->grid, stage->clock.song_now);
    values[VALUE_STREAK] = deck->judge.streak;
    values[VALUE_LEVEL] = deck->judge.level;
    values[VALUE_SCORE] = (double)deck->judge.score;
}

void wend_deck_publish(Deck *deck)
{
    for (int32_t i = 0; i < BUILT_IN_COUNT + deck->stage.song->param_names.count; i++) {
        atomic_store_explicit(&deck->value_readout[i], deck->params.values[i],
                              memory_order_relaxed);
    }
    for (const TrackState *part = deck->parts; part < deck->parts_end; part++) {
        const ClipInstance *front = part->front;
        TrackReadout *readout = &deck->track_readout[part->index];
        const int32_t clip = front->live && front->wanted
                                 ? (int32_t)(front->reel.clip - part->track->clips)
                                 : NOT_FOUND;
        atomic_store_explicit(&readout->clip, clip, memory_order_relaxed);
        atomic_store_explicit(&readout->muted, part->muted, memory_order_relaxed);
        atomic_store_explicit(&readout->volume, part->sides[front->side].fader.volume.to,
                              memory_order_relaxed);
    }
}

static void tell_of_transport(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    WendEvent event = wend_context_event(stage, WEND_EVENT_TRANSPORT, NO_TRACK);
    event.transport =
        (WendTransport){stage->clock.song_now, stage->clock.paused, deck->transport_jumped};
    wend_context_emit(stage, &event);
    deck->transport_told = true;
    deck->transport_jumped = false;
}

void wend_deck_tell_of_section(const Deck *deck, bool arrived)
{
    const Section *section = wend_conductor_section(&deck->conductor);
    if (!section) {
        return;
    }
    const WendReason reason = deck->conductor.present.reason;
    const bool falls_back = reason == WEND_REASON_FALLBACK;
    WendEvent event = wend_context_event(&deck->stage, WEND_EVENT_SECTION, NO_TRACK);
    event.text = section->info.name;
    event.choice = (WendChoice){arrived && !falls_back ? WEND_REASON_START : reason,
                                falls_back ? NULL : section->info.when, 1};
    wend_context_emit(&deck->stage, &event);
}

static void tell_of_form(Deck *deck, FormChange turn)
{
    const Conductor *conductor = &deck->conductor;
    if (turn.section || turn.jump) {
        wend_deck_tell_of_section(deck, turn.jump);
    }
    if (turn.mix) {
        WendEvent event = wend_context_event(&deck->stage, WEND_EVENT_MIX, NO_TRACK);
        event.mix.bars = conductor->mix_bars;
        wend_context_emit(&deck->stage, &event);
    }
}

void wend_deck_foretell(Deck *deck, const SectionChange *coming)
{
    const Section *sections = deck->stage.song->sections;
    const SectionChange *told = &deck->told_coming;
    if (told->section != NOT_FOUND && told->section != coming->section) {
        wend_context_foretell(&deck->stage, NO_TRACK, sections[told->section].info.name, told->at,
                              true);
    }
    if (coming->section != NOT_FOUND &&
        (coming->section != told->section || coming->at != told->at)) {
        wend_context_foretell(&deck->stage, NO_TRACK, sections[coming->section].info.name,
                              coming->at, false);
    }
    deck->told_coming = *coming;
}

static FormChange conduct(Deck *deck)
{
    DeckContext *stage = &deck->stage;
    Conductor *conductor = &deck->conductor;
    FormChange turn = wend_conductor_step(conductor, stage->clock.song_now);
    turn.jump = deck->jumped;
    deck->jumped = false;
    stage->clock.bar = stage->grid.bar;
    if (turn.section || !deck->setting.tempo) {
        wend_tempo_scale_enter(&deck->setting, wend_conductor_section(conductor));
    }
    wend_tempo_scale_step(&deck->setting);
    return turn;
}

static void look_ahead(Deck *deck, FormChange turn)
{
    const Conductor *conductor = &deck->conductor;
    if (turn.section && deck->told_coming.section == conductor->present.section) {
        deck->told_coming.section = NOT_FOUND; // it has come
    }
    wend_deck_foretell(deck, &conductor->coming);
    wend_cues_lead(&deck->cues, INTO_SECTION, conductor->coming.lead_in);
    wend_cues_lead(&deck->cues, INTO_MIX, conductor->mix_lead_in);
    wend_cues_watch(&deck->cues);
}

void wend_deck_arrange(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    const bool leads = !deck->leaving && !deck->over && !stage->clock.paused;
    FormChange turn = {0};
    wend_params_step(&deck->params, stage);
    if (leads) {
        wend_deck_step_player(deck);
        wend_deck_read_built_ins(deck);
        turn = conduct(deck);
    }
    if (!deck->leaving) {
        wend_tempo_scale_tell(&deck->setting);
    }
    if (!deck->transport_told && !deck->leaving) {
        tell_of_transport(deck);
    }
    if (stage->clock.paused) {
        return;
    }
    if (!deck->leaving) {
        wend_deck_tell_of_pulses(deck);
    }
    if (leads) {
        tell_of_form(deck, turn);
        look_ahead(deck, turn);
    }
    for (int32_t i = 0; !deck->over && i < stage->song->first_cue; i++) {
        wend_track_arrange(&deck->parts[i], deck->params.values, turn);
    }
    wend_cues_step(&deck->cues);
}

static void play_part(Deck *deck, TrackState *part)
{
    const WendTrackInfo *info = &part->track->info;
    if (info->has_audio) {
        wend_track_run_audio(part, deck->leaving || deck->over ? NULL : &deck->conductor);
    }
    if (info->chart && deck->leaving) {
        part->front->reel.due = NEVER; // there is nobody to play it
    } else if (info->chart) {
        wend_clip_instance_run(part->front, &deck->strides, wend_chart_announce,
                               &(Announcer){&deck->chart, part});
    } else {
        wend_track_run(part, &deck->strides);
    }
}

void wend_deck_play(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_track_report_gains(part, deck->params.values);
        if (part->track->controller_count > 0) {
            wend_track_run_controls(part, deck->params.values, &deck->strides);
        }
    }
    if (stage->clock.paused) {
        return;
    }
    wend_chart_sound_hits(&deck->chart);
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        play_part(deck, part);
    }
    wend_deck_play_walked_slots(deck);
}

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

Micros wend_deck_next_threshold(const Deck *deck)
{
    const WendSong *song = deck->stage.song;
    const Clock *clock = &deck->stage.clock;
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
    const Clock *clock = &deck->stage.clock;
    const Micros change = wend_deck_next_threshold(deck);
    return change == NEVER
               ? NEVER
               : wend_tempo_map_tick(clock->map, change + clock->micros - clock->song_micros);
}

// The next thing on the song's own time, which stands still while it is paused.
static Tick song_due(const Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    const Grid *grid = &stage->grid;
    const Tick now = stage->clock.song_now;
    Tick due = wend_grid_bar_start(grid, now) + grid->bar;
    due = earlier(due, wend_cues_due(&deck->cues));
    due = earlier(due, wend_conductor_due(&deck->conductor, now));
    due = earlier(due, wend_tempo_scale_due(&deck->setting));
    for (const TrackState *part = deck->parts;
         !deck->over && part < deck->parts + stage->song->first_cue; part++) {
        due = earlier(due, wend_clip_picker_due(&part->picker, grid, wend_track_now(part)) -
                               part->preview);
    }
    return due + wend_clock_lead(&stage->clock);
}

Tick wend_deck_due(const Deck *deck)
{
    const Clock *clock = &deck->stage.clock;
    Tick due = earlier(clock->ramp.next_step, wend_params_due(&deck->params, clock));
    if (!clock->paused) {
        due = earlier(due, song_due(deck));
    }
    if (!clock->paused && !deck->leaving && !deck->over) {
        due = earlier(due, wend_deck_player_due(deck));
        due = earlier(due, deck->stage.song->reads_seconds ? change_of_seconds(deck) : NEVER);
    }
    for (const TrackState *part = deck->parts; part < deck->parts_end; part++) {
        due = earlier(due, wend_track_due(part));
    }
    return due;
}
