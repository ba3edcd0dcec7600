#include "import/timing.h"

#include "import/bars.h"
#include "import/lanes.h"
#include "midi/message.h"

#include <stdlib.h>

enum {
    MIN_SWING = 51,
    MAX_SWING = 80,
    MIN_SWUNG_NOTES = 3,
};

// What ordinary notes, down to a triplet of 1/64, are multiples of.
#define ORDINARY (BEAT / 48)

// What every bar is a multiple of.
#define SHORTEST_BAR (BEAT / 16)

// The length of a bar from each change of meter on. It is empty on failure.
static ImportLane bar_lengths(ImportState *state)
{
    size_t count = 1;
    for (size_t i = 0; i < state->change_count; i++) {
        count += state->changes[i].kind == CHANGE_METER;
    }
    SmfChange *values = PARSER_NEW(&state->parser, SmfChange, count);
    if (!values) {
        return (ImportLane){0};
    }
    values->value = WHOLE_NOTE;
    count = 1;
    for (size_t i = 0; i < state->change_count; i++) {
        const Tick tick = state->changes[i].tick;
        const Tick length = wend_meter_length(wend_meter_of(&state->changes[i]));
        if (length > 0 && tick % SHORTEST_BAR == 0) {
            values[count++] = (SmfChange){.tick = tick, .value = (int32_t)length};
        }
    }
    return (ImportLane){values, count};
}

// The grid starts again at each bar line, as it must for quarters in 7/8.
static Tick snap(const ImportLane *bars, Tick tick, Tick unit)
{
    const size_t index = wend_lane_index(bars, tick);
    const SmfChange *meter = &bars->values[index];
    const Tick start = tick - (tick - meter->tick) % meter->value;
    const Tick end = MIN(start + meter->value, index + 1 < bars->count ? meter[1].tick : NEVER);
    const Tick point = start + wend_nearest_multiple(tick - start, unit);
    return end - tick <= llabs(point - tick) ? end : point;
}

static void quantize(ImportState *state)
{
    const ImportLane bars = bar_lengths(state);
    const Tick grid = state->grid;
    for (size_t i = 0; bars.values && i < state->note_count; i++) {
        PlayedNote *note = &state->notes[i];
        note->start = snap(&bars, note->start, grid);
        note->end = snap(&bars, MAX(note->end, note->start + (grid + 1) / 2), grid);
    }
    // The pedal must keep its order with the notes, while a bend needs finer steps.
    for (size_t i = 0; bars.values && i < state->control_count; i++) {
        SmfChange *control = &state->controls[i];
        const Tick unit = grid / (control->controller == MIDI_CONTROL_SUSTAIN ? 1 : 4);
        control->tick = snap(&bars, control->tick, unit);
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

// Pairs count from each bar line, so they must fill every bar, even one that a loop cuts short.
static bool pairs_fill_bars(const ImportState *state, Tick pair)
{
    for (size_t i = 0; i < state->change_count; i++) {
        const SmfChange *change = &state->changes[i];
        const Tick bar = wend_meter_length(wend_meter_of(change));
        const Tick line = bar ? change->tick : wend_loop_point(change);
        if (line % pair != 0 || bar % pair != 0) {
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
