// Finds the pitches, a bar at a time. Each rule of melody is a cost, and a search finds the line
// that costs least: the one that best follows the skeleton, imitates its model and suits the
// chords. A little chance in the costs makes each seed's line its own.
#include "compose/stages.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <stdlib.h>

// A cost of 7 makes a thing about half as likely.
enum {
    FORBIDDEN = 1000,
    HOPELESS = 45, // a line that costs this much more than the best is given up
    CONTEXT = 3,   // the notes before a passage that its costs look back on
    MAX_PASSAGE = 24,
    NO_PITCH = -1,
};

typedef struct Melodist {
    Tune *tune;
    int32_t strictness; // about the notes on strong beats, in per cent
    GamutSet subdominants;
    uint8_t moves[MAX_GAMUT][MAX_GAMUT]; // a MelodicMove, from one note to another
    int16_t move_costs[MAX_GAMUT][MAX_GAMUT];
} Melodist;

// A way through the notes of a passage so far, after those that lead to it.
typedef struct MelodyLine {
    int32_t cost;
    int8_t pitches[CONTEXT + MAX_PASSAGE + 1];
} MelodyLine;

// What the costs of one note need.
typedef struct NoteChoice {
    const MelodyNote *note;
    int32_t place;           // in a line
    GamutSet tones, earlier; // that count as chord tones for it, and for the note before
    bool after_rest;         // it starts a phrase, so the line may start afresh
    bool cadences;           // it is the final of an answer
    int32_t costs[MAX_GAMUT];
} NoteChoice;

// ---- Moves

static MelodicMove move_between(const Gamut *gamut, int32_t from, int32_t to)
{
    static const MelodicMove by_semitones[] = {
        MOVE_SECOND,  MOVE_SECOND,  MOVE_SECOND, MOVE_THIRD, MOVE_THIRD,
        MOVE_FOURTH,  MOVE_AWKWARD, MOVE_FIFTH,  MOVE_SIXTH, MOVE_SIXTH,
        MOVE_AWKWARD, MOVE_AWKWARD, MOVE_OCTAVE,
    };
    if (abs(to - from) <= 1) { // the next note of a gapped scale is a step too
        return to == from ? MOVE_UNISON : MOVE_SECOND;
    }
    const size_t semitones = (size_t)(abs(gamut->cents[to] - gamut->cents[from]) + 50) / 100;
    return semitones < COUNT_OF(by_semitones) ? by_semitones[semitones] : MOVE_AWKWARD;
}

// Ten times the natural logarithm of 100 / weight, near enough.
static int32_t cost_of_weight(int32_t weight)
{
    int32_t cost = 0;
    for (int32_t value = 100 * weight; value < 10000; value += value / 10 + 1) {
        cost++;
    }
    return cost;
}

static int32_t semitone_of(const Tune *tune, int32_t pitch)
{
    return (wend_mode_cents(&tune->mode, tune->gamut.classes[pitch]) + 50) / 100;
}

// The leading note wants to rise to the tonic, and the fourth to fall. An accidental must resolve.
static int32_t tendency_cost(const Gamut *gamut, int32_t semitone, int32_t from, int32_t to)
{
    const int32_t rise = gamut->cents[to] - gamut->cents[from];
    if (wend_gamut_has(gamut->accidentals, from)) {
        return to == from + 1 ? -14 : 10;
    }
    if (semitone == 11) {
        return to == from + 1 ? -3 : rise > 300 || rise < -400 ? 14 : rise == 0 ? 6 : 2;
    }
    if (semitone == 5) {
        return to == from - 1 ? -2 : rise > 400 ? 6 : 0;
    }
    return 0;
}

// Each tune has its own liking for repeated notes and for leaps.
static void init_melodist(Melodist *melodist, Tune *tune)
{
    const Gamut *gamut = &tune->gamut;
    const int32_t repeats = wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, 0), -14, 2);
    const int32_t leaps = wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, 1), -15, 0);
    int32_t costs[MOVE_AWKWARD + 1] = {[MOVE_AWKWARD] = 70};
    for (int32_t move = 0; move < MOVE_AWKWARD; move++) {
        costs[move] =
            cost_of_weight(tune->spec.style->moves[move]) + (move == MOVE_UNISON   ? repeats
                                                             : move == MOVE_SECOND ? 0
                                                             : move == MOVE_THIRD  ? leaps / 2
                                                                                   : leaps);
    }
    melodist->tune = tune;
    melodist->strictness = wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, 2), 45, 130);
    melodist->subdominants = 0;
    for (int32_t from = 0; from < gamut->count; from++) {
        const int32_t semitone = semitone_of(tune, from);
        melodist->subdominants |= (GamutSet)(semitone == 5) << from;
        for (int32_t to = 0; to < gamut->count; to++) {
            const MelodicMove move = move_between(gamut, from, to);
            const int32_t beyond_octave =
                MAX(0, abs(gamut->cents[to] - gamut->cents[from]) - OCTAVE_CENTS);
            const int32_t plunge = move >= MOVE_SIXTH && to < from ? 5 : 0;
            melodist->moves[from][to] = (uint8_t)move;
            melodist->move_costs[from][to] =
                (int16_t)(costs[move] + plunge + MIN(beyond_octave / 20, 100) +
                          tendency_cost(gamut, semitone, from, to));
        }
    }
}

// ---- What a note costs by itself

// Over the dominant a melody may also treat the seventh as a chord tone.
static GamutSet free_tones(const Melodist *melodist, const MelodyNote *note)
{
    const Tune *tune = melodist->tune;
    const int32_t root = wend_mode_class(&tune->mode, tune->chords[note->pulse].tones[0]);
    const bool dominant = root == tune->mode.nearest[7];
    return tune->chord_tones[note->pulse] | (dominant ? melodist->subdominants : 0);
}

// What it costs for this note not to be a chord tone.
static int32_t stress_of(const Melodist *melodist, const MelodyNote *note)
{
    static const int32_t by_accent[] = {0, 0, 8, 20, 36};
    const int32_t pulse = melodist->tune->pulses[note->pulse].length;
    const int32_t held = note->length >= 2 * pulse ? 30 : note->length > pulse ? 14 : 0;
    const int32_t syncopated = note->at < melodist->tune->pulses[note->pulse].at ? 24 : 0;
    return (by_accent[note->accent] + syncopated) * melodist->strictness / 100 + held +
           (note->role == ROLE_FINAL && note->length >= pulse ? 60 : 0);
}

// An answer ends on the tonic if its chord has it, and a question anywhere else.
static int32_t final_cost(const Tune *tune, const NoteChoice *choice, int32_t pitch)
{
    const bool tonic = wend_gamut_has(tune->gamut.tonics, pitch);
    if (!choice->cadences) {
        return tonic ? 20 : semitone_of(tune, pitch) == 11 ? 10 : 0;
    }
    const GamutSet tones = tune->chord_tones[choice->note->pulse];
    const GamutSet finals = tones & tune->gamut.tonics ? tones & tune->gamut.tonics : tones;
    return !wend_gamut_has(finals, pitch) ? FORBIDDEN / 2 : semitone_of(tune, pitch) == 11 ? 20 : 0;
}

static int32_t pitch_cost(const Melodist *melodist, const NoteChoice *choice, int32_t stress,
                          int32_t pitch)
{
    const Tune *tune = melodist->tune;
    const MelodyNote *note = choice->note;
    const GamutSet tones = tune->chord_tones[note->pulse];
    int32_t cost = 0;
    if (!wend_gamut_has(tones, pitch)) {
        const bool clashes = pitch > 0 && wend_gamut_has(tones, pitch - 1) &&
                             tune->gamut.cents[pitch] - tune->gamut.cents[pitch - 1] < 150;
        cost += wend_gamut_has(choice->tones, pitch) ? stress / 3
                : clashes                            ? stress * 3 / 2
                                                     : stress;
        cost += wend_gamut_has(tune->gamut.accidentals, pitch) ? 18 + stress : 0;
    }
    if (note->goal != NO_PITCH) {
        const int32_t distance = abs(tune->gamut.ranks[pitch] - tune->gamut.ranks[note->goal]);
        cost += distance * (note->role == ROLE_PEAK ? 60 : 6);
    }
    if (note->role == ROLE_FINAL) {
        cost += final_cost(tune, choice, pitch);
    }
    return cost;
}

// A note that takes its pitch from a model may keep it, even if that is the high point.
static GamutSet pitches_allowed(const Tune *tune, const MelodyNote *note, bool settled)
{
    if (settled || note->role == ROLE_THEME) {
        return (GamutSet)1 << note->pitch;
    }
    const bool may_peak = note->role == ROLE_PEAK || (note->imitation == IMITATE_PITCH &&
                                                      tune->notes[note->model].role == ROLE_PEAK);
    return wend_gamut_between(tune->floor, may_peak ? tune->peak : tune->ceiling);
}

static const TuneBar *bar_of(const Tune *tune, const TuneBar *near, const MelodyNote *note)
{
    while (note - tune->notes >= near->first_note + near->note_count) {
        near++;
    }
    return near;
}

static void init_choice(NoteChoice *choice, const Melodist *melodist, const TuneBar *bar,
                        bool settled)
{
    const Tune *tune = melodist->tune;
    const MelodyNote *note = choice->note;
    const GamutSet allowed = pitches_allowed(tune, note, settled);
    const int32_t stress = stress_of(melodist, note);
    // A pickup's chance goes by its place in the bar, so that each phrase is led into alike.
    const uint64_t hash = wend_draw(tune->seed, DRAW_PITCH,
                                    note->role == ROLE_PICKUP ? bar->at - note->at : note->at);
    choice->tones = free_tones(melodist, note);
    choice->earlier = note > tune->notes ? free_tones(melodist, note - 1) : 0;
    choice->after_rest =
        note > tune->notes && note[-1].role == ROLE_FINAL && note[-1].length >= BEAT;
    choice->cadences = note->role == ROLE_FINAL && bar->ending == ENDING_FULL;
    for (int32_t pitch = 0; pitch < tune->gamut.count; pitch++) {
        choice->costs[pitch] = FORBIDDEN;
        if (wend_gamut_has(allowed, pitch)) {
            const uint64_t chance = wend_hash(hash, (uint64_t)tune->gamut.steps[pitch]);
            const int32_t cost =
                pitch_cost(melodist, choice, stress, pitch) + wend_draw_between(chance, 0, 16);
            choice->costs[pitch] = MIN(cost, FORBIDDEN - 1);
        }
    }
}

// ---- What a note costs after those before it

// A note outside the chord is reached and left by step.
static int32_t dissonance_cost(const NoteChoice *choice, MelodicMove move, int32_t from, int32_t to)
{
    const bool leaves = !wend_gamut_has(choice->earlier, from);
    const bool reaches = !wend_gamut_has(choice->tones, to);
    switch (move) {
    case MOVE_UNISON:
        return reaches ? 14 : 0;
    case MOVE_SECOND:
        return leaves && reaches ? 3 : 0;
    case MOVE_THIRD:
        return 16 * leaves + 10 * reaches;
    case MOVE_FOURTH:
    case MOVE_FIFTH:
    case MOVE_SIXTH:
    case MOVE_OCTAVE:
    case MOVE_AWKWARD:
        break;
    }
    return 36 * leaves + 20 * reaches;
}

// A run goes on, a wide leap turns back, and a line does not go round and round two notes.
static int32_t shape_cost(const Melodist *melodist, const int8_t *before, int32_t to)
{
    const int32_t from = before[-1];
    const int32_t earlier = before[-2];
    if (earlier == NO_PITCH) {
        return 0;
    }
    const MelodicMove last = melodist->moves[earlier][from];
    const MelodicMove move = melodist->moves[from][to];
    if (to == earlier) {
        return from == before[-3] ? (to == from ? 22 : 14) : to == from ? 5 : 2;
    }
    if ((from - earlier) * (to - from) <= 0) {
        return last >= MOVE_FOURTH && move >= MOVE_FOURTH ? 6 : 0;
    }
    if (last == MOVE_SECOND && move == MOVE_SECOND) {
        return -3;
    }
    if (last >= MOVE_THIRD && move >= MOVE_THIRD) { // two leaps should outline a chord
        return melodist->moves[earlier][to] == MOVE_AWKWARD ? 22 : last >= MOVE_FIFTH ? 10 : 0;
    }
    return MAX(last, move) >= MOVE_FIFTH ? 10 : MAX(last, move) == MOVE_FOURTH ? 3 : 2;
}

// The tonic is reached by step, or else from its own chord; and a pickup leads on in the same way.
static int32_t arrival_cost(const NoteChoice *choice, MelodicMove move)
{
    static const int32_t at_cadence[] = {0, 0, 8, 12, 14, 40, 20, 40};
    static const int32_t after_pickup[] = {14, 0, 6, -6, 14, 10, 20, 20};
    return choice->cadences                       ? at_cadence[move]
           : choice->note[-1].role == ROLE_PICKUP ? after_pickup[move]
                                                  : 0;
}

// What a note imitates: a pitch, or a move by so many steps.
static int32_t imitated(const Tune *tune, const NoteChoice *choice, const MelodyLine *line)
{
    const MelodyNote *note = choice->note;
    if (note->imitation == IMITATE_NOTHING || note->imitation == IMITATE_FIGURE) {
        return note->figure;
    }
    // The model may be in this passage, and then it is whatever this line has made it.
    const int32_t place = choice->place - (int32_t)(note - tune->notes - note->model);
    const bool in_line = place >= CONTEXT && place < choice->place;
    const MelodyNote *model = &tune->notes[note->model];
    const int32_t pitch = in_line ? line->pitches[place] : model->pitch;
    if (note->imitation == IMITATE_PITCH || note->imitation == IMITATE_OTHER) {
        return pitch;
    }
    const int32_t move = tune->gamut.ranks[pitch] -
                         tune->gamut.ranks[in_line ? line->pitches[place - 1] : model[-1].pitch];
    return note->imitation == IMITATE_MOVE ? move : -move;
}

static int32_t imitation_cost(const Gamut *gamut, Imitation imitation, int32_t wanted, int32_t from,
                              int32_t to)
{
    switch (imitation) {
    case IMITATE_NOTHING:
        return 0;
    case IMITATE_PITCH:
        return to == wanted                                   ? 0
               : gamut->classes[to] == gamut->classes[wanted] ? 22
                                                              : 28 + 2 * abs(to - wanted);
    case IMITATE_OTHER:
        return to == wanted ? 16 : 0;
    case IMITATE_MOVE:
    case IMITATE_INVERSE:
    case IMITATE_FIGURE:
        break;
    }
    const int32_t move = gamut->ranks[to] - gamut->ranks[from];
    const int32_t strength = imitation == IMITATE_FIGURE ? 24 : 38;
    // An arpeggio's third may have to become a fourth.
    const bool adapted = move * wanted > 2 && abs(move - wanted) == 1;
    return move == wanted      ? 0
           : adapted           ? strength / 3
           : move * wanted > 0 ? strength * 3 / 4
                               : strength;
}

static int32_t joining_cost(const Melodist *melodist, const NoteChoice *choice,
                            const MelodyLine *line, int32_t wanted, int32_t to)
{
    const Gamut *gamut = &melodist->tune->gamut;
    const int8_t *before = &line->pitches[choice->place];
    const int32_t from = before[-1];
    const Imitation imitation = choice->note->imitation;
    if (from == NO_PITCH) {
        return imitation == IMITATE_PITCH ? imitation_cost(gamut, imitation, wanted, to, to) : 0;
    }
    const MelodicMove move = melodist->moves[from][to];
    const int32_t unlike = imitation_cost(gamut, imitation, wanted, from, to);
    int32_t cost = melodist->move_costs[from][to];
    if (choice->after_rest && move != MOVE_AWKWARD) {
        return unlike + cost / 2;
    }
    if (imitation >= IMITATE_MOVE && unlike == 0 && move != MOVE_AWKWARD) {
        cost = MIN(cost, 10); // the move was chosen already, however rare it is
    }
    return cost + unlike + dissonance_cost(choice, move, from, to) +
           shape_cost(melodist, before, to) + arrival_cost(choice, move);
}

// ---- The search

// For each pitch of the next note, keeps the cheapest line that ends on it.
static int32_t extend(const Melodist *melodist, const NoteChoice *choice, const MelodyLine *lines,
                      int32_t count, MelodyLine *longer)
{
    const Tune *tune = melodist->tune;
    int32_t wanted[MAX_GAMUT];
    for (int32_t i = 0; i < count; i++) {
        wanted[i] = imitated(tune, choice, &lines[i]);
    }
    int32_t found = 0;
    int32_t least = INT32_MAX;
    for (int32_t pitch = 0; pitch < tune->gamut.count; pitch++) {
        if (choice->costs[pitch] == FORBIDDEN) {
            continue;
        }
        int32_t best = 0;
        int32_t cheapest = INT32_MAX;
        for (int32_t i = 0; i < count; i++) {
            const int32_t cost =
                lines[i].cost + joining_cost(melodist, choice, &lines[i], wanted[i], pitch);
            best = cost < cheapest ? i : best;
            cheapest = MIN(cheapest, cost);
        }
        longer[found] = lines[best];
        longer[found].cost = cheapest + choice->costs[pitch];
        longer[found].pitches[choice->place] = (int8_t)pitch;
        least = MIN(least, longer[found].cost);
        found++;
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < found; i++) {
        if (longer[i].cost < least + HOPELESS) {
            longer[kept++] = longer[i];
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
static void search(const Melodist *melodist, const TuneBar *bar, int32_t first, int32_t count,
                   bool settled)
{
    Tune *tune = melodist->tune;
    MelodyNote *notes = &tune->notes[first];
    MelodyLine lines[2][MAX_GAMUT];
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
        init_choice(&choice, melodist, bar_of(tune, bar, &notes[i]), settled && i == count);
        alive = extend(melodist, &choice, lines[i % 2], alive, lines[(i + 1) % 2]);
    }
    const MelodyLine *best = lines[length % 2];
    for (const MelodyLine *line = best; line < lines[length % 2] + alive; line++) {
        best = line->cost < best->cost ? line : best;
    }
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

static void search_bar(const Melodist *melodist, const TuneBar *bar)
{
    const int32_t count = notes_before_pickup(melodist->tune, bar);
    for (int32_t done = 0; done < count; done += MAX_PASSAGE) {
        search(melodist, bar, bar->first_note + done, MIN(count - done, MAX_PASSAGE), false);
    }
}

// A repeat is exact if it has its model's chords, and follows smoothly on the note before it.
static bool repeats_exactly(const Melodist *melodist, const TuneBar *bar)
{
    const Tune *tune = melodist->tune;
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
    return bar->at % tune->spec.phrase == 0 ||
           (model->first_note > 0 && first[-1].pitch == source[-1].pitch) ||
           melodist->moves[first[-1].pitch][source->pitch] <= MOVE_SIXTH;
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
static void search_pickups(const Melodist *melodist)
{
    const Tune *tune = melodist->tune;
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        const int32_t before = notes_before_pickup(tune, bar);
        if (before < bar->note_count) {
            search(melodist, bar, bar->first_note + before, bar->note_count - before, true);
        }
    }
}

void wend_compose_melody(Tune *tune)
{
    Melodist melodist;
    init_melodist(&melodist, tune);
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        if (repeats_exactly(&melodist, bar)) {
            copy_pitches(tune, bar);
        } else {
            search_bar(&melodist, bar);
        }
    }
    search_pickups(&melodist);
}

void wend_compose_refit(Tune *tune, const GamutSet *before)
{
    Melodist melodist;
    init_melodist(&melodist, tune);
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
            search_bar(&melodist, bar);
        }
    }
}
