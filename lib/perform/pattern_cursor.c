#include "perform/pattern_cursor.h"

// A slot of one side of the pattern.
typedef struct Spot {
    bool mirrored;
    uint32_t slot;
    int64_t pass;
} Spot;

static bool is_silent(const PatternCursor *line)
{
    return line->pattern->note_count == 0 || (line->rhythm && line->rhythm->note_count == 0);
}

// Only `reverse` touches the rhythm; the other directions reorder the pitches alone.
static const Side *rhythm_side(const PatternCursor *line)
{
    return &line->rhythm->sides[line->direction == DIRECTION_REVERSE];
}

static Tick turn_start(const PatternCursor *line, int64_t turn)
{
    if (!line->rhythm) {
        return line->origin + turn * line->rate;
    }
    const int64_t pass = turn / line->rhythm->note_count;
    const Note *hit = &rhythm_side(line)->notes[turn % line->rhythm->note_count];
    return line->origin + (pass * line->rhythm->slot_count + hit->slot) * line->rate;
}

// The number of turns that have been heard to start before `now`.
static int64_t turns_before(const PatternCursor *line, const Grid *grid, Tick now)
{
    const int64_t slots = wend_grid_count(grid, line->origin, line->rate, now);
    if (!line->rhythm) {
        return slots;
    }
    const uint32_t length = line->rhythm->slot_count;
    return slots / length * line->rhythm->note_count + rhythm_side(line)->first[slots % length];
}

static uint32_t shuffled_slot(PatternCursor *line, int64_t pass, int64_t index)
{
    const Pattern *pattern = line->pattern;
    const uint64_t order = wend_hash(wend_hash(line->next.dice, PURPOSE_SHUFFLE), (uint64_t)pass);
    if (pattern->cell_count == pattern->slot_count) {
        return wend_shuffled(order, (uint32_t)index, pattern->cell_count);
    }
    // Cells differ in length, so the place of one depends on all those before it.
    Shuffle *shuffle = &line->shuffle;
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

static Spot spot_of(PatternCursor *line, int64_t turn)
{
    const Pattern *pattern = line->pattern;
    const int64_t length = wend_pass_slots(pattern, line->direction);
    const int64_t passes = wend_floor_div(turn + line->phase, length);
    const int64_t pass = MAX(passes, 0);
    const uint32_t index = (uint32_t)(turn + line->phase - passes * length);
    if (line->direction == DIRECTION_RANDOM) {
        return (Spot){false, shuffled_slot(line, pass, index), pass};
    }
    if (index >= pattern->slot_count) {
        return (Spot){true, index - pattern->slot_count + last_cell_slots(pattern), pass};
    }
    return (Spot){line->direction == DIRECTION_REVERSE, index, pass};
}

static void enter_turn(PatternCursor *line, int64_t turn)
{
    const Spot spot = spot_of(line, turn);
    const Side *side = &line->pattern->sides[spot.mirrored];
    line->note = side->notes + side->first[spot.slot];
    line->slot_end = side->notes + side->first[spot.slot + 1];
    line->next.turn = turn;
    line->next.pass = spot.pass;
    if (line->rhythm) {
        line->next.pass = turn / line->rhythm->note_count;
        line->next.accent = rhythm_side(line)->notes[turn % line->rhythm->note_count].strike.accent;
    }
}

static void find_next(PatternCursor *line, const Grid *grid)
{
    while (line->note == line->slot_end) {
        enter_turn(line, line->next.turn + 1);
    }
    const int64_t turn = line->next.turn;
    wend_onset_place(&line->next, line->note, turn_start(line, turn),
                     turn_start(line, turn + line->note->held_slots), line->rate);
    line->due = wend_onset_due(&line->next, grid);
}

void wend_pattern_cursor_advance(PatternCursor *line, const Grid *grid)
{
    line->note++;
    find_next(line, grid);
}

void wend_pattern_cursor_seek(PatternCursor *line, const Grid *grid, Tick now, bool under_way)
{
    line->shuffle = (Shuffle){0};
    line->due = NEVER;
    if (is_silent(line)) {
        return;
    }
    const int64_t reach = under_way ? (int64_t)line->pattern->longest_hold + MAX_GATE : 0;
    const int64_t turn = turns_before(line, grid, now) - 1 - reach;
    enter_turn(line, MAX(turn, 0));
    find_next(line, grid);
    while (!under_way && line->due < now) {
        wend_pattern_cursor_advance(line, grid);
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

void wend_pattern_cursor_turn(PatternCursor *line, const Grid *grid, Tick now, Direction direction)
{
    const Pattern *pattern = line->pattern;
    const int64_t begun = is_silent(line) ? 0 : turns_before(line, grid, now);
    if (begun == 0 || direction == line->direction) {
        line->direction = direction;
        return;
    }
    const Spot spot = spot_of(line, begun - 1);
    const uint32_t slot = spot.mirrored ? pattern->slot_count - 1 - spot.slot : spot.slot;
    const uint32_t *cell = &pattern->cell_starts[wend_pattern_cell_at(pattern, slot)];
    const uint32_t still_held = spot.mirrored ? slot - cell[0] : cell[1] - 1 - slot;

    line->direction = direction;
    const int64_t place = place_after(pattern, direction, spot.mirrored, cell[0], cell[1]);
    line->phase = spot.pass * wend_pass_slots(pattern, direction) + place -
                  (turns_before(line, grid, now) + still_held);
}
