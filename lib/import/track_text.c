#include "import/track_text.h"

#include "base/decimal.h"
#include "import/names.h"
#include "import/step_text.h"
#include "theory/pattern.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SINGLE_CLIP = 16, // bars; a longer track is cut into clips that play in turn
    STEP_CLIP_BARS = 8,
    HIT_CLIP_BARS = 4,
    MAX_ANCHORS = 1000,
    DEFAULT_VELOCITY = 96,
    DEFAULT_OCTAVE = 4,
    TIDY_LEEWAY = 10,
    VALUES = 128,
};

typedef struct TrackWriter {
    Score *score;
    FILE *out;
    const Line *line;
    Spelling spelling;
} TrackWriter;

typedef struct Cutting {
    Phrase phrase;
    int32_t original; // the first that has the same notes
    int32_t anchor;   // its number if a later one repeats it, or 0
} Cutting;

static Tick length_of(const Phrase *phrase)
{
    return phrase->bars[phrase->bar_count].start - phrase->bars->start;
}

static bool same_chord(const Chord *a, const Chord *b, Tick shift)
{
    bool same = a->start + shift == b->start && a->end + shift == b->end && a->count == b->count &&
                a->velocity == b->velocity;
    for (int32_t i = 0; same && i < a->count; i++) {
        same = a->notes[i].key == b->notes[i].key;
    }
    return same;
}

static bool same_phrase(const Phrase *a, const Phrase *b)
{
    bool same = a->count == b->count && length_of(a) == length_of(b);
    for (size_t i = 0; same && i < a->count; i++) {
        same = same_chord(&a->chords[i], &b->chords[i], b->bars->start - a->bars->start);
    }
    return same;
}

static bool sounds_past(const Chord *chord, Tick tick)
{
    return wend_firm_end(chord->start, chord->end) > tick;
}

// The fewest bars that give the whole line when they repeat.
static Phrase shortest_loop(const Score *score, const Line *line)
{
    for (int32_t bars = 1; !score->meter_changes && 2 * bars <= score->bar_count; bars++) {
        const size_t repeats = (size_t)(score->bar_count / bars);
        const size_t count = line->count / repeats;
        const Tick length = score->bars[bars].start;
        bool loops = score->bar_count % bars == 0 && line->count % repeats == 0 &&
                     !sounds_past(&line->chords[count - 1], length);
        for (size_t i = count; loops && i < line->count; i++) {
            loops = same_chord(&line->chords[i - count], &line->chords[i], length);
        }
        if (loops) {
            return (Phrase){score->bars, bars, line->chords, count};
        }
    }
    return (Phrase){score->bars, score->bar_count, line->chords, line->count};
}

// Takes bars up to the next multiple of `size`, and more while a note is held or all is silent.
static Phrase cut_phrase(Phrase *rest, int32_t bars_before, int32_t size)
{
    Phrase phrase = {rest->bars, 0, rest->chords, 0};
    const Chord *chords = rest->chords;
    for (bool complete = false; !complete && phrase.bar_count < rest->bar_count;) {
        const Tick end = rest->bars[++phrase.bar_count].start;
        while (phrase.count < rest->count && chords[phrase.count].start < end) {
            phrase.count++;
        }
        const int32_t taken = bars_before + phrase.bar_count;
        if (phrase.count > 0) {
            complete =
                taken / size > bars_before / size && !sounds_past(&chords[phrase.count - 1], end);
        } else if (rest->count > 0 && taken % size == 0) {
            complete =
                chords->start < rest->bars[MIN(phrase.bar_count + size, rest->bar_count)].start;
        }
    }
    *rest = (Phrase){rest->bars + phrase.bar_count, rest->bar_count - phrase.bar_count,
                     chords + phrase.count, rest->count - phrase.count};
    return phrase;
}

static void write_rate(const TrackWriter *writer, Tick rate)
{
    const Tick bar = writer->score->bars[1].start;
    const Tick common = wend_gcd(rate, WHOLE_NOTE);
    if (!writer->score->meter_changes && rate % bar == 0) {
        fprintf(writer->out, "rate: %d bar%s", (int)(rate / bar), rate > bar ? "s" : "");
    } else if (rate >= WHOLE_NOTE) {
        fprintf(writer->out, "rate: %s beats", wend_decimal((double)rate / BEAT, 4).text);
    } else {
        fprintf(writer->out, "rate: %d/%d", (int)(rate / common), (int)(WHOLE_NOTE / common));
    }
}

static void write_hits(const TrackWriter *writer, const Phrase *phrase, int32_t key)
{
    const Chord *hit = phrase->chords;
    const Chord *end = hit + phrase->count;
    for (const Bar *bar = phrase->bars; bar < phrase->bars + phrase->bar_count; bar++) {
        fputs(bar > phrase->bars ? " | " : "", writer->out);
        for (Tick at = bar->start; at < bar[1].start; at += writer->line->hit_rate) {
            while (hit < end && (hit->start < at || hit->notes->key != key)) {
                hit++;
            }
            const bool struck = hit < end && hit->start == at;
            const bool accent = struck && hit->velocity - writer->spelling.velocity > ACCENT / 2;
            fputc(accent ? 'X' : struck ? 'x' : '.', writer->out);
        }
    }
    fputc('\n', writer->out);
}

static void write_drums(const TrackWriter *writer, const Phrase *phrase, int indent)
{
    char labels[KEY_COUNT][32] = {{0}};
    int width = 0;
    for (size_t i = 0; i < phrase->count; i++) {
        const int32_t key = phrase->chords[i].notes->key;
        const char *name = wend_import_drum_name(key);
        const int length = name ? snprintf(labels[key], sizeof *labels, "%s:", name)
                                : snprintf(labels[key], sizeof *labels, "%d:", key);
        width = MAX(width, length);
    }
    fprintf(writer->out, "%*sdrums:\n", indent, "");
    for (int32_t key = 0; key < KEY_COUNT; key++) {
        if (*labels[key]) {
            fprintf(writer->out, "%*s%-*s ", indent + 2, "", width, labels[key]);
            write_hits(writer, phrase, key);
        }
    }
}

static void write_phrase(const TrackWriter *writer, const Phrase *phrase, int indent)
{
    FILE *out = writer->out;
    if (writer->line->hit_rate) {
        write_drums(writer, phrase, indent);
        return;
    }
    const Layout layout = wend_phrase_layout(phrase, &writer->spelling);
    fprintf(out, "%*s", indent, "");
    write_rate(writer, layout.rate);
    if (layout.gate) {
        fprintf(out, "\n%*sgate: %s", indent, "", wend_decimal(layout.gate / 100.0, 2).text);
    }
    fprintf(out, "\n%*ssteps: ", indent, "");
    wend_phrase_write(out, phrase, &writer->spelling, &layout, indent + 2);
}

static void write_clip(const TrackWriter *writer, const Cutting *cuttings, int32_t index)
{
    FILE *out = writer->out;
    const Cutting *cutting = &cuttings[index];
    const Phrase *phrase = &cutting->phrase;
    const int first = (int)(phrase->bars - writer->score->bars) + 1;
    fprintf(out, phrase->bar_count > 1 ? "      bars %d-%d:" : "      bar %d:", first,
            first + phrase->bar_count - 1);
    if (phrase->count == 0) {
        fputs(" {", out);
        write_rate(writer, length_of(phrase));
        fputs(writer->line->hit_rate ? ", drums: {kick: .}}\n" : ", steps: .}\n", out);
    } else if (cutting->original != index) {
        fprintf(out, " *phrase%d\n", cuttings[cutting->original].anchor);
    } else {
        fprintf(out, cutting->anchor ? " &phrase%d\n" : "\n", cutting->anchor);
        write_phrase(writer, phrase, 8);
    }
}

// A phrase that comes again is written once, so that an edit changes it everywhere.
static void find_original(Score *score, Cutting *cuttings, int32_t index)
{
    Cutting *cutting = &cuttings[index];
    cutting->original = index;
    for (int32_t i = 0; i < index && cutting->original == index && cutting->phrase.count; i++) {
        if ((cuttings[i].anchor || score->anchor_count < MAX_ANCHORS) &&
            same_phrase(&cuttings[i].phrase, &cutting->phrase)) {
            cuttings[i].anchor = cuttings[i].anchor ? cuttings[i].anchor : ++score->anchor_count;
            cutting->original = i;
        }
    }
}

static void write_clips(const TrackWriter *writer, Phrase rest, int32_t size)
{
    Score *score = writer->score;
    Cutting *cuttings = PARSER_NEW(&score->parser, Cutting, (size_t)(rest.bar_count / size + 1));
    int32_t count = 0;
    for (; cuttings && rest.bar_count > 0; count++) {
        cuttings[count].phrase = cut_phrase(&rest, (int32_t)(rest.bars - score->bars), size);
        find_original(score, cuttings, count);
    }
    fputs("    pick: order\n    clips:\n", writer->out);
    for (int32_t i = 0; i < count; i++) {
        write_clip(writer, cuttings, i);
    }
}

static int32_t median(const size_t counts[VALUES], size_t total)
{
    int32_t value = 0;
    for (size_t below = counts[0]; 2 * below < total; below += counts[value]) {
        value++;
    }
    return value;
}

static bool is_near_a_hit(int32_t velocity, int32_t plain)
{
    return velocity >= plain - ACCENT / 2 && velocity <= plain + ACCENT + ACCENT / 2;
}

// Hits have two velocities, so they take the pair that is nearest to all. Steps take the commonest.
static int32_t choose_velocity(const TrackWriter *writer)
{
    const Line *line = writer->line;
    size_t counts[VALUES] = {0};
    for (size_t i = 0; i < line->count; i++) {
        counts[line->chords[i].velocity]++;
    }
    int32_t best = 0;
    size_t least = SIZE_MAX;
    for (int32_t plain = VALUES - 1; plain > 0; plain--) {
        size_t cost = 0;
        for (int32_t velocity = 1; velocity < VALUES; velocity++) {
            const int32_t error = MIN(abs(velocity - plain), abs(velocity - plain - ACCENT));
            cost += counts[velocity] * (size_t)(line->hit_rate ? error : velocity != plain);
        }
        best = cost < least ? plain : best;
        least = MIN(least, cost);
    }
    for (int32_t velocity = 1; line->hit_rate && velocity < VALUES; velocity++) {
        writer->score->losses[LOSS_DRUM_VELOCITY] +=
            is_near_a_hit(velocity, best) ? 0 : counts[velocity];
    }
    return writer->spelling.leeway && !line->hit_rate ? median(counts, line->count) : best;
}

// The octave that has the middle of the line among its steps.
static int32_t choose_octave(const Score *score, const Line *line)
{
    size_t counts[VALUES] = {0};
    for (size_t i = 0; i < line->count; i++) {
        counts[line->chords[i].notes->key]++;
    }
    const int32_t above_root = median(counts, line->count) - score->scale.root.key;
    return (int32_t)CLAMP(wend_floor_div(above_root, SEMITONES) - 1, MIN_OCTAVE, MAX_OCTAVE);
}

// A channel has one instrument, so a later line with another is left to take a free channel.
static bool keeps_its_channel(const Score *score, const Line *line)
{
    const PlayedNote *note = line->chords->notes;
    const Line *first = score->lines;
    while (first->chords->notes->outlet % 16 != note->outlet % 16) {
        first++;
    }
    return wend_is_drum(note) || first->chords->notes->program == note->program;
}

static void write_sound(const TrackWriter *writer, int32_t loudest)
{
    FILE *out = writer->out;
    const Line *line = writer->line;
    const PlayedNote *note = line->chords->notes;
    if (note->program != UNSET && !wend_is_drum(note)) {
        fprintf(out, "    instrument: %s\n", wend_instrument_name(note->program + 1)->name);
    } else if (note->program > 0 && line->hit_rate) {
        fprintf(out, "    instrument: %d\n", note->program + 1);
    }
    if (!line->hit_rate && keeps_its_channel(writer->score, line)) {
        fprintf(out, "    channel: %d\n", note->outlet % 16 + 1);
    }
    if (note->pan != UNSET && note->pan != 64) {
        const double pan = (note->pan - 64) / (note->pan < 64 ? 64.0 : 63.0);
        fprintf(out, "    pan: %s\n", wend_decimal(pan, 2).text);
    }
    if (line->volume > 0 && line->volume < loudest) {
        const double ratio = (double)line->volume / loudest; // a synth's gain is its square
        fprintf(out, "    volume: %s\n", wend_decimal(ratio * ratio, 4).text);
    }
    if (writer->spelling.velocity != DEFAULT_VELOCITY) {
        fprintf(out, "    velocity: %d\n", writer->spelling.velocity);
    }
}

void wend_import_write_track(Score *score, FILE *out, const Line *line, int32_t loudest)
{
    TrackWriter writer = {score, out, line, {.leeway = score->grid ? TIDY_LEEWAY : 0}};
    const bool drums = wend_is_drum(line->chords->notes);
    const int32_t octave = drums ? DEFAULT_OCTAVE : choose_octave(score, line);
    writer.spelling.velocity = choose_velocity(&writer);
    wend_spell_keys(&writer.spelling, drums ? NULL : &score->scale, octave);

    fputs("  ", out);
    wend_write_name(out, line->name);
    fputs(":\n", out);
    write_sound(&writer, loudest);
    if (octave != DEFAULT_OCTAVE) {
        fprintf(out, "    octave: %d\n", octave);
    }
    if (line->hit_rate != 0 && line->hit_rate != BEAT / 4) {
        fputs("    ", out);
        write_rate(&writer, line->hit_rate);
        fputc('\n', out);
    }
    const Phrase loop = shortest_loop(score, line);
    if (loop.bar_count <= (line->hit_rate ? HIT_CLIP_BARS : LONGEST_SINGLE_CLIP)) {
        write_phrase(&writer, &loop, 4);
    } else {
        write_clips(&writer, loop, line->hit_rate ? HIT_CLIP_BARS : STEP_CLIP_BARS);
    }
}
