#include "compose/rhythm.h"

#include "base/macros.h"
#include "compose/draw.h"
#include "compose/layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    FAVOURITES = 2, // the rhythms to which a tune keeps coming back: its main one and its reply
    RHYTHM_DRAWS = 3,
};

static MelodyNote *add_note(Tune *tune, TuneBar *bar, int32_t at, int32_t length)
{
    // A pattern of more than four notes a pulse could otherwise leave no room for later bars.
    const int32_t reserved = (int32_t)(tune->bars + tune->bar_count - bar);
    if (tune->note_count < MAX_TUNE_NOTES - reserved || bar->note_count == 0) {
        tune->note_count++;
        bar->note_count++;
    }
    MelodyNote *note = &tune->notes[tune->note_count - 1];
    *note = (MelodyNote){.at = at, .length = length, .model = NO_MODEL};
    return note;
}

static MelodyNote *last_note(Tune *tune, const TuneBar *bar)
{
    return bar->note_count ? &tune->notes[bar->first_note + bar->note_count - 1] : NULL;
}

// Adds the notes of a pattern that start at `from` or later. A close is not stretched to fill a
// longer bar: its last mark goes on instead.
static void add_pattern(Tune *tune, TuneBar *bar, const char *pattern, int32_t from)
{
    StyleSlot slots[MAX_BAR_SLOTS];
    const TunePulse *pulses = &tune->pulses[bar->first_pulse];
    const int32_t span = bar->ending == ENDING_NONE
                             ? bar->pulse_count
                             : wend_pulse_span(pattern, pulses, bar->pulse_count);
    const int32_t count = wend_pulse_fit(pattern, pulses, span, slots);
    slots[count - 1].length = bar->at + bar->length - slots[count - 1].at;
    const bool opens_phrase = bar->at % tune->spec.phrase == 0;
    for (const StyleSlot *slot = slots; slot < slots + count; slot++) {
        MelodyNote *last = last_note(tune, bar);
        if (slot->at < from || slot->mark == '.') {
            continue;
        }
        if (slot->mark == 'x' || (slot == slots && opens_phrase)) {
            add_note(tune, bar, slot->at, slot->length);
        } else if (last && last->at + last->length == slot->at && last->role != ROLE_THEME) {
            last->length += slot->length;
        } else if (!last && slot->at == bar->at + bar->tie) {
            bar->tie += slot->length;
        }
    }
}

static int32_t count_onsets(const char *pattern)
{
    int32_t count = 0;
    for (; *pattern; pattern++) {
        count += *pattern == 'x';
    }
    return count;
}

// Of a few draws, the one that is nearest to having `busier` notes more than the tune's main
// rhythm.
static const char *draw_rhythm(const Tune *tune, const StyleOption *options, int64_t which,
                               int32_t busier)
{
    const int32_t wanted = count_onsets(wend_style_draw(tune->spec.style->rhythms,
                                                        wend_draw(tune->seed, DRAW_RHYTHM, 0))) +
                           busier;
    const char *best = NULL;
    for (int32_t draw = 0; draw < RHYTHM_DRAWS; draw++) {
        const uint64_t hash = wend_draw(tune->seed, DRAW_RHYTHM, which * RHYTHM_DRAWS + draw);
        const char *pattern = wend_style_draw(options, hash);
        if (!best || abs(count_onsets(pattern) - wanted) < abs(count_onsets(best) - wanted)) {
            best = pattern;
        }
    }
    return best;
}

static bool changes_chord(const Tune *tune, const TuneBar *bar)
{
    const GamutSet *tones = &tune->chord_tones[bar->first_pulse];
    return tones[0] != tones[bar->pulse_count - 1];
}

// However busy a tune is, it may close on one long note, unless its last bar has yet to resolve.
static const char *closing_rhythm(const Tune *tune, const TuneBar *bar)
{
    const StyleOption *closes = tune->spec.style->full_closes;
    return changes_chord(tune, bar)
               ? draw_rhythm(tune, closes, -1, -1)
               : wend_style_draw(closes, wend_draw(tune->seed, DRAW_RHYTHM, -1));
}

static const char *rhythm_of(const Tune *tune, const TuneBar *bar)
{
    const TuneStyle *style = tune->spec.style;
    const int32_t number = (int32_t)(bar - tune->bars);
    const bool usual =
        number == 0 || wend_draw_percent(wend_draw(tune->seed, DRAW_ECHO, number), style->unity);
    switch (bar->ending) {
    case ENDING_NONE:
        break;
    case ENDING_HALF:
        return draw_rhythm(tune, style->half_closes, usual ? -2 : FAVOURITES + number, -1);
    case ENDING_FULL:
        return closing_rhythm(tune, bar);
    }
    // The bars of a phrase that ease off with a reply (r). The run up to a cadence never does.
    static const StyleOption orders[] = {{3, "-r-r"}, {3, "--r-"}, {3, "-rr-"}, {0, NULL}};
    const char *order = wend_style_draw(orders, wend_draw(tune->seed, DRAW_ORDER, 0));
    const bool runs_up = bar[1].ending == ENDING_FULL;
    if (order[number % tune->phrase_bars % 4] == 'r' && !runs_up) {
        return draw_rhythm(tune, style->replies, usual ? 1 : FAVOURITES + number, -1);
    }
    return draw_rhythm(tune, style->rhythms, usual ? 0 : FAVOURITES + number,
                       runs_up && !usual ? 2 : 0);
}

// A shape starts from a note of its own, but two bars in sequence move as one.
static bool continues_sequence(const TuneBar *bar)
{
    return bar->development == DEVELOP_SEQUENCE && bar[-1].development == DEVELOP_SEQUENCE &&
           bar[-1].model == bar->model - 1 && bar->model % 2 == 1 && bar[-1].note_count;
}

// Copies the notes of the bar's model from `start` to `end` ticks into that bar, `stretch` times as
// slow, to `at`.
static void copy_notes(Tune *tune, TuneBar *bar, const TuneBar *model, int32_t start, int32_t end,
                       int32_t at, int32_t stretch, Imitation imitation)
{
    const int32_t limit = MIN(at + (end - start) * stretch, bar->at + bar->length);
    bool first = true;
    for (int32_t i = model->first_note; i < model->first_note + model->note_count; i++) {
        const MelodyNote *source = &tune->notes[i];
        const int32_t onset = at + (source->at - model->at - start) * stretch;
        if (onset >= at && onset < limit && source->role != ROLE_PICKUP) {
            MelodyNote *note =
                add_note(tune, bar, onset, MIN(source->length * stretch, limit - onset));
            note->model = (int16_t)i;
            const bool starts_shape =
                first && imitation >= IMITATE_MOVE && !continues_sequence(bar);
            const bool exact = imitation == IMITATE_PITCH &&
                               tune->chord_tones[wend_score_pulse_at(tune, bar, onset)] ==
                                   tune->chord_tones[wend_score_pulse_at(tune, model, source->at)];
            note->imitation = (uint8_t)(starts_shape ? IMITATE_OTHER
                                        : exact      ? IMITATE_COPY
                                                     : imitation);
            first = false;
        }
    }
    if (at == bar->at && start == 0 && bar->at % tune->spec.phrase != 0) {
        bar->tie = MIN(model->tie * stretch, limit - at);
    }
}

// The second half of the bar takes another turn. If it has no note, the last is divided.
static void vary(Tune *tune, TuneBar *bar)
{
    MelodyNote *last = last_note(tune, bar);
    const int32_t halfway = wend_score_halfway(tune, bar);
    for (MelodyNote *note = &tune->notes[bar->first_note]; last && note <= last; note++) {
        if (note->at >= halfway) {
            const bool first = note == &tune->notes[bar->first_note] || note[-1].at < halfway;
            note->imitation = first ? IMITATE_OTHER : IMITATE_NOTHING;
        }
    }
    if (!last || last->at >= halfway) {
        return;
    }
    const int32_t end = bar->at + bar->length;
    const TunePulse *pulse = &tune->pulses[bar->first_pulse + bar->pulse_count - 1];
    const int32_t at = pulse->at > last->at ? pulse->at : end - wend_score_division(tune, pulse);
    if (at > last->at) {
        add_note(tune, bar, at, end - at);
    } else {
        last->imitation = IMITATE_OTHER;
    }
}

static void develop_rhythm(Tune *tune, TuneBar *bar)
{
    const int32_t half = wend_score_halfway(tune, bar) - bar->at;
    const TuneBar *model = &tune->bars[MAX(bar->model, 0)];
    switch (bar->development) {
    case DEVELOP_NONE:
        break;
    case DEVELOP_REPEAT:
        copy_notes(tune, bar, model, 0, bar->length, bar->at, 1, IMITATE_PITCH);
        break;
    case DEVELOP_VARIATION:
        copy_notes(tune, bar, model, 0, bar->length, bar->at, 1, IMITATE_PITCH);
        vary(tune, bar);
        break;
    case DEVELOP_NEW_END:
        copy_notes(tune, bar, model, 0, half, bar->at, 1, IMITATE_PITCH);
        add_pattern(tune, bar, rhythm_of(tune, bar), bar->at + half);
        break;
    case DEVELOP_SEQUENCE:
        copy_notes(tune, bar, model, 0, bar->length, bar->at, 1, IMITATE_MOVE);
        break;
    case DEVELOP_INVERSION:
        copy_notes(tune, bar, model, 0, bar->length, bar->at, 1, IMITATE_INVERSE);
        break;
    case DEVELOP_FRAGMENT:
        copy_notes(tune, bar, model, 0, half, bar->at, 1, IMITATE_MOVE);
        copy_notes(tune, bar, model, 0, half, bar->at + half, 1, IMITATE_MOVE);
        break;
    case DEVELOP_AUGMENTATION:
        copy_notes(tune, bar, model, 0, bar->length / 2, bar->at, 2, IMITATE_MOVE);
        break;
    case DEVELOP_AUGMENTED_END:
        copy_notes(tune, bar, model, bar->length / 2, bar->length, bar->at, 2, IMITATE_MOVE);
        break;
    case DEVELOP_RHYTHM:
        copy_notes(tune, bar, model, 0, bar->length, bar->at, 1, IMITATE_NOTHING);
        break;
    }
}

static void add_theme(Tune *tune, TuneBar *bar)
{
    const int32_t end = bar->at + bar->length;
    for (int32_t i = 0; i < tune->spec.theme_count; i++) {
        const TuneNote *given = &tune->spec.theme[i];
        if (given->at >= bar->at && given->at < end) {
            MelodyNote *note = add_note(tune, bar, (int32_t)given->at,
                                        (int32_t)MIN(given->length, end - given->at));
            note->role = ROLE_THEME;
            note->step = (int16_t)given->step;
            note->sharps = (int8_t)given->sharps;
            note->pitch = (int8_t)wend_gamut_nearest(&tune->gamut, 0,
                                                     wend_mode_cents(&tune->mode, given->step));
        } else if (given->at < bar->at && given->at + given->length > bar->at) {
            bar->tie = (int32_t)MIN(given->at + given->length, end) - bar->at;
        }
    }
}

// The last note of a phrase must sound with its last chord.
static void reach_last_chord(Tune *tune, TuneBar *bar)
{
    const int32_t end = bar->at + bar->length;
    int32_t pulse = bar->first_pulse + bar->pulse_count - 1;
    while (pulse > bar->first_pulse && tune->chord_tones[pulse - 1] == tune->chord_tones[pulse]) {
        pulse--;
    }
    const int32_t at = tune->pulses[pulse].at;
    MelodyNote *last = last_note(tune, bar);
    if ((!last || last->at < at) && at >= tune->spec.theme_length) {
        if (last) {
            last->length = last->role == ROLE_THEME ? last->length : at - last->at;
        }
        add_note(tune, bar, at, end - at);
        bar->tie = MIN(bar->tie, at - bar->at);
    }
    MelodyNote *final = last_note(tune, bar);
    if (final && final->role == ROLE_ORDINARY) {
        final->role = ROLE_FINAL;
        // An answer cannot take its last note from a bar that did not close.
        if (final->imitation == IMITATE_COPY && bar->ending > tune->bars[bar->model].ending) {
            final->imitation = IMITATE_PITCH;
        }
    }
}

// All of a tune's phrases are led into in the same rhythm, where the one before leaves room.
static void add_pickup(Tune *tune, TuneBar *bar)
{
    StyleSlot slots[MAX_BAR_SLOTS];
    const char *pattern =
        wend_style_draw(tune->spec.style->pickups, wend_draw(tune->seed, DRAW_PICKUP, 0));
    const TunePulse *pulses = &tune->pulses[bar->first_pulse];
    const int32_t span = wend_pulse_span(pattern, pulses, bar->pulse_count);
    const int32_t count = wend_pulse_fit(pattern, pulses + bar->pulse_count - span, span, slots);
    const MelodyNote *final = last_note(tune, bar);
    if (!final || final->role != ROLE_FINAL) {
        return;
    }
    const int32_t room =
        final->at + tune->pulses[wend_score_pulse_at(tune, bar, final->at)].length * 2 / 3;
    for (const StyleSlot *slot = slots; slot < slots + count; slot++) {
        if (slot->mark == 'x' && slot->at >= room) {
            add_note(tune, bar, slot->at, bar->at + bar->length - slot->at)->role = ROLE_PICKUP;
        }
    }
}

// A bar with two chords often says one figure over each.
static bool moves_its_figure(const Tune *tune, const TuneBar *bar)
{
    const uint64_t hash = wend_draw(tune->seed, DRAW_FIGURE, bar - tune->bars);
    return bar->ending == ENDING_NONE && bar[1].ending != ENDING_FULL &&
           bar->pulse_count % 2 == 0 && bar->at >= tune->spec.theme_length &&
           changes_chord(tune, bar) && wend_draw_percent(hash, 45);
}

static void move_figure(Tune *tune, TuneBar *bar)
{
    const int32_t halfway = wend_score_halfway(tune, bar);
    int32_t count = 0;
    while (count < bar->note_count && tune->notes[bar->first_note + count].at < halfway) {
        count++;
    }
    if (count >= 2 && !bar->tie) {
        tune->note_count -= bar->note_count - count;
        bar->note_count = count;
        copy_notes(tune, bar, bar, 0, halfway - bar->at, halfway, 1, IMITATE_MOVE);
    }
}

static void write_bar(Tune *tune, TuneBar *bar)
{
    bar->first_note = tune->note_count;
    add_theme(tune, bar);
    develop_rhythm(tune, bar);
    // A bar that repeats a theme's rest or long note is rightly empty.
    if (bar->note_count == 0 && bar->development != DEVELOP_REPEAT) {
        bar->development = DEVELOP_NONE;
    }
    if (bar->development == DEVELOP_NONE) {
        add_pattern(tune, bar, rhythm_of(tune, bar), (int32_t)tune->spec.theme_length);
        if (moves_its_figure(tune, bar)) {
            move_figure(tune, bar);
        }
    }
    if (bar->ending != ENDING_NONE) {
        reach_last_chord(tune, bar);
    }
    if (bar->ending != ENDING_NONE && bar < tune->bars + tune->bar_count - 1) {
        add_pickup(tune, bar);
    }
}

// Ties notes over bar lines, and ends each where the next starts.
static void join_notes(Tune *tune)
{
    for (const TuneBar *bar = tune->bars + 1; bar < tune->bars + tune->bar_count; bar++) {
        if (bar->tie && bar->first_note) {
            MelodyNote *note = &tune->notes[bar->first_note - 1];
            note->length = bar->at + bar->tie - note->at;
        }
    }
    for (MelodyNote *note = tune->notes; note + 1 < tune->notes + tune->note_count; note++) {
        note->length = MIN(note->length, note[1].at - note->at);
    }
}

void wend_compose_rhythm(Tune *tune)
{
    tune->note_count = 0;
    for (int32_t bar = 0; bar < tune->bar_count; bar++) {
        write_bar(tune, &tune->bars[bar]);
    }
    join_notes(tune);
    wend_layout_notes(tune);
}
