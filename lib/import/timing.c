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

// A note keeps its length when its start moves.
static void move_to(PlayedNote *note, Tick start)
{
    note->end += start - note->start;
    note->start = start;
}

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
        // How long a drum is held means nothing, and must not lengthen the song.
        note.end = MAX(note.drum ? 0 : note.end, note.start + SHORTEST_IMPORTED);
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

// The notes that one part starts in one beat of a bar.
typedef struct BeatNotes {
    PlayedNote *notes;
    size_t count;
    const ImportBar *bar;
} BeatNotes;

static Tick nearest_slot(BeatNotes beat, const PlayedNote *note, Tick unit)
{
    const Tick start = beat.bar->start;
    return MIN(start + wend_nearest_multiple(note->start - start, unit), beat.bar[1].start);
}

// Whether the notes divide their beat by `parts`, as nearly as the file's resolution allows. A
// stray note that happens to lie by a seventh of a beat is no septuplet.
static bool is_tuplet(const ImportState *state, BeatNotes beat, Tick parts)
{
    const PlayedNote *notes = beat.notes;
    Tick starts = 0;
    for (size_t i = 0; i < beat.count; i++) {
        const Tick slot = nearest_slot(beat, &notes[i], BEAT / parts);
        const Tick error = llabs(notes[i].start - slot);
        const bool file_has_slot = fabs(remainder((double)slot, state->file_tick)) < 1;
        if (error > 0 &&
            ((double)error > state->file_tick - 1 || file_has_slot || slot == beat.bar[1].start)) {
            return false;
        }
        starts += i == 0 || notes[i].start != notes[i - 1].start;
    }
    return parts <= 4 || ((parts == 6 || parts == 8) && starts > 1) || starts > MAX(2, parts / 3);
}

// How far the notes are from a grid, which must not put a key twice in one slot.
static Tick misfit(BeatNotes beat, Tick unit)
{
    Tick taken[KEY_COUNT] = {0}; // a tick after the key's last slot
    Tick error = 0;
    Tick collisions = 0;
    for (const PlayedNote *note = beat.notes; note < beat.notes + beat.count; note++) {
        const Tick slot = nearest_slot(beat, note, unit);
        error += llabs(note->start - slot);
        collisions += taken[note->key] == slot + 1;
        taken[note->key] = slot + 1;
    }
    return error * MIN((Tick)beat.count, 4) / (Tick)beat.count + collisions * BEAT;
}

// The grid that a player meant: sixteenths, unless another fits clearly better.
static Tick played_unit(BeatNotes beat)
{
    static const struct {
        Tick unit;
        Tick penalty;
    } grids[] = {{BEAT / 4, 0}, {BEAT / 3, BEAT / 12}, {BEAT / 6, BEAT / 6}, {BEAT / 8, BEAT / 5}};
    Tick best = BEAT / 16; // which divides any bar
    Tick least = NEVER;
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        const Tick cost = misfit(beat, grids[i].unit) + grids[i].penalty;
        if (cost < least && (beat.bar[1].start - beat.bar->start) % grids[i].unit == 0) {
            best = grids[i].unit;
            least = cost;
        }
    }
    return best;
}

static void place_beat(ImportState *state, BeatNotes beat)
{
    static const Tick divisions[] = {1, 2, 4, 3, 8, 6, 16, 12, 5, 10, 7, 14, 9};
    Tick exact = 0;
    for (size_t i = 0; i < COUNT_OF(divisions) && !exact; i++) {
        exact = is_tuplet(state, beat, divisions[i]) ? BEAT / divisions[i] : 0;
    }
    const Tick unit = exact ? exact : played_unit(beat);
    const Tick section_end = wend_section_end(&state->sections[beat.bar->section]);
    for (PlayedNote *note = beat.notes; note < beat.notes + beat.count; note++) {
        note->slot = state->grid ? note->start : nearest_slot(beat, note, unit);
        if (note->slot == section_end) { // a clip's first note cannot be early
            note->slot -= unit;
        } else if (exact) {
            move_to(note, note->slot);
        }
        state->holds_across |= !note->drum && note->end > section_end;
    }
}

void wend_import_grid(ImportState *state)
{
    const PlayedNote *end = state->notes + state->note_count;
    const ImportBar *bar = state->bars;
    for (PlayedNote *first = state->notes, *next = first; first < end; first = next) {
        bar = first->start < bar->start ? state->bars : bar;
        while (first->start >= bar[1].start) {
            bar++;
        }
        const Tick beat_end =
            MIN(first->start - (first->start - bar->start) % BEAT + BEAT, bar[1].start);
        while (next < end && wend_part_of(next) == wend_part_of(first) && next->start < beat_end) {
            next++;
        }
        place_beat(state, (BeatNotes){first, (size_t)(next - first), bar});
    }
}
