#include "perform/conductor.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

// Sections whose conditions read `section` could otherwise swap at every tick.
#define SHORTEST_SECTION (BEAT / 16)

static void rewind_to_start(Conductor *conductor)
{
    const WendSong *song = conductor->song;
    *conductor->grid = wend_grid(song);
    memset(conductor->triggers, 0, song->info.section_count * sizeof *conductor->triggers);
    conductor->values[VALUE_SECTION] = conductor->values[VALUE_PREVIOUS] = NOT_FOUND;
    conductor->present = conductor->coming = NO_CHANGE;
    conductor->ends = NEVER;
    conductor->form_place = conductor->bars_played = 0;
    conductor->mix_ends = song->mix.count ? 0 : NEVER;
    conductor->mix_lead_in = NO_CUE_START;
}

bool wend_conductor_init(Conductor *conductor, const WendSong *song, Grid *grid, double *values,
                         Arena *arena)
{
    *conductor = (Conductor){
        .song = song,
        .grid = grid,
        .triggers = ARENA_NEW(arena, SectionTrigger, song->info.section_count),
        .spare_triggers = ARENA_NEW(arena, SectionTrigger, song->info.section_count),
    };
    conductor->values = values;
    if (conductor->triggers) {
        rewind_to_start(conductor);
    }
    return conductor->triggers && conductor->spare_triggers;
}

void wend_conductor_fork(Conductor *fork, const Conductor *original, Grid *grid)
{
    *fork = *original;
    fork->grid = grid;
    fork->triggers = original->spare_triggers;
    fork->spare_triggers = original->triggers;
    rewind_to_start(fork);
}

void wend_conductor_rearm(Conductor *conductor)
{
    for (uint32_t i = 0; i < conductor->song->info.section_count; i++) {
        conductor->triggers[i].held &=
            wend_condition_holds(conductor->song->sections[i].when, conductor->values);
    }
}

static void watch(Conductor *conductor)
{
    for (uint32_t i = 0; i < conductor->song->info.section_count; i++) {
        const Section *section = &conductor->song->sections[i];
        SectionTrigger *triggers = &conductor->triggers[i];
        if (section->info.bars) {
            const bool holds = wend_condition_holds(section->when, conductor->values);
            *triggers = (SectionTrigger){holds, holds && (triggers->armed || !triggers->held)};
        }
    }
}

static bool plays_form(const Conductor *conductor)
{
    const Section *section = wend_conductor_section(conductor);
    return section && section->in_form;
}

Tick wend_conductor_form_end(const Conductor *conductor)
{
    const bool is_last = conductor->form_place == conductor->song->form.count - 1;
    return is_last && plays_form(conductor) ? conductor->ends : NEVER;
}

// What is left at `now` of the form's entry at `place`, which is the present one or a later one.
static Tick entry_left(const Conductor *conductor, int32_t place, Tick now)
{
    const WendSong *song = conductor->song;
    const bool is_present = place == conductor->form_place;
    if (is_present && plays_form(conductor)) {
        return MAX(conductor->ends - now, 0);
    }
    const Section *section = &song->sections[song->form.sections[place]];
    return (section->info.bars - (is_present ? conductor->bars_played : 0)) *
           (section->meter ? section->meter->bar : song->bar);
}

Tick wend_conductor_form_left(const Conductor *conductor, Tick now)
{
    Tick left = 0;
    for (int32_t i = conductor->form_place; i < conductor->song->form.count; i++) {
        left += entry_left(conductor, i, now);
    }
    return left;
}

Micros wend_conductor_micros_ahead(const Conductor *conductor, Tick now, Tick length, Tempo tempo,
                                   const TempoPlan *base)
{
    const WendSong *song = conductor->song;
    Micros micros = 0;
    for (int32_t i = conductor->form_place; i < song->form.count; i++) {
        if (i > conductor->form_place || !plays_form(conductor)) {
            const TempoPlan *own = song->sections[song->form.sections[i]].tempo;
            const TempoPlan *plan = own ? own : base;
            tempo = plan->list.count ? plan->list_mean : (plan->from + plan->to) / 2;
        }
        const Tick part = MIN(entry_left(conductor, i, now), length);
        micros += wend_duration_micros((Duration){IN_TICKS, (double)part}, song->bar, tempo);
        length -= part;
    }
    return micros + wend_duration_micros((Duration){IN_TICKS, (double)length}, song->bar, tempo);
}

static int32_t place_after(const Conductor *conductor, bool moves_on)
{
    const SongForm *form = &conductor->song->form;
    const int32_t place = conductor->form_place + moves_on;
    return place < form->count ? place : form->loop_start;
}

// What the form plays after the present section.
static SectionChange next_in_form(const Conductor *conductor)
{
    const SongForm *form = &conductor->song->form;
    const int32_t place = place_after(conductor, plays_form(conductor));
    return (SectionChange){form->sections[place], WEND_REASON_FORM, NEVER, NO_CUE_START};
}

// Moves to the entry for `section` that is nearest to the present one, if the form has any.
static void find_in_form(Conductor *conductor, int32_t section)
{
    const SongForm *form = &conductor->song->form;
    const int32_t from = conductor->form_place;
    int32_t nearest = NOT_FOUND;
    for (int32_t i = 0; i < form->count && nearest != from; i++) {
        if (form->sections[i] == section &&
            (nearest == NOT_FOUND || abs(i - from) <= abs(nearest - from))) {
            nearest = i;
        }
    }
    conductor->form_place = nearest == NOT_FOUND ? MIN(from, form->count - 1) : nearest;
    const int32_t bars = conductor->song->sections[form->sections[conductor->form_place]].info.bars;
    conductor->bars_played = nearest == NOT_FOUND ? 0 : MIN(conductor->bars_played, bars - 1);
}

// A bar that is cut into is played again when the form goes on.
static void leave_form_section(Conductor *conductor, Tick now)
{
    const Tick bar = conductor->grid->bar;
    const int32_t bars = wend_conductor_section(conductor)->info.bars;
    const Tick left = (conductor->ends - now + bar - 1) / bar;
    conductor->bars_played = left > 0 ? (int32_t)MAX(bars - left, 0) : 0;
    conductor->form_place = place_after(conductor, left <= 0);
}

// The section that should play, with no time yet; or no change. With `running`, the present one
// has some of its bars left.
static SectionChange choose(const Conductor *conductor, bool running)
{
    const int32_t count = (int32_t)conductor->song->info.section_count;
    const int32_t present = conductor->present.section;
    const bool has_form = conductor->song->form.count > 0;
    SectionChange change = NO_CHANGE;
    for (int32_t i = 0; i < count; i++) {
        const Section *section = &conductor->song->sections[i];
        if (has_form && !section->when) { // only one with a condition cuts in
            continue;
        }
        if (i == present && running) {
            return change;
        }
        if (section->info.bars ? conductor->triggers[i].armed
                               : wend_condition_holds(section->when, conductor->values)) {
            change.section = i != present || section->info.bars ? i : NOT_FOUND;
            change.reason = WEND_REASON_CONDITION;
            return change;
        }
    }
    if (has_form) {
        return running ? change : next_in_form(conductor);
    }
    change.section = present == count - 1 ? NOT_FOUND : count - 1;
    change.reason = WEND_REASON_FALLBACK;
    return change;
}

const Section *wend_conductor_opening(Conductor *conductor)
{
    if (conductor->present.section != NOT_FOUND || conductor->song->info.section_count == 0) {
        return wend_conductor_section(conductor);
    }
    watch(conductor);
    return &conductor->song->sections[choose(conductor, false).section];
}

static Tick cue_length(const Conductor *conductor, int32_t cue)
{
    return wend_track_length(&conductor->song->tracks[cue], conductor->grid->meter);
}

// The start that makes a cue end at the straight time `end`.
static CueStart lead_in(const Conductor *conductor, int32_t cue, Tick end)
{
    return cue == NOT_FOUND ? NO_CUE_START
                            : wend_cue_start(conductor->song, conductor->grid, cue,
                                             WEND_REASON_LEAD_IN, end - cue_length(conductor, cue));
}

static CueStart if_there_is_room(CueStart start, Tick now)
{
    return start.begins >= now ? start : NO_CUE_START;
}

static SectionChange at_its_sync(const Conductor *conductor, SectionChange change, Tick now)
{
    const Grid *grid = conductor->grid;
    const Section *section = &conductor->song->sections[change.section];
    const Tick earliest = MAX(now, conductor->present.at + SHORTEST_SECTION);
    if (section->lead_in == NOT_FOUND) {
        change.at = wend_grid_sync(grid, section->sync, earliest);
        return change;
    }
    const Tick pickup = conductor->song->tracks[section->lead_in].longest_pickup;
    const Tick room =
        wend_grid_straighten(grid, now + pickup) + cue_length(conductor, section->lead_in);
    const Tick heard_room = wend_grid_swing(grid, room);
    const Tick point = wend_grid_sync_point(grid, section->sync, MAX(earliest, heard_room));
    change.at = wend_grid_swing(grid, point);
    change.lead_in = lead_in(conductor, section->lead_in, point);
    change.lead_in.begins = MAX(change.lead_in.begins, now); // swing can round it a tick early
    return change;
}

static SectionChange on_time(const Conductor *conductor, SectionChange change, Tick now)
{
    if (change.section != NOT_FOUND) {
        const int32_t cue = conductor->song->sections[change.section].lead_in;
        const Tick end = wend_grid_straighten(conductor->grid, conductor->ends);
        change.at = conductor->ends;
        change.reason = change.reason == WEND_REASON_CONDITION ? WEND_REASON_ENDED : change.reason;
        change.lead_in = if_there_is_room(lead_in(conductor, cue, end), now);
    }
    return change;
}

static SectionChange plan(const Conductor *conductor, Tick now)
{
    const bool timed = conductor->ends != NEVER;
    SectionChange change = choose(conductor, timed && now < conductor->ends);
    if (conductor->present.section == NOT_FOUND) {
        change.at = now;
        return change;
    }
    if (change.section != NOT_FOUND) {
        change = at_its_sync(conductor, change, now);
    }
    const Tick song_end = conductor->song->form.loops ? NEVER : wend_conductor_form_end(conductor);
    if (song_end != NEVER && change.at >= song_end) {
        return NO_CHANGE;
    }
    return timed && change.at >= conductor->ends ? on_time(conductor, choose(conductor, false), now)
                                                 : change;
}

static void enter(Conductor *conductor, Tick now)
{
    Grid *grid = conductor->grid;
    if (plays_form(conductor)) {
        leave_form_section(conductor, now);
    }
    conductor->values[VALUE_PREVIOUS] = conductor->present.section;
    conductor->values[VALUE_SECTION] = conductor->coming.section;
    conductor->present = conductor->coming;
    conductor->coming = NO_CHANGE;
    conductor->triggers[conductor->present.section].armed = false;
    const Section *section = wend_conductor_section(conductor);
    Tick first_bar = wend_grid_bar_start(grid, now);
    if (section->in_form) { // it keeps to the bar lines, and goes on where it was cut into
        find_in_form(conductor, conductor->present.section);
        first_bar -= conductor->bars_played * grid->bar;
    }
    const Tick start = section->in_form ? first_bar : now;
    conductor->ends = section->info.bars ? start + section->info.bars * grid->bar : NEVER;
    if (section->restarts) {
        grid->origin = first_bar;
    }
}

static void replan(Conductor *conductor, Tick now)
{
    watch(conductor);
    if (conductor->coming.lead_in.begins >= now) { // once that has begun, the change happens
        conductor->coming = plan(conductor, now);
    }
}

static const Meter *wanted_meter(const Conductor *conductor)
{
    const Section *section = wend_conductor_section(conductor);
    return section && section->meter ? section->meter : conductor->song->meters;
}

static void change_meter(Conductor *conductor, const Meter *meter, Tick now)
{
    Grid *grid = conductor->grid;
    conductor->ends = wend_rebar(conductor->ends, now, grid->bar, meter->bar);
    conductor->mix_ends = wend_rebar(conductor->mix_ends, now, grid->bar, meter->bar);
    wend_grid_change_meter(grid, meter, now);
}

static bool follow_meter(Conductor *conductor, Tick now)
{
    const Meter *meter = wanted_meter(conductor);
    if (meter == conductor->grid->meter || wend_grid_bar_start(conductor->grid, now) != now) {
        return false;
    }
    change_meter(conductor, meter, now);
    return true;
}

static FormChange follow_sections(Conductor *conductor, Tick now)
{
    FormChange change = {0};
    replan(conductor, now);
    if (conductor->coming.at <= now) {
        enter(conductor, now);
        change.section = true;
        change.restart = wend_conductor_section(conductor)->restarts;
        change.keeps_notes = change.restart && !wend_conductor_section(conductor)->cuts;
    } else if (conductor->ends <= now && !plays_form(conductor)) {
        conductor->ends = NEVER; // it is the last, and no other holds
    }
    change.meter = follow_meter(conductor, now);
    change.realign = change.meter && wend_conductor_section(conductor)->restarts;
    if (change.section || change.meter) {
        replan(conductor, now);
    }
    return change;
}

static void begin_mix(Conductor *conductor, Tick now)
{
    const WendSong *song = conductor->song;
    const uint64_t random_for = wend_hash(wend_hash(song->info.seed, PURPOSE_MIX), (uint64_t)now);
    conductor->mix_bars =
        song->mix.lengths[wend_random_below(random_for, (uint32_t)song->mix.count)];
    conductor->mix_ends =
        wend_grid_bar_start(conductor->grid, now) + conductor->mix_bars * conductor->grid->bar;
}

static void plan_mix_lead_in(Conductor *conductor, Tick now)
{
    const CueStart start = lead_in(conductor, conductor->song->mix.lead_in, conductor->mix_ends);
    conductor->mix_lead_in = if_there_is_room(start, now);
}

FormChange wend_conductor_step(Conductor *conductor, Tick now)
{
    const WendSong *song = conductor->song;
    FormChange change =
        song->info.section_count ? follow_sections(conductor, now) : (FormChange){0};
    change.mix = song->mix.count && (change.restart || now >= conductor->mix_ends);
    if (change.mix) {
        begin_mix(conductor, now);
    }
    if (change.mix || change.meter) {
        plan_mix_lead_in(conductor, now);
    }
    return change;
}

Tick wend_conductor_due(const Conductor *conductor, Tick now)
{
    const Tick times[] = {conductor->coming.at, conductor->coming.lead_in.begins, conductor->ends,
                          conductor->mix_ends, conductor->mix_lead_in.begins};
    Tick due = NEVER;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        due = times[i] > now ? MIN(due, times[i]) : due;
    }
    return due;
}

static int32_t match_section(const Conductor *conductor, const Conductor *old, double section)
{
    const char *name = section < 0 ? "" : old->song->sections[(int32_t)section].info.name;
    return wend_name_index_find(&conductor->song->section_type.choices, name, strlen(name));
}

// A change whose lead-in has begun still happens. Any other is planned afresh.
static SectionChange inherit_change(const Conductor *conductor, const Conductor *old, Tick now)
{
    SectionChange change = old->coming;
    change.section = match_section(conductor, old, change.section);
    if (change.section == NOT_FOUND || change.lead_in.begins >= now) {
        return NO_CHANGE;
    }
    change.lead_in.cue = conductor->song->sections[change.section].lead_in;
    return change.lead_in.cue == NOT_FOUND ? NO_CHANGE : change;
}

void wend_conductor_refit_section(Conductor *conductor, int32_t old_bars, Tick now)
{
    const Grid *grid = conductor->grid;
    const Tick length = wend_conductor_section(conductor)->info.bars * grid->bar;
    const Tick began =
        conductor->ends == NEVER ? conductor->present.at : conductor->ends - old_bars * grid->bar;
    const Tick bar_line = wend_grid_bar_start(grid, now + grid->bar - 1);
    conductor->ends = length == 0 ? NEVER : began + length < now ? bar_line : began + length;
}

static void inherit_section(Conductor *conductor, const Conductor *old, Tick now)
{
    const int32_t index = match_section(conductor, old, old->present.section);
    const int32_t place = index == NOT_FOUND ? old->present.section - 1 : index;
    for (int32_t i = 0; i < (int32_t)conductor->song->info.section_count; i++) {
        const int32_t was = match_section(old, conductor, i);
        const bool known = was != NOT_FOUND && old->song->sections[was].info.bars;
        conductor->triggers[i] =
            known ? old->triggers[was] : wend_section_trigger_after_edit(i, place);
    }
    if (index == NOT_FOUND) {
        return;
    }
    conductor->values[VALUE_SECTION] = index;
    conductor->values[VALUE_PREVIOUS] = match_section(conductor, old, old->values[VALUE_PREVIOUS]);
    conductor->present = (SectionChange){index, old->present.reason, old->present.at, NO_CUE_START};
    conductor->coming = inherit_change(conductor, old, now);
    conductor->ends = old->ends;
    wend_conductor_refit_section(conductor, wend_conductor_section(old)->info.bars, now);
}

void wend_conductor_refit_form(Conductor *conductor, int32_t waiting)
{
    find_in_form(conductor, plays_form(conductor) ? conductor->present.section : waiting);
}

static void inherit_form_place(Conductor *conductor, const Conductor *old)
{
    const SongForm *was = &old->song->form;
    const int32_t waiting =
        was->count ? match_section(conductor, old, was->sections[old->form_place]) : NOT_FOUND;
    conductor->form_place = old->form_place;
    conductor->bars_played = old->bars_played;
    wend_conductor_refit_form(conductor, waiting);
}

static void shift_time(Tick *time, Tick by)
{
    *time += *time == NEVER ? 0 : by;
}

// Goes to the same bar in a meter that has been edited, and returns that bar's time.
static Tick move_to_new_meter(Conductor *conductor, Tick now)
{
    Grid *grid = conductor->grid;
    change_meter(conductor, wanted_meter(conductor), now);
    const Tick by = grid->bars_before * conductor->song->bar - now;
    conductor->coming = NO_CHANGE;
    shift_time(&grid->meter_start, by);
    shift_time(&grid->origin, by);
    shift_time(&conductor->present.at, by);
    shift_time(&conductor->ends, by);
    shift_time(&conductor->mix_ends, by);
    return now + by;
}

Tick wend_conductor_refit_meter(Conductor *conductor, bool has_meter, Tick now)
{
    if (!has_meter) {
        now = move_to_new_meter(conductor, wend_grid_bar_start(conductor->grid, now));
    }
    if (conductor->song->mix.count) {
        plan_mix_lead_in(conductor, now);
    }
    return now;
}

Tick wend_conductor_inherit(Conductor *conductor, const Conductor *old, Tick now)
{
    Grid *grid = conductor->grid;
    const Grid *was = old->grid;
    const Meter *meter = wend_song_match_meter(conductor->song, was->meter);
    *grid = (Grid){meter,       was->bar,   was->meter_start, was->bars_before,
                   was->origin, grid->pair, grid->second};
    inherit_section(conductor, old, now);
    if (conductor->song->form.count) {
        inherit_form_place(conductor, old);
    }
    if (conductor->song->mix.count) {
        conductor->mix_bars = old->mix_bars;
        conductor->mix_ends = old->mix_ends == NEVER ? now : old->mix_ends;
    }
    return wend_conductor_refit_meter(conductor, meter != NULL, now);
}
