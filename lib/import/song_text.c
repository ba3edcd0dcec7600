#include "import/song_text.h"

#include "base/decimal.h"
#include "import/names.h"
#include "import/step_text.h"
#include "load/file.h"
#include "midi/message.h"
#include "platform/file.h"
#include "theory/pattern.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SECTIONS = 1000,
    SECTION_NAME_SIZE = 48,
    LONGEST_SINGLE_CLIP = 16, // bars; a longer track is cut into clips that play in turn
    STEP_CLIP_BARS = 8,
    HIT_CLIP_BARS = 4,
    MAX_ANCHORS = 1000,
    DEFAULT_VELOCITY = 96,
    DEFAULT_OCTAVE = 4,
    TIDY_LEEWAY = 10,
    VALUES = 128,
};

typedef struct SectionName {
    char text[SECTION_NAME_SIZE];
} SectionName;

static bool same_meter(const ImportBar *a, const ImportBar *b)
{
    return a->meter.count == b->meter.count && a->meter.unit == b->meter.unit;
}

static bool starts_section(const ImportBar *bar)
{
    return bar->marker.at || bar->tempo != bar[-1].tempo || !same_meter(bar, bar - 1);
}

static Decimal bpm_of(const ImportBar *bar)
{
    return wend_decimal((double)bar->tempo / ONE_BPM, 3);
}

// UTF-8's spaces, dashes and other signs start with one of the three bytes left out.
static bool starts_foreign_letter(char byte)
{
    return (byte & 0xC0) == 0xC0 && !wend_is_one_of(byte, "\xC2\xE2\xEF");
}

// A section's name is one word that conditions can read, and ends in its bar to be unique.
static SectionName name_section(const char *marker, int32_t number)
{
    SectionName name = {{0}};
    size_t length = 0;
    for (; *marker && length < SECTION_NAME_SIZE - 16; marker++) {
        const char lower = (char)(*marker | 0x20);
        if (lower >= 'a' && lower <= 'z') {
            name.text[length++] = lower;
        } else if (length > 0 && wend_is_digit(*marker)) {
            name.text[length++] = *marker;
        } else if (starts_foreign_letter(*marker)) {
            name.text[length++] = *marker;
            while ((marker[1] & 0xC0) == 0x80) {
                name.text[length++] = *++marker;
            }
        } else if (length > 0 && name.text[length - 1] != '_') {
            name.text[length++] = '_';
        }
    }
    length -= length > 0 && name.text[length - 1] == '_';
    snprintf(name.text + length, sizeof name.text - length, "%sbar%d", length ? "_" : "", number);
    return name;
}

// Sections that have `bars` and no `when` follow each other. The last lasts.
static void write_section(ImportState *state, FILE *out, int32_t first, int32_t end)
{
    const ImportBar *bar = &state->bars[first];
    fprintf(out, "  %s: {", name_section(wend_import_name(state, bar->marker), first + 1).text);
    if (end < state->bar_count) {
        fprintf(out, "bars: %d, ", end - first);
    }
    if (bar->tempo != state->bars->tempo) {
        fprintf(out, "tempo: %s, ", bpm_of(bar).text);
    }
    if (!same_meter(bar, state->bars)) {
        fprintf(out, "meter: %d/%d, ", bar->meter.count, bar->meter.unit);
    }
    fputs("restart: false}\n", out);
}

static void write_sections(ImportState *state, FILE *out)
{
    int32_t count = 0;
    int32_t first = 0;
    for (int32_t bar = 1; bar < state->bar_count; bar++) {
        if (starts_section(&state->bars[bar]) && count + 1 == MAX_SECTIONS) {
            state->losses[LOSS_SECTION]++;
        } else if (starts_section(&state->bars[bar])) {
            fputs(count++ ? "" : "\nsections:\n", out);
            write_section(state, out, first, bar);
            first = bar;
        }
    }
    if (count > 0) {
        write_section(state, out, first, state->bar_count);
    }
}

// The file's own name, without its folder or ending.
static Text stem_of(const char *path)
{
    const char *name = path + wend_path_folder_length(path);
    const char *dot = strrchr(name, '.');
    return (Text){name, dot ? dot : strchr(name, '\0'), NULL};
}

static void write_head(ImportState *state, FILE *out)
{
    const char *title = wend_import_name(state, state->title);
    title = *title || !state->file ? title : wend_import_name(state, stem_of(state->file));
    fprintf(out, "# Imported from a MIDI file. --bars %d plays it once through.\n",
            state->bar_count);
    if (*title) {
        fputs("title: ", out);
        wend_write_name(out, title);
        fputc('\n', out);
    }
    fprintf(out, "tempo: %s\nmeter: %d/%d\nscale: %s\n", bpm_of(state->bars).text,
            state->bars->meter.count, state->bars->meter.unit, state->scale.name);
    if (state->swing_unit) {
        fprintf(out, "swing: %d%s\n", state->swing, state->swing_unit == BEAT / 2 ? " at 1/8" : "");
    }
}

typedef struct TrackTextWriter {
    ImportState *state;
    FILE *out;
    const ImportVoice *voice;
    StepSpelling spelling;
} TrackTextWriter;

typedef struct ImportClip {
    ImportPhrase phrase;
    int32_t original; // the first that has the same notes
    int32_t anchor;   // its number if a later one repeats it, or 0
} ImportClip;

static Tick length_of(const ImportPhrase *phrase)
{
    return phrase->bars[phrase->bar_count].start - phrase->bars->start;
}

static bool same_chord(const ImportChord *a, const ImportChord *b, Tick shift)
{
    bool same = a->start + shift == b->start && a->end + shift == b->end && a->count == b->count &&
                a->velocity == b->velocity;
    for (int32_t i = 0; same && i < a->count; i++) {
        same = a->notes[i].key == b->notes[i].key;
    }
    return same;
}

static bool same_phrase(const ImportPhrase *a, const ImportPhrase *b)
{
    bool same = a->count == b->count && length_of(a) == length_of(b);
    for (size_t i = 0; same && i < a->count; i++) {
        same = same_chord(&a->chords[i], &b->chords[i], b->bars->start - a->bars->start);
    }
    return same;
}

static bool sounds_past(const ImportChord *chord, Tick tick)
{
    return wend_firm_end(chord->start, chord->end) > tick;
}

// The fewest bars that give the whole voice when they repeat.
static ImportPhrase shortest_loop(const ImportState *state, const ImportVoice *voice)
{
    for (int32_t bars = 1; !state->meter_changes && 2 * bars <= state->bar_count; bars++) {
        const size_t repeats = (size_t)(state->bar_count / bars);
        const size_t count = voice->count / repeats;
        const Tick length = state->bars[bars].start;
        bool loops = state->bar_count % bars == 0 && voice->count % repeats == 0 &&
                     !sounds_past(&voice->chords[count - 1], length);
        for (size_t i = count; loops && i < voice->count; i++) {
            loops = same_chord(&voice->chords[i - count], &voice->chords[i], length);
        }
        if (loops) {
            return (ImportPhrase){state->bars, bars, voice->chords, count};
        }
    }
    return (ImportPhrase){state->bars, state->bar_count, voice->chords, voice->count};
}

// Takes bars up to the next multiple of `size`, and more while a note is held or all is silent.
static ImportPhrase cut_phrase(ImportPhrase *rest, int32_t bars_before, int32_t size)
{
    ImportPhrase phrase = {rest->bars, 0, rest->chords, 0};
    const ImportChord *chords = rest->chords;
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
    *rest = (ImportPhrase){rest->bars + phrase.bar_count, rest->bar_count - phrase.bar_count,
                           chords + phrase.count, rest->count - phrase.count};
    return phrase;
}

static void write_rate(const TrackTextWriter *writer, Tick rate)
{
    const Tick bar = writer->state->bars[1].start;
    const Tick common = wend_gcd(rate, WHOLE_NOTE);
    if (!writer->state->meter_changes && rate % bar == 0) {
        fprintf(writer->out, "rate: %d bar%s", (int)(rate / bar), rate > bar ? "s" : "");
    } else if (rate >= WHOLE_NOTE) {
        fprintf(writer->out, "rate: %s beats", wend_decimal((double)rate / BEAT, 4).text);
    } else {
        fprintf(writer->out, "rate: %d/%d", (int)(rate / common), (int)(WHOLE_NOTE / common));
    }
}

static void write_hits(const TrackTextWriter *writer, const ImportPhrase *phrase, int32_t key)
{
    const ImportChord *hit = phrase->chords;
    const ImportChord *end = hit + phrase->count;
    for (const ImportBar *bar = phrase->bars; bar < phrase->bars + phrase->bar_count; bar++) {
        fputs(bar > phrase->bars ? " | " : "", writer->out);
        for (Tick at = bar->start; at < bar[1].start; at += writer->voice->hit_rate) {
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

static void write_drums(const TrackTextWriter *writer, const ImportPhrase *phrase, int indent)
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

static void write_phrase(const TrackTextWriter *writer, const ImportPhrase *phrase, int indent)
{
    FILE *out = writer->out;
    if (writer->voice->hit_rate) {
        write_drums(writer, phrase, indent);
        return;
    }
    const StepLayout layout = wend_steps_layout(phrase, &writer->spelling);
    fprintf(out, "%*s", indent, "");
    write_rate(writer, layout.rate);
    if (layout.gate) {
        fprintf(out, "\n%*sgate: %s", indent, "", wend_decimal(layout.gate / 100.0, 2).text);
    }
    fprintf(out, "\n%*ssteps: ", indent, "");
    wend_steps_write(out, phrase, &writer->spelling, &layout, indent + 2);
}

static void write_clip(const TrackTextWriter *writer, const ImportClip *clips, int32_t index)
{
    FILE *out = writer->out;
    const ImportClip *clip = &clips[index];
    const ImportPhrase *phrase = &clip->phrase;
    const int first = (int)(phrase->bars - writer->state->bars) + 1;
    fprintf(out, phrase->bar_count > 1 ? "      bars %d-%d:" : "      bar %d:", first,
            first + phrase->bar_count - 1);
    if (phrase->count == 0) {
        fputs(" {", out);
        write_rate(writer, length_of(phrase));
        fputs(writer->voice->hit_rate ? ", drums: {kick: .}}\n" : ", steps: .}\n", out);
    } else if (clip->original != index) {
        fprintf(out, " *phrase%d\n", clips[clip->original].anchor);
    } else {
        fprintf(out, clip->anchor ? " &phrase%d\n" : "\n", clip->anchor);
        write_phrase(writer, phrase, 8);
    }
}

// A phrase that comes again is written once, so that an edit changes it everywhere.
static void find_original(ImportState *state, ImportClip *clips, int32_t index)
{
    ImportClip *clip = &clips[index];
    clip->original = index;
    for (int32_t i = 0; i < index && clip->original == index && clip->phrase.count; i++) {
        if ((clips[i].anchor || state->anchor_count < MAX_ANCHORS) &&
            same_phrase(&clips[i].phrase, &clip->phrase)) {
            clips[i].anchor = clips[i].anchor ? clips[i].anchor : ++state->anchor_count;
            clip->original = i;
        }
    }
}

static void write_clips(const TrackTextWriter *writer, ImportPhrase rest, int32_t size)
{
    ImportState *state = writer->state;
    ImportClip *clips = PARSER_NEW(&state->parser, ImportClip, (size_t)(rest.bar_count / size + 1));
    int32_t count = 0;
    for (; clips && rest.bar_count > 0; count++) {
        clips[count].phrase = cut_phrase(&rest, (int32_t)(rest.bars - state->bars), size);
        find_original(state, clips, count);
    }
    fputs("    pick: order\n    clips:\n", writer->out);
    for (int32_t i = 0; i < count; i++) {
        write_clip(writer, clips, i);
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
static int32_t choose_velocity(const TrackTextWriter *writer)
{
    const ImportVoice *voice = writer->voice;
    size_t counts[VALUES] = {0};
    for (size_t i = 0; i < voice->count; i++) {
        counts[voice->chords[i].velocity]++;
    }
    int32_t best = 0;
    size_t least = SIZE_MAX;
    for (int32_t plain = VALUES - 1; plain > 0; plain--) {
        size_t cost = 0;
        for (int32_t velocity = 1; velocity < VALUES; velocity++) {
            const int32_t error = MIN(abs(velocity - plain), abs(velocity - plain - ACCENT));
            cost += counts[velocity] * (size_t)(voice->hit_rate ? error : velocity != plain);
        }
        best = cost < least ? plain : best;
        least = MIN(least, cost);
    }
    for (int32_t velocity = 1; voice->hit_rate && velocity < VALUES; velocity++) {
        writer->state->losses[LOSS_DRUM_VELOCITY] +=
            is_near_a_hit(velocity, best) ? 0 : counts[velocity];
    }
    return writer->spelling.leeway && !voice->hit_rate ? median(counts, voice->count) : best;
}

// The octave that has the middle of the voice among its steps.
static int32_t choose_octave(const ImportState *state, const ImportVoice *voice)
{
    size_t counts[VALUES] = {0};
    for (size_t i = 0; i < voice->count; i++) {
        counts[voice->chords[i].notes->key]++;
    }
    const int32_t above_root = median(counts, voice->count) - state->scale.root.key;
    return (int32_t)CLAMP(wend_floor_div(above_root, SEMITONES) - 1, MIN_OCTAVE, MAX_OCTAVE);
}

// A channel has one instrument, so a later voice with another is left to take a free channel.
static bool keeps_its_channel(const ImportState *state, const ImportVoice *voice)
{
    const PlayedNote *note = voice->chords->notes;
    const ImportVoice *first = state->voices;
    while (first->chords->notes->port_channel % 16 != note->port_channel % 16) {
        first++;
    }
    return wend_is_drum(note) || first->chords->notes->program == note->program;
}

static void write_instrument(const TrackTextWriter *writer, int32_t loudest)
{
    FILE *out = writer->out;
    const ImportVoice *voice = writer->voice;
    const PlayedNote *note = voice->chords->notes;
    if (note->program != UNSET && !wend_is_drum(note)) {
        fprintf(out, "    instrument: %s\n", wend_instrument_name(note->program + 1)->name);
    } else if (note->program > 0 && voice->hit_rate) {
        fprintf(out, "    instrument: %d\n", note->program + 1);
    }
    if (!voice->hit_rate && keeps_its_channel(writer->state, voice)) {
        fprintf(out, "    channel: %d\n", note->port_channel % 16 + 1);
    }
    if (note->pan != UNSET && note->pan != 64) {
        const double pan = (note->pan - 64) / (note->pan < 64 ? 64.0 : 63.0);
        fprintf(out, "    pan: %s\n", wend_decimal(pan, 2).text);
    }
    if (voice->volume > 0 && voice->volume < loudest) {
        const double ratio = (double)voice->volume / loudest; // a synth's gain is its square
        fprintf(out, "    volume: %s\n", wend_decimal(ratio * ratio, 4).text);
    }
    if (writer->spelling.velocity != DEFAULT_VELOCITY) {
        fprintf(out, "    velocity: %d\n", writer->spelling.velocity);
    }
}

// `loudest` is the MIDI volume that needs no `volume`.
static void write_track(ImportState *state, FILE *out, const ImportVoice *voice, int32_t loudest)
{
    TrackTextWriter writer = {state, out, voice, {.leeway = state->grid ? TIDY_LEEWAY : 0}};
    const bool drums = wend_is_drum(voice->chords->notes);
    const int32_t octave = drums ? DEFAULT_OCTAVE : choose_octave(state, voice);
    writer.spelling.velocity = choose_velocity(&writer);
    wend_spell_keys(&writer.spelling, drums ? NULL : &state->scale, octave);

    fputs("  ", out);
    wend_write_name(out, voice->name);
    fputs(":\n", out);
    write_instrument(&writer, loudest);
    if (octave != DEFAULT_OCTAVE) {
        fprintf(out, "    octave: %d\n", octave);
    }
    if (voice->hit_rate != 0 && voice->hit_rate != BEAT / 4) {
        fputs("    ", out);
        write_rate(&writer, voice->hit_rate);
        fputc('\n', out);
    }
    const ImportPhrase loop = shortest_loop(state, voice);
    if (loop.bar_count <= (voice->hit_rate ? HIT_CLIP_BARS : LONGEST_SINGLE_CLIP)) {
        write_phrase(&writer, &loop, 4);
    } else {
        write_clips(&writer, loop, voice->hit_rate ? HIT_CLIP_BARS : STEP_CLIP_BARS);
    }
}

void wend_import_write(ImportState *state, FILE *out)
{
    write_head(state, out);
    write_sections(state, out);
    int32_t loudest = MIDI_DEFAULT_VOLUME;
    for (int32_t i = 0; i < state->voice_count; i++) {
        loudest = MAX(loudest, state->voices[i].volume);
    }
    fputs("\ntracks:\n", out);
    for (int32_t i = 0; i < state->voice_count && ftell(out) <= MAX_FILE_BYTES; i++) {
        fputs(i ? "\n" : "", out);
        write_track(state, out, &state->voices[i], loudest);
    }
}
