#include "perform/performer.h"

bool wend_performer_init(Performer *performer, const WendSong *song, Arena *arena, EventSink sink,
                         void *user)
{
    *performer = (Performer){
        .stage = {.song = song,
                  .grid = wend_grid(song),
                  .scale = &song->scale,
                  .sink = sink,
                  .user = user},
        .strides.slot_length = wend_song_ticks(song, song->walker.slot),
        .master = wend_fader(),
        .parts = ARENA_NEW(arena, Part, song->track_names.count),
        .part_count = song->track_names.count,
        .solo = EVERY_TRACK,
        .ending = {.limit = NEVER, .fallback = NEVER, .faded_at = NEVER},
        .fresh_start = true,
    };
    wend_clock_init(&performer->stage.clock, song->tempo, song->bar);
    wend_judge_init(&performer->judge, song);
    bool ready = performer->parts &&
                 wend_chart_init(&performer->chart, &performer->stage, &performer->judge, arena) &&
                 wend_params_init(&performer->params, song, arena) &&
                 wend_walker_init(&performer->walker, &song->map, song->walker.start, arena);
    for (int32_t i = 0; ready && i < performer->part_count; i++) {
        ready =
            wend_part_init(&performer->parts[i], &performer->stage, &performer->master, i, arena);
    }
    return ready;
}

void wend_performer_add(Performer *performer, Batch *batch)
{
    if (performer->ending.finished) {
        wend_batch_use(&batch, NULL);
        return;
    }
    if (batch->has_ending) {
        performer->ending.expected = true;
        performer->ending.expected_at = batch->ending;
    }
    wend_agenda_add(&performer->agenda, batch);
}

static Tick length_limit(const Ending *ending)
{
    return ending->limit != NEVER || ending->expected ? ending->limit : ending->fallback;
}

Tick wend_performer_expected_end(const Performer *performer)
{
    const Ending *ending = &performer->ending;
    const TempoMap *map = &performer->stage.clock.map;
    const Tick scripted =
        ending->expected ? wend_tempo_map_resolve(map, ending->expected_at) : NEVER;
    return MIN(length_limit(ending), scripted);
}

void wend_performer_release_all(Performer *performer)
{
    for (int32_t i = 0; i < performer->part_count; i++) {
        wend_voices_release(&performer->parts[i].voices, &performer->stage, NEVER);
    }
}

// Tells of the meter, tempo and scale once the commands of this instant have settled them.
static void announce(Performer *performer)
{
    const Stage *stage = &performer->stage;
    if (!performer->begun) {
        WendEvent event = wend_stage_event(stage, WEND_EVENT_METER, NO_TRACK);
        event.meter = (WendMeter){stage->song->info.meter_count, stage->song->info.meter_unit};
        wend_stage_emit(stage, &event);
    }
    const Tempo tempo = wend_tempo_map_tempo(&stage->clock.map);
    if (tempo != performer->announced_tempo) {
        WendEvent event = wend_stage_event(stage, WEND_EVENT_TEMPO, NO_TRACK);
        event.tempo.bpm = (double)tempo / ONE_BPM;
        wend_stage_emit(stage, &event);
    }
    if (!performer->scale_announced) {
        WendEvent event = wend_stage_event(stage, WEND_EVENT_SCALE, NO_TRACK);
        event.text = stage->scale->name;
        event.scale = wend_scale_signature(stage->scale);
        stage->sink(stage->user, &event, performer->scale_owner);
    }
    performer->begun = true;
    performer->announced_tempo = tempo;
    performer->scale_announced = true;
}

void wend_performer_finish(Performer *performer, bool ring_out, const char *command)
{
    announce(performer);
    wend_performer_release_all(performer);
    WendEvent event = wend_stage_event(&performer->stage, WEND_EVENT_END, NO_TRACK);
    event.text = command;
    event.end.ring_out = ring_out;
    wend_stage_emit(&performer->stage, &event);
    performer->ending.finished = true;
}

void wend_performer_walk(Performer *performer, Tick start)
{
    const Stage *stage = &performer->stage;
    Crossing crossing;
    if (!wend_walker_move(&performer->walker, &crossing)) {
        return;
    }
    wend_strides_add(&performer->strides, stage->song, &stage->grid, &crossing, start,
                     stage->clock.song_now);
    WendEvent event = wend_stage_event(stage, WEND_EVENT_MOVE, NO_TRACK);
    event.text = stage->song->map.path_names.names[crossing.path];
    event.move = (WendMove){crossing.path, (int32_t)performer->walker.offset, crossing.arrival,
                            crossing.mirrored};
    wend_stage_emit(stage, &event);
    if (crossing.arrival != NOT_FOUND) {
        wend_stage_say(stage, WEND_EVENT_ARRIVE, NO_TRACK,
                       stage->song->map.place_names.names[crossing.arrival]);
    }
}

void wend_performer_reward(Performer *performer, Tick point)
{
    if (point != NO_HIT && performer->stage.song->walker.on_tap) {
        wend_performer_walk(performer, point);
    }
}

static bool walks_by_itself(const Performer *performer)
{
    return performer->walker.goal != GOAL_NONE && !performer->stage.song->walker.on_tap;
}

static void apply_commands(Performer *performer)
{
    const Clock *clock = &performer->stage.clock;
    Batch *batch = NULL;
    while (performer->agenda.first && !performer->ending.finished) {
        const Command *command =
            wend_agenda_take(&performer->agenda, &clock->map, clock->now, &batch);
        if (!command) {
            return;
        }
        wend_performer_apply(performer, command, batch);
        wend_batch_use(&batch, NULL);
    }
}

static void fade_out(Performer *performer, Tick length)
{
    wend_ramp_move(&performer->master.fade, performer->stage.clock.now, 0, length);
    for (int32_t i = 0; i < performer->part_count; i++) {
        wend_part_touch_gain(&performer->parts[i], length);
    }
}

// A paused song will reach no sync point, so `end` takes it at once.
static void step_ending(Performer *performer)
{
    Ending *ending = &performer->ending;
    const Clock *clock = &performer->stage.clock;
    const Tick now = clock->song_now;
    if (ending->called &&
        (clock->paused || wend_grid_sync(&performer->stage.grid, ending->sync, now) == now)) {
        const Tick length = clock->paused ? 0 : wend_clock_ticks(clock, ending->over);
        ending->called = false;
        ending->faded_at = clock->now + length;
        if (length > 0) {
            fade_out(performer, length);
        }
    }
    if (clock->now >= ending->faded_at) {
        wend_performer_finish(performer, true, NULL);
    }
}

static void emit_pulses(const Stage *stage)
{
    const Tick now = stage->clock.song_now;
    const Tick in_bar = now % stage->grid.bar;
    if (in_bar % BEAT != 0) {
        return;
    }
    WendEvent event = wend_stage_event(stage, WEND_EVENT_BAR, NO_TRACK);
    event.pulse = (WendPulse){now / stage->grid.bar + 1, (int32_t)(in_bar / BEAT) + 1};
    if (in_bar == 0) {
        wend_stage_emit(stage, &event);
    }
    event.type = WEND_EVENT_BEAT;
    wend_stage_emit(stage, &event);
}

static void step_player(Performer *performer)
{
    const Stage *stage = &performer->stage;
    const Tick now = stage->clock.song_now;
    wend_performer_reward(performer, wend_judge_step(&performer->judge, stage));
    for (Tick hit; (hit = wend_chart_step(&performer->chart)) != NO_HIT;) {
        wend_performer_reward(performer, hit);
    }
    if (walks_by_itself(performer)) {
        const Tick slot = wend_grid_multiple(&stage->grid, performer->strides.slot_length, now);
        if (wend_grid_swing(&stage->grid, slot) == now) {
            wend_performer_walk(performer, slot);
        }
    }
}

static void arrange(Performer *performer)
{
    const Clock *clock = &performer->stage.clock;
    const int64_t bars_done = clock->song_now / clock->bar;
    double *values = performer->params.values;
    values[VALUE_SECONDS] = (double)clock->song_micros / SECOND;
    values[VALUE_BAR] = (double)(bars_done + 1);
    values[VALUE_STREAK] = performer->judge.streak;
    values[VALUE_LEVEL] = performer->judge.level;
    values[VALUE_SCORE] = (double)performer->judge.score;
    for (int32_t i = 0; i < performer->part_count; i++) {
        wend_part_arrange(&performer->parts[i], values, performer->fresh_start);
    }
    performer->fresh_start = false;
}

static void report_gains(Performer *performer)
{
    for (Part *part = performer->parts; part < performer->parts + performer->part_count; part++) {
        if (part->gain.due <= performer->stage.clock.now) {
            wend_gain_report(&part->gain, &performer->stage, part->index, &part->fader,
                             part->master);
        }
    }
}

static void play_on_walkers(void *user, const Onset *onset)
{
    Performer *performer = user;
    for (Part *part = performer->parts; part < performer->parts + performer->part_count; part++) {
        if (wend_part_is_walking(part)) {
            wend_part_play(part, onset);
        }
    }
}

static void play_notes(Performer *performer)
{
    const Stage *stage = &performer->stage;
    wend_chart_sound_hits(&performer->chart);
    for (Part *part = performer->parts; part < performer->parts + performer->part_count; part++) {
        if (wend_part_is_running(part) && part->track->info.chart) {
            wend_part_run(part, &performer->strides, wend_chart_announce,
                          &(Announcer){&performer->chart, part});
        } else if (wend_part_is_running(part)) {
            wend_part_run(part, &performer->strides, wend_part_play, part);
        }
        part->cueing = CUED; // if it is not running, whatever starts it will cue it
    }
    wend_strides_play(&performer->strides, &stage->grid, stage->clock.song_now, play_on_walkers,
                      performer);
}

// The order within one tick is what makes a command at a bar line count for that bar.
static void perform_instant(Performer *performer, Tick tick)
{
    Stage *stage = &performer->stage;
    wend_clock_move(&stage->clock, tick);
    for (Part *part = performer->parts; part < performer->parts + performer->part_count; part++) {
        if (part->voices.due <= tick) {
            wend_voices_release(&part->voices, stage, tick);
        }
    }
    if (tick >= length_limit(&performer->ending)) {
        wend_performer_finish(performer, true, "end now");
        return;
    }
    apply_commands(performer);
    if (!performer->ending.finished) {
        step_ending(performer);
    }
    if (performer->ending.finished) {
        return;
    }
    announce(performer);
    wend_params_step(&performer->params, &stage->clock);
    if (!stage->clock.paused) {
        emit_pulses(stage);
        step_player(performer);
        arrange(performer);
    }
    report_gains(performer);
    if (!stage->clock.paused) {
        play_notes(performer);
    }
}

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

// The next thing on the song's own time, which stands still while it is paused.
static Tick song_due(const Performer *performer)
{
    const Stage *stage = &performer->stage;
    const Grid *grid = &stage->grid;
    const Tick now = stage->clock.song_now;
    const Tick in_bar = now % grid->bar;
    Tick due = now + earlier(BEAT - in_bar % BEAT, grid->bar - in_bar);
    due = earlier(due, wend_judge_due(&performer->judge, stage));
    due = earlier(due, wend_strides_due(&performer->strides, grid));
    if (walks_by_itself(performer)) {
        due = earlier(due, wend_grid_next(grid, performer->strides.slot_length, now + 1));
    }
    if (performer->ending.called) {
        due = earlier(due, wend_grid_sync(grid, performer->ending.sync, now + 1));
    }
    return due + wend_clock_lead(&stage->clock);
}

static Tick next_instant(const Performer *performer)
{
    const Clock *clock = &performer->stage.clock;
    if (!performer->begun) {
        return 0;
    }
    Tick due = earlier(length_limit(&performer->ending), performer->ending.faded_at);
    due = earlier(due, clock->ramp.next_step);
    due = earlier(due, wend_agenda_due(&performer->agenda, &clock->map));
    due = earlier(due, wend_params_due(&performer->params, clock));
    if (!clock->paused) {
        due = earlier(due, song_due(performer));
        due = earlier(due, wend_chart_due(&performer->chart));
    }
    for (int32_t i = 0; i < performer->part_count; i++) {
        due = earlier(due, wend_part_due(&performer->parts[i], performer->params.values));
    }
    return MAX(due, performer->horizon);
}

void wend_performer_run(Performer *performer, Micros until)
{
    const TempoMap *map = &performer->stage.clock.map;
    Tick stop = wend_tempo_map_tick(map, until);
    for (Tick tick; !performer->ending.finished && (tick = next_instant(performer)) < stop;) {
        const uint64_t changes = map->newest;
        perform_instant(performer, tick);
        performer->horizon = tick + 1;
        if (map->newest != changes) {
            stop = wend_tempo_map_tick(map, until);
        }
    }
    if (!performer->ending.finished) {
        performer->horizon = MAX(performer->horizon, stop);
    }
}
