#include "import/timing.h"

#include "midi/message.h"

#include <stdlib.h>

enum {
    MIN_SWING = 51,
    MAX_SWING = 80,
    MIN_SWUNG_NOTES = 3,
};

// What ordinary notes, down to a triplet of 1/64, are multiples of.
#define ORDINARY (BEAT / 48)

static void quantize(ImportState *state)
{
    for (PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        note->start = wend_nearest_multiple(note->start, state->grid);
        note->end = MAX(wend_nearest_multiple(note->end, state->grid), note->start + state->grid);
    }
    // The pedal must keep its order with the notes, while a bend needs finer steps.
    for (size_t i = 0; i < state->control_count; i++) {
        SmfChange *control = &state->controls[i];
        const Tick unit = state->grid / (control->controller == MIDI_CONTROL_SUSTAIN ? 1 : 4);
        control->tick = wend_nearest_multiple(control->tick, unit);
    }
}

// Maps time so that the point `from` in each pair falls on `to`.
static Tick warp(Tick tick, Tick pair, Tick from, Tick to)
{
    const Tick in_pair = tick % pair;
    const Tick warped =
        in_pair < from ? in_pair * to / from : to + (in_pair - from) * (pair - to) / (pair - from);
    return tick - in_pair + warped;
}

// How far, at worst, the notes are from where this swing would put straight ones; or NEVER.
static Tick swing_error(const ImportState *state, Tick unit, int32_t percent)
{
    const Tick late = llround(2.0 * (double)unit * percent / 100);
    Tick worst = 0;
    size_t unusual = 0;
    for (const PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        const Tick straight =
            wend_nearest_multiple(warp(note->start, 2 * unit, late, unit), unit / 2);
        worst = MAX(worst, llabs(warp(straight, 2 * unit, unit, late) - note->start));
        if ((double)worst > state->file_tick / 2 + 1) {
            return NEVER;
        }
        const Tick off = llabs(note->start - wend_nearest_multiple(note->start, ORDINARY));
        unusual += (double)off > state->file_tick / 2;
    }
    return unusual >= MIN_SWUNG_NOTES ? worst : NEVER;
}

// Pairs count from each bar line, so they must fill every bar.
static bool pairs_fill_bars(const ImportState *state, Tick pair)
{
    for (size_t i = 0; i < state->change_count; i++) {
        const SmfChange *change = &state->changes[i];
        const Tick bar = (change->value >> 8) * WHOLE_NOTE >> MIN(change->value & 0xFF, 16);
        if (change->kind == CHANGE_METER && (change->tick % pair != 0 || bar % pair != 0)) {
            return false;
        }
    }
    return true;
}

static void remove_swing(ImportState *state)
{
    Tick least = NEVER;
    for (Tick unit = BEAT / 2; unit >= BEAT / 4; unit /= 2) {
        const bool possible = pairs_fill_bars(state, 2 * unit);
        for (int32_t percent = MIN_SWING; possible && percent <= MAX_SWING; percent++) {
            const Tick error = swing_error(state, unit, percent);
            if (error < least) {
                least = error;
                state->swing = percent;
                state->swing_unit = unit;
            }
        }
    }
    const Tick unit = state->swing_unit;
    const Tick late = llround(2.0 * (double)unit * state->swing / 100);
    for (size_t i = 0; unit != 0 && i < state->note_count; i++) {
        PlayedNote *note = &state->notes[i];
        note->start = wend_nearest_multiple(warp(note->start, 2 * unit, late, unit), unit / 2);
        note->end = warp(note->end, 2 * unit, late, unit);
    }
    for (size_t i = 0; unit != 0 && i < state->control_count; i++) {
        state->controls[i].tick = warp(state->controls[i].tick, 2 * unit, late, unit);
    }
}

static int compare_by_part(const void *a, const void *b)
{
    const PlayedNote *first = a;
    const PlayedNote *second = b;
    const int64_t differences[] = {wend_part_of(first) - wend_part_of(second),
                                   first->start - second->start, first->key - second->key,
                                   second->end - first->end, second->velocity - first->velocity};
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i] != 0) {
            return wend_compare(differences[i], 0);
        }
    }
    return 0;
}

// A key cannot be struck twice at once.
static void drop_doubles(ImportState *state)
{
    size_t kept = 0;
    for (size_t i = 0; i < state->note_count; i++) {
        PlayedNote note = state->notes[i];
        const PlayedNote *last = &state->notes[kept - (kept > 0)];
        if (kept > 0 && wend_part_of(last) == wend_part_of(&note) && last->start == note.start &&
            last->key == note.key) {
            state->losses[LOSS_DOUBLE]++;
            continue;
        }
        // A one-shot's length must not lengthen the song.
        note.end = MAX(note.one_shot ? 0 : note.end, note.start + SHORTEST_IMPORTED);
        state->notes[kept++] = note;
    }
    state->note_count = kept;
}

void wend_import_time(ImportState *state)
{
    (state->grid ? quantize : remove_swing)(state);
    qsort(state->notes, state->note_count, sizeof(PlayedNote), compare_by_part);
    drop_doubles(state);
}
