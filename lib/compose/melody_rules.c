#include "compose/melody_rules.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <stdlib.h>

enum {
    CHANCE = 11,          // the most that it adds to the cost of a pitch
    STEP_TO_DOWNBEAT = 6, // what that saves
    DOMINANT = 4,         // in degrees
    SUBMEDIANT = 5,
    FIFTH = 4,
    SIXTH = 5,
    FRAMING_STRESS = 120, // of the first and last notes of a phrase
};

// The numbers are part of every seed's notes.
typedef enum Taste {
    TASTE_REPEATS,
    TASTE_LEAPS,
    TASTE_DISCORDS,
    TASTE_WIDE_LEAPS,
    TASTE_GAPS,
    TASTE_APPOGGIATURAS,
    TASTE_BROKEN_FIGURES,
} Taste;

static const Idiom idiom = {
#include "compose/idiom.def"
};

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

// The letters from the tonic to a step. Those of a scale that has not seven go by its pitches.
static int32_t letters_to(const TuneMode *mode, int32_t step)
{
    static const int32_t by_semitone[SEMITONES] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6};
    if (mode->octave == LETTERS) {
        return step;
    }
    const Tick semitones = wend_floor_div(wend_mode_cents(mode, step) + 50, 100);
    return (int32_t)wend_floor_div(semitones, SEMITONES) * LETTERS +
           by_semitone[wend_floor_mod(semitones, SEMITONES)];
}

static int32_t degree_of(const TuneMode *mode, int32_t step)
{
    return (int32_t)wend_floor_mod(letters_to(mode, step), LETTERS);
}

// How much this tune dislikes something, from `least` to `most`. No two tunes have the same taste.
static int32_t dislike(const Tune *tune, Taste what, int32_t least, int32_t most)
{
    return wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, what), least, most);
}

// The idiom has the usual weights of the moves already, so a style pays only for how it differs.
static void weigh_moves(const Tune *tune, int32_t costs[MOVE_AWKWARD + 1])
{
    static const int32_t usual[MOVE_AWKWARD] = {10, 54, 24, 8, 3, 2, 1};
    const int32_t leaps = dislike(tune, TASTE_LEAPS, -2, 9);
    const int32_t wide = dislike(tune, TASTE_WIDE_LEAPS, -17, 1);
    const int32_t tastes[MOVE_AWKWARD] = {
        [MOVE_UNISON] = dislike(tune, TASTE_REPEATS, -7, 8),
        [MOVE_THIRD] = leaps,
        [MOVE_FOURTH] = leaps - 2,
        [MOVE_FIFTH] = leaps + wide / 2,
        [MOVE_SIXTH] = leaps + wide,
        [MOVE_OCTAVE] = leaps + wide / 2 + 8,
    };
    for (int32_t move = 0; move < MOVE_AWKWARD; move++) {
        costs[move] = cost_of_weight(tune->spec.style->moves[move]) - cost_of_weight(usual[move]) +
                      tastes[move];
    }
    costs[MOVE_AWKWARD] = 34;
}

// An accidental must rise to the next note. A leading note is seldom repeated, or joined to a minor
// sixth.
static int32_t tendency_cost(const MelodyRules *rules, int32_t from, int32_t to)
{
    if (wend_gamut_has(rules->tune->gamut.accidentals, from)) {
        return to == from + 1 ? -14 : 14;
    }
    const bool augmented =
        abs(to - from) == 1 && wend_gamut_has(rules->minor_sixths, MIN(from, to));
    const bool leading = wend_gamut_has(rules->leading_notes, MAX(from, to));
    return leading && (to == from || augmented) ? 10 : 0;
}

void wend_melody_rules_init(MelodyRules *rules, Tune *tune)
{
    const Gamut *gamut = &tune->gamut;
    int32_t costs[MOVE_AWKWARD + 1];
    int32_t letters[MAX_GAMUT] = {0};
    weigh_moves(tune, costs);
    rules->tune = tune;
    rules->highest = NO_PITCH;
    rules->peak = tune->notes;
    while (rules->peak < tune->notes + tune->note_count && rules->peak->role != ROLE_PEAK) {
        rules->peak++;
    }
    rules->chordal = dislike(tune, TASTE_DISCORDS, -6, 3);
    // The idiom avoids the gaps a little already, and one tune in five does so much more.
    rules->gapped = tune->spec.style->pentatonic + (dislike(tune, TASTE_GAPS, 1, 5) == 5 ? 6 : -6);
    rules->appoggiatura = dislike(tune, TASTE_APPOGGIATURAS, -16, 26);
    rules->figurative = dislike(tune, TASTE_BROKEN_FIGURES, 2, 3);
    rules->gaps = rules->minor_sixths = rules->leading_notes = 0;
    for (int32_t pitch = 0; pitch < gamut->count; pitch++) {
        const int32_t semitone = (wend_mode_cents(&tune->mode, gamut->classes[pitch]) + 50) / 100;
        rules->gaps |= (GamutSet)(semitone == 5 || semitone == 11) << pitch;
        rules->minor_sixths |= (GamutSet)(semitone == 8) << pitch;
        rules->leading_notes |= (GamutSet)(semitone == 11) << pitch;
        letters[pitch] = letters_to(&tune->mode, gamut->steps[pitch]);
        rules->degrees[pitch] = (int8_t)wend_floor_mod(letters[pitch], LETTERS);
    }
    for (int32_t from = 0; from < gamut->count; from++) {
        for (int32_t to = 0; to < gamut->count; to++) {
            const int32_t size = CLAMP(abs(letters[to] - letters[from]), to != from, IDIOM_MOVE);
            const int32_t beyond_octave = abs(gamut->cents[to] - gamut->cents[from]) - OCTAVE_CENTS;
            rules->moves[from][to] = (int8_t)(to < from ? -size : size);
            rules->move_costs[from][to] =
                (int16_t)(costs[move_between(gamut, from, to)] + tendency_cost(rules, from, to) +
                          CLAMP(beyond_octave / 2, 0, 400));
        }
    }
}

// ---- What a note costs by itself

// A chord that is no plain triad is read as one: its other tones count as its fifth, and a third or
// fifth that it lacks as a second.
static int32_t tone_of(const MelodyRules *rules, const MelodyNote *note, int32_t root,
                       int32_t pitch)
{
    const int32_t tone = (rules->degrees[pitch] - root + LETTERS) % LETTERS;
    const bool in_triad = tone == 0 || tone == 2 || tone == 4;
    const bool in_chord = wend_gamut_has(rules->tune->chord_tones[note->pulse], pitch);
    return in_triad == in_chord ? tone : in_chord ? 4 : 1;
}

// What it costs, beyond the idiom, for this note not to be a chord tone. The first and last of a
// phrase must be.
static int32_t stress_of(const MelodyRules *rules, const TuneBar *bar, const MelodyNote *note)
{
    const Tune *tune = rules->tune;
    const TunePulse *pulse = &tune->pulses[note->pulse];
    if (note->at % tune->spec.phrase == 0 ||
        (note->role == ROLE_FINAL &&
         (note->accent >= ACCENT_PULSE || note->length > pulse->length))) {
        return FRAMING_STRESS;
    }
    const bool new_chord = note->at == pulse->at && note->accent >= ACCENT_HALF_BAR &&
                           tune->chord_tones[note->pulse] != tune->chord_tones[note->pulse - 1];
    int32_t stress = rules->chordal;
    if (note->accent == ACCENT_DOWNBEAT || new_chord) {
        stress += bar->ending == ENDING_NONE ? rules->chordal + 5 : 16;
    } else if (note->accent == ACCENT_HALF_BAR) {
        stress += 4;
    }
    // A cadence states its dominant plainly.
    if (bar->ending == ENDING_NONE && bar[1].ending == ENDING_FULL && note->at == pulse->at &&
        note->at >= wend_score_halfway(tune, bar)) {
        stress += 8;
    }
    // What is imitated must still land on the chord.
    if (note->model != NO_MODEL && note->imitation != IMITATE_NOTHING) {
        stress += note->accent == ACCENT_DOWNBEAT || new_chord ? 26
                  : note->accent == ACCENT_HALF_BAR            ? 12
                                                               : 0;
    }
    if (note->accent >= ACCENT_HALF_BAR && note->length >= BEAT) {
        stress += 7;
    }
    return stress + (note->length >= 2 * pulse->length ? 16 : 0) + (note->at < pulse->at ? 20 : 0);
}

// Some tunes like an appoggiatura: a downbeat just above a chord tone, which falls to it while the
// chord lasts.
static int32_t discord_cost(const MelodyRules *rules, const NoteChoice *choice, int32_t stress,
                            int32_t pitch)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    if (wend_gamut_has(tune->gamut.accidentals, pitch)) {
        return stress + 20 + 12 * note->accent;
    }
    const bool leans = note->accent == ACCENT_DOWNBEAT && stress < FRAMING_STRESS &&
                       !choice->closes && pitch > 0 && note + 1 < tune->notes + tune->note_count &&
                       tune->chord_tones[note[1].pulse] == tune->chord_tones[note->pulse] &&
                       wend_gamut_has(tune->chord_tones[note->pulse], pitch - 1) &&
                       !wend_gamut_has(rules->leading_notes, pitch);
    return leans ? MIN(stress, rules->appoggiatura) : stress;
}

// An answer ends on the tonic if its chord has it, and a question anywhere else.
static int32_t final_cost(const MelodyRules *rules, const NoteChoice *choice, int32_t pitch)
{
    const Tune *tune = rules->tune;
    const int32_t leading = rules->degrees[pitch] == LETTERS - 1 ? 12 : 0;
    if (!choice->closes) {
        return wend_gamut_has(tune->gamut.tonics, pitch) ? 20 : leading;
    }
    const GamutSet tones = tune->chord_tones[choice->note->pulse];
    const GamutSet finals = tones & tune->gamut.tonics ? tones & tune->gamut.tonics : tones;
    return wend_gamut_has(finals, pitch) ? leading : FORBIDDEN;
}

// The high point may fall short of its goal, so as not to be reached by a jump.
static int32_t goal_cost(const MelodyRules *rules, const MelodyNote *note, int32_t pitch)
{
    if (note->goal == NO_PITCH || note->imitation == IMITATE_PITCH) {
        return 0;
    }
    const int32_t *ranks = rules->tune->gamut.ranks;
    const int32_t distance = abs(ranks[pitch] - ranks[note->goal]);
    if (note->role == ROLE_PEAK) {
        return distance * 8;
    }
    return distance * MIN(distance + 1, 5) * (note->model == NO_MODEL ? 2 : 1);
}

// Whether the rest of a closing figure, from this pitch, stays under the ceiling and ends on a
// tonic.
static bool figure_closes(const Tune *tune, const MelodyNote *note, int32_t pitch)
{
    const MelodyNote *end = tune->notes + tune->note_count;
    for (; note->role != ROLE_FINAL; note++) {
        if (note + 1 == end || note[1].imitation != IMITATE_FIGURE || tune->gamut.accidentals) {
            return true; // nothing is known against it
        }
        pitch += note[1].figure;
        if (pitch < 0 || pitch > tune->ceiling) {
            return false;
        }
    }
    return wend_gamut_has(tune->gamut.tonics, pitch);
}

static int32_t pitch_cost(const MelodyRules *rules, const NoteChoice *choice, int32_t stress,
                          int32_t pitch)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    const int32_t degree = (int32_t)rules->degrees[pitch];
    const int32_t length = (note->length >= BEAT) + (note->length >= 3 * BEAT / 2);
    int32_t cost = idiom.tones[choice->beat][length][choice->tones[pitch]] +
                   idiom.degrees[choice->root][degree] +
                   idiom.cadence_degrees[choice->place][degree] + goal_cost(rules, note, pitch);
    if (!wend_gamut_has(tune->chord_tones[note->pulse], pitch)) {
        cost += discord_cost(rules, choice, stress, pitch);
    }
    if (wend_gamut_has(rules->gaps, pitch)) {
        cost += rules->gapped;
    }
    // The likeliest line would keep to the tonic chord more than people do.
    cost += degree == SUBMEDIANT ? -3 : degree == 0 ? 1 : 0;
    // Over a major dominant, the minor sixth is an augmented second from its third.
    if (choice->root == DOMINANT && wend_gamut_has(rules->minor_sixths, pitch)) {
        cost += 16;
    }
    // A pickup of one note is most often the dominant.
    if (note->role == ROLE_PICKUP && note[-1].role != ROLE_PICKUP && note[1].role != ROLE_PICKUP &&
        degree == DOMINANT) {
        cost -= 12;
    }
    // Nearly half of all tunes start on the tonic, and a quarter on the dominant.
    if (note == tune->notes && (degree == 0 || degree == DOMINANT)) {
        cost -= 13;
    }
    if (choice->closes && note->accent == ACCENT_DOWNBEAT && !figure_closes(tune, note, pitch)) {
        cost += 50;
    }
    // The tonic is saved for the close.
    if ((choice->place == PLACE_BEFORE_CLOSE || choice->place == PLACE_SECOND_BEFORE_CLOSE) &&
        choice->root == DOMINANT && degree == 0) {
        cost += 10;
    }
    // A leading note that is held in the last bar delays the close too long.
    if (choice->closes && note->length >= BEAT && wend_gamut_has(rules->leading_notes, pitch)) {
        cost += 12;
    }
    return cost + (note->role == ROLE_FINAL ? final_cost(rules, choice, pitch) : 0);
}

// ---- What the move to a note costs, wherever it starts

static IdiomBeat beat_of(const Tune *tune, const MelodyNote *note)
{
    if (note->accent >= ACCENT_HALF_BAR) {
        return note->accent == ACCENT_DOWNBEAT ? BEAT_FIRST : BEAT_HALF_BAR;
    }
    if (note + 1 == tune->notes + tune->note_count || note[1].accent >= ACCENT_HALF_BAR) {
        return BEAT_BEFORE_STRONG;
    }
    return note->accent == ACCENT_PULSE ? BEAT_WEAK : BEAT_OFF;
}

static IdiomPlace place_of(const Tune *tune, const TuneBar *bar, const MelodyNote *note)
{
    const TuneBar *last = bar->ending == ENDING_NONE ? bar + 1 : bar;
    const ptrdiff_t before = &tune->notes[last->first_note] - note;
    if (last->ending == ENDING_FULL && before >= 0 && before <= 3 &&
        wend_mode_class(&tune->mode, tune->chords[last->first_pulse].tones[0]) == 0) {
        return (IdiomPlace)(PLACE_CLOSE - before);
    }
    if (note->at % tune->spec.phrase == 0) {
        return PLACE_OPENING;
    }
    return bar->ending == ENDING_HALF && before == 0 ? PLACE_HALF_CLOSE : PLACE_OTHER;
}

// A pickup runs up or down to its phrase, or leaps a fourth up to it.
static int32_t pickup_cost(const MelodyNote *note, int32_t move)
{
    // A question that runs on to its bar line is its own pickup.
    const bool runs_on =
        note[-1].role == ROLE_FINAL && note[-1].accent < ACCENT_PULSE && note[-1].length < BEAT;
    if ((note[-1].role != ROLE_PICKUP && !runs_on) || abs(move) == 1) {
        return 0;
    }
    return move == 3 && note->role != ROLE_PICKUP ? -4 : move == 0 ? 16 : 9 * abs(move) - 8;
}

// A figure's third may become a fourth, as an arpeggio's must to stay in its chord.
static int32_t unlikeness(int32_t move, int32_t wanted)
{
    if (move == wanted) {
        return 0;
    }
    return move * wanted > 2 && abs(move - wanted) == 1 ? 1 : move * wanted > 0 ? 3 : 4;
}

static void weigh_arrivals(const Tune *tune, NoteChoice *choice)
{
    const MelodyNote *note = choice->note;
    const int8_t *moves = idiom.moves[choice->beat][note[-1].length >= BEAT];
    for (int32_t i = 0; i < IDIOM_MOVES; i++) {
        choice->arrivals[i] =
            moves[i] + idiom.cadence_moves[choice->place][i] + pickup_cost(note, i - IDIOM_MOVE);
    }
    // A long note is seldom left by a plunge, and a phrase seldom ends with a wide leap.
    const bool ends =
        note->role == ROLE_FINAL || choice->closes || choice->place == PLACE_BEFORE_CLOSE;
    const int32_t to_final = ends && note->role != ROLE_PICKUP ? 24 : 0;
    const int32_t wide = choice->place == PLACE_CLOSE ? FIFTH : SIXTH;
    for (int32_t size = wide; size <= IDIOM_MOVE; size++) {
        choice->arrivals[IDIOM_MOVE - size] += to_final + (note[-1].length >= BEAT ? 8 : 0);
        choice->arrivals[IDIOM_MOVE + size] += to_final;
    }
    // The close is not reached from the subdominant's chord: by a third up, or a fourth down.
    if (choice->place == PLACE_CLOSE) {
        choice->arrivals[IDIOM_MOVE + 2] += 18;
        choice->arrivals[IDIOM_MOVE - 3] += 18;
    }
    // A wide leap belongs to a motif or the high point, and sounds like a slip anywhere else.
    const Tick into = note->at % tune->spec.phrase;
    if (into > 0 && note->role != ROLE_PICKUP &&
        (note->role != ROLE_PEAK || note->accent == ACCENT_DOWNBEAT)) {
        const int32_t stray =
            2 * into >= tune->spec.phrase || note->accent == ACCENT_DOWNBEAT ? 4 : 0;
        for (int32_t size = FIFTH; size <= IDIOM_MOVE; size++) {
            choice->arrivals[IDIOM_MOVE - size] += (stray + 3) * (size - 2);
            choice->arrivals[IDIOM_MOVE + size] += stray * (size - 2);
        }
    }
    // The skeleton's goals would otherwise be reached by a leap over the bar line.
    if (note->accent == ACCENT_DOWNBEAT) {
        choice->arrivals[IDIOM_MOVE - 1] -= STEP_TO_DOWNBEAT;
        choice->arrivals[IDIOM_MOVE + 1] -= STEP_TO_DOWNBEAT;
    }
}

void wend_melody_choice_init(NoteChoice *choice, const MelodyRules *rules, const TuneBar *bar,
                             bool settled)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    choice->beat = beat_of(tune, note);
    choice->place = place_of(tune, bar, note);
    choice->closes = bar->ending == ENDING_FULL;
    choice->downbeat = &tune->notes[bar->first_note];
    choice->root = degree_of(&tune->mode, tune->chords[note->pulse].tones[0]);
    if (note > tune->notes) {
        choice->root_before = degree_of(&tune->mode, tune->chords[note[-1].pulse].tones[0]);
        weigh_arrivals(tune, choice);
    }
    // A note that takes its pitch from a model may keep it, even if that is the high point.
    const bool may_peak =
        note->role == ROLE_PEAK ||
        (note->imitation == IMITATE_PITCH && tune->notes[note->model].pitch > tune->ceiling);
    const bool given = settled || note->role == ROLE_THEME;
    // A closing figure may need the whole octave.
    const bool descends = choice->closes && note->imitation == IMITATE_FIGURE && note->figure < 0;
    choice->lowest = given ? note->pitch : descends ? MAX(tune->floor - 3, 0) : tune->floor;
    choice->highest = given ? note->pitch : may_peak ? tune->peak : tune->ceiling;

    // A pickup's chance goes by its place in the bar, so that each phrase is led into alike.
    const uint64_t hash = wend_draw(tune->seed, DRAW_PITCH,
                                    note->role == ROLE_PICKUP ? bar->at - note->at : note->at);
    const int32_t stress = stress_of(rules, bar, note);
    for (int32_t pitch = choice->lowest; pitch <= choice->highest; pitch++) {
        const uint64_t chance = wend_hash(hash, (uint64_t)tune->gamut.steps[pitch]);
        choice->tones[pitch] = (int8_t)tone_of(rules, note, choice->root, pitch);
        choice->costs[pitch] =
            pitch_cost(rules, choice, stress, pitch) + wend_draw_between(chance, 0, CHANCE);
    }
}

// ---- What a note costs after those before it

// The pitch of an earlier note, which in this passage is whatever the line has made it.
static int32_t pitch_in(const MelodyLine *line, const NoteChoice *choice, const MelodyNote *note)
{
    const ptrdiff_t index = choice->index - (choice->note - note);
    return index >= CONTEXT && index < choice->index ? line->pitches[index] : note->pitch;
}

static void add_pitch_imitation(const Tune *tune, const NoteChoice *choice, int32_t wanted,
                                int32_t *costs)
{
    const MelodyNote *note = choice->note;
    // A bar that comes back is known by its first note.
    const bool returns =
        note->accent == ACCENT_DOWNBEAT && wend_gamut_has(tune->chord_tones[note->pulse], wanted);
    // A phrase comes back in its own octave, so the bar before it must lead there.
    const int32_t weight = !returns ? 1 : note->at % tune->spec.phrase == 0 ? 8 : 2;
    for (int32_t to = choice->lowest; to <= choice->highest; to++) {
        const bool octave = tune->gamut.classes[to] == tune->gamut.classes[wanted];
        const int32_t unlike = to == wanted ? 0 : octave ? 14 : 24 + 2 * abs(to - wanted);
        costs[to] += weight * unlike;
    }
}

static void add_move_imitation(const Gamut *gamut, const NoteChoice *choice, int32_t from,
                               int32_t wanted, int32_t weight, int32_t *costs)
{
    for (int32_t to = choice->lowest; to <= choice->highest && from != NO_PITCH; to++) {
        costs[to] += weight * unlikeness(gamut->ranks[to] - gamut->ranks[from], wanted);
    }
}

static void add_imitation(const MelodyRules *rules, const NoteChoice *choice,
                          const MelodyLine *line, int32_t *costs)
{
    const Tune *tune = rules->tune;
    const Gamut *gamut = &tune->gamut;
    const MelodyNote *note = choice->note;
    const MelodyNote *model = &tune->notes[MAX(note->model, 0)];
    const int32_t from = (int32_t)line->pitches[choice->index - 1];
    switch ((Imitation)note->imitation) {
    case IMITATE_NOTHING:
        break;
    case IMITATE_PITCH:
        add_pitch_imitation(tune, choice, pitch_in(line, choice, model), costs);
        break;
    case IMITATE_OTHER:
        // A sequence may start where its model did, but a variation has to differ.
        costs[pitch_in(line, choice, model)] += note == choice->downbeat ? 24 : 64;
        break;
    case IMITATE_MOVE:
    case IMITATE_INVERSE: {
        const int32_t move = gamut->ranks[pitch_in(line, choice, model)] -
                             gamut->ranks[pitch_in(line, choice, model - 1)];
        add_move_imitation(gamut, choice, from, note->imitation == IMITATE_MOVE ? move : -move,
                           tune->spec.theme_count ? 14 : 10, costs);
        break;
    }
    case IMITATE_FIGURE:
        // A closing figure that cannot reach the tonic is given up, and not bent out of shape.
        if (!choice->closes || figure_closes(tune, note - 1, from)) {
            add_move_imitation(gamut, choice, from, note->figure,
                               choice->closes ? 16 : rules->figurative, costs);
        }
        break;
    }
}

static int32_t column(int32_t move, int32_t widest)
{
    return CLAMP(move, -widest, widest) + widest;
}

// What each move costs after the last two. `before` is the end of a line that has two notes or
// more.
static void weigh_turns(const MelodyRules *rules, const NoteChoice *choice, const int8_t *before,
                        int32_t tone, int32_t costs[IDIOM_TURNS])
{
    const int32_t last = (int32_t)rules->moves[before[-2]][before[-1]];
    const int32_t earlier =
        before[-3] == NO_PITCH ? IDIOM_TURN : rules->moves[before[-3]][before[-2]];
    const int8_t *by_beat = idiom.turns[choice->beat][column(last, IDIOM_TURN)];
    const int8_t *by_tone = idiom.tone_turns[tone][column(last, IDIOM_TURN)];
    const int8_t *by_degree =
        idiom.degree_turns[rules->degrees[before[-1]]][column(last, IDIOM_SHAPE)];
    const int8_t *by_shape = idiom.shapes[column(earlier, IDIOM_SHAPE)][column(last, IDIOM_SHAPE)];
    for (int32_t i = 0; i < IDIOM_TURNS; i++) {
        const int32_t shape = column(i - IDIOM_TURN, IDIOM_SHAPE);
        costs[i] = by_beat[i] + by_degree[shape] + by_shape[shape] +
                   (choice->root == choice->root_before ? by_tone[i] : 0);
    }
    // A pickup keeps its direction.
    if (choice->note[-2].role == ROLE_PICKUP && choice->note[-1].role == ROLE_PICKUP &&
        abs(last) <= IDIOM_TURN) {
        costs[IDIOM_TURN - last] += 24;
        costs[IDIOM_TURN + last] -= abs(last) == 1 ? 10 : 0;
    }
    // A leap of a fourth or more turns back.
    if (abs(last) >= IDIOM_TURN) {
        costs[IDIOM_TURN + (last > 0 ? -1 : 1)] -= 8;
    }
    // The likeliest line would run on, or say one note or two in turn, for longer than people do.
    if (earlier == last && abs(last) == 1) {
        costs[IDIOM_TURN + last] += 4;
    }
    if (before[-3] == before[-1] && abs(last) <= IDIOM_SHAPE) {
        costs[IDIOM_TURN - last] += last ? 8 : 24;
    }
}

static void add_moves(const MelodyRules *rules, const NoteChoice *choice, const int8_t *before,
                      int32_t *costs)
{
    const int32_t from = (int32_t)before[-1];
    const MelodyNote *last = choice->note - 1;
    const int32_t tone = tone_of(rules, last, choice->root_before, from);
    int32_t turns[IDIOM_TURNS] = {0};
    if (before[-2] != NO_PITCH) {
        weigh_turns(rules, choice, before, tone, turns);
    }
    // A discord on a downbeat falls by step, and any other that is accented or long moves by step.
    const bool discord = tone % 2 == 1 || (tone == 6 && choice->root_before != DOMINANT);
    const bool leaned = last->accent == ACCENT_DOWNBEAT && (discord || tone == 6);
    const bool exposed = discord && (last->accent >= ACCENT_HALF_BAR || last->length >= BEAT);
    for (int32_t to = choice->lowest; to <= choice->highest; to++) {
        const int32_t move = rules->moves[from][to] + IDIOM_MOVE;
        costs[to] += leaned && move != IDIOM_MOVE - 1 ? 14 : 0;
        costs[to] += exposed && abs(move - IDIOM_MOVE) > 1 ? 16 : 0;
        costs[to] += rules->move_costs[from][to] + choice->arrivals[move] +
                     idiom.degree_moves[rules->degrees[from]][move] +
                     turns[column(rules->moves[from][to], IDIOM_TURN)] +
                     (choice->root == choice->root_before ? idiom.tone_moves[tone][move]
                                                          : idiom.changes[tone][choice->tones[to]]);
    }
}

// A line goes somewhere, so the middle of a bar is seldom back on its first note.
static void add_progress(const NoteChoice *choice, const MelodyLine *line, int32_t *costs)
{
    if (choice->beat == BEAT_HALF_BAR && choice->note > choice->downbeat &&
        choice->note->model == NO_MODEL && !choice->closes) {
        costs[pitch_in(line, choice, choice->downbeat)] += 4;
    }
}

// The high point tops the notes before it, and those after it in its passage.
static void add_high_point(const MelodyRules *rules, const NoteChoice *choice,
                           const MelodyLine *line, int32_t *costs)
{
    const ptrdiff_t since = choice->note - rules->peak;
    if (since < 0 || since > choice->index - CONTEXT) {
        return;
    }
    int32_t highest = rules->highest;
    for (int32_t i = CONTEXT; i < choice->index; i++) {
        highest = MAX(highest, line->pitches[i]);
    }
    for (int32_t to = choice->lowest; to <= choice->highest; to++) {
        costs[to] += (since == 0 ? to <= highest : to >= highest) ? 32 : 0;
    }
}

void wend_melody_costs(const MelodyRules *rules, const NoteChoice *choice, const MelodyLine *line,
                       int32_t costs[MAX_GAMUT])
{
    for (int32_t pitch = choice->lowest; pitch <= choice->highest; pitch++) {
        costs[pitch] = line->cost + choice->costs[pitch];
    }
    add_imitation(rules, choice, line, costs);
    add_high_point(rules, choice, line, costs);
    add_progress(choice, line, costs);
    if (line->pitches[choice->index - 1] != NO_PITCH) {
        add_moves(rules, choice, &line->pitches[choice->index], costs);
    }
}
