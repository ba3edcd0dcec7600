// Puts each note at a time that step notation can write.
#include "import/score.h"

#include <stdlib.h>

enum {
    MIN_SWING = 51,
    MAX_SWING = 80,
    MIN_SWUNG_NOTES = 3,
};

// A sixteenth note's slot divides this finely, which is exact for the usual resolutions of files.
#define FINEST (BEAT / 960)

// What ordinary notes, down to a triplet of 1/64, are multiples of.
#define ORDINARY (BEAT / 48)

static Tick nearest_multiple(Tick tick, Tick unit)
{
    return (tick + unit / 2) / unit * unit;
}

// A note keeps its length when its start moves.
static void move_to(PlayedNote *note, Tick start)
{
    note->end += start - note->start;
    note->start = start;
}

static void quantize(Score *score)
{
    for (PlayedNote *note = score->notes; note < score->notes + score->note_count; note++) {
        note->start = nearest_multiple(note->start, score->grid);
        note->end = MAX(nearest_multiple(note->end, score->grid), note->start + score->grid);
    }
}

// Maps time so that the point `from` in each pair falls on `to`.
static Tick bend(Tick tick, Tick pair, Tick from, Tick to)
{
    const Tick in_pair = tick % pair;
    const Tick bent =
        in_pair < from ? in_pair * to / from : to + (in_pair - from) * (pair - to) / (pair - from);
    return tick - in_pair + bent;
}

// How far, at worst, the notes are from where this swing would put straight ones; or NEVER.
static Tick swing_error(const Score *score, Tick unit, int32_t percent)
{
    const Tick late = llround(2.0 * (double)unit * percent / 100);
    Tick worst = 0;
    size_t unusual = 0;
    for (const PlayedNote *note = score->notes; note < score->notes + score->note_count; note++) {
        const Tick straight = nearest_multiple(bend(note->start, 2 * unit, late, unit), unit / 2);
        worst = MAX(worst, llabs(bend(straight, 2 * unit, unit, late) - note->start));
        if ((double)worst > score->file_tick / 2 + 1) {
            return NEVER;
        }
        const Tick off = llabs(note->start - nearest_multiple(note->start, ORDINARY));
        unusual += (double)off > score->file_tick / 2;
    }
    return unusual >= MIN_SWUNG_NOTES ? worst : NEVER;
}

// Pairs count from each bar line, so they must fill every bar.
static bool pairs_fill_bars(const Score *score, Tick pair)
{
    for (size_t i = 0; i < score->change_count; i++) {
        const Change *change = &score->changes[i];
        const Tick bar = (change->value >> 8) * WHOLE_NOTE >> MIN(change->value & 0xFF, 16);
        if (change->kind == CHANGE_METER && (change->tick % pair != 0 || bar % pair != 0)) {
            return false;
        }
    }
    return true;
}

static void take_out_swing(Score *score)
{
    Tick least = NEVER;
    for (Tick unit = BEAT / 2; unit >= BEAT / 4; unit /= 2) {
        const bool possible = pairs_fill_bars(score, 2 * unit);
        for (int32_t percent = MIN_SWING; possible && percent <= MAX_SWING; percent++) {
            const Tick error = swing_error(score, unit, percent);
            if (error < least) {
                least = error;
                score->swing = percent;
                score->swing_unit = unit;
            }
        }
    }
    const Tick unit = score->swing_unit;
    const Tick late = llround(2.0 * (double)unit * score->swing / 100);
    for (size_t i = 0; unit != 0 && i < score->note_count; i++) {
        PlayedNote *note = &score->notes[i];
        note->start = nearest_multiple(bend(note->start, 2 * unit, late, unit), unit / 2);
        note->end = bend(note->end, 2 * unit, late, unit);
    }
}

// Whether these notes divide their beat by `parts`, as nearly as the file could say so. A stray
// note that happens to lie by a seventh of a beat is no septuplet.
static bool is_tuplet(const Score *score, const PlayedNote *notes, size_t count, Tick parts)
{
    bool exact = true;
    Tick starts = 0;
    for (size_t i = 0; i < count; i++) {
        const Tick error = llabs(notes[i].start - nearest_multiple(notes[i].start, BEAT / parts));
        if ((double)error > score->file_tick - 1 && error > 0) {
            return false;
        }
        exact &= error == 0;
        starts += i == 0 || notes[i].start != notes[i - 1].start;
    }
    const bool lacks_thirds = llround(BEAT / score->file_tick) % 3 != 0;
    return exact || parts <= 4 || (lacks_thirds && 12 % parts == 0) || starts > MAX(2, parts / 3);
}

// Settles the notes that one part starts in one beat.
static void settle_beat(Score *score, PlayedNote *notes, size_t count)
{
    static const Tick divisions[] = {1, 2, 4, 8, 16, 3, 6, 12, 24, 48, 32, 5, 10, 7, 14, 9};
    Tick unit = FINEST;
    for (size_t i = 0; i < COUNT_OF(divisions) && unit == FINEST; i++) {
        unit = is_tuplet(score, notes, count, divisions[i]) ? BEAT / divisions[i] : unit;
    }
    Tick common = BEAT / 4;
    for (size_t i = 0; i < count; i++) {
        common = wend_gcd(common, notes[i].start);
    }
    unit = unit == FINEST && common > FINEST ? common : unit;
    for (PlayedNote *note = notes; note < notes + count; note++) {
        move_to(note, nearest_multiple(note->start, unit));
        score->off_grid += unit < ORDINARY && note->start % ORDINARY != 0;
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

static void settle(Score *score)
{
    const PlayedNote *end = score->notes + score->note_count;
    for (PlayedNote *first = score->notes, *next = first; first < end; first = next) {
        while (next < end && wend_part_of(next) == wend_part_of(first) &&
               next->start / BEAT == first->start / BEAT) {
            next++;
        }
        settle_beat(score, first, (size_t)(next - first));
    }
}

// A key cannot be struck twice at once.
static void drop_doubles(Score *score)
{
    size_t kept = 0;
    for (size_t i = 0; i < score->note_count; i++) {
        PlayedNote note = score->notes[i];
        const PlayedNote *last = &score->notes[kept - (kept > 0)];
        if (kept > 0 && wend_part_of(last) == wend_part_of(&note) && last->start == note.start &&
            last->key == note.key) {
            score->losses[LOSS_DOUBLE]++;
            continue;
        }
        // How long a drum is held means nothing, and must not lengthen the song.
        note.end = MAX(wend_is_drum(&note) ? 0 : note.end, note.start + SHORTEST_IMPORTED);
        score->notes[kept++] = note;
    }
    score->note_count = kept;
}

void wend_import_time(Score *score)
{
    if (score->grid) {
        quantize(score);
    } else {
        take_out_swing(score);
        qsort(score->notes, score->note_count, sizeof(PlayedNote), compare_by_part);
        settle(score);
    }
    qsort(score->notes, score->note_count, sizeof(PlayedNote), compare_by_part);
    drop_doubles(score);
}
