#include "compose/context.h"

#include "base/macros.h"

#include <stdlib.h>

enum {
    VALUES = 1 + NOTE_VALUES,
    PLACES_IN_BAR = 4 * 6,
    METER_KINDS = 3,
    FARTHEST_GOAL = 12,  // in notes
    LONGEST_MATCH = 6,   // likewise
    FARTHEST_MATCH = 16, // of the notes that could match
};

// How a bar is related to its model, as far as can be told of people's tunes.
typedef enum Kinship {
    KIN_NONE,
    KIN_NEW_END,
    KIN_VARIATION,
    KIN_SEQUENCE,
    KINSHIPS,
} Kinship;

// Adds a fact that has `count` values. A value beyond 0..count-1 is taken as the nearest.
static inline void add(IdiomFacts *facts, int32_t value, int32_t count)
{
    facts->rows[facts->count++] = (int16_t)(facts->next_row + CLAMP(value, 0, count - 1));
    facts->next_row += count;
}

static int32_t degree_of(int32_t height)
{
    return (int32_t)wend_floor_mod(height, LETTERS);
}

// ---- A note, whatever the line

static int32_t root_at(const Tune *tune, int32_t pulse)
{
    return tune->roots[MIN(pulse, tune->pulse_count - 1)];
}

// From 1, or 0 for no note.
static int32_t value_of(const Tune *tune, int32_t index)
{
    return (uint32_t)index < (uint32_t)tune->note_count ? 1 + tune->notes[index].value : 0;
}

// Pulses in twos, pulses that divide in three, or three pulses.
static int32_t meter_kind(const Tune *tune, const TuneBar *bar)
{
    const TunePulse *pulse = &tune->pulses[bar->first_pulse];
    return 3 * wend_score_division(tune, pulse) == pulse->length ? 1
           : bar->pulse_count == 3                               ? 2
                                                                 : 0;
}

// Its pulse is the first, a weak one, halfway or the last; and it falls on that pulse, or a third,
// a half, two thirds or three quarters in, or elsewhere.
static int32_t place_in_bar(const Tune *tune, const TuneBar *bar, const MelodyNote *note)
{
    static const int32_t by_twelfths[12] = {0, 5, 5, 5, 1, 5, 2, 5, 3, 4, 5, 5};
    const int32_t index = wend_score_pulse_at(tune, bar, note->at) - bar->first_pulse;
    const TunePulse *pulse = &tune->pulses[bar->first_pulse + index];
    const int32_t kind = index == 0                                      ? 0
                         : index == wend_pulse_halfway(bar->pulse_count) ? 2
                         : index == bar->pulse_count - 1                 ? 3
                                                                         : 1;
    return 6 * kind + by_twelfths[(12 * (note->at - pulse->at) / pulse->length) % 12];
}

static bool closes_on_tonic(const Tune *tune, const TuneBar *bar)
{
    return bar->ending == ENDING_FULL &&
           root_at(tune, bar->first_pulse + bar->pulse_count - 1) == 0;
}

static void add_character(IdiomFacts *facts, const Tune *tune, const TuneBar *bar)
{
    const TuneMode *mode = &tune->mode;
    const bool minor_seventh = wend_mode_cents(mode, mode->nearest[11]) < 1050;
    add(facts, (int32_t)tune->taste.repertoire * METER_KINDS + meter_kind(tune, bar),
        REPERTOIRES * METER_KINDS);
    add(facts, wend_mode_is_minor(mode) ? 2 : minor_seventh, 3);
    add(facts, tune->taste.leaps, TASTE_LEVELS);
    add(facts, tune->taste.repeats, TASTE_LEVELS);
    add(facts, tune->taste.gaps, TASTE_LEVELS);
}

static void add_rhythm(IdiomFacts *facts, const Tune *tune, const TuneBar *bar, int32_t index)
{
    const MelodyNote *note = &tune->notes[index];
    add(facts, meter_kind(tune, bar) * PLACES_IN_BAR + place_in_bar(tune, bar, note),
        METER_KINDS * PLACES_IN_BAR);
    add(facts, value_of(tune, index) + (note->accent >= ACCENT_HALF_BAR) * VALUES, 2 * VALUES);
    add(facts, value_of(tune, index - 2), VALUES);
    add(facts, value_of(tune, index - 1), VALUES);
    add(facts, value_of(tune, index + 1), VALUES);
    add(facts, value_of(tune, index + 2), VALUES);
    int32_t strong = index + 1;
    while (strong < MIN(index + 5, tune->note_count) &&
           tune->notes[strong].accent < ACCENT_HALF_BAR) {
        strong++;
    }
    add(facts, strong - index - 1, 5);
}

// How many notes later an answer ends on the tonic, in this bar or the next, or else -1.
static int32_t notes_to_close(const Tune *tune, const TuneBar *bar, int32_t index)
{
    const TuneBar *last = bar + (bar->ending == ENDING_NONE);
    for (int32_t i = index; closes_on_tonic(tune, last) && i < last->first_note + last->note_count;
         i++) {
        if (tune->notes[i].role == ROLE_FINAL) {
            return i - index;
        }
    }
    return -1;
}

// A repeat whose note is not fixed is on its way to being something else. `late` is in the bar's
// second half.
static Kinship kinship(const TuneBar *bar, bool late)
{
    switch (bar->development) {
    case DEVELOP_NONE:
    case DEVELOP_RHYTHM:
        return KIN_NONE;
    case DEVELOP_REPEAT:
    case DEVELOP_NEW_END:
        return late ? KIN_NEW_END : KIN_VARIATION;
    case DEVELOP_VARIATION:
        return KIN_VARIATION;
    default:
        return KIN_SEQUENCE;
    }
}

// A bar must suit what is made of it: nothing, or a return or a sequence one, two or more bars on.
static int32_t next_use(const Tune *tune, int32_t bar)
{
    for (int32_t later = bar + 1; later < MIN(bar + 5, tune->bar_count); later++) {
        const Kinship kin = kinship(&tune->bars[later], false);
        if (tune->bars[later].model == bar && kin != KIN_NONE) {
            return MIN(later - bar, 3) + (kin == KIN_SEQUENCE ? 3 : 0);
        }
    }
    return 0;
}

static void add_form(IdiomFacts *facts, const Tune *tune, const TuneBar *bar, int32_t index)
{
    const int32_t number = (int32_t)(bar - tune->bars);
    const int32_t phrase = number / tune->phrase_bars;
    const int32_t left = tune->phrase_bars - 1 - number % tune->phrase_bars;
    const int32_t place = left < 2 ? 3 - left : number % tune->phrase_bars % 2; // as one of four
    const bool late = tune->notes[index].at >= wend_score_halfway(tune, bar);
    const int32_t half_bar = 2 * place + late;
    const int32_t role = 2 * wend_score_in_second_part(tune, bar) + phrase % 2;
    add(facts, 2 * half_bar + closes_on_tonic(tune, bar + left), 16);
    add(facts, 4 * half_bar + role, 32);
    add(facts, notes_to_close(tune, bar, index) + 1, 12);
    add(facts, 2 * (int32_t)kinship(bar, late) + late, 2 * KINSHIPS);
    add(facts, next_use(tune, number), 7);
}

// Its chord, the last note's, and those of the next two half bars.
static void add_chords(IdiomFacts *facts, const Tune *tune, const TuneBar *bar, int32_t index)
{
    const MelodyNote *note = &tune->notes[index];
    const int32_t half = wend_pulse_halfway(bar->pulse_count);
    const int32_t next_bar = bar->first_pulse + bar->pulse_count;
    const bool late = note->pulse >= bar->first_pulse + half;
    const int32_t root = root_at(tune, note->pulse);
    add(facts, LETTERS * root + root_at(tune, note[-(index > 0)].pulse), LETTERS * LETTERS);
    add(facts, LETTERS * root + root_at(tune, late ? next_bar : bar->first_pulse + half),
        LETTERS * LETTERS);
    add(facts, root_at(tune, late ? next_bar + half : next_bar), LETTERS);
}

// The note before `index` that sounds at a time. This search has no branch to mispredict.
static int32_t note_sounding(const Tune *tune, int32_t at, int32_t index)
{
    int32_t first = 0;
    for (int32_t count = index; count > 1; count -= count / 2) {
        first += tune->notes[first + count / 2].at <= at ? count / 2 : 0;
    }
    return index > 0 && tune->notes[first].at <= at ? first : NO_MODEL;
}

// Finds each parallel, and tells whether it has this note's rhythm and how its chord differs.
static void add_parallels(NoteContext *context, const TuneBar *bar)
{
    const Tune *tune = context->tune;
    const MelodyNote *note = &tune->notes[context->note];
    const int32_t half = bar->pulse_count % 2 ? bar->length / bar->pulse_count : bar->length / 2;
    const int32_t model = note->model != NO_MODEL && note->model < context->note
                              ? note->at - tune->notes[note->model].at
                          : bar->development != DEVELOP_NONE ? bar->at - tune->bars[bar->model].at
                                                             : (int32_t)tune->spec.phrase;
    const int32_t delays[PARALLELS] = {model, half, bar->length, 2 * bar->length};
    for (int32_t i = 0; i < PARALLELS; i++) {
        const int32_t index = note_sounding(tune, note->at - delays[i], context->note);
        const MelodyNote *other = &tune->notes[MAX(index, 0)];
        const int32_t rhythm = other->at != note->at - delays[i]                        ? 0
                               : value_of(tune, index) != value_of(tune, context->note) ? 1
                                                                                        : 2;
        const int32_t chord = wend_letters_above(root_at(tune, other->pulse), context->root);
        context->parallels[i] = index;
        add(&context->facts, index == NO_MODEL ? 0 : 1 + LETTERS * rhythm + chord, 1 + 3 * LETTERS);
    }
}

// The line heads for the next note that is a theme's, or a copy of one that is composed already.
static void add_goal(NoteContext *context)
{
    const Tune *tune = context->tune;
    const int32_t end = MIN(context->note + FARTHEST_GOAL, tune->note_count);
    int32_t next = context->note + 1;
    while (next < end && !wend_score_is_fixed(&tune->notes[next])) {
        next++;
    }
    const MelodyNote *fixed = &tune->notes[MIN(next, end - 1)];
    const int32_t source = fixed->role == ROLE_THEME ? next : fixed->model;
    const bool known = next < end && (source < context->note || source == next);
    context->goal = known ? source : NO_MODEL;
    context->to_goal = next - context->note;
    add(&context->facts, known ? context->to_goal : 0, 8);
}

void wend_note_context_init(NoteContext *context, const Tune *tune, const TuneBar *bar,
                            int32_t note)
{
    IdiomFacts *facts = &context->facts;
    context->tune = tune;
    context->note = note;
    context->root = root_at(tune, tune->notes[note].pulse);
    context->floor = tune->gamut.heights[tune->floor];
    context->top = tune->gamut.heights[tune->peak];
    context->downbeat = note > bar->first_note ? bar->first_note : NO_MODEL;
    context->last_downbeat = bar > tune->bars && bar[-1].note_count ? bar[-1].first_note : NO_MODEL;
    facts->count = facts->next_row = 0;
    add_character(facts, tune, bar);
    add_rhythm(facts, tune, bar, note);
    add_form(facts, tune, bar, note);
    add_chords(facts, tune, bar, note);
    add(facts, tune->gamut.degrees[tune->floor], LETTERS);
    add(facts, tune->gamut.degrees[tune->peak], LETTERS);
    add_parallels(context, bar);
    add_goal(context);
}

// ---- The line that leads to it

static int32_t height_of(const int16_t *heights, int32_t note)
{
    return note < 0 ? NO_HEIGHT : heights[note];
}

static inline void add_interval(IdiomFacts *facts, int32_t from, int32_t to, int32_t widest)
{
    const bool known = from != NO_HEIGHT && to != NO_HEIGHT;
    add(facts, known ? 1 + widest + CLAMP(to - from, -widest, widest) : 0, 2 * widest + 2);
}

// How many moves, of those just before two notes, are the same.
static int32_t moves_alike(const int16_t *heights, int32_t note, int32_t earlier)
{
    int32_t count = 0;
    while (count < MIN(LONGEST_MATCH, earlier - 1) &&
           heights[note - count - 1] - heights[note - count - 2] ==
               heights[earlier - count - 1] - heights[earlier - count - 2]) {
        count++;
    }
    return count;
}

// The earlier note, at the same place in a figure, to which the line came most as it does now.
static int32_t best_match(const NoteContext *context, const int16_t *heights)
{
    const MelodyNote *notes = context->tune->notes;
    int32_t best = NO_MODEL;
    int32_t most = 0;
    int32_t other = notes[context->note].same_place;
    for (int32_t i = 0; i < FARTHEST_MATCH && other > 0; i++, other = notes[other].same_place) {
        const int32_t likeness = 2 * moves_alike(heights, context->note, other) +
                                 (heights[other - 1] == heights[context->note - 1]);
        best = likeness > most ? other : best;
        most = MAX(most, likeness);
    }
    return best;
}

// Tells how the line has followed an earlier one, and aims at that one's pitch and at its move.
static void add_parallel(LineContext *line, const NoteContext *context, const int16_t *heights,
                         int32_t other, bool inverted, int32_t *targets)
{
    const int32_t height = height_of(heights, other);
    const int32_t before = height_of(heights, other - 1);
    const int32_t move = inverted ? before - height : height - before;
    const bool moves = before != NO_HEIGHT;
    const int32_t alike = moves ? MIN(moves_alike(heights, context->note, other), 4) : 0;
    add_interval(&line->facts, line->height, height, WIDEST_MOVE);
    add_interval(&line->facts, moves ? 0 : NO_HEIGHT, move, 4);
    add(&line->facts, moves ? 1 + 3 * alike + MIN(abs(before - line->height), 2) : 0, 16);
    targets[0] = height;
    targets[1] = moves ? line->height + move : NO_HEIGHT;
}

// Gives the next outputs to a height and its neighbours.
static int32_t *aim_around(int32_t *targets, int32_t height, int32_t below, int32_t above)
{
    for (int32_t offset = -below; offset <= above; offset++) {
        *targets++ = height + offset;
    }
    return targets;
}

static void add_last_notes(LineContext *line, const NoteContext *context, const int16_t *heights)
{
    static const int32_t widest[] = {WIDEST_MOVE, WIDEST_MOVE, 4, 3, 3};
    IdiomFacts *facts = &line->facts;
    const int32_t note = context->note;
    add(facts, LETTERS * context->root + degree_of(line->height), LETTERS * LETTERS);
    add(facts, note > 1 ? 1 + degree_of(heights[note - 2]) : 0, 1 + LETTERS);
    for (int32_t back = 1; back <= (int32_t)COUNT_OF(widest); back++) {
        add_interval(facts, height_of(heights, note - back - 1), height_of(heights, note - back),
                     widest[back - 1]);
    }
    add_interval(facts, line->height, height_of(heights, context->downbeat), 5);
    add_interval(facts, line->height, height_of(heights, context->last_downbeat), WIDEST_MOVE);
    add(facts, context->top - line->height, 13);
    add(facts, line->height - context->floor, 12);
}

void wend_line_context_init(LineContext *line, const NoteContext *context, const int16_t *heights)
{
    const bool inverted = context->tune->notes[context->note].imitation == IMITATE_INVERSE;
    const int32_t goal = height_of(heights, context->goal);
    line->height = context->note ? heights[context->note - 1] : (context->floor + context->top) / 2;
    line->facts.count = 0;
    line->facts.next_row = context->facts.next_row;
    add_last_notes(line, context, heights);
    add_interval(&line->facts, line->height, goal, WIDEST_MOVE + 1);

    int32_t *targets = line->targets;
    for (int32_t i = 0; i <= PARALLELS; i++, targets += 2) {
        const int32_t other = i < PARALLELS ? context->parallels[i] : best_match(context, heights);
        add_parallel(line, context, heights, other, inverted && i == PARALLEL_MODEL, targets);
    }
    targets = aim_around(targets, line->height, WIDEST_MOVE, WIDEST_MOVE);
    targets = aim_around(targets, line->targets[2 * PARALLEL_MODEL], 2, 2);
    targets = aim_around(targets, line->targets[2 * PARALLEL_MODEL + 1], 1, 1);
    targets = aim_around(targets, goal, 3, 3);
    targets = aim_around(targets, context->top, 2, 0);
    targets = aim_around(targets, context->floor, 0, 1);
    targets = aim_around(targets, height_of(heights, context->downbeat), 1, 1);
    *targets++ = height_of(heights, context->last_downbeat);
    *targets = height_of(heights, context->note - 2);
}
