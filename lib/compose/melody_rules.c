#include "compose/melody_rules.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <stdlib.h>
#include <string.h>

enum {
    FORBIDDEN = 1000,
    IDIOM_MOVES = 2 * WIDEST_MOVE + 1,
    UNKNOWN_MOVE = 120, // the cost of one that is wider than those
    NARROW_COMPASS = 5, // notes above its lowest
    DOMINANT = 4,       // a degree
    // Sizes of move, in letters.
    FOURTH = 3,
    SEVENTH = 6,
    OCTAVE = 7,
};

// ---- Moves, wherever they come

// `sharper` is how many semitones a chord from outside the scale adds to the move.
static MelodicMove move_between(const Gamut *gamut, int32_t from, int32_t to, int32_t sharper)
{
    static const MelodicMove by_semitones[] = {
        MOVE_SECOND,  MOVE_SECOND,  MOVE_SECOND, MOVE_THIRD, MOVE_THIRD,
        MOVE_FOURTH,  MOVE_AWKWARD, MOVE_FIFTH,  MOVE_SIXTH, MOVE_SIXTH,
        MOVE_AWKWARD, MOVE_AWKWARD, MOVE_OCTAVE,
    };
    const size_t semitones =
        (size_t)(abs(gamut->cents[to] - gamut->cents[from] + 100 * sharper) + 50) / 100;
    // An augmented second belongs to some scales, but not under a leading note or an altered one.
    if (semitones == 3 && abs(gamut->heights[to] - gamut->heights[from]) == 1 &&
        (sharper || gamut->degrees[MAX(from, to)] == LETTERS - 1)) {
        return MOVE_AWKWARD;
    }
    if (abs(to - from) <= 1) { // the next note of a gapped scale is a step too
        return to == from ? MOVE_UNISON : MOVE_SECOND;
    }
    return semitones < COUNT_OF(by_semitones) ? by_semitones[semitones] : MOVE_AWKWARD;
}

// The idiom knows letters and not semitones, so it must be told what is awkward, and that an
// accidental rises to the next note.
static int32_t move_cost(const Tune *tune, int32_t from, int32_t to, int32_t sharper)
{
    const MelodicMove move = move_between(&tune->gamut, from, to, sharper);
    const int32_t cost = move != MOVE_AWKWARD  ? -tune->spec.style->moves[move]
                         : abs(to - from) == 1 ? 50
                                               : 25;
    return cost + (!wend_gamut_has(tune->gamut.accidentals, from) ? 0 : to == from + 1 ? -14 : 28);
}

void wend_melody_rules_init(MelodyRules *rules, const Tune *tune)
{
    const Gamut *gamut = &tune->gamut;
    const int32_t gap = wend_mode_is_minor(&tune->mode) ? 1 << 1 | 1 << 5 : 1 << 3 | 1 << 6;
    rules->tune = tune;
    rules->gaps = rules->leading_notes = 0;
    rules->has_second_part = false;
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        rules->has_second_part |= tune->spec.form.phrases[phrase].letter > 0;
    }
    for (int32_t from = 0; from < gamut->count; from++) {
        const int32_t semitone = (wend_mode_cents(&tune->mode, gamut->classes[from]) + 50) / 100;
        rules->gaps |= (GamutSet)(gap >> gamut->degrees[from] & 1) << from;
        rules->leading_notes |= (GamutSet)(semitone == 11) << from;
        for (int32_t to = 0; to < gamut->count; to++) {
            rules->move_costs[from][to] = (int8_t)move_cost(tune, from, to, 0);
        }
    }
}

int32_t wend_melody_join_cost(int32_t move)
{
    static const int32_t costs[] = {10, 0, 8, 11, 22, 30, 60, 40, 80};
    return costs[MIN(abs(move), OCTAVE + 1)];
}

// ---- A note, whatever the line

// The idiom takes the plan as given, and would sooner jump than fail it. So a leap is cheap only
// in an arpeggio, between tones of one chord, and a wide one only in a motif. A close comes by
// step.
static void weigh_leaps(NoteChoice *choice, const Tune *tune)
{
    const MelodyNote *note = choice->note;
    const bool closes = choice->bar->ending == ENDING_FULL;
    const bool downbeat = note->accent == ACCENT_DOWNBEAT;
    const bool in_motif = 2 * (note->at % tune->spec.phrase) < tune->spec.phrase;
    for (int32_t size = 0; size <= OCTAVE + 1; size++) {
        const int32_t awkward = size == SEVENTH || size > OCTAVE ? 50 : 0;
        const int32_t stray = size < FOURTH ? 0 : size == OCTAVE ? 30 : 2 * (size - 2);
        const int32_t arpeggio = size < FOURTH || size >= OCTAVE ? 0
                                 : in_motif                      ? -3 * (size - 2)
                                                                 : -2;
        const bool may_leap = !downbeat && !closes && note->role != ROLE_PICKUP;
        choice->leaps[0][size] = (int8_t)(awkward + stray + (closes && downbeat && size != 1) * 4);
        choice->leaps[1][size] = (int8_t)(may_leap ? awkward + arpeggio : choice->leaps[0][size]);
    }
}

// What it costs, beyond the idiom, for a note not to be a chord tone. What is imitated must still
// land on the chord, and so must a note that is held or that comes early.
static int32_t discord_cost(const Tune *tune, const MelodyNote *note)
{
    const TunePulse *pulse = &tune->pulses[note->pulse];
    const bool held = note->length > pulse->length;
    const bool new_chord = note->accent == ACCENT_DOWNBEAT ||
                           (note->at <= pulse->at &&
                            tune->chord_tones[note->pulse] != tune->chord_tones[note->pulse - 1]);
    if (note->imitation == IMITATE_PITCH) {
        return new_chord || held ? 60 : note->accent == ACCENT_HALF_BAR ? 30 : 0;
    }
    if (note->role == ROLE_FINAL && held) {
        return 40;
    }
    const bool thematic = note->model != NO_MODEL && tune->spec.theme_count;
    return (thematic && new_chord ? 20 : 0) + (held ? 7 : 0) + (note->at < pulse->at ? 20 : 0);
}

// An answer ends on the tonic if its chord has it, and otherwise on one of that chord's tones.
static GamutSet allowed_pitches(const Tune *tune, const TuneBar *bar, const MelodyNote *note)
{
    const GamutSet tones = tune->chord_tones[note->pulse];
    if (bar->ending != ENDING_FULL || note->role != ROLE_FINAL) {
        return ~(GamutSet)0;
    }
    return tones & tune->gamut.tonics ? tones & tune->gamut.tonics : tones;
}

// A chord that is no plain triad is read as one: its other tones count as its fifth, and a third or
// fifth that it lacks as a second.
static int32_t tone_of(int32_t above_root, bool in_chord)
{
    const bool in_triad = above_root == 0 || above_root == 2 || above_root == 4;
    return in_triad == in_chord ? above_root : in_chord ? 4 : 1;
}

// Gumbel noise, under which each pitch is the cheapest as often as its cost says. A motif gets
// nearly all of that. What follows from it gets little, and so takes the likely way.
static void draw_chance(NoteChoice *choice, const Tune *tune)
{
    static const int32_t quantiles[16] = {-35, -23, -18, -14, -11, -9, -7, -5,
                                          -3,  -1,  1,   2,   4,   6,  9,  12};
    const TuneBar *bar = choice->bar;
    const bool motif = bar->development == DEVELOP_NONE && bar->at % tune->spec.phrase == 0;
    const uint64_t hash = wend_draw(tune->seed, DRAW_PITCH, choice->note->at);
    const uint64_t bits[MAX_GAMUT / 16] = {hash, wend_hash(hash, 0)}; // four for each pitch
    memset(choice->costs, 0, sizeof(choice->costs));
    for (int32_t pitch = tune->floor; pitch <= tune->peak; pitch++) {
        choice->costs[pitch] =
            quantiles[bits[pitch / 16] >> pitch % 16 * 4 & 15] * (motif ? 7 : 1) / 8;
    }
}

static void weigh_pitches(NoteChoice *choice, const MelodyRules *rules)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    const TuneBar *bar = choice->bar;
    const GamutSet allowed = allowed_pitches(tune, bar, note);
    const int32_t discord = discord_cost(tune, note);
    // The likeliest line would keep to the tonic more than people do, and away from the sixth. In a
    // cadence it would reach the tonic before its chord does.
    const bool early = bar->ending == ENDING_NONE && bar[1].ending == ENDING_FULL &&
                       choice->context.root == DOMINANT && note->length >= BEAT;
    const int32_t by_degree[LETTERS] = {early ? 11 : 1, 0, 0, 0, 0, -1, 0};
    for (int32_t pitch = tune->floor; pitch <= tune->peak; pitch++) {
        const bool in_chord = wend_gamut_has(tune->chord_tones[note->pulse], pitch);
        const bool accidental = wend_gamut_has(tune->gamut.accidentals, pitch);
        const int32_t degree = tune->gamut.degrees[pitch];
        choice->tones[pitch] =
            (uint8_t)tone_of(wend_letters_above(choice->context.root, degree), in_chord);
        choice->costs[pitch] += by_degree[degree] + !wend_gamut_has(allowed, pitch) * FORBIDDEN +
                                !in_chord * (discord + accidental * (24 + 12 * note->accent)) +
                                wend_gamut_has(rules->gaps, pitch) * tune->spec.style->pentatonic;
    }
}

// How a note's chord moves each pitch, in semitones.
static void find_sharps(const Tune *tune, const MelodyNote *note, int8_t sharps[MAX_GAMUT])
{
    const TuneChord *chord = &tune->chords[note->pulse];
    memset(sharps, 0, MAX_GAMUT);
    for (int32_t i = 0; i < chord->count; i++) {
        for (int32_t pitch = 0; chord->sharps[i] && pitch < tune->gamut.count; pitch++) {
            if (tune->gamut.classes[pitch] == wend_mode_class(&tune->mode, chord->tones[i])) {
                sharps[pitch] = chord->sharps[i];
            }
        }
    }
}

// The high point comes in the second part, but not in a bar that its phrase says again.
static bool may_peak(const MelodyRules *rules, const TuneBar *bar)
{
    const Tune *tune = rules->tune;
    for (const TuneBar *later = bar; later->ending == ENDING_NONE;) {
        later++;
        if (later->model == bar - tune->bars &&
            (later->development == DEVELOP_REPEAT || later->development == DEVELOP_NEW_END)) {
            return false;
        }
    }
    return !rules->has_second_part || wend_score_in_second_part(tune, bar);
}

void wend_melody_choice_init(NoteChoice *choice, const MelodyRules *rules, const TuneBar *bar,
                             int32_t note)
{
    const Tune *tune = rules->tune;
    choice->bar = bar;
    choice->note = &tune->notes[note];
    choice->may_peak = may_peak(rules, bar);
    find_sharps(tune, choice->note, choice->sharps);
    find_sharps(tune, choice->note - (note > 0), choice->last_sharps);
    choice->sums = (IdiomSums){{0}};
    wend_note_context_init(&choice->context, tune, bar, note);
    wend_idiom_add(&choice->sums, &choice->context.facts);
    weigh_leaps(choice, tune);
    draw_chance(choice, tune);
    weigh_pitches(choice, rules);
}

// ---- A note after those before it

static void add_idiom(const NoteChoice *choice, const Melody *melody, int32_t *costs)
{
    const Tune *tune = choice->context.tune;
    LineContext line;
    IdiomSums sums = choice->sums;
    wend_line_context_init(&line, &choice->context, melody->heights);
    wend_idiom_add(&sums, &line.facts);
    wend_idiom_costs(&sums);

    // A move that is out of reach, either way, comes last.
    int32_t moves[IDIOM_MOVES + 1] = {0};
    for (int32_t i = 0; i < IDIOM_TARGETS; i++) {
        const uint32_t move = (uint32_t)(line.targets[i] - line.height + WIDEST_MOVE);
        moves[MIN(move, IDIOM_MOVES)] += sums.units[2 * LETTERS + i];
    }
    moves[IDIOM_MOVES] = UNKNOWN_MOVE * IDIOM_COST;
    for (int32_t pitch = tune->floor; pitch <= tune->peak; pitch++) {
        const uint32_t move = (uint32_t)(tune->gamut.heights[pitch] - line.height + WIDEST_MOVE);
        costs[pitch] += (moves[MIN(move, IDIOM_MOVES)] + sums.units[tune->gamut.degrees[pitch]] +
                         sums.units[LETTERS + choice->tones[pitch]]) /
                        IDIOM_COST;
    }
}

// A line must not leave its leading note behind, nor stray too far to walk back to its goal.
static void add_moves(const MelodyRules *rules, const NoteChoice *choice, const Melody *melody,
                      int32_t *costs)
{
    const Tune *tune = rules->tune;
    const NoteContext *context = &choice->context;
    const int32_t *heights = tune->gamut.heights;
    const int32_t from = (int32_t)melody->pitches[context->note - 1];
    const GamutSet tones = tune->chord_tones[choice->note->pulse];
    const GamutSet arpeggio = wend_gamut_has(tones, from) ? tones : 0;
    const bool leads =
        choice->note->accent >= ACCENT_HALF_BAR && wend_gamut_has(tones >> 1, from) &&
        (wend_gamut_has(rules->leading_notes, from) || choice->last_sharps[from] > 0);
    const int32_t goal = melody->heights[MAX(context->goal, 0)];
    const int32_t reach = context->goal == NO_MODEL ? INT16_MAX : 2 + context->to_goal * 4 / 5;
    for (int32_t to = tune->floor; to <= tune->peak; to++) {
        const int32_t size = MIN(abs(heights[to] - heights[from]), OCTAVE + 1);
        const int32_t sharper = choice->sharps[to] - choice->last_sharps[from];
        costs[to] += (sharper ? move_cost(tune, from, to, sharper) : rules->move_costs[from][to]) +
                     choice->leaps[wend_gamut_has(arpeggio, to)][size] +
                     (leads && size != 1 ? 4 : 0) + 3 * MAX(abs(heights[to] - goal) - reach, 0);
    }
}

// The likeliest line would circle a few notes, stay on one, or run on along the scale, for longer
// than people do.
static void add_variety(const Melody *melody, int32_t note, int32_t *costs)
{
    const int8_t *next = &melody->pitches[note];
    int8_t counts[MAX_GAMUT] = {0};
    for (const int8_t *pitch = next - MIN(note, 8); pitch < next; pitch++) {
        costs[*pitch] += counts[*pitch]++;
    }
    const int32_t move = note >= 3 ? next[-1] - next[-2] : LETTERS;
    if (abs(move) <= 1 && next[-2] - next[-3] == move) {
        costs[CLAMP(next[-1] + move, 0, MAX_GAMUT - 1)] += move ? 3 : 12;
    }
}

// The top of the compass is kept for the high point. A line climbs to a chord tone for that, and
// then stays under it. It is drawn to the bottom too, until it has been there.
static void add_compass(const Tune *tune, const NoteChoice *choice, GamutSet used, int32_t *costs)
{
    costs[tune->floor] -= wend_gamut_has(used, tune->floor) ? 0 : 8;
    if (tune->peak - tune->floor < NARROW_COMPASS) { // it has no note to spare
        return;
    }
    if (!choice->may_peak) {
        costs[tune->peak] += 50;
        return;
    }
    int32_t highest = tune->peak;
    for (; highest > 0 && !wend_gamut_has(used, highest); highest--) {
        costs[highest] -= wend_gamut_has(tune->chord_tones[choice->note->pulse], highest) ? 12 : 4;
    }
    costs[highest] += highest == tune->peak ? 36 : 20;
}

// A third may become a fourth, as an arpeggio's must to stay in its chord.
static int32_t unlikeness(int32_t move, int32_t wanted)
{
    if (move == wanted) {
        return 0;
    }
    return move * wanted > 2 && abs(move - wanted) == 1 ? 1 : move * wanted > 0 ? 3 : 4;
}

// The idiom imitates as freely as people do, but a theme must stay plain to hear.
static int32_t imitation_cost(const Tune *tune, const MelodyNote *note, const int8_t *pitches,
                              int32_t pitch)
{
    const int32_t *ranks = tune->gamut.ranks;
    const int32_t wanted = (int32_t)pitches[note->model];
    if (note->imitation == IMITATE_PITCH) {
        return pitch == wanted ? 0 : 36 + 2 * abs(pitch - wanted);
    }
    if (note->imitation == IMITATE_OTHER) {
        return pitch == wanted ? 120 : 0;
    }
    const bool inverts = note->imitation == IMITATE_INVERSE;
    const int32_t move = ranks[wanted] - ranks[pitches[note->model - 1]];
    const int32_t from = ranks[pitches[note - tune->notes - 1]];
    return unlikeness(ranks[pitch] - from, inverts ? -move : move) *
           (inverts || tune->spec.theme_count ? 14 : 2);
}

void wend_melody_costs(const MelodyRules *rules, const NoteChoice *choice, const Melody *melody,
                       int32_t costs[MAX_GAMUT])
{
    const Tune *tune = rules->tune;
    memcpy(costs, choice->costs, sizeof(choice->costs));
    add_idiom(choice, melody, costs);
    add_compass(tune, choice, melody->used, costs);
    add_variety(melody, choice->context.note, costs);
    if (choice->context.note > 0) {
        add_moves(rules, choice, melody, costs);
    }
    if (choice->note->imitation != IMITATE_NOTHING) {
        for (int32_t pitch = tune->floor; pitch <= tune->peak; pitch++) {
            costs[pitch] += imitation_cost(tune, choice->note, melody->pitches, pitch);
        }
    }
}
