#include "import/grid.h"

#include <stdlib.h>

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

// A note keeps its length when its start moves.
static void move_to(PlayedNote *note, Tick start)
{
    note->end += start - note->start;
    note->start = start;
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
        state->holds_across |= !note->one_shot && note->end > section_end;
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
