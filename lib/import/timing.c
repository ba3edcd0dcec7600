#include "import/timing.h"

#include "load/values.h"

#include <stdlib.h>

enum {
    MIN_SWING = 51,
    MAX_SWING = 80,
    MIN_SWUNG_NOTES = 3,
    MAX_METER = 64,
    MAX_UNIT_LOGARITHM = 6,
    MAX_CLOSING_BARS = 4, // of rest, which a loop may need
    DEFAULT_BEAT_MICROSECONDS = 500000,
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

static void quantize(ImportState *state)
{
    for (PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        note->start = nearest_multiple(note->start, state->grid);
        note->end = MAX(nearest_multiple(note->end, state->grid), note->start + state->grid);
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
        const Tick straight = nearest_multiple(warp(note->start, 2 * unit, late, unit), unit / 2);
        worst = MAX(worst, llabs(warp(straight, 2 * unit, unit, late) - note->start));
        if ((double)worst > state->file_tick / 2 + 1) {
            return NEVER;
        }
        const Tick off = llabs(note->start - nearest_multiple(note->start, ORDINARY));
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
        note->start = nearest_multiple(warp(note->start, 2 * unit, late, unit), unit / 2);
        note->end = warp(note->end, 2 * unit, late, unit);
    }
}

// Whether these notes divide their beat by `parts`, as nearly as the file's resolution allows. A
// stray note that happens to lie by a seventh of a beat is no septuplet.
static bool is_tuplet(const ImportState *state, const PlayedNote *notes, size_t count, Tick parts)
{
    bool exact = true;
    Tick starts = 0;
    for (size_t i = 0; i < count; i++) {
        const Tick error = llabs(notes[i].start - nearest_multiple(notes[i].start, BEAT / parts));
        if ((double)error > state->file_tick - 1 && error > 0) {
            return false;
        }
        exact &= error == 0;
        starts += i == 0 || notes[i].start != notes[i - 1].start;
    }
    const bool lacks_thirds = llround(BEAT / state->file_tick) % 3 != 0;
    return exact || parts <= 4 || (lacks_thirds && 12 % parts == 0) || starts > MAX(2, parts / 3);
}

// Snaps to a grid the notes that one part starts in one beat.
static void snap_beat(ImportState *state, PlayedNote *notes, size_t count)
{
    static const Tick divisions[] = {1, 2, 4, 8, 16, 3, 6, 12, 24, 48, 32, 5, 10, 7, 14, 9};
    Tick unit = FINEST;
    for (size_t i = 0; i < COUNT_OF(divisions) && unit == FINEST; i++) {
        unit = is_tuplet(state, notes, count, divisions[i]) ? BEAT / divisions[i] : unit;
    }
    Tick common = BEAT / 4;
    for (size_t i = 0; i < count; i++) {
        common = wend_gcd(common, notes[i].start);
    }
    unit = unit == FINEST && common > FINEST ? common : unit;
    for (PlayedNote *note = notes; note < notes + count; note++) {
        move_to(note, nearest_multiple(note->start, unit));
        state->off_grid += unit < ORDINARY && note->start % ORDINARY != 0;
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

static void snap_notes(ImportState *state)
{
    const PlayedNote *end = state->notes + state->note_count;
    for (PlayedNote *first = state->notes, *next = first; first < end; first = next) {
        while (next < end && wend_part_of(next) == wend_part_of(first) &&
               next->start / BEAT == first->start / BEAT) {
            next++;
        }
        snap_beat(state, first, (size_t)(next - first));
    }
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
        note.end = MAX(wend_is_drum(&note) ? 0 : note.end, note.start + SHORTEST_IMPORTED);
        state->notes[kept++] = note;
    }
    state->note_count = kept;
}

void wend_import_time(ImportState *state)
{
    if (state->grid) {
        quantize(state);
    } else {
        remove_swing(state);
        qsort(state->notes, state->note_count, sizeof(PlayedNote), compare_by_part);
        snap_notes(state);
    }
    qsort(state->notes, state->note_count, sizeof(PlayedNote), compare_by_part);
    drop_doubles(state);
}

// A song's meter and tempo change only at bar lines. These go through the file's changes in order.
typedef struct ChangeCursor {
    ImportState *state;
    size_t next_meter;
    size_t next_other;
    WendMeter meter;
    int32_t beat; // in microseconds
} ChangeCursor;

static Tick length_of(WendMeter meter)
{
    return meter.count * WHOLE_NOTE / meter.unit;
}

// The meter of a bar that is cut to `length`. Its count is 0 if there is none.
static WendMeter meter_for(Tick length, int32_t unit)
{
    while (unit < MAX_METER && length % (WHOLE_NOTE / unit) != 0) {
        unit *= 2;
    }
    const Tick count = length / (WHOLE_NOTE / unit);
    const bool fits = length % (WHOLE_NOTE / unit) == 0 && count <= MAX_METER;
    return (WendMeter){fits ? (int32_t)count : 0, unit};
}

static WendMeter meter_at(ChangeCursor *cursor, Tick start)
{
    ImportState *state = cursor->state;
    for (; cursor->next_meter < state->change_count; cursor->next_meter++) {
        const SmfChange *change = &state->changes[cursor->next_meter];
        const int32_t count = change->value >> 8;
        const int32_t logarithm = change->value & 0xFF;
        if (change->tick >= start + length_of(cursor->meter)) {
            break;
        }
        if (change->kind != CHANGE_METER) {
            continue;
        }
        if (count < 1 || count > MAX_METER || logarithm > MAX_UNIT_LOGARITHM) {
            state->losses[LOSS_METER]++;
        } else if (change->tick <= start) {
            cursor->meter = (WendMeter){count, 1 << logarithm};
        } else {
            // A new meter starts a bar, or waits for the next if this one cannot be cut there.
            const WendMeter cut = meter_for(change->tick - start, cursor->meter.unit);
            state->losses[LOSS_METER] += cut.count == 0;
            return cut.count ? cut : cursor->meter;
        }
    }
    return cursor->meter;
}

// The mean tempo keeps each bar line at its time.
static void set_tempo_and_marker(ChangeCursor *cursor, ImportBar *bar, Tick end)
{
    ImportState *state = cursor->state;
    double total = 0;
    Tick at = bar->start;
    for (; cursor->next_other < state->change_count; cursor->next_other++) {
        const SmfChange *change = &state->changes[cursor->next_other];
        if (change->tick >= end) {
            break;
        }
        if (change->kind == CHANGE_MARKER && !bar->marker.at) {
            bar->marker = change->text;
        } else if (change->kind == CHANGE_TEMPO && change->value != cursor->beat) {
            state->losses[LOSS_TEMPO] += change->tick > bar->start;
            total += (double)(change->tick - at) * cursor->beat;
            at = change->tick;
            cursor->beat = change->value;
        }
    }
    total += (double)(end - at) * cursor->beat;
    const double bpm = 60e6 * (double)(end - bar->start) / fmax(total, 1);
    state->losses[LOSS_TEMPO_RANGE] += bpm < MIN_BPM || bpm > MAX_BPM;
    // Microseconds cannot express most whole tempos exactly.
    const double plain = fabs(bpm - round(bpm)) * 60e6 < bpm * bpm ? round(bpm) : bpm;
    bar->tempo = (Tempo)lround(CLAMP(plain, MIN_BPM, MAX_BPM) * ONE_BPM);
}

void wend_import_bars(ImportState *state)
{
    Tick music_end = 0;
    for (const PlayedNote *note = state->notes; note < state->notes + state->note_count; note++) {
        music_end = MAX(music_end, wend_firm_end(note->start, note->end));
    }
    ChangeCursor cursor = {.state = state, .meter = {4, 4}, .beat = DEFAULT_BEAT_MICROSECONDS};
    ImportBar *bars = PARSER_NEW(&state->parser, ImportBar, MAX_IMPORT_BARS + 1);
    int32_t count = 0;
    for (; bars && count < MAX_IMPORT_BARS; count++) {
        ImportBar *bar = &bars[count];
        const Tick rest = state->file_end - bar->start;
        const Tick last_length = length_of(cursor.meter);
        if (bar->start >= music_end &&
            (rest <= 0 || rest % last_length != 0 || rest > MAX_CLOSING_BARS * last_length)) {
            break;
        }
        bar->meter = meter_at(&cursor, bar->start);
        bar[1].start = bar->start + length_of(bar->meter);
        set_tempo_and_marker(&cursor, bar, bar[1].start);
        state->meter_changes |=
            bar->meter.count != bars->meter.count || bar->meter.unit != bars->meter.unit;
    }
    if (bars && bars[count].start < music_end) {
        wend_import_report(state, WEND_ERROR_INPUT, "past the limit of %d bars", MAX_IMPORT_BARS);
    }
    state->bars = bars;
    state->bar_count = count;
}
