#include "compose/skeleton.h"

#include "base/macros.h"
#include "compose/draw.h"

enum {
    CONTOUR_BARS = 4,
    CONTOUR_TOP = 9,
    LEADING_NOTE = 1100, // in cents
    WIDEST_STRIDE = 800, // from one downbeat to the next
};

static GamutSet narrowed(GamutSet set, GamutSet wanted)
{
    return set & wanted ? set & wanted : set;
}

// A range that is given is there to be used, so a wide one widens the style's compass.
static void choose_compass(Tune *tune)
{
    const Gamut *gamut = &tune->gamut;
    const int32_t *compass = tune->spec.style->compass;
    const int32_t bottom = gamut->cents[0];
    const int32_t room = gamut->cents[gamut->count - 1] - bottom;
    int32_t span =
        100 * wend_draw_between(wend_draw(tune->seed, DRAW_COMPASS, 0), compass[0], compass[1]);
    span = MIN(tune->spec.has_range ? MAX(span, room * 3 / 4) : span, room);
    int32_t low =
        bottom + wend_draw_between(wend_draw(tune->seed, DRAW_COMPASS, 1), 0, room - span);
    int32_t high = low + span;
    for (int32_t i = 0; i < tune->spec.theme_count; i++) {
        const int32_t cents = wend_mode_cents(&tune->mode, tune->spec.theme[i].step);
        const int32_t shift = cents < low ? cents - low : MAX(0, cents + 300 - high);
        low = i ? MIN(low, cents) : low + shift;
        high = i ? MAX(high, cents + 300) : high + shift;
    }
    tune->floor = wend_gamut_nearest(gamut, ~gamut->accidentals, low);
    tune->peak = wend_gamut_nearest(gamut, ~gamut->accidentals, high);
    if (tune->peak - tune->floor < 4) {
        tune->floor = MAX(0, tune->peak - 4);
        tune->peak = MIN(gamut->count - 1, tune->floor + 4);
    }
    if (!(gamut->tonics & wend_gamut_between(tune->floor, tune->peak - 1))) {
        const int32_t tonic = wend_gamut_nearest(gamut, gamut->tonics, low);
        tune->floor = gamut->tonics ? MIN(tune->floor, tonic) : tune->floor;
        tune->peak = gamut->tonics ? MAX(tune->peak, tonic) : tune->peak;
    }
}

// The pitch that a bar's downbeat aims at. The first part keeps low, and the second goes higher.
static int32_t contour_cents(const Tune *tune, int32_t bar)
{
    static const int32_t bands[][2] = {{0, 80}, {26, 96}}; // in per cent of the compass
    const int32_t letter = wend_score_phrase_of(tune, &tune->bars[bar]).letter;
    const int32_t *band = bands[wend_score_in_second_part(tune, &tune->bars[bar])];
    const int32_t place = bar % tune->phrase_bars;
    const int32_t which = letter * MAX_TUNE_BARS + place / CONTOUR_BARS;
    const char *contour =
        wend_style_draw(tune->spec.style->contours, wend_draw(tune->seed, DRAW_CONTOUR, which));
    const int32_t point =
        place && place == tune->phrase_bars - 1 ? CONTOUR_BARS - 1 : place % CONTOUR_BARS;
    const int32_t percent =
        band[0] + (band[1] - band[0]) * (contour[2 * point] - '0') / CONTOUR_TOP;
    const int32_t low = tune->gamut.cents[tune->floor];
    return low + (tune->gamut.cents[tune->peak] - low) * percent / 100;
}

// A chord tone near `cents`, of those that make a line with the downbeat before.
static int8_t choose_goal(const Tune *tune, const MelodyNote *note, int32_t before, int32_t cents)
{
    const Gamut *gamut = &tune->gamut;
    GamutSet tones =
        narrowed(wend_gamut_between(tune->floor, tune->peak), tune->chord_tones[note->pulse]);
    if (before >= 0) {
        const int32_t low = wend_gamut_nearest(gamut, 0, gamut->cents[before] - WIDEST_STRIDE);
        const int32_t high = wend_gamut_nearest(gamut, 0, gamut->cents[before] + WIDEST_STRIDE);
        tones = narrowed(narrowed(tones, wend_gamut_between(low, high)), ~((GamutSet)1 << before));
        cents = (3 * cents + gamut->cents[before]) / 4;
    }
    return (int8_t)wend_gamut_nearest(gamut, tones, cents);
}

// A sequence moves to the next chord tone, on the side of the contour.
static int8_t sequence_goal(const Tune *tune, const TuneBar *bar, int32_t cents)
{
    const MelodyNote *note = &tune->notes[bar->first_note];
    const int32_t model = (int32_t)tune->notes[tune->bars[bar->model].first_note].goal;
    const int32_t from = tune->gamut.cents[model];
    return choose_goal(tune, note, model, from + CLAMP(cents - from, -300, 300));
}

static bool is_said_twice(const Tune *tune, int32_t bar)
{
    bool twice = false;
    for (int32_t later = bar + 1; later % tune->phrase_bars != 0; later++) {
        const Development development = tune->bars[later].development;
        twice = twice || (tune->bars[later].model == bar &&
                          (development == DEVELOP_REPEAT || development == DEVELOP_NEW_END));
    }
    return twice;
}

// Its pitches must be its own, and a cadence is no place for it.
static bool may_peak(const Tune *tune, const TuneBar *bar)
{
    return bar->development != DEVELOP_REPEAT && bar->development != DEVELOP_NEW_END &&
           bar->development != DEVELOP_VARIATION && bar->at >= tune->spec.theme_length &&
           bar->note_count && bar->ending == ENDING_NONE && bar[1].ending != ENDING_FULL;
}

// The high point comes in the highest bar of the contours; if it can, in one that its phrase does
// not repeat.
static const TuneBar *peak_bar(const Tune *tune)
{
    const TuneBar *best = NULL;
    int32_t highest = INT32_MIN;
    for (int32_t i = 0; i < tune->bar_count; i++) {
        if (may_peak(tune, &tune->bars[i])) {
            const int32_t height = contour_cents(tune, i) - (is_said_twice(tune, i) ? 900 : 0) -
                                   (tune->bars[i].development == DEVELOP_SEQUENCE ? 200 : 0);
            best = height > highest ? &tune->bars[i] : best;
            highest = MAX(highest, height);
        }
    }
    return best;
}

// How far a note rises from the one before, as far as is known before there are pitches.
static int32_t planned_move(const Tune *tune, const MelodyNote *note)
{
    if (note->imitation == IMITATE_FIGURE) {
        return note->figure;
    }
    if (note->imitation != IMITATE_MOVE && note->imitation != IMITATE_INVERSE) {
        return 0;
    }
    const MelodyNote *model = &tune->notes[note->model];
    const int32_t move =
        model->role == ROLE_THEME ? model->pitch - model[-1].pitch : planned_move(tune, model);
    return note->imitation == IMITATE_MOVE ? move : -move;
}

// The bars on each side of the high point come near enough to reach it without a jump.
static void raise_neighbours(Tune *tune, const TuneBar *bar)
{
    if (bar->at % tune->spec.phrase != 0 && bar[-1].note_count) {
        MelodyNote *before = &tune->notes[bar[-1].first_note];
        MelodyNote *last = &tune->notes[bar->first_note - 1];
        last->goal = (int8_t)MAX(tune->notes[bar->first_note].goal - 2, tune->floor);
        before->goal = (int8_t)MAX(before->goal, tune->notes[bar->first_note].goal - 3);
    }
    if (bar[1].note_count) {
        MelodyNote *after = &tune->notes[bar[1].first_note];
        after->goal = (int8_t)MAX(after->goal, tune->peak - 4);
    }
}

// It is the top of that bar's figure: a chord tone if one is near, and never a leading note.
static void place_peak(Tune *tune)
{
    const TuneBar *bar = peak_bar(tune);
    if (!bar) {
        return;
    }
    MelodyNote *peak = &tune->notes[bar->first_note];
    int32_t highest = 0;
    for (int32_t i = 1, height = 0; i < bar->note_count; i++) {
        MelodyNote *note = &tune->notes[bar->first_note + i];
        height += planned_move(tune, note);
        peak = height > highest ? note : peak;
        highest = MAX(highest, height);
    }
    const Gamut *gamut = &tune->gamut;
    GamutSet tops =
        wend_gamut_between(MAX(tune->peak - 2, 0), MIN(tune->peak + 1, gamut->count - 1));
    for (int32_t note = 0; note < gamut->count; note++) {
        if (wend_mode_cents(&tune->mode, gamut->classes[note]) == LEADING_NOTE) {
            tops = narrowed(tops, ~((GamutSet)1 << note));
        }
    }
    tops = narrowed(tops, ~gamut->accidentals);

    tops = narrowed(tops, tune->chord_tones[peak->pulse]);
    const int32_t top = wend_gamut_nearest(gamut, tops, gamut->cents[tune->peak]);
    if (top - tune->floor >= 5 && (gamut->tonics & wend_gamut_between(tune->floor, top - 1))) {
        tune->peak = top;
        tune->ceiling = top - 1;
        tune->notes[bar->first_note].goal = (int8_t)MAX(top - highest, tune->floor);
        raise_neighbours(tune, bar);
        peak->role = ROLE_PEAK;
        peak->goal = (int8_t)top;
    }
}

// A cadence comes down to a tonic near both its contour's end and the downbeat before.
static int32_t goal_cents(const Tune *tune, int32_t bar, int32_t before)
{
    const bool closes = tune->bars[bar].ending == ENDING_FULL;
    if (!closes && tune->bars[bar + 1].ending != ENDING_FULL) {
        return contour_cents(tune, bar);
    }
    const Gamut *gamut = &tune->gamut;
    const GamutSet tonics = narrowed(wend_gamut_between(tune->floor, tune->peak), gamut->tonics);
    const int32_t end = contour_cents(tune, bar + !closes);
    const int32_t near = before < 0 ? end : (end + 3 * gamut->cents[before]) / 4 - 100;
    return gamut->cents[wend_gamut_nearest(gamut, tonics, near)] + (closes ? 0 : 500);
}

// A question ends within reach of the phrase that follows it.
static void join_phrases(Tune *tune)
{
    for (const TuneBar *bar = tune->bars + 1; bar < tune->bars + tune->bar_count - 1; bar++) {
        MelodyNote *first = &tune->notes[bar->first_note];
        if (bar->ending == ENDING_HALF && bar->note_count && bar[1].note_count &&
            first->role != ROLE_THEME && first->imitation != IMITATE_PITCH) {
            const int32_t next = tune->gamut.cents[tune->notes[bar[1].first_note].goal];
            const int32_t cents =
                CLAMP(tune->gamut.cents[first->goal], next - WIDEST_STRIDE, next + WIDEST_STRIDE);
            first->goal = choose_goal(tune, first, -1, cents);
        }
    }
}

void wend_compose_skeleton(Tune *tune)
{
    choose_compass(tune);
    tune->ceiling = tune->peak;
    int32_t before = -1;
    for (int32_t i = 0; i < tune->bar_count; i++) {
        const TuneBar *bar = &tune->bars[i];
        MelodyNote *first = &tune->notes[bar->first_note];
        if (bar->note_count == 0) {
            continue;
        }
        if (first->role == ROLE_THEME) {
            first->goal = first->pitch;
        } else if (first->imitation == IMITATE_PITCH) {
            first->goal = tune->notes[first->model].goal;
        } else if (bar->development == DEVELOP_SEQUENCE && !tune->spec.theme_count) {
            first->goal = sequence_goal(tune, bar, contour_cents(tune, i));
        } else {
            const bool free = i % tune->phrase_bars == 0 || bar->ending == ENDING_FULL;
            first->goal = choose_goal(tune, first, free ? -1 : before, goal_cents(tune, i, before));
        }
        before = (int32_t)first->goal;
    }
    join_phrases(tune);
    place_peak(tune);
}
