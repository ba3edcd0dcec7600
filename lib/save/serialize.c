// The song's time, its params and its form.
#include "save/serialize.h"

#define LONGEST_RAMP ((int64_t)1 << 40) // in ticks or microseconds; a day is less

// What lies further back than any ramp is long is as good as that far.
static int64_t serialize_time(const Archive *archive, int64_t time, bool in_micros, int64_t latest)
{
    const int64_t offset = time - (in_micros ? archive->from.micros : archive->from.tick);
    return wend_serialize_whole(archive, MAX(offset, -LONGEST_RAMP), -LONGEST_RAMP, latest) +
           (in_micros ? archive->to.micros : archive->to.tick);
}

static Moment serialize_moment(const Archive *archive, Moment moment)
{
    moment.in_micros = wend_serialize_flag(archive, moment.in_micros);
    moment.value = serialize_time(archive, moment.value, moment.in_micros, LONGEST_RAMP);
    return moment;
}

void wend_serialize_ramp(const Archive *archive, Ramp *ramp)
{
    ramp->to = wend_serialize_real(archive, ramp->to, 0, 1);
    if (wend_serialize_flag(archive, ramp->end > archive->from.tick)) {
        ramp->from = wend_serialize_real(archive, CLAMP(ramp->from, 0, 1), 0, 1);
        ramp->start = serialize_time(archive, ramp->start, false, 0);
        ramp->end = serialize_time(archive, ramp->end, false, LONGEST_RAMP);
    }
}

static void serialize_past(const Archive *archive, TempoPast *past)
{
    wend_serialize_heading(archive, "tempos");
    past->count = wend_serialize_int(archive, past->count, 1, TEMPO_RECALLED);
    for (int32_t i = 0; i < past->count; i++) {
        past->ages[i] =
            wend_serialize_whole(archive, past->ages[i], i ? past->ages[i - 1] : 0, FURTHEST);
        past->tempos[i] =
            wend_serialize_int(archive, past->tempos[i], MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
    }
}

static void serialize_clock(const Archive *archive, Deck *deck)
{
    SavedPosition *mark = &deck->saved_position;
    Clock *clock = &deck->context.clock;
    TempoRamp *ramp = &clock->ramp;
    wend_serialize_heading(archive, "clock");
    mark->song_now = wend_serialize_whole(archive, mark->song_now, 0, FURTHEST);
    mark->song_micros = wend_serialize_whole(archive, mark->song_micros, 0, FURTHEST << 10);
    clock->paused = wend_serialize_flag(archive, clock->paused);
    deck->jumped = wend_serialize_flag(archive, deck->jumped);
    if (wend_serialize_flag(archive, ramp->next_step != NEVER)) {
        ramp->from = wend_serialize_int(archive, ramp->from, MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
        ramp->to = wend_serialize_int(archive, ramp->to, MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
        ramp->end = serialize_moment(archive, ramp->end);
        ramp->start = (Moment){ramp->end.in_micros,
                               serialize_time(archive, ramp->start.value, ramp->end.in_micros, 0)};
        ramp->next_step = serialize_time(archive, ramp->next_step, false, RAMP_STEP);
    }
}

static void serialize_grid(const Archive *archive, Deck *deck)
{
    const WendSong *song = deck->context.song;
    Grid *grid = &deck->context.grid;
    wend_serialize_heading(archive, "bars");
    grid->meter =
        &song->meters[wend_serialize_int(archive, grid->meter->index, 0, song->meter_count - 1)];
    grid->bar = deck->context.clock.bar = grid->meter->bar;
    grid->meter_start =
        wend_serialize_whole(archive, grid->meter_start, 0, deck->saved_position.song_now);
    grid->bars_before = wend_serialize_whole(archive, grid->bars_before, 0, FURTHEST);
    grid->origin =
        wend_serialize_whole(archive, grid->origin, -FURTHEST, deck->saved_position.song_now);
}

static void serialize_params(const Archive *archive, Params *params, const WendSong *song)
{
    const int32_t count = song->param_names.count;
    wend_serialize_heading(archive, "params");
    for (int32_t i = 0; i < count; i++) {
        const WendParamInfo *info = &song->params[i].info;
        double *value = &params->values[BUILT_IN_COUNT + i];
        *value = wend_serialize_real(archive, *value, info->low, info->high);
        wend_serialize_require(archive, info->kind == WEND_PARAM_NUMBER || *value == floor(*value));
    }
    wend_serialize_heading(archive, "holds");
    params->timer_count = wend_serialize_int(archive, params->timer_count, 0, count);
    for (FlagTimer *hold = params->timers; hold < params->timers + params->timer_count; hold++) {
        hold->param = wend_serialize_int(archive, hold->param, 0, count - 1);
        hold->until = serialize_moment(archive, hold->until);
        bool fits = song->params[hold->param].info.kind == WEND_PARAM_FLAG;
        for (const FlagTimer *other = params->timers; archive->restores && other < hold; other++) {
            fits = fits && other->param != hold->param;
        }
        wend_serialize_require(archive, fits);
    }
    params->changed |= archive->restores;
}

static void serialize_cue_start(const Archive *archive, const WendSong *song, CueStart *start)
{
    start->cue = wend_serialize_index(archive, start->cue, song->track_names.count);
    if (start->cue != NOT_FOUND) {
        wend_serialize_require(archive, start->cue >= song->first_cue);
        start->reason =
            (WendReason)wend_serialize_int(archive, start->reason, 0, WEND_REASON_ENDING);
        start->origin = wend_serialize_tick(archive, start->origin);
        start->begins = wend_serialize_tick(archive, start->begins);
    }
}

static void serialize_change(const Archive *archive, const WendSong *song, SectionChange *change)
{
    change->section =
        wend_serialize_index(archive, change->section, (int32_t)song->info.section_count);
    if (change->section != NOT_FOUND) {
        change->reason =
            (WendReason)wend_serialize_int(archive, change->reason, 0, WEND_REASON_ENDING);
        change->at = wend_serialize_tick(archive, change->at);
        serialize_cue_start(archive, song, &change->lead_in);
    }
}

static void serialize_form(const Archive *archive, Conductor *conductor)
{
    const WendSong *song = conductor->song;
    const int32_t count = (int32_t)song->info.section_count;
    double *values = conductor->values;
    wend_serialize_heading(archive, "sections");
    serialize_change(archive, song, &conductor->present);
    if (conductor->present.section != NOT_FOUND) {
        serialize_change(archive, song, &conductor->coming);
        conductor->ends = wend_serialize_tick_or_never(archive, conductor->ends);
        values[VALUE_SECTION] = conductor->present.section;
        values[VALUE_PREVIOUS] =
            wend_serialize_index(archive, (int32_t)values[VALUE_PREVIOUS], count);
    }
    for (SectionTrigger *each = conductor->triggers; each < conductor->triggers + count; each++) {
        each->held = wend_serialize_flag(archive, each->held);
        each->armed = wend_serialize_flag(archive, each->armed);
    }
    if (song->mix.count) {
        wend_serialize_heading(archive, "mix");
        conductor->mix_bars = wend_serialize_int(archive, conductor->mix_bars, 0, INT32_MAX);
        conductor->mix_ends = wend_serialize_tick(archive, conductor->mix_ends);
        serialize_cue_start(archive, song, &conductor->mix_lead_in);
    }
}

static void serialize_cues(const Archive *archive, Cues *cues)
{
    const WendSong *song = cues->context->song;
    wend_serialize_heading(archive, "cues");
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        cues->held[i] = wend_serialize_flag(archive, cues->held[i]);
    }
    cues->pending_count = wend_serialize_int(archive, cues->pending_count, 0, MAX_PENDING_CUES);
    for (CueStart *start = cues->pending; start < cues->pending + cues->pending_count; start++) {
        serialize_cue_start(archive, song, start);
        wend_serialize_require(archive, start->cue != NOT_FOUND);
    }
}

static void serialize_tempo_scale(const Archive *archive, Deck *deck)
{
    static const Section plain = {0};
    TempoScale *tempo_scale = &deck->tempo_scale;
    DeckContext *context = &deck->context;
    wend_serialize_heading(archive, "tempo");
    const bool begun = wend_serialize_flag(archive, tempo_scale->tempo != NULL);
    const bool own_tempo =
        wend_serialize_flag(archive, tempo_scale->tempo != &tempo_scale->base_tempo);
    const bool commanded = wend_serialize_flag(archive, tempo_scale->tempo_commanded != NEVER);
    const Tempo tempo = commanded ? wend_serialize_int(archive, tempo_scale->base_tempo.from,
                                                       MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM)
                                  : 0;
    wend_serialize_heading(archive, "scale");
    const bool own_scale = wend_serialize_flag(archive, context->scale != tempo_scale->base_scale);
    const Command *scale = wend_serialize_command(archive, tempo_scale->scale_command, VERB_SCALE);
    if (!archive->restores) {
        return;
    }
    const Section *section = wend_conductor_section(&deck->conductor);
    section = section ? section : &plain;
    if (commanded) {
        tempo_scale->base_tempo = (TempoPlan){tempo, tempo, {0}};
        tempo_scale->tempo_commanded = LONG_AGO;
    }
    if (scale) {
        tempo_scale->scale_command = scale;
        tempo_scale->base_scale = scale->scale;
    }
    tempo_scale->tempo = !begun                        ? NULL
                         : own_tempo && section->tempo ? section->tempo
                                                       : &tempo_scale->base_tempo;
    context->scale = own_scale && section->scale ? section->scale : tempo_scale->base_scale;
    context->chords = section->chords ? section->chords : context->chords;
}

void wend_serialize_deck(Deck *deck, const Archive *archive)
{
    DeckContext *context = &deck->context;
    serialize_clock(archive, deck);
    serialize_past(archive, &deck->saved_position.tempos);
    serialize_grid(archive, deck);
    serialize_params(archive, &deck->params, context->song);
    serialize_form(archive, &deck->conductor);
    serialize_cues(archive, &deck->cues);
    serialize_tempo_scale(archive, deck);
    wend_serialize_heading(archive, "master");
    context->master.has_volume = wend_serialize_flag(archive, context->master.has_volume);
    wend_serialize_ramp(archive, &context->master.volume);
    deck->solo = wend_serialize_index(archive, deck->solo, context->song->track_names.count);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_serialize_track(archive, deck, track);
    }
    wend_serialize_gameplay(archive, deck);
}
