#include "compose/melody_rules.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <stdlib.h>

enum {
    FRAMING_STRESS = 120, // of the first and last notes of a phrase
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
void wend_melody_rules_init(MelodyRules *rules, Tune *tune)
{
    const Gamut *gamut = &tune->gamut;
    const int32_t repeats = wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, 0), -18, 2);
    const int32_t leaps = wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, 1), -22, -2);
    int32_t costs[MOVE_AWKWARD + 1] = {[MOVE_AWKWARD] = 70};
    for (int32_t move = 0; move < MOVE_AWKWARD; move++) {
        costs[move] =
            cost_of_weight(tune->spec.style->moves[move]) + (move == MOVE_OCTAVE   ? 0
                                                             : move == MOVE_UNISON ? repeats
                                                             : move == MOVE_SECOND ? 0
                                                             : move == MOVE_THIRD  ? leaps / 2
                                                                                   : leaps);
    }
    rules->tune = tune;
    rules->strictness = wend_draw_between(wend_draw(tune->seed, DRAW_CHARACTER, 2), -30, 120);
    rules->chordal = -leaps / 2;
    rules->subdominants = rules->submediants = rules->leading_notes = 0;
    for (int32_t from = 0; from < gamut->count; from++) {
        const int32_t semitone = semitone_of(tune, from);
        rules->subdominants |= (GamutSet)(semitone == 5) << from;
        rules->submediants |= (GamutSet)(semitone == 9) << from;
        rules->leading_notes |= (GamutSet)(semitone == 11) << from;
        for (int32_t to = 0; to < gamut->count; to++) {
            const MelodicMove move = move_between(gamut, from, to);
            const int32_t beyond_octave =
                MAX(0, abs(gamut->cents[to] - gamut->cents[from]) - OCTAVE_CENTS);
            const int32_t plunge = move >= MOVE_SIXTH && to < from ? 5 : 0;
            rules->moves[from][to] = (uint8_t)move;
            rules->move_costs[from][to] =
                (int16_t)(costs[move] + plunge + MIN(beyond_octave / 20, 100) +
                          tendency_cost(gamut, semitone, from, to));
        }
    }
}

// ---- What a note costs by itself

// Over the dominant a melody may also treat the seventh as a chord tone, and over the tonic, in
// passing, the sixth.
static GamutSet free_tones(const MelodyRules *rules, const MelodyNote *note)
{
    const Tune *tune = rules->tune;
    const int32_t root = wend_mode_class(&tune->mode, tune->chords[note->pulse].tones[0]);
    const bool dominant = root == tune->mode.nearest[7];
    return tune->chord_tones[note->pulse] |
           (dominant ? rules->subdominants
            : root == 0 && note->accent < ACCENT_HALF_BAR && note->imitation != IMITATE_FIGURE
                ? rules->submediants
                : 0);
}

// What it costs for this note not to be a chord tone. The first and last of a phrase must be.
static int32_t stress_of(const MelodyRules *rules, const MelodyNote *note)
{
    static const int32_t by_accent[] = {0, 0, 6, 16, 36};
    const Tune *tune = rules->tune;
    const TunePulse *pulse = &tune->pulses[note->pulse];
    if (note->at % tune->spec.phrase == 0 ||
        (note->role == ROLE_FINAL &&
         (note->accent >= ACCENT_PULSE || note->length > pulse->length))) {
        return FRAMING_STRESS;
    }
    const int32_t held = note->length >= 2 * pulse->length ? 30
                         : note->length > pulse->length    ? 12
                                                           : 0;
    const bool new_chord = note->at == pulse->at &&
                           tune->chord_tones[note->pulse] != tune->chord_tones[note->pulse - 1];
    return by_accent[new_chord ? ACCENT_DOWNBEAT : note->accent] + held +
           (note->at < pulse->at ? 20 : 0);
}

// Some tunes like an appoggiatura: a short strong note that lies just above a chord tone.
static int32_t discord_cost(const MelodyRules *rules, const NoteChoice *choice, int32_t stress,
                            int32_t pitch)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    const bool leans = pitch > 0 && wend_gamut_has(tune->chord_tones[note->pulse], pitch - 1) &&
                       note->accent == ACCENT_DOWNBEAT && note->length < 2 * BEAT &&
                       stress < FRAMING_STRESS && !choice->closes &&
                       !wend_gamut_has(rules->leading_notes, pitch);
    if (wend_gamut_has(tune->gamut.accidentals, pitch)) {
        return 18 + 2 * stress;
    }
    if (leans) {
        return stress * rules->strictness / 100;
    }
    return rules->chordal + (wend_gamut_has(choice->tones, pitch) ? 4 + stress * 2 / 3 : stress);
}

// An answer ends on the tonic if its chord has it, and a question anywhere else.
static int32_t final_cost(const Tune *tune, const NoteChoice *choice, int32_t pitch)
{
    const bool tonic = wend_gamut_has(tune->gamut.tonics, pitch);
    if (!choice->closes) {
        return tonic ? 20 : semitone_of(tune, pitch) == 11 ? 10 : 0;
    }
    const GamutSet tones = tune->chord_tones[choice->note->pulse];
    const GamutSet finals = tones & tune->gamut.tonics ? tones & tune->gamut.tonics : tones;
    return !wend_gamut_has(finals, pitch) ? FORBIDDEN / 2 : semitone_of(tune, pitch) == 11 ? 20 : 0;
}

static int32_t pitch_cost(const MelodyRules *rules, const NoteChoice *choice, int32_t stress,
                          int32_t pitch)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    const bool concord = wend_gamut_has(tune->chord_tones[note->pulse], pitch);
    int32_t cost = concord || (note->role == ROLE_PICKUP && note->length < BEAT &&
                               !wend_gamut_has(tune->gamut.accidentals, pitch))
                       ? 0
                       : discord_cost(rules, choice, stress, pitch);
    if (wend_gamut_has(rules->subdominants | rules->leading_notes, pitch)) {
        cost += tune->spec.style->pentatonic;
    }
    if (note == tune->notes && wend_gamut_has(tune->gamut.tonics, pitch)) {
        cost -= 10;
    }
    if (note->goal != NO_PITCH && note->imitation != IMITATE_PITCH) {
        const int32_t distance = abs(tune->gamut.ranks[pitch] - tune->gamut.ranks[note->goal]);
        cost += distance * (note->role == ROLE_PEAK
                                ? 28
                                : MIN(distance + 1, 4) * (note->model == NO_MODEL ? 4 : 2));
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

void wend_melody_choice_init(NoteChoice *choice, const MelodyRules *rules, const TuneBar *bar,
                             bool settled)
{
    const Tune *tune = rules->tune;
    const MelodyNote *note = choice->note;
    const GamutSet allowed = pitches_allowed(tune, note, settled);
    const int32_t stress = stress_of(rules, note);
    // A pickup's chance goes by its place in the bar, so that each phrase is led into alike.
    const uint64_t hash = wend_draw(tune->seed, DRAW_PITCH,
                                    note->role == ROLE_PICKUP ? bar->at - note->at : note->at);
    choice->tones = free_tones(rules, note);
    choice->earlier = note > tune->notes ? free_tones(rules, note - 1) : 0;
    choice->leaning = note > tune->notes && note[-1].accent == ACCENT_DOWNBEAT
                          ? ~tune->chord_tones[note[-1].pulse]
                          : 0;
    choice->after_rest =
        note > tune->notes && note[-1].role == ROLE_FINAL && note[-1].length >= BEAT;
    choice->closes = bar->ending == ENDING_FULL;
    for (int32_t pitch = 0; pitch < tune->gamut.count; pitch++) {
        choice->costs[pitch] = FORBIDDEN;
        if (wend_gamut_has(allowed, pitch)) {
            const uint64_t chance = wend_hash(hash, (uint64_t)tune->gamut.steps[pitch]);
            const int32_t cost =
                pitch_cost(rules, choice, stress, pitch) + wend_draw_between(chance, 0, 16);
            choice->costs[pitch] = MIN(cost, FORBIDDEN - 1);
        }
    }
}

// ---- What a note costs after those before it

// A note outside the chord is reached and left by step, and from a downbeat it falls.
static int32_t dissonance_cost(const NoteChoice *choice, MelodicMove move, int32_t from, int32_t to)
{
    const bool leaves = !wend_gamut_has(choice->earlier, from);
    const bool reaches = !wend_gamut_has(choice->tones, to);
    if (wend_gamut_has(choice->leaning, from) && !(move == MOVE_SECOND && to < from)) {
        return 40;
    }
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
static int32_t shape_cost(const MelodyRules *rules, const int8_t *before, int32_t to)
{
    const int32_t from = (int32_t)before[-1];
    const int32_t earlier = (int32_t)before[-2];
    if (earlier == NO_PITCH) {
        return 0;
    }
    const MelodicMove last = rules->moves[earlier][from];
    const MelodicMove move = rules->moves[from][to];
    if (to == earlier) {
        return from == before[-3] ? (to == from ? 22 : 14) : to == from ? 5 : 2;
    }
    if ((from - earlier) * (to - from) <= 0) {
        return last >= MOVE_FOURTH && move >= MOVE_FOURTH ? 6 : 0;
    }
    if (last == MOVE_SECOND && move == MOVE_SECOND) {
        return -6;
    }
    if (last >= MOVE_THIRD && move >= MOVE_THIRD) { // two leaps should outline a chord
        return rules->moves[earlier][to] == MOVE_AWKWARD ? 22 : last >= MOVE_FIFTH ? 10 : -3;
    }
    return MAX(last, move) >= MOVE_FIFTH ? 10 : MAX(last, move) == MOVE_FOURTH ? 3 : 2;
}

// A line crosses a bar line by step, above all into a cadence. A pickup runs up or down to its
// phrase, or leaps a fourth.
static int32_t arrival_cost(const NoteChoice *choice, MelodicMove move)
{
    static const int32_t on_downbeat[] = {13, 0, 9, 9, 12, 12, 22, 20};
    static const int32_t on_final[] = {0, 0, 8, 12, 14, 40, 20, 40};
    static const int32_t in_pickup[] = {14, 0, 14, 30, 30, 40, 40, 40};
    static const int32_t after_pickup[] = {18, 0, 10, -4, 16, 12, 30, 20};
    const MelodyNote *note = choice->note;
    if (note[-1].role == ROLE_PICKUP) {
        return note->role == ROLE_PICKUP ? in_pickup[move] : after_pickup[move];
    }
    if (note->accent == ACCENT_DOWNBEAT) {
        return on_downbeat[move] * (choice->closes ? 3 : 1);
    }
    return choice->closes && note->role == ROLE_FINAL ? on_final[move] : 0;
}

int32_t wend_melody_imitated(const Tune *tune, const NoteChoice *choice, const MelodyLine *line)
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
        return to == wanted ? 24 : 0;
    case IMITATE_MOVE:
    case IMITATE_INVERSE:
    case IMITATE_FIGURE:
        break;
    }
    const int32_t move = gamut->ranks[to] - gamut->ranks[from];
    // An arpeggio's third may have to become a fourth.
    const bool adapted = move * wanted > 2 && abs(move - wanted) == 1;
    const int32_t unlike = move == wanted ? 0 : adapted ? 8 : move * wanted > 0 ? 24 : 34;
    return imitation == IMITATE_FIGURE ? unlike : unlike * 7 / 4;
}

int32_t wend_melody_joining_cost(const MelodyRules *rules, const NoteChoice *choice,
                                 const MelodyLine *line, int32_t wanted, int32_t to)
{
    const Gamut *gamut = &rules->tune->gamut;
    const int8_t *before = &line->pitches[choice->place];
    const int32_t from = (int32_t)before[-1];
    const Imitation imitation = choice->note->imitation;
    if (from == NO_PITCH) {
        return imitation < IMITATE_MOVE ? imitation_cost(gamut, imitation, wanted, to, to) : 0;
    }
    const MelodicMove move = rules->moves[from][to];
    // A bar that comes back is known by its first note.
    const bool returns = imitation == IMITATE_PITCH && choice->note->accent == ACCENT_DOWNBEAT &&
                         wend_gamut_has(choice->tones, wanted);
    const int32_t unlike = imitation_cost(gamut, imitation, wanted, from, to) * (returns ? 2 : 1);
    int32_t cost = rules->move_costs[from][to];
    if (choice->after_rest && move != MOVE_AWKWARD) {
        return unlike + cost * 2 / 3;
    }
    if (imitation >= IMITATE_MOVE && unlike == 0 && move != MOVE_AWKWARD) {
        cost = MIN(cost, 10); // the move was chosen already, however rare it is
    } else if (move >= MOVE_FIFTH && choice->note->accent != ACCENT_DOWNBEAT) {
        cost += 10; // a wide leap that belongs to no figure
    }
    return cost + unlike + dissonance_cost(choice, move, from, to) + shape_cost(rules, before, to) +
           arrival_cost(choice, move);
}
