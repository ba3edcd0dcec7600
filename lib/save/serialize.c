// The song's time, its params and its form.
#include "save/serialize.h"

#define LONGEST_RAMP ((int64_t)1 << 40) // in ticks or microseconds; a day is less

// What lies further back than any ramp is long is as good as that far.
static int64_t tour_time(const Archive *tour, int64_t time, bool in_micros, int64_t latest)
{
    const int64_t offset = time - (in_micros ? tour->from.micros : tour->from.tick);
    return wend_serialize_whole(tour, MAX(offset, -LONGEST_RAMP), -LONGEST_RAMP, latest) +
           (in_micros ? tour->to.micros : tour->to.tick);
}

static Moment tour_moment(const Archive *tour, Moment moment)
{
    moment.in_micros = wend_serialize_flag(tour, moment.in_micros);
    moment.value = tour_time(tour, moment.value, moment.in_micros, LONGEST_RAMP);
    return moment;
}

void wend_serialize_ramp(const Archive *tour, Ramp *ramp)
{
    ramp->to = wend_serialize_real(tour, ramp->to, 0, 1);
    if (wend_serialize_flag(tour, ramp->end > tour->from.tick)) {
        ramp->from = wend_serialize_real(tour, CLAMP(ramp->from, 0, 1), 0, 1);
        ramp->start = tour_time(tour, ramp->start, false, 0);
        ramp->end = tour_time(tour, ramp->end, false, LONGEST_RAMP);
    }
}

static void tour_past(const Archive *tour, TempoPast *past)
{
    wend_serialize_heading(tour, "tempos");
    past->count = wend_serialize_int(tour, past->count, 1, TEMPO_RECALLED);
    for (int32_t i = 0; i < past->count; i++) {
        past->ages[i] =
            wend_serialize_whole(tour, past->ages[i], i ? past->ages[i - 1] : 0, FURTHEST);
        past->tempos[i] =
            wend_serialize_int(tour, past->tempos[i], MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
    }
}

static void tour_clock(const Archive *tour, Deck *deck)
{
    Bookmark *mark = &deck->bookmark;
    Clock *clock = &deck->stage.clock;
    TempoRamp *ramp = &clock->ramp;
    wend_serialize_heading(tour, "clock");
    mark->song_now = wend_serialize_whole(tour, mark->song_now, 0, FURTHEST);
    mark->song_micros = wend_serialize_whole(tour, mark->song_micros, 0, FURTHEST << 10);
    clock->paused = wend_serialize_flag(tour, clock->paused);
    deck->jumped = wend_serialize_flag(tour, deck->jumped);
    if (wend_serialize_flag(tour, ramp->next_step != NEVER)) {
        ramp->from = wend_serialize_int(tour, ramp->from, MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
        ramp->to = wend_serialize_int(tour, ramp->to, MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM);
        ramp->end = tour_moment(tour, ramp->end);
        ramp->start = (Moment){ramp->end.in_micros,
                               tour_time(tour, ramp->start.value, ramp->end.in_micros, 0)};
        ramp->next_step = tour_time(tour, ramp->next_step, false, RAMP_STEP);
    }
}

static void tour_grid(const Archive *tour, Deck *deck)
{
    const WendSong *song = deck->stage.song;
    Grid *grid = &deck->stage.grid;
    wend_serialize_heading(tour, "bars");
    grid->meter =
        &song->meters[wend_serialize_int(tour, grid->meter->index, 0, song->meter_count - 1)];
    grid->bar = deck->stage.clock.bar = grid->meter->bar;
    grid->line = wend_serialize_whole(tour, grid->line, 0, deck->bookmark.song_now);
    grid->bars_before = wend_serialize_whole(tour, grid->bars_before, 0, FURTHEST);
    grid->origin = wend_serialize_whole(tour, grid->origin, -FURTHEST, deck->bookmark.song_now);
}

static void tour_params(const Archive *tour, Params *params, const WendSong *song)
{
    const int32_t count = song->param_names.count;
    wend_serialize_heading(tour, "params");
    for (int32_t i = 0; i < count; i++) {
        const WendParamInfo *info = &song->params[i].info;
        double *value = &params->values[BUILT_IN_COUNT + i];
        *value = wend_serialize_real(tour, *value, info->low, info->high);
        wend_serialize_require(tour, info->kind == WEND_PARAM_NUMBER || *value == floor(*value));
    }
    wend_serialize_heading(tour, "holds");
    params->hold_count = wend_serialize_int(tour, params->hold_count, 0, count);
    for (Hold *hold = params->holds; hold < params->holds + params->hold_count; hold++) {
        hold->param = wend_serialize_int(tour, hold->param, 0, count - 1);
        hold->until = tour_moment(tour, hold->until);
        bool fits = song->params[hold->param].info.kind == WEND_PARAM_FLAG;
        for (const Hold *other = params->holds; tour->restores && other < hold; other++) {
            fits = fits && other->param != hold->param;
        }
        wend_serialize_require(tour, fits);
    }
    params->changed |= tour->restores;
}

static void tour_call(const Archive *tour, const WendSong *song, CueStart *call)
{
    call->cue = wend_serialize_index(tour, call->cue, song->track_names.count);
    if (call->cue != NOT_FOUND) {
        wend_serialize_require(tour, call->cue >= song->first_cue);
        call->reason = (WendReason)wend_serialize_int(tour, call->reason, 0, WEND_REASON_ENDING);
        call->origin = wend_serialize_tick(tour, call->origin);
        call->begins = wend_serialize_tick(tour, call->begins);
    }
}

static void tour_change(const Archive *tour, const WendSong *song, SectionChange *change)
{
    change->section =
        wend_serialize_index(tour, change->section, (int32_t)song->info.section_count);
    if (change->section != NOT_FOUND) {
        change->reason =
            (WendReason)wend_serialize_int(tour, change->reason, 0, WEND_REASON_ENDING);
        change->at = wend_serialize_tick(tour, change->at);
        tour_call(tour, song, &change->lead_in);
    }
}

static void tour_form(const Archive *tour, Conductor *conductor)
{
    const WendSong *song = conductor->song;
    const int32_t count = (int32_t)song->info.section_count;
    double *values = conductor->values;
    wend_serialize_heading(tour, "sections");
    tour_change(tour, song, &conductor->present);
    if (conductor->present.section != NOT_FOUND) {
        tour_change(tour, song, &conductor->coming);
        conductor->ends = wend_serialize_tick_or_never(tour, conductor->ends);
        values[VALUE_SECTION] = conductor->present.section;
        values[VALUE_PREVIOUS] = wend_serialize_index(tour, (int32_t)values[VALUE_PREVIOUS], count);
    }
    for (Readiness *each = conductor->readiness; each < conductor->readiness + count; each++) {
        each->held = wend_serialize_flag(tour, each->held);
        each->armed = wend_serialize_flag(tour, each->armed);
    }
    if (song->mix.count) {
        wend_serialize_heading(tour, "mix");
        conductor->mix_bars = wend_serialize_int(tour, conductor->mix_bars, 0, INT32_MAX);
        conductor->mix_ends = wend_serialize_tick(tour, conductor->mix_ends);
        tour_call(tour, song, &conductor->mix_lead_in);
    }
}

static void tour_cues(const Archive *tour, Cues *cues)
{
    const WendSong *song = cues->stage->song;
    wend_serialize_heading(tour, "cues");
    for (int32_t i = song->first_cue; i < song->track_names.count; i++) {
        cues->held[i] = wend_serialize_flag(tour, cues->held[i]);
    }
    cues->call_count = wend_serialize_int(tour, cues->call_count, 0, MAX_CALLS);
    for (CueStart *call = cues->calls; call < cues->calls + cues->call_count; call++) {
        tour_call(tour, song, call);
        wend_serialize_require(tour, call->cue != NOT_FOUND);
    }
}

static void tour_setting(const Archive *tour, Deck *deck)
{
    static const Section plain = {0};
    TempoScale *setting = &deck->setting;
    DeckContext *stage = &deck->stage;
    wend_serialize_heading(tour, "tempo");
    const bool begun = wend_serialize_flag(tour, setting->tempo != NULL);
    const bool own_tempo = wend_serialize_flag(tour, setting->tempo != &setting->base_tempo);
    const bool commanded = wend_serialize_flag(tour, setting->tempo_commanded != NEVER);
    const Tempo tempo = commanded ? wend_serialize_int(tour, setting->base_tempo.from,
                                                       MIN_BPM * ONE_BPM, MAX_BPM * ONE_BPM)
                                  : 0;
    wend_serialize_heading(tour, "scale");
    const bool own_scale = wend_serialize_flag(tour, stage->scale != setting->base_scale);
    const Command *scale = wend_serialize_command(tour, setting->scale_command, VERB_SCALE);
    if (!tour->restores) {
        return;
    }
    const Section *section = wend_conductor_section(&deck->conductor);
    section = section ? section : &plain;
    if (commanded) {
        setting->base_tempo = (TempoPlan){tempo, tempo, {0}};
        setting->tempo_commanded = LONG_AGO;
    }
    if (scale) {
        setting->scale_command = scale;
        setting->base_scale = scale->scale;
    }
    setting->tempo = !begun                        ? NULL
                     : own_tempo && section->tempo ? section->tempo
                                                   : &setting->base_tempo;
    stage->scale = own_scale && section->scale ? section->scale : setting->base_scale;
    stage->chords = section->chords ? section->chords : stage->chords;
}

void wend_serialize_deck(Deck *deck, const Archive *tour)
{
    DeckContext *stage = &deck->stage;
    tour_clock(tour, deck);
    tour_past(tour, &deck->bookmark.tempos);
    tour_grid(tour, deck);
    tour_params(tour, &deck->params, stage->song);
    tour_form(tour, &deck->conductor);
    tour_cues(tour, &deck->cues);
    tour_setting(tour, deck);
    wend_serialize_heading(tour, "master");
    stage->master.has_volume = wend_serialize_flag(tour, stage->master.has_volume);
    wend_serialize_ramp(tour, &stage->master.volume);
    deck->solo = wend_serialize_index(tour, deck->solo, stage->song->track_names.count);
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_serialize_track(tour, deck, part);
    }
    wend_serialize_gameplay(tour, deck);
}
