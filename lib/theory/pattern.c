#include "theory/pattern.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

// A note or chord with the holds that follow it.
typedef struct HeldChord {
    const PatternItem *notes;
    uint32_t note_count;
    const PatternItem *last; // the last hold, or the last of the notes
} HeldChord;

static bool is_held_by(const HeldChord *chord, const PatternItem *hold)
{
    const uint8_t turns = hold->written.turns;
    return chord->last->end == hold->start &&
           (!turns || chord->notes->written.turn % turns == hold->written.turn);
}

static size_t gather_chords(const PatternItem *items, size_t item_count, HeldChord *chords)
{
    size_t count = 0;
    size_t open = 0; // a hold continues the last chord, or any that took turns in its slot
    for (const PatternItem *item = items; item < items + item_count; item++) {
        if (item->kind == ITEM_NOTE) {
            const bool shares_slot = count > 0 && item->written.turns &&
                                     chords[open].notes->start / ONE_SLOT >= item->start / ONE_SLOT;
            open = shares_slot ? open : count;
            chords[count++] = (HeldChord){item, 1, item};
        } else if (item->kind == ITEM_CHORD_NOTE) {
            chords[count - 1].note_count++;
        }
        for (size_t i = open; item->kind == ITEM_HOLD && i < count; i++) {
            chords[i].last = is_held_by(&chords[i], item) ? item : chords[i].last;
        }
    }
    return count;
}

static int compare_chords(int64_t a_time, int64_t b_time, const HeldChord *a, const HeldChord *b)
{
    const int64_t difference = a_time != b_time ? a_time - b_time : a->notes - b->notes;
    return (difference > 0) - (difference < 0);
}

static int compare_starts(const void *first, const void *second)
{
    const HeldChord *a = first;
    const HeldChord *b = second;
    return compare_chords(a->notes->start, b->notes->start, a, b);
}

static int compare_ends(const void *first, const void *second)
{
    const HeldChord *a = first;
    const HeldChord *b = second;
    return compare_chords(a->last->end, b->last->end, a, b);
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
        .last = (uint32_t)MIN(last->end - last->start, ONE_SLOT),
    };
}

static bool build_note_list(Pattern *pattern, Arena *arena, HeldChord *chords, size_t chord_count,
                            bool mirrored)
{
    Note *notes = ARENA_NEW(arena, Note, pattern->note_count);
    uint32_t *first = ARENA_NEW(arena, uint32_t, pattern->slot_count + 1);
    if (!notes || !first) {
        return false;
    }
    if (pattern->takes_turns) {
        qsort(chords, chord_count, sizeof *chords, mirrored ? compare_ends : compare_starts);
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
            free_from = MAX(free_from, slot + list->notes[i].held_slots + 1);
            pattern->longest_hold = MAX(pattern->longest_hold, list->notes[i].held_slots);
        }
    }
    starts[pattern->cell_count] = pattern->slot_count;
    pattern->cell_starts = starts;
    return true;
}

static const Pattern *build_pattern(Arena *arena, const PatternItem *items, size_t item_count,
                                    uint32_t slot_count, HeldChord *chords)
{
    Pattern *pattern = ARENA_NEW(arena, Pattern, 1);
    bool built = pattern && chords;
    if (built) {
        *pattern = (Pattern){.slot_count = slot_count, .shortest = ONE_SLOT};
        for (const PatternItem *item = items; item < items + item_count; item++) {
            pattern->note_count += item->kind == ITEM_NOTE || item->kind == ITEM_CHORD_NOTE;
            pattern->largest_nudge =
                MAX(pattern->largest_nudge, (uint32_t)abs(item->written.nudge));
            pattern->takes_turns |= item->written.turns > 0;
            pattern->reads_flags |= item->written.flag != NULL;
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
    return built ? pattern : NULL;
}

const Pattern *wend_pattern_new(Arena *arena, const PatternItem *items, size_t item_count,
                                uint32_t slot_count)
{
    HeldChord *chords = calloc(item_count, sizeof *chords);
    const Pattern *pattern = build_pattern(arena, items, item_count, slot_count, chords);
    free(chords);
    return pattern;
}

const Pattern *wend_pattern_new_in_place(Arena *arena, const PatternItem *items, size_t item_count,
                                         uint32_t slot_count)
{
    return build_pattern(arena, items, item_count, slot_count,
                         ARENA_NEW(arena, HeldChord, item_count));
}

size_t wend_pattern_most_bytes(size_t item_count, size_t slot_count)
{
    const size_t padding = 7 * sizeof(max_align_t); // after each of the arrays
    return sizeof(Pattern) + item_count * (sizeof(HeldChord) + 2 * sizeof(Note)) +
           3 * (slot_count + 1) * sizeof(uint32_t) + padding;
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
    if (a->step != b->step) {
        return a->step - b->step;
    }
    return a->pitch.key != b->pitch.key ? a->pitch.key - b->pitch.key
                                        : a->in_clip_octave - b->in_clip_octave;
}

void wend_written_add_marks(WrittenNote *written, const WrittenNote *marks)
{
    written->velocity = written->velocity ? written->velocity : marks->velocity;
    written->gate = written->gate > 0 ? written->gate : marks->gate;
    written->accent |= marks->accent;
    written->ghost |= marks->ghost;
    written->slides |= marks->slides;
    for (int i = 0; i < marks->lock_count; i++) {
        int own = 0;
        while (own < written->lock_count && written->locks[own].number != marks->locks[i].number) {
            own++;
        }
        if (own == written->lock_count && own < MAX_LOCKS) {
            written->locks[written->lock_count++] = marks->locks[i];
        }
    }
}

static bool same_sound(const WrittenNote *a, const WrittenNote *b)
{
    return wend_written_compare(a, b) == 0 && a->velocity == b->velocity &&
           a->accent == b->accent && a->ghost == b->ghost && a->slides == b->slides &&
           a->gate == b->gate && a->nudge == b->nudge &&
           memcmp(a->locks, b->locks, sizeof a->locks) == 0 && a->lock_count == b->lock_count;
}

static bool same_condition(const WrittenNote *a, const WrittenNote *b)
{
    return a->percent == b->percent && a->on_pass == b->on_pass && a->passes == b->passes &&
           a->negated == b->negated && a->turn == b->turn && a->turns == b->turns &&
           (a->flag && b->flag ? strcmp(a->flag, b->flag) == 0 : a->flag == b->flag);
}

static bool same_note(const Note *a, const Note *b)
{
    return same_sound(&a->written, &b->written) && same_condition(&a->written, &b->written) &&
           a->slot == b->slot && a->start == b->start && a->held_slots == b->held_slots &&
           a->end == b->end;
}

bool wend_pattern_equal(const Pattern *a, const Pattern *b)
{
    bool equal = a->slot_count == b->slot_count && a->note_count == b->note_count;
    for (uint32_t i = 0; equal && i < a->note_count; i++) {
        equal = same_note(&a->lists[0].notes[i], &b->lists[0].notes[i]);
    }
    return equal;
}
