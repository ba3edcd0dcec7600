// Saving runs on the clock thread after any block, so it must leave the deck exactly as it was.
// Whatever follows from a field is set under is_restoring().
//
// Released saves depend on each field's name, on the numbers of the enums that are saved, and on
// the order of the fields that are not marked since_version_2().
#include "save/fields.h"

// Values of several fields each.

static Tempo archive_tempo(Archive *archive, const char *name, Tempo tempo)
{
    return archive_int(archive, name, tempo, MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
}

static WendReason archive_reason(Archive *archive, WendReason reason)
{
    return (WendReason)archive_int(archive, "reason", reason, 0, WEND_REASON_FORM);
}

static Tick archive_tick_or_never(Archive *archive, const char *flag, const char *name, Tick tick)
{
    return archive_flag(archive, flag, tick != NEVER) ? archive_tick(archive, name, tick) : NEVER;
}

// A time to come, on the performance's clock.
static Moment archive_moment(Archive *archive, const char *name, Moment moment)
{
    moment.in_micros = archive_flag(archive, "in_micros", moment.in_micros);
    moment.value = archive_time(archive, name, moment, LONGEST_RAMP);
    return moment;
}

// A ramp between values from `low` to `high`.
static void archive_ramp(Archive *archive, const char *name, Ramp *ramp, const Deck *deck,
                         double low, double high)
{
    archive_begin(archive, name, NULL);
    ramp->to = archive_real(archive, "to", ramp->to, low, high);
    if (archive_flag(archive, "moving", ramp->end > deck->context.clock.now)) {
        ramp->from = archive_real(archive, "from", ramp->from, low, high);
        ramp->start = archive_time(archive, "start", (Moment){false, ramp->start}, 0);
        ramp->end = archive_time(archive, "end", (Moment){false, ramp->end}, LONGEST_RAMP);
    }
    archive_end(archive);
}

// One of the song's meters, or the opening one if it no longer has this. `bar` is set to the
// length of a bar of the saved one.
static const Meter *archive_meter(Archive *archive, const Meter *meter, const WendSong *song,
                                  Tick *bar)
{
    Meter saved = *meter;
    if (archive->version == 1) {
        saved = song->meters[archive_int(archive, "meter", 0, 0, song->meter_count - 1)];
    }
    saved.count =
        archive_int(since_version_2(archive), "meter_count", saved.count, 1, MAX_METER_COUNT);
    saved.unit =
        archive_int(since_version_2(archive), "meter_unit", saved.unit, 1, MAX_METER_COUNT);
    *bar = saved.count * WHOLE_NOTE / saved.unit;
    meter = wend_song_match_meter(song, &saved);
    archive_require(archive, meter);
    return meter ? meter : song->meters;
}

static int32_t archive_section(Archive *archive, const char *name, int32_t section,
                               const WendSong *song)
{
    return archive_name(archive, name, section, NOT_FOUND, names_in(&song->section_type.choices));
}

// One of a track's clips or, if `low` is NOT_FOUND, perhaps null.
static const Clip *archive_clip(Archive *archive, const Clip *clip, int32_t low, const Track *track)
{
    const NameArray names = {&track->clips->info.name, sizeof(Clip), track->clip_count};
    const int32_t index =
        archive_name(archive, "clip", clip ? (int32_t)(clip - track->clips) : low, low, names);
    return index == NOT_FOUND ? NULL : &track->clips[index];
}

static void archive_cue_start(Archive *archive, CueStart *start, const WendSong *song)
{
    const int32_t cue =
        archive_name(archive, "cue", start->cue, NOT_FOUND, names_in(&song->track_names));
    archive_require(archive, cue == NOT_FOUND || cue >= song->first_cue);
    if (cue >= song->first_cue) {
        start->cue = cue;
        start->reason = archive_reason(archive, start->reason);
        start->origin = archive_tick(archive, "origin", start->origin);
        start->begins = archive_tick(archive, "begins", start->begins);
    }
}

static void archive_lead_in(Archive *archive, CueStart *start, const WendSong *song)
{
    archive_begin(archive, "lead_in", NULL);
    archive_cue_start(archive, start, song);
    archive_end(archive);
}

// The song's time.

static void archive_tempo_ramp(Archive *archive, TempoRamp *ramp)
{
    archive_begin(archive, "tempo_ramp", NULL);
    if (archive_flag(archive, "moving", ramp->next_step != NEVER)) {
        ramp->from = archive_tempo(archive, "from", ramp->from);
        ramp->to = archive_tempo(archive, "to", ramp->to);
        ramp->end = archive_moment(archive, "end", ramp->end);
        if (is_restoring(archive)) {
            ramp->start.in_micros = ramp->end.in_micros;
        }
        ramp->start.value = archive_time(archive, "start", ramp->start, 0);
        ramp->next_step =
            archive_time(archive, "next_step", (Moment){false, ramp->next_step}, RAMP_STEP);
    }
    archive_end(archive);
}

void wend_archive_position(Archive *archive, Deck *deck)
{
    SavedPosition *position = &deck->saved_position;
    TempoPast *past = &position->tempos;
    Clock *clock = &deck->context.clock;
    archive_begin(archive, "clock", NULL);
    position->song_now = archive_int64(archive, "tick", position->song_now, 0, LATEST_TICK);
    position->song_micros =
        archive_int64(archive, "micros", position->song_micros, 0, LATEST_TICK << 10);
    position->in_pauses.tick = archive_int64(since_version_2(archive), "paused_ticks",
                                             position->in_pauses.tick, 0, LATEST_TICK);
    position->in_pauses.micros = archive_int64(since_version_2(archive), "paused_micros",
                                               position->in_pauses.micros, 0, LATEST_TICK << 10);
    clock->paused = archive_flag(archive, "paused", clock->paused);
    deck->jumped = archive_flag(archive, "jumped", deck->jumped);
    archive_tempo_ramp(archive, &clock->ramp);
    past->count = archive_int(archive, "tempo_changes", past->count, 1, TEMPO_RECALLED);
    for (int32_t i = 0; i < past->count; i++) {
        archive_begin_item(archive, "tempo_change", i);
        past->ages[i] =
            archive_int64(archive, "age", past->ages[i], i ? past->ages[i - 1] : 0, LATEST_TICK);
        past->tempos[i] = archive_tempo(archive, "tempo", past->tempos[i]);
        archive_end(archive);
    }
    archive_end(archive);
}

static void archive_grid(Archive *archive, Deck *deck)
{
    const Tick now = deck->saved_position.song_now;
    Grid *grid = &deck->context.grid;
    archive_begin(archive, "bars", NULL);
    grid->meter = archive_meter(archive, grid->meter, deck->context.song, &grid->bar);
    grid->meter_start = archive_int64(archive, "meter_start", grid->meter_start, 0, now);
    grid->bars_before = archive_int64(archive, "bars_before", grid->bars_before, 0,
                                      grid->meter_start / (WHOLE_NOTE / MAX_METER_COUNT));
    grid->origin = archive_int64(archive, "origin", grid->origin, -LATEST_TICK, now);
    archive_end(archive);
    if (is_restoring(archive)) {
        deck->context.clock.bar = grid->bar;
    }
}

// Params, sections, mixes and cues.

static double archive_param(Archive *archive, const Param *param, double value)
{
    static const char *const truths[] = {"false", "true"}; // as names, which no number can take
    const WendParamInfo *info = &param->info;
    switch (info->kind) {
    case WEND_PARAM_FLAG:
        return archive_name(archive, info->name, value != 0, 0,
                            (NameArray){truths, sizeof *truths, COUNT_OF(truths)});
    case WEND_PARAM_CHOICE:
        return archive_name(archive, info->name, (int32_t)value, 0, names_in(&param->choices));
    case WEND_PARAM_NUMBER:
        break;
    }
    return archive_real(archive, info->name, value, info->low, info->high);
}

static void archive_params(Archive *archive, Params *params, const WendSong *song)
{
    const int32_t count = song->param_names.count;
    double *values = params->values + BUILT_IN_COUNT;
    archive_begin(archive, "params", NULL);
    for (int32_t i = 0; i < count; i++) {
        values[i] = archive_param(archive, &song->params[i], values[i]);
    }
    archive_end(archive);
    params->changed |= is_restoring(archive);
}

static void archive_holds(Archive *archive, Params *params, const WendSong *song)
{
    archive_begin(archive, "holds", NULL);
    const int32_t count = archive_int(archive, "count", params->timer_count, 0, MAX_PARAMS);
    for (int32_t i = 0; i < count; i++) {
        FlagTimer hold =
            is_restoring(archive) ? (FlagTimer){.param = NOT_FOUND} : params->timers[i];
        archive_begin_item(archive, "hold", i);
        hold.param =
            archive_name(archive, "param", hold.param, NOT_FOUND, names_in(&song->param_names));
        hold.until = archive_moment(archive, "until", hold.until);
        archive_end(archive);
        bool fits =
            hold.param != NOT_FOUND && song->params[hold.param].info.kind == WEND_PARAM_FLAG;
        for (int32_t other = 0; is_restoring(archive) && other < params->timer_count; other++) {
            fits = fits && params->timers[other].param != hold.param;
        }
        archive_require(archive, fits);
        if (fits && is_restoring(archive)) {
            params->timers[params->timer_count++] = hold;
        }
    }
    archive_end(archive);
}

static void archive_param_ramps(Archive *archive, Params *params, const Deck *deck)
{
    if (is_restoring(archive)) {
        params->ramps_end = deck->context.song->param_names.count;
    }
    for (int32_t i = 0; i < params->ramps_end; i++) {
        const WendParamInfo *info = &params->declared[i].info;
        ParamRamp *ramp = &params->ramps[i];
        if (ramp->active || is_restoring(archive)) { // few are
            archive_begin(archive, "ramp", info->name);
            ramp->active = archive_flag(archive, "active", ramp->active);
            archive_ramp(ramp->active ? archive : NULL, "line", &ramp->line, deck, info->low,
                         info->high);
            archive_end(archive);
            archive_require(archive, !ramp->active || info->kind == WEND_PARAM_NUMBER);
            ramp->active = ramp->active && info->kind == WEND_PARAM_NUMBER;
        }
    }
}

static void archive_section_change(Archive *archive, const char *name, SectionChange *change,
                                   const WendSong *song)
{
    archive_begin(archive, name, NULL);
    change->section = archive_section(archive, "section", change->section, song);
    if (change->section != NOT_FOUND) {
        change->reason = archive_reason(archive, change->reason);
        change->at = archive_tick(archive, "at", change->at);
        archive_lead_in(archive, &change->lead_in, song);
    }
    archive_end(archive);
}

static void archive_section_state(Archive *archive, Conductor *conductor, int32_t index, Tick now)
{
    const WendSectionInfo *info = &conductor->song->sections[index].info;
    SectionTrigger *trigger = &conductor->triggers[index];
    archive_begin(archive, "section", info->name);
    trigger->held = archive_flag(archive, "held", trigger->held);
    trigger->armed = archive_flag(archive, "armed", trigger->armed);
    const int32_t bars = archive_int(since_version_2(archive), "bars", info->bars, 0, INT32_MAX);
    if (is_adapting(archive) && now > 0 && (!archive->found || bars == 0)) {
        *trigger = wend_section_trigger_after_edit(index, conductor->present.section);
    }
    if (is_adapting(archive) && index == conductor->present.section) {
        wend_conductor_refit_section(conductor, bars, now);
    }
    archive_end(archive);
}

static void archive_sections(Archive *archive, Conductor *conductor, Tick now)
{
    const WendSong *song = conductor->song;
    double *values = conductor->values;
    archive_begin(archive, "sections", NULL);
    archive_section_change(archive, "present", &conductor->present, song);
    if (conductor->present.section != NOT_FOUND) {
        archive_section_change(archive, "coming", &conductor->coming, song);
        conductor->ends = archive_tick_or_never(archive, "has_end", "end", conductor->ends);
        values[VALUE_PREVIOUS] =
            archive_section(archive, "previous", (int32_t)values[VALUE_PREVIOUS], song);
    }
    archive_end(archive);
    for (int32_t i = 0; i < (int32_t)song->info.section_count; i++) {
        archive_section_state(archive, conductor, i, now);
    }
    if (is_restoring(archive) && conductor->present.section != NOT_FOUND) {
        values[VALUE_SECTION] = conductor->present.section;
    }
}

static void archive_form(Archive *archive, Conductor *conductor)
{
    const WendSong *song = conductor->song;
    archive_begin(archive, "form", NULL);
    conductor->form_place =
        archive_int(archive, "place", conductor->form_place, 0, song->form.count - 1);
    const int32_t entry = song->form.sections[conductor->form_place];
    const int32_t section = archive_section(archive, "section", entry, song);
    conductor->bars_played =
        archive_int(archive, "bars_played", conductor->bars_played, 0, INT32_MAX);
    archive_end(archive);
    archive_require(archive, conductor->bars_played < song->sections[entry].info.bars);
    if (is_adapting(archive)) {
        wend_conductor_refit_form(conductor, section);
    }
}

static void archive_mix(Archive *archive, Conductor *conductor)
{
    archive_begin(archive, "mix", NULL);
    conductor->mix_bars = archive_int(archive, "bars", conductor->mix_bars, 0, INT32_MAX);
    conductor->mix_ends = archive_tick(archive, "end", conductor->mix_ends);
    archive_lead_in(archive, &conductor->mix_lead_in, conductor->song);
    archive_end(archive);
}

static void archive_cues(Archive *archive, Cues *cues, const WendSong *song)
{
    const bool has_cues = song->first_cue < song->track_names.count;
    archive_begin(archive, "cues", NULL);
    archive_begin(archive, "trigger_held", NULL);
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        cues->held[i] = archive_flag(archive, song->tracks[i].info.name, cues->held[i]);
    }
    archive_end(archive);
    const int32_t count =
        archive_int(archive, "count", cues->pending_count, 0, has_cues ? MAX_PENDING_CUES : 0);
    for (int32_t i = 0; i < count; i++) {
        CueStart start = is_restoring(archive) ? NO_CUE_START : cues->pending[i];
        archive_begin_item(archive, "pending", i);
        archive_cue_start(archive, &start, song);
        archive_require(archive, start.cue != NOT_FOUND);
        archive_end(archive);
        if (start.cue != NOT_FOUND && is_restoring(archive)) {
            cues->pending[cues->pending_count++] = start;
        }
    }
    archive_end(archive);
}

// Tempo, scale and the master's volume.

static const Section *present_section(const Deck *deck)
{
    static const Section none = {0};
    const Section *section = wend_conductor_section(&deck->conductor);
    return section ? section : &none;
}

static void archive_tempo_plan(Archive *archive, TempoScale *state, const Section *section)
{
    archive_begin(archive, "tempo", NULL);
    const bool begun = archive_flag(archive, "begun", state->tempo != NULL);
    const bool of_section = archive_flag(archive, "of_section", state->tempo != &state->base_tempo);
    const bool commanded = archive_flag(archive, "commanded", state->tempo_commanded != NEVER);
    const Tempo tempo = commanded ? archive_tempo(archive, "tempo", state->base_tempo.from) : 0;
    archive_end(archive);
    if (is_restoring(archive) && commanded) {
        state->base_tempo = (TempoPlan){.from = tempo, .to = tempo};
        state->tempo_commanded = LONG_AGO;
    }
    if (is_restoring(archive) && begun) {
        const bool overridden = !of_section && (commanded || !is_adapting(archive));
        state->tempo = section->tempo && !overridden ? section->tempo : &state->base_tempo;
    }
}

static void archive_keyed_chord(Archive *archive, KeyChords *chords, bool in_force)
{
    KeyedChord chord = chords->chord;
    archive_begin(archive, "keyed_chord", NULL);
    chord.count =
        archive_int(archive, "count", in_force ? chord.count : 0, 0, WEND_MAX_CHORD_TONES);
    for (int32_t i = 0; i < chord.count; i++) {
        archive_begin_item(archive, "key", i);
        chord.keys[i] = archive_int(archive, "number", chord.keys[i], 0, KEY_COUNT - 1);
        archive_end(archive);
    }
    if (chord.count > 0) {
        chord.sharps = archive_int(archive, "sharps", chord.sharps, -7, 7);
        chord.step = archive_int(archive, "step", chord.step, -MAX_STEP, MAX_STEP);
    }
    archive_end(archive);
    if (is_restoring(archive) && chord.count > 0) {
        wend_key_chords_set(chords, chord);
    }
}

static void archive_scale(Archive *archive, Deck *deck, const Section *section)
{
    TempoScale *state = &deck->tempo_scale;
    DeckContext *context = state->context;
    const bool keyed = wend_key_chords_in_force(&deck->keyboard.chords);
    archive_begin(archive, "scale", NULL);
    const bool of_section =
        archive_flag(archive, "of_section", context->scale != state->base_scale);
    state->scale_command = archive_command(archive, "command", state->scale_command, VERB_SCALE);
    const Command *chord = archive_command(since_version_2(archive), "chord",
                                           keyed ? NULL : context->chord_command, VERB_CHORD);
    context->chord_command = keyed ? context->chord_command : chord;
    archive_keyed_chord(since_version_2(archive), &deck->keyboard.chords, keyed);
    const bool has_chord = context->chord_command && context->chord_command->chord;
    archive_require(archive, !context->chord_command || has_chord);
    archive_end(archive);
    if (is_restoring(archive)) {
        const bool overridden = !of_section && (state->scale_command || !is_adapting(archive));
        context->chord_command = has_chord ? context->chord_command : NULL;
        state->base_scale = state->scale_command ? state->scale_command->scale : state->base_scale;
        wend_context_set_harmony(context,
                                 section->scale && !overridden ? section->scale : state->base_scale,
                                 section->chords ? section->chords : context->chords);
    }
}

static int32_t archive_transpose(Archive *archive, int32_t steps)
{
    return archive_int(since_version_2(archive), "transpose", steps, -MAX_TRANSPOSE, MAX_TRANSPOSE);
}

static void archive_master(Archive *archive, Deck *deck)
{
    const NameArray tracks = names_in(&deck->context.song->track_names);
    Fader *master = &deck->context.master;
    archive_begin(archive, "master", NULL);
    master->has_volume = archive_flag(archive, "has_volume", master->has_volume);
    archive_ramp(archive, "volume", &master->volume, deck, 0, 1);
    deck->context.transpose = archive_transpose(archive, deck->context.transpose);
    deck->solo = archive_name(archive, "solo", deck->solo, EVERY_TRACK, tracks);
    archive_end(archive);
}

// A track or cue.

static void archive_track_commands(Archive *archive, TrackState *track, const Deck *deck)
{
    const ClipCursor *cursor = &track->instances->cursor;
    track->muted = archive_flag(archive, "muted", track->muted);
    track->soloed = archive_flag(since_version_2(archive), "soloed", track->soloed);
    track->transpose = archive_transpose(archive, track->transpose);
    track->gain.commanded = archive_flag(archive, "volume_commanded", track->gain.commanded);
    track->has_octave = archive_flag(archive, "has_octave", track->has_octave);
    track->octave = archive_int(archive, "octave", track->octave, MIN_OCTAVE, MAX_OCTAVE);
    const int32_t direction =
        archive_int(archive, "direction", cursor->has_direction ? (int32_t)cursor->direction : -1,
                    -1, DIRECTION_RANDOM);
    const Command *steps = archive_command(archive, "steps", track->steps_command, VERB_STEPS);
    if (!is_restoring(archive)) {
        return;
    }
    const bool has_steps = steps && steps->target == track->index;
    archive_require(archive, !steps || has_steps);
    track->soloed = deck->solo == track->index ||
                    (track->soloed && (deck->solo != EVERY_TRACK || is_adapting(archive)));
    track->silenced = deck->solo == EVERY_TRACK ? track->muted : !track->soloed;
    track->steps_command = has_steps ? steps : NULL;
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        instance->cursor.has_direction = direction >= 0;
        instance->cursor.direction = (Direction)MAX(direction, 0);
        instance->cursor.steps = has_steps ? steps->steps : NULL;
    }
}

static void archive_picker(Archive *archive, ClipPicker *picker)
{
    const Track *track = picker->track;
    picker->allowed = archive_flag(archive, "allowed", picker->allowed);
    archive_begin(archive, "eligible", NULL);
    for (int32_t i = 0; i < track->clip_count; i++) {
        const bool holds = archive_flag(archive, track->clips[i].info.name, picker->holds[i]);
        if (is_restoring(archive) && holds && track->clips[i].weight > 0) {
            picker->holds[i] = picker->any_holds = true;
        }
    }
    archive_end(archive);
    picker->clip = archive_clip(archive, picker->clip, NOT_FOUND, track);
    if (picker->clip) {
        picker->silent = archive_flag(archive, "silent", picker->silent);
        picker->origin = archive_tick(archive, "origin", picker->origin);
        picker->end = archive_tick_or_never(archive, "has_end", "end", picker->end);
    }
    if (picker->clip && is_restoring(archive)) {
        picker->choice = (WendChoice){WEND_REASON_START, picker->clip->info.when, 1};
    }
}

static void archive_instance(Archive *archive, ClipInstance *instance)
{
    ClipCursor *cursor = &instance->cursor;
    const Clip *clip = archive_clip(archive, cursor->clip, NOT_FOUND, cursor->track);
    if (!clip) {
        return;
    }
    const Tick origin = archive_tick(archive, "origin", cursor->origin);
    const Meter *meter = cursor->grid->meter;
    instance->wanted = archive_flag(archive, "wanted", instance->wanted);
    instance->live = archive_flag(archive, "live", instance->live);
    if (cursor->track->info.cue) {
        instance->until = archive_tick(archive, "until", instance->until);
        meter = archive_meter(archive, is_restoring(archive) ? meter : cursor->meter, cursor->song,
                              &(Tick){0});
    }
    if (is_restoring(archive)) {
        wend_clip_cursor_load_in(cursor, meter, clip, origin);
        instance->seek = SEEK_HELD_NOTES;
    }
    cursor->feel.entry = archive_tick(since_version_2(archive), "entry", cursor->feel.entry);
    const bool exits = archive_flag(since_version_2(archive), "exits", cursor->feel.exit != NEVER);
    cursor->feel.exit = exits ? archive_tick(archive, "exit", cursor->feel.exit) : NEVER;
    if (cursor->plays_tune) {
        BarEnergy *energy = &cursor->tune->energy;
        energy->bar = archive_tick_or_never(archive, "has_energy", "energy_bar", energy->bar);
        energy->percent = archive_int(archive, "energy", energy->percent, 0, FULL_ENERGY);
    }
    for (int32_t i = 0; i < cursor->line_count; i++) {
        PatternCursor *line = &cursor->lines[i];
        if (line->phase != 0 || is_restoring(archive)) { // few have one
            archive_begin_item(archive, "line", i);
            line->phase = archive_tick(archive, "phase", line->phase);
            archive_end(archive);
        }
    }
}

static void archive_track(Archive *archive, TrackState *track, const Deck *deck)
{
    const WendTrackInfo *info = &track->spec->info;
    const int32_t instances = (int32_t)(track->instances_end - track->instances);
    const int32_t front = (int32_t)(track->front - track->instances);
    archive_begin(archive, info->cue ? "cue" : "track", info->name);
    archive_track_commands(archive, track, deck);
    const bool is_new = !archive->found;
    if (!info->cue) {
        const int32_t misfits = archive->misfits;
        archive_picker(archive, &track->picker);
        track->starts_afresh |= is_adapting(archive) && (is_new || archive->misfits > misfits);
    } else if (info->plays_in_pause) {
        track->pauses_before =
            archive_int64(since_version_2(archive), "pauses_before", track->pauses_before, 0,
                          deck->saved_position.in_pauses.tick);
    }
    track->front = track->instances + archive_int(archive, "front", front, 0, instances - 1);
    for (int32_t i = 0; i < instances; i++) {
        archive_begin_item(archive, "instance", i);
        archive_instance(archive, &track->instances[i]);
        archive_end(archive);
    }
    for (int32_t i = 0; i <= info->crossfades; i++) {
        Fader *fader = &track->gain.sides[i].fader;
        archive_begin_item(archive, "fader", i);
        fader->has_volume = archive_flag(archive, "has_volume", fader->has_volume);
        fader->equal_power = archive_flag(archive, "equal_power", fader->equal_power);
        archive_ramp(archive, "volume", &fader->volume, deck, 0, 1);
        archive_ramp(archive, "fade", &fader->fade, deck, 0, 1);
        archive_end(archive);
    }
    archive_end(archive);
    if (is_restoring(archive)) {
        wend_track_gain_changed(&track->gain, 0);
    }
}

// The judge, the walker and the chart.

static void archive_judge(Archive *archive, Judge *judge)
{
    archive_begin(archive, "judge", NULL);
    judge->streak = archive_int(archive, "streak", judge->streak, 0, INT32_MAX);
    judge->level = archive_int(archive, "level", judge->level, 0, judge->rules->level_count);
    judge->score = archive_int64(archive, "score", judge->score, 0, INT64_MAX);
    judge->automatic = archive_flag(archive, "auto", judge->automatic);
    const Tick grid = archive_tick(since_version_2(archive), "grid", judge->grid);
    judge->newest_hit = archive_int64(archive, "newest_hit", judge->newest_hit, 0, LATEST_TICK);
    const int64_t older =
        archive_int64(archive, "older_hits", (int64_t)(judge->hits >> 32), 0, UINT32_MAX);
    const int64_t newer = archive_int64(archive, "hits", (uint32_t)judge->hits, 0, UINT32_MAX);
    judge->hits = (uint64_t)older << 32 | (uint64_t)newer;
    judge->idle_at = archive_tick_or_never(archive, "idles", "idle_at", judge->idle_at);
    archive_end(archive);
    if (grid != judge->grid) { // its points are numbered differently
        judge->newest_hit = 0;
        judge->hits = 0;
    }
}

// A point on the walker's path. The path had `slots` when it was saved, and the point keeps its
// share of the way.
static uint32_t archive_offset(Archive *archive, const char *name, uint32_t offset,
                               const Walker *walker, int64_t slots)
{
    const int64_t now = walker->path == NOT_FOUND ? 0 : walker->map->paths[walker->path].info.slots;
    return (uint32_t)((archive_int64(archive, name, offset, 0, slots) * now + slots / 2) / slots);
}

static void archive_goal(Archive *archive, Walker *walker, Deck *deck, int64_t slots)
{
    const int32_t misfits = archive->misfits;
    walker->goal = (Goal)archive_int(archive, "goal", walker->goal, GOAL_NONE, GOAL_ROUTE);
    if (walker->goal == GOAL_POINT) {
        walker->goal_offset =
            archive_offset(archive, "goal_offset", walker->goal_offset, walker, slots);
        archive_require(archive, walker->goal_offset != walker->offset &&
                                     walker->backward == (walker->goal_offset < walker->offset));
    } else if (walker->goal == GOAL_ROUTE) {
        walker->along_waypoint = archive_flag(archive, "along_waypoint", walker->along_waypoint);
        deck->route_command = archive_command(archive, "route", deck->route_command, VERB_GO);
        const Route *route = deck->route_command ? deck->route_command->route : NULL;
        walker->waypoint =
            archive_int(archive, "waypoint", walker->waypoint, 0, route ? route->count - 1 : 0);
        if (is_restoring(archive)) {
            walker->route = route;
            walker->along_waypoint = walker->along_waypoint && walker->path != NOT_FOUND;
            archive_require(archive, route && wend_walker_can_follow(walker, route));
        }
    }
    walker->goal = archive->misfits > misfits ? GOAL_NONE : walker->goal;
}

// Most paths of a large map have not been walked, so only the others are listed. Version 1 puts the
// number of each before it, and ends with the number of paths.
static void archive_passes(Archive *archive, Walker *walker)
{
    const NameIndex *paths = &walker->map->path_names;
    archive_begin(archive, "passes", NULL);
    for (int32_t i = 0; i < paths->count; i++) {
        i = archive->version == 1 ? archive_int(archive, "", i, i, paths->count) : i;
        if (i < paths->count && (walker->passes[i] != 0 || is_restoring(archive))) {
            walker->passes[i] =
                archive_int64(archive, paths->names[i], walker->passes[i], 0, LATEST_TICK);
        }
    }
    archive_end(archive);
}

// Returns the length that the path had when it was saved.
static int64_t archive_place_on_path(Archive *archive, Walker *walker)
{
    const Path *path = &walker->map->paths[walker->path];
    const int64_t slots =
        archive_int64(since_version_2(archive), "slots", path->info.slots, 1, INT32_MAX);
    const uint32_t offset = archive_offset(archive, "offset", walker->offset, walker, slots);
    walker->backward = archive_flag(archive, "backward", walker->backward);
    const int32_t end =
        offset % (uint32_t)path->info.slots == 0 ? path->ends[offset != 0] : NOT_FOUND;
    // Where it stands, or last stood, in case an edit of the song takes the path away from there.
    const int32_t place = archive_name(since_version_2(archive), "place",
                                       end == NOT_FOUND ? path->ends[walker->backward] : end, 0,
                                       names_in(&walker->map->place_names));
    if (is_restoring(archive)) {
        const bool moved = end != NOT_FOUND && place != path->ends[0] && place != path->ends[1];
        walker->path = moved ? NOT_FOUND : walker->path;
        walker->offset = moved ? 0 : offset;
        walker->place = moved ? place : end;
    }
    return slots;
}

static void archive_walker(Archive *archive, Walker *walker, Deck *deck)
{
    const Map *map = walker->map;
    int64_t slots = 1;
    archive_begin(archive, "walker", NULL);
    walker->path =
        archive_name(archive, "path", walker->path, NOT_FOUND, names_in(&map->path_names));
    if (walker->path == NOT_FOUND) {
        walker->place =
            archive_name(archive, "place", walker->place, 0, names_in(&map->place_names));
    } else {
        slots = archive_place_on_path(archive, walker);
    }
    archive_goal(archive, walker, deck, slots);
    archive_passes(archive, walker);
    archive_end(archive);
}

// The first walked slot of which a note could still be sounding.
static int64_t first_audible_slot(const WalkHistory *history, const DeckContext *context)
{
    int64_t first = history->forgotten;
    for (; first < history->unfinished; first++) {
        const WalkedSlot *slot = &history->ring[first % KEPT_WALKED_SLOTS];
        const Pattern *steps = context->song->map.paths[slot->crossing.path].steps;
        const Tick reach =
            (steps->longest_hold + MAX_GATE + 3) * history->slot_length + context->grid.bar;
        if (slot->start + slot->shared.delay + reach > context->clock.song_now) {
            break;
        }
    }
    return first;
}

static void archive_walked_slot(Archive *archive, WalkedSlot *slot, Deck *deck)
{
    const DeckContext *context = &deck->context;
    const Map *map = &context->song->map;
    Crossing crossing = slot->crossing;
    crossing.path = archive_name(archive, "path", crossing.path, 0, names_in(&map->path_names));
    crossing.mirrored = archive_flag(archive, "mirrored", crossing.mirrored);
    crossing.slot = (uint32_t)archive_int64(archive, "slot", crossing.slot, 0,
                                            map->paths[crossing.path].info.slots - 1);
    crossing.pass = archive_int64(archive, "pass", crossing.pass, 0, LATEST_TICK);
    const Tick start = archive_tick(archive, "start", slot->start);
    const Tick delay = archive_tick(archive, "delay", slot->shared.delay);
    if (is_restoring(archive)) {
        wend_walk_history_add(&deck->walk_history, context->song, &context->grid, &crossing, start,
                              wend_grid_swing(&context->grid, start) + delay);
    }
    slot->next = slot->first + archive_int64(archive, "notes_played", slot->next - slot->first, 0,
                                             slot->end - slot->first);
}

static void archive_walk_history(Archive *archive, WalkHistory *history, Deck *deck)
{
    int64_t first = first_audible_slot(history, &deck->context);
    int64_t count = history->count - first;
    const int32_t misfits = archive->misfits;
    archive_begin(archive, "walked", NULL);
    first = archive_int64(archive, "first", first, 0, LATEST_TICK);
    count = archive_int64(archive, "count", count, 0, KEPT_WALKED_SLOTS);
    if (is_restoring(archive)) {
        history->count = history->unfinished = history->forgotten = first;
    }
    for (int64_t i = 0; i < count; i++) {
        archive_begin_item(archive, "slot", i);
        archive_walked_slot(archive, &history->ring[(first + i) % KEPT_WALKED_SLOTS], deck);
        archive_end(archive);
    }
    archive_end(archive);
    if (archive->misfits > misfits) {
        wend_walk_history_clear(history);
    }
}

static void archive_written_note(Archive *archive, WrittenNote *written)
{
    Pitch *pitch = &written->pitch;
    written->fixed = archive_flag(archive, "fixed", written->fixed);
    written->step = (int16_t)archive_int(archive, "step", written->step, -MAX_STEP, MAX_STEP);
    pitch->letters = archive_int(archive, "letters", pitch->letters, -KEY_COUNT, 2 * KEY_COUNT);
    pitch->key = archive_int(archive, "key", pitch->key, -KEY_COUNT, 2 * KEY_COUNT);
    written->velocity = (uint8_t)archive_int(archive, "velocity", written->velocity, 0, 127);
    written->accent = archive_flag(archive, "accent", written->accent);
    written->in_clip_octave =
        archive_flag(since_version_2(archive), "in_clip_octave", written->in_clip_octave);
    written->ghost = archive_flag(since_version_2(archive), "ghost", written->ghost);
    written->slides = archive_flag(since_version_2(archive), "slides", written->slides);
    written->gate =
        (float)archive_real(since_version_2(archive), "gate", written->gate, 0, MAX_GATE);
    written->lock_count =
        (uint8_t)archive_int(since_version_2(archive), "locks", written->lock_count, 0, MAX_LOCKS);
    for (int32_t i = 0; i < written->lock_count; i++) {
        ControllerLock *lock = &written->locks[i];
        archive_begin_item(archive, "lock", i);
        lock->number = (uint8_t)archive_int(archive, "number", lock->number, 1, LAST_CC);
        lock->value = (uint8_t)archive_int(archive, "value", lock->value, 0, 127);
        archive_end(archive);
    }
}

static void archive_chart_note(Archive *archive, ChartNote *note, Deck *deck)
{
    const NameArray tracks = names_in(&deck->context.song->track_names);
    Onset *onset = &note->onset;
    note->id = (uint32_t)archive_int64(archive, "id", note->id, 1, UINT32_MAX);
    note->lane = archive_int(archive, "lane", note->lane, 0,
                             is_adapting(archive) ? (int32_t)deck->context.song->info.lane_count - 1
                                                  : WEND_MAX_LANES - 1);
    const bool waiting = archive_flag(archive, "waiting", note->state == CHART_WAITING);
    if (is_restoring(archive)) {
        note->state = waiting ? CHART_WAITING : CHART_PLAYED;
    }
    note->due = archive_tick(archive, "due", note->due);
    note->track = deck->tracks +
                  archive_name(archive, "track", note->track ? note->track->index : 0, 0, tracks);
    archive_require(archive, note->track->spec->info.chart);
    note->clip = archive_clip(archive, note->clip, 0, note->track->spec);
    onset->start = archive_tick(archive, "start", onset->start);
    onset->end = archive_int64(archive, "end", onset->end, onset->start, LATEST_TICK);
    onset->last = archive_int64(archive, "last_slot", onset->last, 0, LATEST_TICK);
    onset->accent = archive_flag(archive, "rhythm_accent", onset->accent);
    onset->delay = archive_tick(since_version_2(archive), "delay", onset->delay);
    onset->slide = archive_tick(since_version_2(archive), "slide", onset->slide);
    archive_written_note(archive, &note->written);
}

static void archive_chart(Archive *archive, Chart *chart, Deck *deck)
{
    archive_begin(archive, "chart", NULL);
    chart->last_id = (uint32_t)archive_int64(archive, "last_id", chart->last_id, 0, UINT32_MAX);
    const int32_t count = archive_int(archive, "count", chart->count, 0, MAX_ANNOUNCED);
    for (int32_t i = 0; i < count; i++) {
        const int32_t misfits = archive->misfits;
        ChartNote *note = &chart->notes[is_restoring(archive) ? chart->count : i];
        if (is_restoring(archive)) {
            *note = (ChartNote){0}; // it may hold one that was dropped
        }
        archive_begin_item(archive, "note", i);
        archive_chart_note(archive, note, deck);
        archive_end(archive);
        chart->count += is_restoring(archive) && archive->misfits == misfits;
    }
    archive_end(archive);
}

void wend_archive_state(Archive *archive, Deck *deck)
{
    const WendSong *song = deck->context.song;
    archive_grid(archive, deck);
    archive_params(archive, &deck->params, song);
    archive_holds(archive, &deck->params, song);
    archive_param_ramps(since_version_2(archive), &deck->params, deck);
    archive_sections(archive, &deck->conductor, deck->saved_position.song_now);
    if (song->form.count > 0) {
        archive_form(since_version_2(archive), &deck->conductor);
    }
    if (song->mix.count > 0) {
        archive_mix(archive, &deck->conductor);
    }
    archive_cues(archive, &deck->cues, song);
    archive_tempo_plan(archive, &deck->tempo_scale, present_section(deck));
    archive_scale(archive, deck, present_section(deck));
    archive_master(archive, deck);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        archive_track(archive, track, deck);
    }
    archive_judge(archive, &deck->judge);
    if (song->map.path_names.count > 0) {
        archive_walker(archive, &deck->walker, deck);
        archive_walk_history(archive, &deck->walk_history, deck);
    }
    if (song->info.lane_count > 0) {
        archive_chart(archive, &deck->chart, deck);
    }
}

// Each figure leaves room for more fields. The start and the end of a group count as one each.
size_t wend_archive_most_fields(const WendSong *song)
{
    const int32_t paths = song->map.path_names.count;
    size_t most = 544 + 4 * TEMPO_RECALLED;
    most += 24 * (size_t)song->param_names.count + 8 * (size_t)song->info.section_count;
    most += song->first_cue < song->track_names.count ? 8 * MAX_PENDING_CUES : 0;
    most += paths > 0 ? (size_t)paths + 12 * (size_t)KEPT_WALKED_SLOTS : 0;
    most += song->info.lane_count > 0 ? (29 + 4 * MAX_LOCKS) * MAX_ANNOUNCED : 0;
    for (int32_t i = 0; i < song->track_names.count; i++) {
        const Track *track = &song->tracks[i];
        int32_t lines = 1;
        for (int32_t clip = 0; clip < track->clip_count; clip++) {
            lines = MAX(lines, track->clips[clip].line_count);
        }
        most += 128 + (size_t)track->clip_count + MAX_CLIP_INSTANCES * (22 + 4 * (size_t)lines);
    }
    return most;
}
