#include "perform/pattern_cursor.h"

#include "base/random.h"

// Stands in for a note that a `length` cuts off, and ends a cycle that may have had none. It never
// plays, but it keeps the search for the next note short.
static const Note silent_note = {.end = ONE_SLOT, .last = ONE_SLOT};

// A slot of one side of the pattern.
typedef struct PatternSlot {
    bool mirrored;
    uint32_t slot;
    int64_t pass;
} PatternSlot;

// Only `reverse` touches the rhythm; the other directions reorder the pitches alone.
static const NoteList *rhythm_notes(const PatternCursor *cursor)
{
    return &cursor->rhythm->lists[cursor->direction == DIRECTION_REVERSE];
}

static const Note *hit_at(const PatternCursor *cursor, int64_t position)
{
    return &rhythm_notes(cursor)->notes[position % cursor->rhythm->note_count];
}

static int64_t positions_in(const PatternCursor *cursor, int64_t slots)
{
    if (!cursor->rhythm) {
        return slots;
    }
    const uint32_t length = cursor->rhythm->slot_count;
    return slots / length * cursor->rhythm->note_count +
           rhythm_notes(cursor)->first[slots % length];
}

static int64_t cycle_positions(const PatternCursor *cursor)
{
    return positions_in(cursor, (cursor->length + cursor->rate - 1) / cursor->rate);
}

static bool is_silent(const PatternCursor *cursor)
{
    return cursor->pattern->note_count == 0 ||
           (cursor->rhythm && cursor->rhythm->note_count == 0) ||
           (cursor->length && cycle_positions(cursor) == 0);
}

// The number of positions in the slots that start, with swing, before `now`, less `slots_back`.
static int64_t positions_before(const PatternCursor *cursor, const Grid *grid, Tick now,
                                int64_t slots_back)
{
    const int64_t begun =
        cursor->length ? wend_grid_count(grid, cursor->origin, cursor->length, now) : 0;
    const int64_t cycles = MAX(begun - 1, 0);
    const int64_t slots =
        wend_grid_count(grid, cursor->origin + cycles * cursor->length, cursor->rate, now);
    return cycles * cycle_positions(cursor) + positions_in(cursor, MAX(slots - slots_back, 0));
}

static uint32_t shuffled_slot(PatternCursor *cursor, int64_t pass, int64_t index)
{
    const Pattern *pattern = cursor->pattern;
    const uint64_t order = wend_hash(wend_hash(cursor->next.seed, PURPOSE_SHUFFLE), (uint64_t)pass);
    if (pattern->cell_count == pattern->slot_count) {
        return wend_shuffled(order, (uint32_t)index, pattern->cell_count);
    }
    // Cells differ in length, so the place of one depends on all those before it.
    Shuffle *shuffle = &cursor->shuffle;
    if (shuffle->pass != pass || shuffle->first_slot > index) {
        *shuffle = (Shuffle){.pass = pass};
    }
    for (;; shuffle->place++) {
        const uint32_t *cell =
            &pattern->cell_starts[wend_shuffled(order, shuffle->place, pattern->cell_count)];
        if (index - shuffle->first_slot < cell[1] - cell[0]) {
            return cell[0] + (uint32_t)(index - shuffle->first_slot);
        }
        shuffle->first_slot += cell[1] - cell[0];
    }
}

// A pingpong's way back is the mirror, from just after the cell at which it turned.
static uint32_t last_cell_slots(const Pattern *pattern)
{
    return pattern->slot_count - pattern->cell_starts[pattern->cell_count - 1];
}

static inline PatternSlot slot_at(PatternCursor *cursor, int64_t position)
{
    const Pattern *pattern = cursor->pattern;
    const int64_t length = wend_pass_slots(pattern, cursor->direction);
    const int64_t passes = wend_floor_div(position + cursor->phase, length);
    const int64_t pass = MAX(passes, 0);
    const uint32_t index = (uint32_t)(position + cursor->phase - passes * length);
    if (cursor->direction == DIRECTION_RANDOM) {
        return (PatternSlot){false, shuffled_slot(cursor, pass, index), pass};
    }
    if (index >= pattern->slot_count) {
        return (PatternSlot){true, index - pattern->slot_count + last_cell_slots(pattern), pass};
    }
    return (PatternSlot){cursor->direction == DIRECTION_REVERSE, index, pass};
}

static inline void enter_position(PatternCursor *cursor, int64_t position)
{
    const int64_t positions = cursor->length ? cycle_positions(cursor) : 0;
    const int64_t cycle = positions ? position / positions : 0;
    cursor->cycle_start = cursor->origin + cycle * cursor->length;
    cursor->place = position - cycle * positions;
    // Passes go on counting from cycle to cycle, and one that is cut short counts.
    int64_t counted = cursor->place;
    if (cycle > 0) {
        const int64_t pass = wend_pass_slots(cursor->pattern, cursor->direction);
        counted += cycle * ((positions + pass - 1) / pass) * pass;
    }
    const PatternSlot found = slot_at(cursor, counted);
    const NoteList *list = &cursor->pattern->lists[found.mirrored];
    cursor->note = list->notes + list->first[found.slot];
    cursor->slot_end = list->notes + list->first[found.slot + 1];
    if (cursor->note == cursor->slot_end && cursor->place == positions - 1) {
        cursor->note = &silent_note;
        cursor->slot_end = &silent_note + 1;
    }
    cursor->next.position = position;
    cursor->next.pass = cursor->next.steps_pass = found.pass;
    if (cursor->rhythm) {
        const int64_t hits = cursor->rhythm->note_count;
        cursor->next.pass = cycle * ((positions + hits - 1) / hits) + cursor->place / hits;
        cursor->next.hit = &hit_at(cursor, cursor->place)->written;
    }
}

// The time of a place within the hit at a position, which takes the place of a slot.
static Tick time_in_hit(const PatternCursor *cursor, int64_t position, uint32_t place)
{
    const Note *hit = hit_at(cursor, position);
    const int64_t slots = position / cursor->rhythm->note_count * cursor->rhythm->slot_count;
    const Tick start = wend_note_start(hit, cursor->rate);
    const Tick length = wend_note_end(hit, cursor->rate) - start;
    return cursor->cycle_start + slots * cursor->rate + start +
           llround((double)length * place / ONE_SLOT);
}

static void place_on_hits(PatternCursor *cursor)
{
    const Note *note = cursor->note;
    const int64_t last = cursor->place + note->held_slots;
    cursor->next.written = &note->written;
    cursor->next.start = time_in_hit(cursor, cursor->place, note->start);
    cursor->next.end = time_in_hit(cursor, last, note->end);
    cursor->next.last =
        wend_slot_ticks(note->last, wend_slot_ticks(hit_at(cursor, last)->last, cursor->rate));
}

static void cut_at_end_of_cycle(PatternCursor *cursor)
{
    Onset *next = &cursor->next;
    const Tick end = cursor->cycle_start + cursor->length;
    next->written = next->start < end ? next->written : &silent_note.written;
    next->start = MIN(next->start, end);
    next->end = MIN(next->end, end);
    next->last = MIN(next->last, next->end - next->start);
}

static inline void find_next(PatternCursor *cursor, const Grid *grid)
{
    while (cursor->note == cursor->slot_end) {
        enter_position(cursor, cursor->next.position + 1);
    }
    if (cursor->rhythm) {
        place_on_hits(cursor);
    } else {
        const Tick slot = cursor->cycle_start + cursor->place * cursor->rate;
        wend_onset_place(&cursor->next, cursor->note, slot,
                         slot + cursor->note->held_slots * cursor->rate, cursor->rate);
    }
    if (cursor->length) {
        cut_at_end_of_cycle(cursor);
    }
    cursor->due = wend_onset_due(&cursor->next, grid);
}

void wend_pattern_cursor_advance(PatternCursor *cursor, const Grid *grid)
{
    cursor->note++;
    find_next(cursor, grid);
}

void wend_pattern_cursor_seek(PatternCursor *cursor, const Grid *grid, Tick now, bool with_held)
{
    cursor->shuffle = (Shuffle){0};
    cursor->due = NEVER;
    if (is_silent(cursor)) {
        return;
    }
    const int64_t reach = with_held ? (int64_t)cursor->pattern->longest_hold + MAX_GATE : 0;
    // The slot that has begun may have several hits, or a hit may have begun in an earlier one.
    const int64_t in_slot = positions_before(cursor, grid, now, 1);
    const int64_t position = in_slot - (cursor->rhythm != NULL) - reach;
    enter_position(cursor, MAX(position, 0));
    find_next(cursor, grid);
    while (!with_held && cursor->due < now) {
        wend_pattern_cursor_advance(cursor, grid);
    }
}

// The place in a pass, under a new direction, that follows the cell from `start` up to `end`.
static int64_t place_after(const Pattern *pattern, Direction direction, bool was_mirrored,
                           uint32_t start, uint32_t end)
{
    const int64_t mirror_place = pattern->slot_count - start;
    if (direction == DIRECTION_RANDOM) {
        return pattern->slot_count; // a new pass, so that it is a whole shuffle
    }
    if (direction == DIRECTION_REVERSE) {
        return mirror_place;
    }
    if (direction == DIRECTION_PINGPONG && was_mirrored && start > 0) {
        return pattern->slot_count + mirror_place - last_cell_slots(pattern);
    }
    return end;
}

void wend_pattern_cursor_turn(PatternCursor *cursor, const Grid *grid, Tick now,
                              Direction direction)
{
    const Pattern *pattern = cursor->pattern;
    const int64_t begun = is_silent(cursor) ? 0 : positions_before(cursor, grid, now, 0);
    // With a `length`, it keeps its place in the cycle instead.
    if (begun == 0 || cursor->length || direction == cursor->direction) {
        cursor->direction = direction;
        return;
    }
    const PatternSlot found = slot_at(cursor, begun - 1);
    const uint32_t slot = found.mirrored ? pattern->slot_count - 1 - found.slot : found.slot;
    const uint32_t *cell = &pattern->cell_starts[wend_pattern_cell_at(pattern, slot)];
    const uint32_t still_held = found.mirrored ? slot - cell[0] : cell[1] - 1 - slot;

    cursor->direction = direction;
    const int64_t place = place_after(pattern, direction, found.mirrored, cell[0], cell[1]);
    cursor->phase = found.pass * wend_pass_slots(pattern, direction) + place -
                    (positions_before(cursor, grid, now, 0) + still_held);
}
