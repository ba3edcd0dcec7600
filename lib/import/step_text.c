#include "import/step_text.h"

#include "base/decimal.h"
#include "load/notation.h"

#include <stdlib.h>
#include <string.h>

enum {
    // A slot costs 1.
    GROUP_COST = 4,
    TIED_GROUP_COST = 3,   // more, if it starts in the middle of a note
    MARK_COST = 1,         // a note that needs a g
    MISFIT_COST = 6,       // a quantized note that does not fill its slots
    LOSS_COST = 10000,     // a note that its marks cannot reach
    QUANTIZED_LEEWAY = 10, // in velocity
    ROW_WIDTH = 72,
    MARK_PLACES = 5,
};

// Ways to spell a key, from the worst to the best.
enum {
    ANY_FLAT,
    SHARP,
    USUAL_FLAT,
    NATURAL,
};

#define IMPOSSIBLE (INT64_MAX / 4)

// One pass over a phrase, which writes it, or else places its chords and counts the cost.
typedef struct StepWriter {
    FILE *out; // or null
    const StepSpelling *spelling;
    int32_t gate;
    ImportChord *next;
    const ImportChord *end;
    ImportChord *sounding; // or null
    int64_t cost;
    int64_t width;
    int depth; // of brackets
} StepWriter;

typedef struct NoteMarks {
    int32_t velocity; // or 0 for the track's
    char timing[80];
} NoteMarks;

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
    const int32_t reach = scale->length * (MAX_OCTAVE - MIN_OCTAVE + 2);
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

// How long the note sounds from the start of its last slot.
static Tick tail_of(const ImportChord *chord, const PlayedNote *note)
{
    return wend_written_end(note) - chord->last_start;
}

static bool needs_gate(const StepSpelling *spelling, const ImportChord *chord,
                       const PlayedNote *note, int32_t gate)
{
    const Tick slot = chord->last_share;
    const Tick given = gate ? (slot * gate + 50) / 100 : slot - MIN((slot + 5) / 10, BEAT / 4);
    return !note->one_shot &&
           (spelling->quantized ? tail_of(chord, note) > slot
                                : llabs(tail_of(chord, note) - given) > note->slack);
}

// `ticks` as a share of `whole`, with the fewest decimals that come within `slack`.
static Decimal percent_of(Tick ticks, Tick whole, Tick slack)
{
    const double exact = 100.0 * (double)ticks / (double)whole;
    int places = 0;
    for (double scale = 1; places < MARK_PLACES; places++) {
        const double rounded = round(exact * scale) / scale;
        if (rounded != 0 && fabs(rounded - exact) * (double)whole / 100 < (double)slack + 0.45) {
            break;
        }
        scale *= 10;
    }
    return wend_decimal(exact, places);
}

static NoteMarks marks_of(const StepWriter *writer, const ImportChord *chord,
                          const PlayedNote *note)
{
    const StepSpelling *spelling = writer->spelling;
    const int32_t leeway = spelling->quantized ? QUANTIZED_LEEWAY : 0;
    const int32_t louder = note->velocity - spelling->velocity;
    NoteMarks marks = {.velocity = abs(louder) <= leeway ? 0
                                   : abs(louder - ACCENT) <= leeway
                                       ? MIN(spelling->velocity + ACCENT, 127)
                                       : note->velocity};
    const Tick late = CLAMP(note->start - note->slot, -chord->first_share, chord->first_share);
    spelling->losses[LOSS_TIMING] += late != note->start - note->slot;
    int used = 0;
    if (late != 0) {
        used = snprintf(marks.timing, sizeof marks.timing, "t%s",
                        percent_of(late, chord->first_share, 0).text);
    }
    if (needs_gate(spelling, chord, note, writer->gate)) {
        const Tick slot = chord->last_share;
        const Tick tail = CLAMP(tail_of(chord, note), slot / 1000 + 1, MAX_GATE * slot);
        spelling->losses[LOSS_LENGTH] += tail + note->slack < tail_of(chord, note);
        snprintf(marks.timing + used, sizeof marks.timing - (size_t)used, "g%s",
                 percent_of(tail, slot, note->slack).text);
    }
    return marks;
}

static void put_marks(StepWriter *writer, const NoteMarks *marks)
{
    if (marks->velocity) {
        put(writer, "v");
        put(writer, wend_decimal(marks->velocity, 0).text);
    }
    put(writer, marks->timing);
}

static void put_hit(StepWriter *writer, const ImportChord *hit)
{
    NoteMarks marks = marks_of(writer, hit, hit->notes);
    const bool accent = marks.velocity == writer->spelling->velocity + ACCENT;
    const bool ghost = marks.velocity == (writer->spelling->velocity + 1) / 2;
    marks.velocity = accent || ghost ? 0 : marks.velocity;
    put(writer, accent ? "X" : ghost ? "o" : "x");
    put_marks(writer, &marks);
    put(writer, marks.velocity || *marks.timing ? " " : "");
}

// Marks that all the notes have are written once, at the end.
static void put_chord(StepWriter *writer, const ImportChord *chord)
{
    NoteMarks marks[MAX_IMPORT_CHORD] = {{0}};
    bool alike = true;
    bool marked_before_last = false;
    for (int32_t i = 0; i < chord->count; i++) {
        marks[i] = marks_of(writer, chord, &chord->notes[i]);
        alike &= marks[i].velocity == marks->velocity && !strcmp(marks[i].timing, marks->timing);
        marked_before_last |= i + 1 < chord->count && (marks[i].velocity || *marks[i].timing);
    }
    if (!alike && !marked_before_last) { // or the last note's marks would be the whole chord's
        marks->velocity = writer->spelling->velocity;
    }
    for (int32_t i = 0; i < chord->count; i++) {
        put(writer, i ? "+" : "");
        put(writer, writer->spelling->keys[chord->notes[i].key]);
        if (!alike) {
            put_marks(writer, &marks[i]);
        }
    }
    if (alike) {
        const bool accent = marks->velocity == writer->spelling->velocity + ACCENT;
        marks->velocity = accent ? 0 : marks->velocity;
        put(writer, accent ? ">" : "");
        put_marks(writer, marks);
    }
}

static bool sounds_at(const StepWriter *writer, Tick tick)
{
    const ImportChord *chord = writer->sounding;
    return chord && !chord->notes->one_shot && wend_firm_end(chord->start, chord->end) > tick;
}

static void put_single(StepWriter *writer, Tick start, Tick length)
{
    if (writer->next < writer->end && writer->next->start == start) {
        writer->sounding = writer->next++;
        writer->sounding->first_share = length;
        if (writer->out) {
            (writer->spelling->hits ? put_hit : put_chord)(writer, writer->sounding);
        } else {
            writer->width += writer->sounding->count * 2 - 1;
        }
    } else if (sounds_at(writer, start)) {
        put(writer, "_");
    } else {
        writer->sounding = NULL;
        put(writer, ".");
    }
    if (writer->sounding && !writer->out) {
        writer->sounding->last_start = start;
        writer->sounding->last_share = length;
    }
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
        put_single(writer, start, length);
        return;
    }
    if (length / common > MAX_DIVISION) {
        writer->cost = IMPOSSIBLE;
        return;
    }
    const bool tied = writer->next->start > start && sounds_at(writer, start);
    const Tick shares = choose_division(writer->next, count, start, length, length / common);
    writer->cost += ++writer->depth * (int64_t)GROUP_COST + (tied ? TIED_GROUP_COST : 0);
    for (Tick share = 0; share < shares; share++) {
        put(writer, share == 0 ? "(" : writer->spelling->hits ? "" : " ");
        put_span(writer, start + share * (length / shares), length / shares);
    }
    writer->depth--;
    put(writer, ")");
}

static void put_bar(StepWriter *writer, const ImportBar *bar, Tick rate)
{
    if ((bar[1].start - bar->start) % rate != 0) {
        writer->cost = IMPOSSIBLE;
    }
    for (Tick at = bar->start; at < bar[1].start && writer->cost < IMPOSSIBLE; at += rate) {
        put(writer, at > bar->start && !writer->spelling->hits ? " " : "");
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

static StepWriter place_chords(const ImportPhrase *phrase, const StepSpelling *spelling, Tick rate)
{
    StepWriter writer = writer_for(phrase, spelling, 0);
    for (int32_t bar = 0; bar < phrase->bar_count; bar++) {
        put_bar(&writer, &phrase->bars[bar], rate);
    }
    return writer;
}

// What the marks of chords that have been placed would cost.
static int64_t cost_of_marks(const ImportPhrase *phrase, const StepSpelling *spelling, int32_t gate)
{
    int64_t cost = 0;
    for (const ImportChord *chord = phrase->chords; chord < phrase->chords + phrase->count;
         chord++) {
        bool marked = false;
        for (const PlayedNote *note = chord->notes; note < chord->notes + chord->count; note++) {
            const Tick tail = note->one_shot ? chord->last_share : tail_of(chord, note);
            marked |= needs_gate(spelling, chord, note, gate);
            cost += spelling->quantized && tail < chord->last_share ? MISFIT_COST : 0;
            cost += tail > MAX_GATE * chord->last_share ? LOSS_COST : 0;
            cost += llabs(note->start - note->slot) > chord->first_share ? LOSS_COST : 0;
        }
        cost += marked ? MARK_COST : 0;
    }
    return cost;
}

// The gate that most chords want, if it saves marks.
static int32_t choose_gate(const ImportPhrase *phrase, const StepSpelling *spelling)
{
    size_t wanted[101] = {0};
    int32_t best = 0;
    for (size_t i = 0; i < phrase->count && !spelling->hits && !spelling->quantized; i++) {
        const ImportChord *chord = &phrase->chords[i];
        const Tick gate =
            (100 * tail_of(chord, chord->notes) + chord->last_share / 2) / chord->last_share;
        if (gate >= 1 && gate <= 100 && ++wanted[gate] > wanted[best]) {
            best = (int32_t)gate;
        }
    }
    return best && cost_of_marks(phrase, spelling, best) < cost_of_marks(phrase, spelling, 0) ? best
                                                                                              : 0;
}

StepLayout wend_steps_layout(const ImportPhrase *lines, size_t count, const StepSpelling *spelling)
{
    enum {
        FIRST_HIT_RATE = 5
    };
    // The last divides any bar.
    const Tick bar = lines->bars[1].start - lines->bars->start;
    const Tick rates[] = {bar,      2 * BEAT, 3 * BEAT / 2, BEAT,     BEAT / 2,
                          BEAT / 4, BEAT / 3, BEAT / 6,     BEAT / 8, BEAT / 16};
    const bool prefers_sixteenths = spelling->hits && !spelling->compact;
    StepLayout best = {.rate = BEAT / 16};
    int64_t least = IMPOSSIBLE;
    for (size_t i = prefers_sixteenths ? FIRST_HIT_RATE : 0; i < COUNT_OF(rates); i++) {
        StepLayout layout = {.rate = rates[i]};
        int64_t cost = 0;
        for (const ImportPhrase *line = lines; line < lines + count && cost < least; line++) {
            cost += line->bar_count * bar / layout.rate >= least
                        ? IMPOSSIBLE
                        : place_chords(line, spelling, layout.rate).cost;
            if (cost < least) {
                layout.gate = choose_gate(line, spelling);
                cost += cost_of_marks(line, spelling, layout.gate);
            }
        }
        // Hits read best as sixteenths, unless their time is in threes.
        cost += prefers_sixteenths && layout.rate != BEAT / 4 ? cost / 2 : 0;
        best = cost < least ? layout : best;
        least = MIN(least, cost);
    }
    return best;
}

static bool has_marks(const ImportPhrase *phrase, const StepSpelling *spelling, int32_t gate)
{
    size_t marked = 0;
    for (const ImportChord *chord = phrase->chords; chord < phrase->chords + phrase->count;
         chord++) {
        marked += chord->notes->start != chord->start ||
                  needs_gate(spelling, chord, chord->notes, gate) ||
                  (!spelling->quantized && chord->notes->velocity != spelling->velocity);
    }
    return marked > 2 * (size_t)phrase->bar_count;
}

void wend_steps_write(FILE *out, const ImportPhrase *phrase, const StepSpelling *spelling,
                      StepLayout layout, int indent)
{
    const int64_t width = place_chords(phrase, spelling, layout.rate).width / phrase->bar_count + 3;
    const int64_t fitting = ROW_WIDTH / width / (has_marks(phrase, spelling, layout.gate) ? 3 : 1);
    const int32_t bars_in_row = fitting >= 4 ? 4 : fitting >= 2 ? 2 : 1;
    const bool one_row = phrase->bar_count <= bars_in_row;
    StepWriter writer = writer_for(phrase, spelling, layout.gate);
    writer.out = out;
    fputs(one_row ? "" : "|", out);
    for (int32_t bar = 0; bar < phrase->bar_count; bar++) {
        if (bar % bars_in_row != 0) {
            fputs(" | ", out);
        } else if (!one_row) {
            fprintf(out, "%s\n%*s", bar ? " |" : "", indent, "");
        }
        put_bar(&writer, &phrase->bars[bar], layout.rate);
    }
    fputc('\n', out);
}
