// Putting a deck somewhere: by `seek`, or in the place of another song.
#include "perform/deck.h"

#include "save/serialize.h"

// Bounds the time that a seek takes on the audio thread. It counts conditions read, roughly.
enum {
    REHEARSAL_BUDGET = 200000,
};

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

// Makes the choices that are due now, and returns when the next are.
static Tick rehearse_instant(Deck *deck, bool first, int64_t *budget)
{
    const DeckContext *stage = &deck->stage;
    const Grid *grid = &stage->grid;
    const Tick now = stage->clock.song_now;
    wend_deck_read_built_ins(deck);
    FormChange turn = wend_conductor_step(&deck->conductor, now);
    turn.jump = first;
    Tick due = earlier(wend_grid_bar_start(grid, now) + grid->bar,
                       wend_conductor_due(&deck->conductor, now));
    *budget -= 1 + (int64_t)stage->song->info.section_count;
    for (TrackState *part = deck->parts; part < deck->parts + stage->song->first_cue; part++) {
        wend_clip_picker_step(&part->picker, grid, deck->params.values, turn, wend_track_now(part));
        due = earlier(due, wend_clip_picker_due(&part->picker, grid, wend_track_now(part)) -
                               part->preview);
        *budget -= part->track->clip_count;
    }
    return due;
}

static void forget_draws(Deck *deck)
{
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        part->picker.clip = NULL;
        part->picker.end = NEVER;
    }
}

// Has `tempos` go on as the section that is playing would. A wave counts as its middle.
static void rehearse_tempo(const Deck *deck, TempoMap *tempos)
{
    const TempoPlan *plan =
        wend_tempo_scale_tempo_of(&deck->setting, wend_conductor_section(&deck->conductor));
    const Tempo tempo = (plan->from + plan->to) / 2;
    if (tempo != wend_tempo_map_tempo(tempos)) {
        wend_tempo_map_set(tempos, deck->stage.clock.song_now, tempo);
    }
}

static Tick next_threshold(const Deck *deck, const TempoMap *tempos)
{
    const Micros micros = deck->stage.song->reads_seconds ? wend_deck_next_threshold(deck) : NEVER;
    return micros == NEVER ? NEVER : wend_tempo_map_tick(tempos, micros);
}

// Sections, mixes and draws each depend on those before. So they are made again, without sound.
static void rehearse(Deck *deck, Moment goal)
{
    Conductor *conductor = &deck->conductor;
    Clock *clock = &deck->stage.clock;
    wend_conductor_rewind(conductor);
    forget_draws(deck);
    TempoMap tempos;
    wend_tempo_map_init(&tempos, deck->setting.base_tempo.from);
    Tick now = 0;
    for (int64_t budget = REHEARSAL_BUDGET;
         now < wend_tempo_map_resolve(&tempos, goal) && budget > 0;) {
        wend_clock_seek(clock, now, &tempos);
        const Tick due = rehearse_instant(deck, now == 0, &budget);
        rehearse_tempo(deck, &tempos);
        now = earlier(due, next_threshold(deck, &tempos));
    }
    const Tick destination = wend_tempo_map_resolve(&tempos, goal);
    wend_clock_seek(clock, destination, &tempos);
    clock->bar = deck->stage.grid.bar;
    if (now < destination) { // too far: what was playing goes on, and the rest starts afresh
        forget_draws(deck);
        conductor->coming = NO_CHANGE;
        conductor->ends = conductor->ends == NEVER ? NEVER : MAX(conductor->ends, destination);
    }
}

void wend_deck_seek(Deck *deck, Moment destination)
{
    const Section *section = wend_conductor_section(&deck->conductor);
    wend_deck_foretell(deck, &NO_CHANGE);
    wend_cues_clear(&deck->cues);
    wend_deck_break_off(deck);
    for (TrackState *part = deck->parts + deck->stage.song->first_cue; part < deck->parts_end;
         part++) {
        wend_track_stop(part);
    }
    rehearse(deck, destination);
    if (wend_conductor_section(&deck->conductor) != section) {
        wend_tempo_scale_enter(&deck->setting, wend_conductor_section(&deck->conductor));
    }
    wend_judge_restart(&deck->judge, &deck->stage.clock);
    wend_walk_history_clear(&deck->strides);
    wend_chart_clear(&deck->chart);
    deck->jumped = deck->transport_jumped = true;
    deck->transport_told = false;
}

static void inherit_mix(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->stage.song;
    deck->stage.master.volume = old->stage.master.volume;
    deck->stage.master.has_volume = old->stage.master.has_volume;
    for (const TrackState *part = old->parts; part < old->parts_end; part++) {
        const int32_t match = wend_song_match_track(old->stage.song, part->index, song);
        if (match != NOT_FOUND) {
            deck->parts[match].muted = part->muted;
            deck->solo = old->solo == part->index ? match : deck->solo;
        }
    }
    wend_deck_update_silences(deck);
    for (TrackState *part = deck->parts; deck->stage.master.has_volume && part < deck->parts_end;
         part++) {
        wend_track_touch_gain(part, 0);
    }
}

static void inherit_player(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->stage.song;
    deck->judge.streak = old->judge.streak;
    deck->judge.level = MIN(old->judge.level, song->judge.level_count);
    deck->judge.score = old->judge.score;
    deck->judge.automatic = old->judge.automatic;
    wend_judge_restart(&deck->judge, &deck->stage.clock);
    deck->chart.last_id = old->chart.last_id;
    if (song->map.path_names.count > 0 && song->map.shape == old->stage.song->map.shape) {
        wend_walker_inherit(&deck->walker, &old->walker);
        deck->route_command = old->route_command;
        wend_batch_use(&deck->route_owner, old->route_owner);
    }
}

// With another meter the same bar is at another time.
static void keep_place(Deck *deck, const Deck *old)
{
    const DeckContext *before = &old->stage;
    const Tick bar = deck->stage.song->bar;
    const Tick now = bar == before->song->bar
                         ? before->clock.song_now
                         : (wend_grid_bar_number(&before->grid, before->clock.song_now) - 1) * bar;
    wend_tempo_scale_inherit(&deck->setting, &old->setting);
    rehearse(deck, (Moment){false, now});
    const Grid rehearsed = deck->stage.grid;
    if (now == before->clock.song_now) {
        deck->stage.clock.song_micros = before->clock.song_micros;
        wend_conductor_inherit(&deck->conductor, &old->conductor, now);
    }
    if (rehearsed.origin != deck->stage.grid.origin || rehearsed.meter != deck->stage.grid.meter) {
        forget_draws(deck);
    }
    deck->stage.clock.bar = deck->stage.grid.bar;
    deck->transport_jumped = now != before->clock.song_now;
    wend_cues_inherit(&deck->cues, &old->cues);
}

void wend_deck_take_over(Deck *deck, Deck *old, bool keeps_place)
{
    DeckContext *stage = &deck->stage;
    stage->number = old->stage.number + 1;
    stage->clock.now = old->stage.clock.now;
    stage->clock.micros = old->stage.clock.micros;
    deck->transport_jumped = true;
    wend_params_inherit(&deck->params, stage->song, &old->params, old->stage.song);
    inherit_player(deck, old);
    if (keeps_place) {
        keep_place(deck, old);
        wend_judge_restart(&deck->judge, &stage->clock);
    }
    inherit_mix(deck, old);
    stage->muffled = false;

    wend_deck_foretell(old, &NO_CHANGE);
    wend_cues_clear(&old->cues);
    wend_chart_clear(&old->chart);
    old->stage.clock.ramp.next_step = NEVER;
    old->leaving = true;
}

void wend_deck_resume(Deck *deck, const Deck *old)
{
    DeckContext *stage = &deck->stage;
    Clock *clock = &stage->clock;
    clock->now = old->stage.clock.now;
    clock->micros = old->stage.clock.micros;
    clock->song_now = deck->bookmark.song_now;
    clock->song_micros = deck->bookmark.song_micros;
    wend_tempo_map_resume(clock->map, clock->now, &deck->bookmark.tempos);
    wend_serialize_deck(deck, &(Archive){.to = {clock->now, clock->micros}});
    stage->number = old->stage.number + 1;
    stage->muffled = false;
    deck->transport_jumped = true;
    // A song that is loaded later may keep these, after this deck has let go of its batch.
    wend_batch_use(&deck->route_owner, deck->owner);
    wend_batch_use(&deck->setting.scale_owner, deck->owner);
}
