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
typedef struct StepWriter {
    FILE *out; // or null
    const StepSpelling *spelling;
    int32_t gate;
    const ImportChord *next;
    const ImportChord *end;
    const ImportChord *sounding; // or null
    Tick last_start;             // of the last slot, or share of one, that it has reached
    Tick last_end;
    int64_t cost;
    int64_t width;
    size_t gates[GATE_STEPS + 1]; // how many notes want each
} StepWriter;

static void spell_key(StepSpelling *spelling, int32_t key, int32_t step, const char *accidental)
{
    if (key >= 0 && key < KEY_COUNT) {
        snprintf(spelling->keys[key], sizeof spelling->keys[key], "%d%s", (int16_t)step,
                 accidental);
    }
}

// Later rounds overwrite earlier ones, so the plainest spelling stays.
void wend_spell_keys(StepSpelling *spelling, const WendScale *scale, int32_t octave)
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

static void put(StepWriter *writer, const char *text)
{
    writer->width += (int64_t)strlen(text);
    if (writer->out) {
        fputs(text, writer->out);
    }
}

static void put_chord(StepWriter *writer, const ImportChord *chord)
{
    for (int32_t i = 0; i < chord->count; i++) {
        put(writer, i ? "+" : "");
        put(writer, writer->spelling->keys[chord->notes[i].key]);
    }
    const int32_t louder = chord->velocity - writer->spelling->velocity;
    if (louder == ACCENT) {
        put(writer, ">");
    } else if (abs(louder) > writer->spelling->leeway) {
        char mark[16] = "v99"; // as wide as most
        if (writer->out) {
            snprintf(mark, sizeof mark, "v%d", chord->velocity);
        }
        put(writer, mark);
    }
}

// Judges how well the slots that the sounding chord was given match its length.
static void end_chord(StepWriter *writer)
{
    const ImportChord *chord = writer->sounding;
    writer->sounding = NULL;
    if (!chord || wend_is_drum(chord->notes)) {
        return;
    }
    const Tick slot = writer->last_end - writer->last_start;
    const Tick wanted = ((chord->end - writer->last_start) * GATE_STEPS + slot / 2) / slot;
    writer->gates[CLAMP(wanted, 1, GATE_STEPS)]++;
    const Tick gap = writer->gate ? slot * (100 - writer->gate) / 100 : MIN(slot / 10, BEAT / 4);
    const Tick error = llabs(writer->last_end - gap - chord->end);
    writer->cost +=
        error > CLAMP((chord->end - chord->start) / 4, BEAT / 8, BEAT / 2) ? MISFIT_COST : 0;
}

static bool sounds_at(const StepWriter *writer, Tick tick)
{
    return writer->sounding && wend_firm_end(writer->sounding->start, writer->sounding->end) > tick;
}

static void put_single(StepWriter *writer, Tick start, Tick end)
{
    if (writer->next < writer->end && writer->next->start == start) {
        end_chord(writer);
        writer->sounding = writer->next++;
        put_chord(writer, writer->sounding);
    } else if (sounds_at(writer, start)) {
        put(writer, "_");
    } else {
        end_chord(writer);
        put(writer, ".");
    }
    writer->last_start = start;
    writer->last_end = end;
    writer->cost++;
}

// Into how many shares to divide a span that has `count` starts on a grid of `shares`. A sparse
// grid is divided by stages, so that no group is long.
static Tick choose_division(const ImportChord *chords, size_t count, Tick start, Tick length,
                            Tick shares)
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

static void put_span(StepWriter *writer, Tick start, Tick length)
{
    Tick common = length;
    size_t count = 0;
    for (; writer->next + count < writer->end && writer->next[count].start < start + length;
         count++) {
        common = wend_gcd(common, writer->next[count].start - start);
    }
    if (common == length) {
        put_single(writer, start, start + length);
        return;
    }
    if (length / common > MAX_DIVISION) {
        writer->cost = IMPOSSIBLE;
        return;
    }
    const bool tied = writer->next->start > start && sounds_at(writer, start);
    const Tick shares = choose_division(writer->next, count, start, length, length / common);
    writer->cost += GROUP_COST + (tied ? TIED_GROUP_COST : 0);
    for (Tick share = 0; share < shares; share++) {
        put(writer, share ? " " : "(");
        put_span(writer, start + share * (length / shares), length / shares);
    }
    put(writer, ")");
}

static void put_bar(StepWriter *writer, const ImportBar *bar, Tick rate)
{
    if ((bar[1].start - bar->start) % rate != 0) {
        writer->cost = IMPOSSIBLE;
    }
    for (Tick at = bar->start; at < bar[1].start && writer->cost < IMPOSSIBLE; at += rate) {
        put(writer, at > bar->start ? " " : "");
        put_span(writer, at, rate);
    }
}

static StepWriter writer_for(const ImportPhrase *phrase, const StepSpelling *spelling, int32_t gate)
{
    return (StepWriter){.spelling = spelling,
                        .gate = gate,
                        .next = phrase->chords,
                        .end = phrase->chords + phrase->count};
}

static StepWriter measure(const ImportPhrase *phrase, const StepSpelling *spelling, Tick rate,
                          int32_t gate)
{
    StepWriter writer = writer_for(phrase, spelling, gate);
    for (int32_t bar = 0; bar < phrase->bar_count; bar++) {
        put_bar(&writer, &phrase->bars[bar], rate);
    }
    end_chord(&writer);
    return writer;
}

static int32_t median_gate(const StepWriter *writer, size_t count)
{
    size_t below = 0;
    for (int32_t step = 1; step <= GATE_STEPS; step++) {
        below += writer->gates[step];
        if (2 * below > count) {
            return abs(step * GATE_STEP - DEFAULT_GATE) <= GATE_STEP ? 0 : step * GATE_STEP;
        }
    }
    return 0;
}

StepLayout wend_steps_layout(const ImportPhrase *phrase, const StepSpelling *spelling)
{
    // The last divides any bar, and wend_import_time() has seen to it that it reaches any note.
    const Tick bar = phrase->bars[1].start - phrase->bars->start;
    const Tick span = phrase->bars[phrase->bar_count].start - phrase->bars->start;
    const Tick rates[] = {bar,      2 * BEAT, 3 * BEAT / 2, BEAT,     BEAT / 2,
                          BEAT / 3, BEAT / 4, BEAT / 6,     BEAT / 8, BEAT / 16};
    StepLayout best = {0};
    int64_t least = IMPOSSIBLE;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        if (span / rates[i] >= least) {
            continue;
        }
        StepWriter writer = measure(phrase, spelling, rates[i], 0);
        const int32_t gate = writer.cost < IMPOSSIBLE ? median_gate(&writer, phrase->count) : 0;
        writer = gate ? measure(phrase, spelling, rates[i], gate) : writer;
        if (writer.cost < least) {
            least = writer.cost;
            const int64_t fitting = ROW_WIDTH / (writer.width / phrase->bar_count + 3);
            best = (StepLayout){rates[i], gate, fitting >= 4 ? 4 : fitting >= 2 ? 2 : 1};
        }
    }
    return best;
}

void wend_steps_write(FILE *out, const ImportPhrase *phrase, const StepSpelling *spelling,
                      const StepLayout *layout, int indent)
{
    StepWriter writer = writer_for(phrase, spelling, layout->gate);
    writer.out = out;
    const bool one_row = phrase->bar_count <= layout->bars_in_row;
    fputs(one_row ? "" : "|", out);
    for (int32_t bar = 0; bar < phrase->bar_count; bar++) {
        if (bar % layout->bars_in_row != 0) {
            fputs(" | ", out);
        } else if (!one_row) {
            fprintf(out, "%s\n%*s", bar ? " |" : "", indent, "");
        }
        put_bar(&writer, &phrase->bars[bar], layout->rate);
    }
    fputc('\n', out);
}
