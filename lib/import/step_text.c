#include "import/step_text.h"

#include "load/notation.h"

#include <stdlib.h>
#include <string.h>

enum {
    // A slot costs 1.
    GROUP_COST = 4,
    TIED_GROUP_COST = 3, // more, if it starts in the middle of a note
    MISFIT_COST = 6,     // a note that would sound much longer or shorter than it was played
    GATE_STEP = 5,       // per cent
    GATE_STEPS = 100 / GATE_STEP,
    DEFAULT_GATE = 90,
    ROW_WIDTH = 72,
};

// Ways to spell a key, from the worst to the best.
enum {
    ANY_FLAT,
    SHARP,
    USUAL_FLAT,
    NATURAL,
};

#define IMPOSSIBLE (INT64_MAX / 4)

// One pass over a phrase, which writes it or only counts the cost.
typedef struct Pen {
    FILE *out; // or null
    const Spelling *spelling;
    int32_t gate;
    const Chord *next;
    const Chord *end;
    const Chord *sounding; // or null
    Tick last_start;       // of the last slot, or share of one, that it has reached
    Tick last_end;
    int64_t cost;
    int64_t width;
    size_t gates[GATE_STEPS + 1]; // how many notes want each
} Pen;

static void spell_key(Spelling *spelling, int32_t key, int32_t step, const char *accidental)
{
    if (key >= 0 && key < KEY_COUNT) {
        snprintf(spelling->keys[key], sizeof spelling->keys[key], "%d%s", (int16_t)step,
                 accidental);
    }
}

// Later rounds overwrite earlier ones, so the plainest spelling stays.
void wend_spell_keys(Spelling *spelling, const WendScale *scale, int32_t octave)
{
    // Above the root, these are usually a flat second, third, sixth and seventh.
    static const bool is_flat[SEMITONES] = {[1] = true, [3] = true, [8] = true, [10] = true};
    for (int32_t key = 0; key < KEY_COUNT; key++) {
        wend_pitch_name(wend_pitch_of_key(key), spelling->keys[key]);
    }
    const int32_t reach = scale ? scale->length * (MAX_OCTAVE - MIN_OCTAVE + 2) : -1;
    for (int32_t round = ANY_FLAT; round <= NATURAL; round++) {
        for (int32_t step = -reach; step <= reach; step++) {
            const int32_t key = wend_scale_pitch(scale, step, octave).key;
            const bool usual = is_flat[wend_floor_mod(key - 1 - scale->root.key, SEMITONES)];
            if (round == ANY_FLAT || (round == USUAL_FLAT && usual)) {
                spell_key(spelling, key - 1, step, "b");
            } else if (round == SHARP) {
                spell_key(spelling, key + 1, step, "#");
            } else if (round == NATURAL) {
                spell_key(spelling, key, step, "");
            }
        }
    }
}

static void put(Pen *pen, const char *text)
{
    pen->width += (int64_t)strlen(text);
    if (pen->out) {
        fputs(text, pen->out);
    }
}

static void put_chord(Pen *pen, const Chord *chord)
{
    for (int32_t i = 0; i < chord->count; i++) {
        put(pen, i ? "+" : "");
        put(pen, pen->spelling->keys[chord->notes[i].key]);
    }
    const int32_t louder = chord->velocity - pen->spelling->velocity;
    if (louder == ACCENT) {
        put(pen, ">");
    } else if (abs(louder) > pen->spelling->leeway) {
        char mark[16] = "v99"; // as wide as most
        if (pen->out) {
            snprintf(mark, sizeof mark, "v%d", chord->velocity);
        }
        put(pen, mark);
    }
}

// Judges how well the slots that the sounding chord was given match its length.
static void lift(Pen *pen)
{
    const Chord *chord = pen->sounding;
    pen->sounding = NULL;
    if (!chord || wend_is_drum(chord->notes)) {
        return;
    }
    const Tick slot = pen->last_end - pen->last_start;
    const Tick wanted = ((chord->end - pen->last_start) * GATE_STEPS + slot / 2) / slot;
    pen->gates[CLAMP(wanted, 1, GATE_STEPS)]++;
    const Tick gap = pen->gate ? slot * (100 - pen->gate) / 100 : MIN(slot / 10, BEAT / 4);
    const Tick error = llabs(pen->last_end - gap - chord->end);
    pen->cost +=
        error > CLAMP((chord->end - chord->start) / 4, BEAT / 8, BEAT / 2) ? MISFIT_COST : 0;
}

static bool sounds_at(const Pen *pen, Tick tick)
{
    return pen->sounding && wend_firm_end(pen->sounding->start, pen->sounding->end) > tick;
}

static void put_single(Pen *pen, Tick start, Tick end)
{
    if (pen->next < pen->end && pen->next->start == start) {
        lift(pen);
        pen->sounding = pen->next++;
        put_chord(pen, pen->sounding);
    } else if (sounds_at(pen, start)) {
        put(pen, "_");
    } else {
        lift(pen);
        put(pen, ".");
    }
    pen->last_start = start;
    pen->last_end = end;
    pen->cost++;
}

// Into how many shares to divide a span that has `count` starts on a grid of `shares`. A sparse
// grid is divided by stages, so that no group is long.
static Tick choose_division(const Chord *chords, size_t count, Tick start, Tick length, Tick shares)
{
    static const Tick factors[] = {2, 3, 4, 5, 7};
    if (shares <= 2 * (Tick)count + 2) {
        return shares;
    }
    Tick best = shares;
    size_t most = 0;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        size_t met = 1;
        for (size_t chord = 0; shares % factors[i] == 0 && chord < count; chord++) {
            met += (chords[chord].start - start) % (length / factors[i]) == 0;
        }
        if (shares % factors[i] == 0 && met > most) {
            best = factors[i];
            most = met;
        }
    }
    return best;
}

static void put_span(Pen *pen, Tick start, Tick length)
{
    Tick common = length;
    size_t count = 0;
    for (; pen->next + count < pen->end && pen->next[count].start < start + length; count++) {
        common = wend_gcd(common, pen->next[count].start - start);
    }
    if (common == length) {
        put_single(pen, start, start + length);
        return;
    }
    if (length / common > MAX_DIVISION) {
        pen->cost = IMPOSSIBLE;
        return;
    }
    const bool tied = pen->next->start > start && sounds_at(pen, start);
    const Tick shares = choose_division(pen->next, count, start, length, length / common);
    pen->cost += GROUP_COST + (tied ? TIED_GROUP_COST : 0);
    for (Tick share = 0; share < shares; share++) {
        put(pen, share ? " " : "(");
        put_span(pen, start + share * (length / shares), length / shares);
    }
    put(pen, ")");
}

static void put_bar(Pen *pen, const Bar *bar, Tick rate)
{
    if ((bar[1].start - bar->start) % rate != 0) {
        pen->cost = IMPOSSIBLE;
    }
    for (Tick at = bar->start; at < bar[1].start && pen->cost < IMPOSSIBLE; at += rate) {
        put(pen, at > bar->start ? " " : "");
        put_span(pen, at, rate);
    }
}

static Pen pen_for(const Phrase *phrase, const Spelling *spelling, int32_t gate)
{
    return (Pen){.spelling = spelling,
                 .gate = gate,
                 .next = phrase->chords,
                 .end = phrase->chords + phrase->count};
}

static Pen try_out(const Phrase *phrase, const Spelling *spelling, Tick rate, int32_t gate)
{
    Pen pen = pen_for(phrase, spelling, gate);
    for (int32_t bar = 0; bar < phrase->bar_count; bar++) {
        put_bar(&pen, &phrase->bars[bar], rate);
    }
    lift(&pen);
    return pen;
}

static int32_t median_gate(const Pen *pen, size_t count)
{
    size_t below = 0;
    for (int32_t step = 1; step <= GATE_STEPS; step++) {
        below += pen->gates[step];
        if (2 * below > count) {
            return abs(step * GATE_STEP - DEFAULT_GATE) <= GATE_STEP ? 0 : step * GATE_STEP;
        }
    }
    return 0;
}

Layout wend_phrase_layout(const Phrase *phrase, const Spelling *spelling)
{
    // The last divides any bar, and wend_import_time() has seen to it that it reaches any note.
    const Tick bar = phrase->bars[1].start - phrase->bars->start;
    const Tick span = phrase->bars[phrase->bar_count].start - phrase->bars->start;
    const Tick rates[] = {bar,      2 * BEAT, 3 * BEAT / 2, BEAT,     BEAT / 2,
                          BEAT / 3, BEAT / 4, BEAT / 6,     BEAT / 8, BEAT / 16};
    Layout best = {0};
    int64_t least = IMPOSSIBLE;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        if (span / rates[i] >= least) {
            continue;
        }
        Pen pen = try_out(phrase, spelling, rates[i], 0);
        const int32_t gate = pen.cost < IMPOSSIBLE ? median_gate(&pen, phrase->count) : 0;
        pen = gate ? try_out(phrase, spelling, rates[i], gate) : pen;
        if (pen.cost < least) {
            least = pen.cost;
            const int64_t fitting = ROW_WIDTH / (pen.width / phrase->bar_count + 3);
            best = (Layout){rates[i], gate, fitting >= 4 ? 4 : fitting >= 2 ? 2 : 1};
        }
    }
    return best;
}

void wend_phrase_write(FILE *out, const Phrase *phrase, const Spelling *spelling,
                       const Layout *layout, int indent)
{
    Pen pen = pen_for(phrase, spelling, layout->gate);
    pen.out = out;
    const bool one_row = phrase->bar_count <= layout->bars_in_row;
    fputs(one_row ? "" : "|", out);
    for (int32_t bar = 0; bar < phrase->bar_count; bar++) {
        if (bar % layout->bars_in_row != 0) {
            fputs(" | ", out);
        } else if (!one_row) {
            fprintf(out, "%s\n%*s", bar ? " |" : "", indent, "");
        }
        put_bar(&pen, &phrase->bars[bar], layout->rate);
    }
    fputc('\n', out);
}
