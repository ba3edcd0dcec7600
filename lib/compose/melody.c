#include "compose/melody.h"

#include "base/macros.h"
#include "compose/melody_rules.h"

enum {
    MAX_LINES = 5, // that the search follows at once, which bounds its time
    HOPELESS = 50, // a line that costs this much more than the best is given up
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
    const Tune *tune = rules->tune;
    int32_t wanted[MAX_LINES];
    for (int32_t i = 0; i < count; i++) {
        wanted[i] = wend_melody_imitated(tune, choice, &lines[i]);
    }
    int32_t kept = 0;
    for (int32_t pitch = 0; pitch < tune->gamut.count; pitch++) {
        if (choice->costs[pitch] == FORBIDDEN) {
            continue;
        }
        int32_t best = -1;
        int32_t cheapest = cost_to_beat(longer, kept) - choice->costs[pitch];
        for (int32_t i = 0; i < count && lines[i].cost < cheapest; i++) {
            const int32_t cost = lines[i].cost + wend_melody_joining_cost(rules, choice, &lines[i],
                                                                          wanted[i], pitch);
            best = cost < cheapest ? i : best;
            cheapest = MIN(cheapest, cost);
        }
        if (best >= 0) {
            MelodyLine line = lines[best];
            line.cost = cheapest + choice->costs[pitch];
            line.pitches[choice->place] = (int8_t)pitch;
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

// Finds the pitches of `count` notes of a bar. It looks ahead to one more, unless a phrase ends
// there; that note is `settled` if it has its pitch already.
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
    const bool looks_ahead = first + count < tune->note_count && notes[count].role != ROLE_PICKUP;
    const int32_t length = count + looks_ahead;
    int32_t alive = 1;
    for (int32_t i = 0; i < length; i++) {
        NoteChoice choice = {.note = &notes[i], .place = CONTEXT + i};
        wend_melody_choice_init(&choice, rules, bar_of(tune, bar, &notes[i]),
                                settled && i == count);
        alive = extend(rules, &choice, lines[i % 2], alive, lines[(i + 1) % 2]);
    }
    const MelodyLine *best = lines[length % 2];
    for (int32_t i = 0; i < count; i++) {
        set_pitch(tune, &notes[i], best->pitches[CONTEXT + i]);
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

static void search_bar(const MelodyRules *rules, const TuneBar *bar)
{
    const int32_t count = notes_before_pickup(rules->tune, bar);
    for (int32_t done = 0; done < count; done += MAX_PASSAGE) {
        search(rules, bar, bar->first_note + done, MIN(count - done, MAX_PASSAGE), false);
    }
}

// A repeat is exact if it has its model's chords, and follows smoothly on the note before it.
static bool repeats_exactly(const MelodyRules *rules, const TuneBar *bar)
{
    const Tune *tune = rules->tune;
    if (bar->development != DEVELOP_REPEAT || bar->note_count == 0) {
        return false;
    }
    const TuneBar *model = &tune->bars[bar->model];
    const MelodyNote *first = &tune->notes[bar->first_note];
    if (!wend_score_same_chords(tune, bar, model, bar->pulse_count) ||
        notes_before_pickup(tune, bar) != notes_before_pickup(tune, model)) {
        return false;
    }
    const MelodyNote *source = &tune->notes[model->first_note];
    return (bar - tune->bars) % tune->phrase_bars % 4 == 0 ||
           (model->first_note > 0 && first[-1].pitch == source[-1].pitch) ||
           rules->moves[first[-1].pitch][source->pitch] <= MOVE_SIXTH;
}

static void copy_pitches(Tune *tune, const TuneBar *bar)
{
    for (int32_t i = 0; i < notes_before_pickup(tune, bar); i++) {
        MelodyNote *note = &tune->notes[bar->first_note + i];
        const MelodyNote *model = &tune->notes[tune->bars[bar->model].first_note + i];
        note->pitch = model->pitch;
        note->step = model->step;
        note->sharps = model->sharps;
        note->role = model->role == ROLE_THEME ? ROLE_THEME : note->role;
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
        if (repeats_exactly(&rules, bar)) {
            copy_pitches(tune, bar);
        } else {
            search_bar(&rules, bar);
        }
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
