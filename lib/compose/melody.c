#include "compose/melody.h"

#include "base/macros.h"
#include "compose/melody_rules.h"

#include <stdlib.h>

enum {
    MAX_LINES = 6,   // that the search follows at once
    EFFORT = 24000,  // notes times pitches times lines
    WIDEST_JOIN = 4, // in degrees, to a bar that is repeated
    HOPELESS = 50,   // a line that costs this much more than the best is given up
};

static const TuneBar *bar_of(const Tune *tune, const TuneBar *near, const MelodyNote *note)
{
    while (note - tune->notes >= near->first_note + near->note_count) {
        near++;
    }
    return near;
}

// What a line must cost less than, to be worth keeping beside these.
static int32_t cost_to_beat(const MelodyLine *lines, int32_t count)
{
    return count == 0           ? INT32_MAX / 2
           : count == MAX_LINES ? lines[count - 1].cost
                                : lines[0].cost + HOPELESS;
}

// Adds a line to a list that is in order of cost, and drops those that it makes too dear.
static int32_t keep(MelodyLine *lines, int32_t count, const MelodyLine *line)
{
    int32_t at = count;
    for (; at > 0 && lines[at - 1].cost > line->cost; at--) {
        lines[at] = lines[at - 1];
    }
    lines[at] = *line;
    while (count > 0 && (count >= MAX_LINES || lines[count].cost >= lines[0].cost + HOPELESS)) {
        count--;
    }
    return count + 1;
}

// For each pitch of the next note, finds the cheapest line that ends on it, and keeps the best.
static int32_t extend(const MelodyRules *rules, const NoteChoice *choice, const MelodyLine *lines,
                      int32_t count, MelodyLine *longer)
{
    int32_t costs[MAX_LINES][MAX_GAMUT] = {0};
    for (int32_t i = 0; i < count; i++) {
        wend_melody_costs(rules, choice, &lines[i], costs[i]);
    }
    int32_t kept = 0;
    for (int32_t pitch = choice->lowest; pitch <= choice->highest; pitch++) {
        int32_t best = 0;
        for (int32_t i = 1; i < count; i++) {
            best = costs[i][pitch] < costs[best][pitch] ? i : best;
        }
        if (costs[best][pitch] < cost_to_beat(longer, kept)) {
            MelodyLine line = lines[best];
            line.cost = costs[best][pitch];
            line.pitches[choice->index] = (int8_t)pitch;
            kept = keep(longer, kept, &line);
        }
    }
    return kept;
}

static void set_pitch(Tune *tune, MelodyNote *note, int32_t pitch)
{
    if (note->role != ROLE_THEME) {
        note->pitch = (int8_t)pitch;
        note->step = (int16_t)tune->gamut.steps[pitch];
        note->sharps = 0;
    }
}

static int32_t notes_before_pickup(const Tune *tune, const TuneBar *bar)
{
    int32_t count = bar->note_count;
    while (count && tune->notes[bar->first_note + count - 1].role == ROLE_PICKUP) {
        count--;
    }
    return count;
}

// How far the search looks beyond a passage of `count` notes: to the note after it, but not past a
// phrase's end, and through the whole of a cadence.
static int32_t notes_ahead(const Tune *tune, const TuneBar *bar, int32_t next, int32_t count)
{
    if (next == tune->note_count || tune->notes[next].role == ROLE_PICKUP) {
        return 0;
    }
    const bool cadences =
        bar->ending == ENDING_NONE && bar[1].ending == ENDING_FULL && next == bar[1].first_note;
    return cadences ? CLAMP(notes_before_pickup(tune, bar + 1), 1, MAX_PASSAGE + 1 - count) : 1;
}

// A long tune in a wide compass follows fewer lines, so that it too is ready in time.
static int32_t most_lines(const Tune *tune)
{
    return CLAMP(EFFORT / (tune->note_count * (tune->peak - tune->floor + 1)), 2, MAX_LINES);
}

// Finds the pitches of `count` notes of a bar. It looks ahead to the next; that note is `settled`
// if it has its pitch already.
static void search(const MelodyRules *rules, const TuneBar *bar, int32_t first, int32_t count,
                   bool settled)
{
    Tune *tune = rules->tune;
    MelodyNote *notes = &tune->notes[first];
    MelodyLine lines[2][MAX_LINES + 1];
    lines[0][0] = (MelodyLine){0};
    for (int32_t back = 1; back <= CONTEXT; back++) {
        // A pickup has no pitch yet, so the phrase after it starts freely.
        const bool known = back <= first && (settled || notes[-back].role != ROLE_PICKUP) &&
                           (back == 1 || lines[0][0].pitches[CONTEXT - back + 1] != NO_PITCH);
        lines[0][0].pitches[CONTEXT - back] = (int8_t)(known ? notes[-back].pitch : NO_PITCH);
    }
    const int32_t length = count + (settled ? 1 : notes_ahead(tune, bar, first + count, count));
    const int32_t most = most_lines(tune);
    int32_t alive = 1;
    for (int32_t i = 0; i < length; i++) {
        NoteChoice choice = {.note = &notes[i], .index = CONTEXT + i};
        wend_melody_choice_init(&choice, rules, bar_of(tune, bar, &notes[i]),
                                settled && i == count);
        alive = extend(rules, &choice, lines[i % 2], MIN(alive, most), lines[(i + 1) % 2]);
    }
    const MelodyLine *best = lines[length % 2];
    for (int32_t i = 0; i < count; i++) {
        set_pitch(tune, &notes[i], best->pitches[CONTEXT + i]);
    }
}

static void search_bar(const MelodyRules *rules, const TuneBar *bar)
{
    const int32_t count = notes_before_pickup(rules->tune, bar);
    for (int32_t done = 0; done < count; done += MAX_PASSAGE) {
        search(rules, bar, bar->first_note + done, MIN(count - done, MAX_PASSAGE), false);
    }
}

// Whether a bar can be its model's notes, so many places higher in the gamut: they must stay within
// the compass, and follow smoothly on the note before.
static bool can_copy(const MelodyRules *rules, const TuneBar *bar, int32_t shift)
{
    const Tune *tune = rules->tune;
    const MelodyNote *first = &tune->notes[bar->first_note];
    const MelodyNote *source = &tune->notes[tune->bars[bar->model].first_note];
    for (int32_t i = 0; shift && i < notes_before_pickup(tune, bar); i++) {
        const int32_t pitch = source[i].pitch + shift;
        if (source[i].role == ROLE_THEME || pitch < MAX(tune->floor - 1, 0) ||
            pitch > tune->ceiling || tune->gamut.steps[pitch] != source[i].step + shift) {
            return false;
        }
    }
    return (bar - tune->bars) % tune->phrase_bars % 4 == 0 ||
           (source > tune->notes && first[-1].pitch == source[-1].pitch + shift) ||
           abs(rules->moves[first[-1].pitch][source->pitch + shift]) <= WIDEST_JOIN;
}

static void copy_pitches(Tune *tune, const TuneBar *bar, int32_t shift)
{
    for (int32_t i = 0; i < notes_before_pickup(tune, bar); i++) {
        MelodyNote *note = &tune->notes[bar->first_note + i];
        const MelodyNote *model = &tune->notes[tune->bars[bar->model].first_note + i];
        note->pitch = (int8_t)(model->pitch + shift);
        note->step = (int16_t)(model->step + shift);
        note->sharps = model->sharps;
        note->role = model->role == ROLE_THEME ? ROLE_THEME : note->role;
    }
}

// A repeat over its model's chords is exact, if need be in another octave. Returns false if it is
// not.
static bool repeat_exactly(const MelodyRules *rules, const TuneBar *bar)
{
    Tune *tune = rules->tune;
    if (bar->development != DEVELOP_REPEAT || bar->note_count == 0 ||
        !wend_score_same_chords(tune, bar, &tune->bars[bar->model], bar->pulse_count) ||
        notes_before_pickup(tune, bar) != notes_before_pickup(tune, &tune->bars[bar->model])) {
        return false;
    }
    const int32_t shifts[] = {0, tune->mode.octave, -tune->mode.octave};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        if (can_copy(rules, bar, shifts[i])) {
            copy_pitches(tune, bar, shifts[i]);
            return true;
        }
    }
    // It lies too far away, so only its rhythm is kept.
    for (int32_t i = 0; i < bar->note_count && bar->ending == ENDING_NONE; i++) {
        tune->notes[bar->first_note + i].imitation = IMITATE_NOTHING;
    }
    return false;
}

// Once the high point has sounded, later notes stay under it, if that leaves them room to cadence.
static void track_high_point(MelodyRules *rules, const TuneBar *bar)
{
    Tune *tune = rules->tune;
    const MelodyNote *end = &tune->notes[bar->first_note + notes_before_pickup(tune, bar)];
    for (const MelodyNote *note = &tune->notes[bar->first_note]; note < end; note++) {
        rules->highest = MAX(rules->highest, note->pitch);
    }
    const int32_t under = rules->highest - 1;
    if (rules->peak < end && under >= tune->floor + 5 &&
        (tune->gamut.tonics & wend_gamut_between(tune->floor, under))) {
        tune->ceiling = MIN(tune->ceiling, under);
    }
}

// Pickups come last, when the notes to which they lead are known.
static void search_pickups(const MelodyRules *rules)
{
    const Tune *tune = rules->tune;
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        const int32_t before = notes_before_pickup(tune, bar);
        if (before < bar->note_count) {
            search(rules, bar, bar->first_note + before, bar->note_count - before, true);
        }
    }
}

void wend_compose_melody(Tune *tune)
{
    MelodyRules rules;
    wend_melody_rules_init(&rules, tune);
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        if (!repeat_exactly(&rules, bar)) {
            search_bar(&rules, bar);
        }
        track_high_point(&rules, bar);
    }
    search_pickups(&rules);
}

void wend_compose_refit(Tune *tune, const GamutSet *before)
{
    MelodyRules rules;
    wend_melody_rules_init(&rules, tune);
    for (int32_t i = 0; i < tune->note_count; i++) {
        tune->notes[i].model = (int16_t)i;
        tune->notes[i].imitation = IMITATE_PITCH;
    }
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        bool changed = false;
        for (int32_t pulse = bar->first_pulse; pulse < bar->first_pulse + bar->pulse_count;
             pulse++) {
            changed = changed || tune->chord_tones[pulse] != before[pulse];
        }
        if (changed) {
            search_bar(&rules, bar);
        }
    }
}
