#include "theory/pattern.h"

#include "base/macros.h"

#include <stdlib.h>

// A note or chord with the holds that follow it.
typedef struct HeldChord {
    const PatternItem *notes;
    uint32_t note_count;
    const PatternItem *last; // the last hold, or the last of the notes
} HeldChord;

static size_t gather_chords(const PatternItem *items, size_t item_count, HeldChord *chords)
{
    size_t count = 0;
    HeldChord *open = NULL;
    for (const PatternItem *item = items; item < items + item_count; item++) {
        if (item->kind == ITEM_NOTE) {
            open = &chords[count++];
            *open = (HeldChord){.notes = item};
        } else if (item->kind == ITEM_REST) {
            open = NULL;
        }
        if (open) {
            open->note_count += item->kind != ITEM_HOLD;
            open->last = item;
        }
    }
    return count;
}

// The timing of a chord, played forward or mirrored.
static Note place_chord(const HeldChord *chord, bool mirrored, uint32_t slot_count)
{
    const int64_t length = slot_count * ONE_SLOT;
    const int64_t start = mirrored ? length - chord->last->end : chord->notes->start;
    const int64_t end = mirrored ? length - chord->notes->start : chord->last->end;
    const PatternItem *last = mirrored ? chord->notes : chord->last;
    const int64_t first_slot = start / ONE_SLOT;
    const int64_t last_slot = (end - 1) / ONE_SLOT;
    return (Note){
        .slot = (uint32_t)first_slot,
        .start = (uint32_t)(start - first_slot * ONE_SLOT),
        .held_slots = (uint32_t)(last_slot - first_slot),
        .end = (uint32_t)(end - last_slot * ONE_SLOT),
        .last = (uint32_t)(last->end - last->start),
    };
}

static bool build_note_list(Pattern *pattern, Arena *arena, const HeldChord *chords,
                            size_t chord_count, bool mirrored)
{
    Note *notes = ARENA_NEW(arena, Note, pattern->note_count);
    uint32_t *first = ARENA_NEW(arena, uint32_t, pattern->slot_count + 1);
    if (!notes || !first) {
        return false;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < chord_count; i++) {
        const HeldChord *chord = &chords[mirrored ? chord_count - 1 - i : i];
        Note note = place_chord(chord, mirrored, pattern->slot_count);
        first[note.slot + 1] += chord->note_count;
        for (uint32_t member = 0; member < chord->note_count; member++) {
            note.written = chord->notes[member].written;
            notes[count++] = note;
        }
    }
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        first[slot + 1] += first[slot];
    }
    pattern->lists[mirrored] = (NoteList){notes, first};
    return true;
}

static bool find_cells(Pattern *pattern, Arena *arena)
{
    uint32_t *starts = ARENA_NEW(arena, uint32_t, pattern->slot_count + 1);
    if (!starts) {
        return false;
    }
    const NoteList *list = &pattern->lists[0];
    uint32_t free_from = 0;
    for (uint32_t slot = 0; slot < pattern->slot_count; slot++) {
        if (slot >= free_from) {
            starts[pattern->cell_count++] = slot;
        }
        for (uint32_t i = list->first[slot]; i < list->first[slot + 1]; i++) {
            free_from = slot + list->notes[i].held_slots + 1;
            pattern->longest_hold = MAX(pattern->longest_hold, list->notes[i].held_slots);
        }
    }
    starts[pattern->cell_count] = pattern->slot_count;
    pattern->cell_starts = starts;
    return true;
}

const Pattern *wend_pattern_new(Arena *arena, const PatternItem *items, size_t item_count,
                                uint32_t slot_count)
{
    Pattern *pattern = ARENA_NEW(arena, Pattern, 1);
    HeldChord *chords = calloc(item_count, sizeof *chords);
    bool built = pattern && chords;
    if (built) {
        *pattern = (Pattern){.slot_count = slot_count, .shortest = ONE_SLOT};
        for (const PatternItem *item = items; item < items + item_count; item++) {
            pattern->note_count += item->kind == ITEM_NOTE || item->kind == ITEM_CHORD_NOTE;
        }
        const size_t chord_count = gather_chords(items, item_count, chords);
        for (const HeldChord *chord = chords; chord < chords + chord_count; chord++) {
            const int64_t length = chord->last->end - chord->notes->start;
            pattern->shortest = (uint32_t)MIN(pattern->shortest, length);
        }
        built = build_note_list(pattern, arena, chords, chord_count, false) &&
                build_note_list(pattern, arena, chords, chord_count, true) &&
                find_cells(pattern, arena);
    }
    free(chords);
    return built ? pattern : NULL;
}

uint32_t wend_pattern_cell_at(const Pattern *pattern, uint32_t slot)
{
    uint32_t low = 0;
    uint32_t high = pattern->cell_count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        *(pattern->cell_starts[middle] <= slot ? &low : &high) = middle;
    }
    return low;
}

int wend_written_compare(const WrittenNote *a, const WrittenNote *b)
{
    if (a->fixed != b->fixed) {
        return a->fixed - b->fixed;
    }
    return a->step != b->step ? a->step - b->step : a->pitch.key - b->pitch.key;
}

static bool same_note(const Note *a, const Note *b)
{
    const WrittenNote *x = &a->written;
    const WrittenNote *y = &b->written;
    return wend_written_compare(x, y) == 0 && x->velocity == y->velocity &&
           x->accent == y->accent && x->percent == y->percent && x->on_pass == y->on_pass &&
           x->passes == y->passes && a->slot == b->slot && a->start == b->start &&
           a->held_slots == b->held_slots && a->end == b->end;
}

bool wend_pattern_equal(const Pattern *a, const Pattern *b)
{
    bool equal = a->slot_count == b->slot_count && a->note_count == b->note_count;
    for (uint32_t i = 0; equal && i < a->note_count; i++) {
        equal = same_note(&a->lists[0].notes[i], &b->lists[0].notes[i]);
    }
    return equal;
}
