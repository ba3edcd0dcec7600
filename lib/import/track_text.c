#include "import/track_text.h"

#include "base/decimal.h"
#include "base/random.h"
#include "import/lanes.h"
#include "import/names.h"
#include "import/step_text.h"
#include "load/file.h"
#include "midi/message.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_VELOCITY = 96,
    DEFAULT_OCTAVE = 4,
    VALUES = 128,
    MOST_ROOMY_BARS = 512,
    MOST_NAMES_IN_CONDITION = 16, // which keeps it within a song's limit
};

typedef struct TrackTextWriter {
    ImportState *state;
    FILE *out;
    const ImportVoice *voice;
    const ImportChannel *channel;
    int32_t loudest; // the CC 7 that stands for `volume: 1`
    StepSpelling spelling;
} TrackTextWriter;

const char *wend_import_keep_text(ImportState *state, MemoryFile *memory)
{
    char *text = wend_memory_file_close(memory);
    const char *kept = NULL;
    if (wend_require_memory(&state->parser, text != NULL) && text) {
        kept = wend_parser_string(&state->parser, (Text){text, text + memory->length, NULL});
    }
    free(text);
    return kept ? kept : "";
}

void wend_write_indented(FILE *out, const char *text, int indent)
{
    while (*text) {
        const size_t line = strcspn(text, "\n");
        const int length = (int)line - (line > 0 && text[line - 1] == ' ');
        fprintf(out, "%*s%.*s\n", indent, "", length, text);
        text += line + (text[line] != '\0');
    }
}

static bool same_chord(const ImportChord *a, const ImportChord *b, Tick shift)
{
    bool same = a->start + shift == b->start && a->count == b->count;
    for (int32_t i = 0; same && i < a->count; i++) {
        const PlayedNote *x = &a->notes[i];
        const PlayedNote *y = &b->notes[i];
        same = x->key == y->key && x->velocity == y->velocity && x->start + shift == y->start &&
               x->end + shift == y->end;
    }
    return same;
}

// The fewest bars that give the whole phrase when they repeat.
static ImportPhrase shortest_loop(ImportPhrase whole)
{
    for (int32_t bars = 1; 2 * bars <= whole.bar_count; bars++) {
        const size_t repeats = (size_t)(whole.bar_count / bars);
        const size_t count = whole.count / repeats;
        const Tick end = whole.bars[bars].start;
        bool loops = whole.bar_count % bars == 0 && whole.count % repeats == 0;
        for (size_t i = count; loops && i < whole.count; i++) {
            loops = same_chord(&whole.chords[i - count], &whole.chords[i], end - whole.bars->start);
        }
        if (loops) {
            return (ImportPhrase){whole.bars, bars, whole.chords, count};
        }
    }
    return whole;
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
    fputc('\n', writer->out);
}

static int compare_by_drum(const void *a, const void *b)
{
    const ImportChord *first = a;
    const ImportChord *second = b;
    const int by_key = wend_compare(first->notes->key, second->notes->key);
    return by_key ? by_key : wend_compare(first->start, second->start);
}

// This and write_steps() return the clip's rate.
static Tick write_drums(const TrackTextWriter *writer, ImportPhrase phrase)
{
    ImportPhrase lines[KEY_COUNT] = {{0}};
    char labels[KEY_COUNT][32];
    size_t count = 0;
    int width = 0;
    qsort(phrase.chords, phrase.count, sizeof *phrase.chords, compare_by_drum);
    for (size_t first = 0, next = 0; first < phrase.count; first = next) {
        const int32_t key = phrase.chords[first].notes->key;
        const char *name = wend_import_drum_name(key);
        while (next < phrase.count && phrase.chords[next].notes->key == key) {
            next++;
        }
        const int length = name ? snprintf(labels[count], sizeof *labels, "%s:", name)
                                : snprintf(labels[count], sizeof *labels, "%d:", key);
        width = MAX(width, length);
        lines[count++] = shortest_loop(
            (ImportPhrase){phrase.bars, phrase.bar_count, &phrase.chords[first], next - first});
    }
    const StepLayout layout = wend_steps_layout(lines, count, &writer->spelling);
    if (layout.rate != BEAT / 4) {
        write_rate(writer, layout.rate);
    }
    fputs("drums:\n", writer->out);
    for (size_t i = 0; i < count; i++) {
        fprintf(writer->out, "  %-*s ", width, labels[i]);
        wend_steps_write(writer->out, &lines[i], &writer->spelling, layout, 4);
    }
    return layout.rate;
}

static Tick write_steps(const TrackTextWriter *writer, ImportPhrase phrase)
{
    phrase = shortest_loop(phrase);
    const StepLayout layout = wend_steps_layout(&phrase, 1, &writer->spelling);
    write_rate(writer, layout.rate);
    if (layout.gate) {
        fprintf(writer->out, "gate: %s\n", wend_decimal(layout.gate / 100.0, 2).text);
    }
    fputs("steps: ", writer->out);
    wend_steps_write(writer->out, &phrase, &writer->spelling, layout, 2);
    return layout.rate;
}

// Whether a key of the track stands for the lane. On a shared channel `volume` would scale
// velocities, and so change the sound.
static bool has_own_key(const TrackTextWriter *writer, const ImportLane *lane)
{
    const int controller = lane->values->controller;
    return lane->count == 1 &&
           (controller == MIDI_CONTROL_PAN || controller == MIDI_CONTROL_REVERB ||
            (controller == MIDI_CONTROL_VOLUME && !writer->voice->shares_channel));
}

// Null if it is as loud as the loudest, and stays so.
static const ImportLane *volume_lane(const TrackTextWriter *writer)
{
    static const SmfChange usual = {.controller = MIDI_CONTROL_VOLUME,
                                    .value = MIDI_DEFAULT_VOLUME};
    static const ImportLane unset = {&usual, 1};
    const ImportLane *lane = wend_channel_lane(writer->channel, MIDI_CONTROL_VOLUME);
    lane = lane ? lane : &unset;
    return lane->count == 1 && lane->values->value == writer->loudest ? NULL : lane;
}

static void write_lane(const TrackTextWriter *writer, const ImportLane *lane,
                       const ImportSection *section, Tick rate)
{
    const int controller = lane->values->controller;
    LaneFormat format = {rate, 1, 0, 4};
    if (controller == CONTROL_BEND) {
        format =
            (LaneFormat){rate, (double)SEMITONE_BEND * MAX(writer->channel->bend_range, 1), 4, 4};
        fputs("  bend:", writer->out);
    } else if (controller == CONTROL_PRESSURE) {
        fputs("  pressure:", writer->out);
    } else if (controller >= CONTROL_NRPN) {
        fprintf(writer->out, "  nrpn %d:", controller - CONTROL_NRPN);
    } else {
        format.unit =
            controller == MIDI_CONTROL_VOLUME ? (double)writer->loudest / MIDI_DEFAULT_VOLUME : 1;
        fprintf(writer->out, "  %d:", controller);
    }
    wend_lane_write(writer->state, writer->out, lane, section, format);
}

static void write_lanes(const TrackTextWriter *writer, const ImportSection *section, Tick rate)
{
    const char *heading = "cc:\n";
    for (int32_t i = -1; i < writer->channel->lane_count; i++) {
        const ImportLane *lane = i < 0 ? volume_lane(writer) : &writer->channel->lanes[i];
        if (lane && !has_own_key(writer, lane) &&
            (i < 0 || lane->values->controller != MIDI_CONTROL_VOLUME)) {
            fputs(heading, writer->out);
            heading = "";
            write_lane(writer, lane, section, rate);
        }
    }
}

static void write_clip(const TrackTextWriter *writer, const ImportSection *section,
                       ImportPhrase phrase)
{
    Tick rate = section->bars[1].start - section->bars->start;
    if (phrase.count > 0) {
        rate = (writer->spelling.hits ? write_drums : write_steps)(writer, phrase);
    } else {
        write_rate(writer, rate);
        fputs(writer->spelling.hits ? "drums: {kick: .}\n" : "steps: .\n", writer->out);
    }
    if (writer->channel->moves) {
        write_lanes(writer, section, rate);
    }
}

static void find_model(ClipText *clips, int32_t index)
{
    ClipText *clip = &clips[index];
    clip->hash = clip->text ? wend_hash_text(0, clip->text, strlen(clip->text)) : 0;
    for (const ClipText *other = clips; other->hash != clip->hash || !other->text != !clip->text ||
                                        (clip->text && strcmp(other->text, clip->text) != 0);
         other++) {
        clip->model++;
    }
}

// A section with no notes still needs a clip while lanes move under the notes before it.
static size_t make_clips(TrackTextWriter *writer, ClipText *clips)
{
    ImportState *state = writer->state;
    const ImportVoice *voice = writer->voice;
    const Tick ringing = wend_channel_lane(writer->channel, MIDI_CONTROL_SUSTAIN) ? WHOLE_NOTE : 0;
    Tick sounds_until = 0;
    size_t next = 0;
    size_t bytes = 0;
    for (int32_t i = 0; i < state->section_count; i++) {
        const ImportSection *section = &state->sections[i];
        const bool has_lanes =
            writer->channel->moves && (voice->leads_channel || sounds_until > section->bars->start);
        ImportPhrase phrase = {section->bars, section->bar_count, &voice->chords[next], 0};
        for (; next < voice->count && voice->chords[next].start < wend_section_end(section);
             next++) {
            sounds_until = MAX(sounds_until, voice->chords[next].end + ringing);
            phrase.count++;
        }
        MemoryFile memory;
        if (phrase.count > 0 || has_lanes) {
            writer->out = wend_memory_file_open(&memory);
            if (writer->out) {
                write_clip(writer, section, phrase);
            }
            clips[i].text = wend_import_keep_text(state, &memory);
        }
        find_model(clips, i);
        bytes += clips[i].text && clips[i].model == i ? strlen(clips[i].text) : 0;
    }
    return bytes;
}

static int32_t median(const size_t counts[VALUES], size_t total)
{
    int32_t value = 0;
    for (size_t below = counts[0]; 2 * below < total; below += counts[value]) {
        value++;
    }
    return value;
}

// The commonest, which for hits may be that of their accents. Quantized steps take the middle one.
static int32_t choose_velocity(const TrackTextWriter *writer)
{
    size_t counts[VALUES + ACCENT] = {0};
    size_t total = 0;
    for (const ImportChord *chord = writer->voice->chords;
         chord < writer->voice->chords + writer->voice->count; chord++) {
        for (int32_t i = 0; i < chord->count; i++, total++) {
            counts[chord->notes[i].velocity]++;
        }
    }
    int32_t best = 1;
    size_t most = 0;
    for (int32_t plain = 1; plain < VALUES; plain++) {
        const size_t unmarked =
            counts[plain] + (writer->spelling.hits ? counts[plain + ACCENT] : 0);
        best = counts[plain] && unmarked > most ? plain : best;
        most = counts[plain] ? MAX(most, unmarked) : most;
    }
    return writer->spelling.quantized && !writer->spelling.hits ? median(counts, total) : best;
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

// On a channel with several patches, each track names its own in full.
static void write_patch(const TrackTextWriter *writer)
{
    FILE *out = writer->out;
    const ImportVoice *voice = writer->voice;
    const PlayedNote *note = voice->chords->notes;
    const int32_t instrument = MAX(note->program, 0) + 1;
    if (note->drum && (instrument > 1 || voice->mixes_patches)) {
        fprintf(out, "instrument: %d\n", instrument);
    } else if (!note->drum && (note->program != UNSET || voice->mixes_patches)) {
        fprintf(out, "instrument: %s\n", wend_instrument_name(instrument)->name);
    }
    bool has_banks = false;
    for (int32_t i = 0; i < writer->state->voice_count; i++) {
        const ImportVoice *other = &writer->state->voices[i];
        has_banks |= other->channel == voice->channel && other->chords->notes->bank != 0;
    }
    if (has_banks) {
        fprintf(out, "bank: %d %d\n", note->bank >> 7, note->bank & 0x7F);
    }
    if (!note->drum) {
        fprintf(out, "channel: %d\n", voice->channel + 1);
    }
    if (wend_channel_lane(writer->channel, CONTROL_BEND)) {
        fprintf(out, "bend_range: %d\n", MAX(writer->channel->bend_range, 1));
    }
}

static void write_levels(const TrackTextWriter *writer)
{
    FILE *out = writer->out;
    const ImportLane *pan = wend_channel_lane(writer->channel, MIDI_CONTROL_PAN);
    const ImportLane *reverb = wend_channel_lane(writer->channel, MIDI_CONTROL_REVERB);
    const ImportLane *volume = volume_lane(writer);
    if (pan && has_own_key(writer, pan)) {
        const int32_t right = pan->values->value - 64;
        fprintf(out, "pan: %s\n", wend_decimal(right / (right < 0 ? 64.0 : 63.0), 2).text);
    }
    if (reverb && has_own_key(writer, reverb)) {
        fprintf(out, "reverb: %s\n", wend_decimal(reverb->values->value / 127.0, 3).text);
    }
    if (volume && has_own_key(writer, volume)) {
        const double ratio = (double)volume->values->value / writer->loudest;
        // A synth's gain is its square.
        fprintf(out, "volume: %s\n", wend_decimal(ratio * ratio, 4).text);
    }
    if (!writer->channel->moves) {
        write_lanes(writer, writer->state->sections, BEAT);
    }
    if (writer->spelling.velocity != DEFAULT_VELOCITY) {
        fprintf(out, "velocity: %d\n", writer->spelling.velocity);
    }
}

static const char *make_keys(TrackTextWriter *writer)
{
    ImportState *state = writer->state;
    const int32_t octave =
        writer->spelling.hits ? DEFAULT_OCTAVE : choose_octave(state, writer->voice);
    writer->spelling.velocity = choose_velocity(writer);
    wend_spell_keys(&writer->spelling, &state->scale, octave);
    MemoryFile memory;
    writer->out = wend_memory_file_open(&memory);
    if (writer->out) {
        write_patch(writer);
        write_levels(writer);
        if (octave != DEFAULT_OCTAVE) {
            fprintf(writer->out, "octave: %d\n", octave);
        }
    }
    return wend_import_keep_text(state, &memory);
}

// `volume` ends at 1, which is a CC 7 of 100. Scaling all to a louder one keeps their balance.
static int32_t find_loudest(const ImportState *state)
{
    int32_t loudest = MIDI_DEFAULT_VOLUME;
    for (int i = 0; i < PORT_CHANNELS; i++) {
        const ImportLane *lane = wend_channel_lane(&state->channels[i], MIDI_CONTROL_VOLUME);
        for (size_t value = 0; lane && value < lane->count; value++) {
            loudest = MAX(loudest, lane->values[value].value);
        }
    }
    return loudest;
}

const TrackText *wend_import_tracks(ImportState *state)
{
    TrackText *tracks = PARSER_NEW(&state->parser, TrackText, (size_t)state->voice_count);
    const int32_t loudest = find_loudest(state);
    size_t bytes = 0;
    for (int32_t i = 0; i < state->voice_count && state->parser.status == WEND_OK; i++) {
        const PlayedNote *note = state->voices[i].chords->notes;
        TrackTextWriter writer = {.state = state,
                                  .voice = &state->voices[i],
                                  .channel = &state->channels[note->port_channel],
                                  .loudest = loudest,
                                  .spelling = {.quantized = state->grid,
                                               .hits = note->drum,
                                               .compact = state->bar_count > MOST_ROOMY_BARS,
                                               .losses = state->losses}};
        tracks[i].keys = make_keys(&writer);
        tracks[i].clips = PARSER_NEW(&state->parser, ClipText, (size_t)state->section_count);
        bytes += tracks[i].clips ? make_clips(&writer, tracks[i].clips) : 0;
        if (bytes > MAX_FILE_BYTES) {
            wend_import_report(state, WEND_ERROR_INPUT,
                               "it cannot be made a song: that would be past the limit of %d MB",
                               MAX_FILE_MEGABYTES);
        }
    }
    return state->parser.status ? NULL : tracks;
}

static void write_listed_clip(FILE *out, const char *const *names, size_t count, const char *text)
{
    fprintf(out, "      %s:\n        when: section %s", *names, count > 1 ? "in [" : "== ");
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s", i ? ", " : "", names[i]);
    }
    fputs(count > 1 ? "]\n" : "\n", out);
    wend_write_indented(out, text, 8);
}

// A clip that comes again is written once, so that an edit changes it everywhere.
static void write_clip_for_sections(FILE *out, const ImportState *state, const ClipText *clips,
                                    int32_t model)
{
    const char *names[MOST_NAMES_IN_CONDITION];
    size_t count = 0;
    for (int32_t i = model; i < state->section_count; i++) {
        if (clips[i].model == model && state->sections[i].model == i) {
            names[count++] = state->sections[i].name;
        }
        if (count == COUNT_OF(names) || (count > 0 && i == state->section_count - 1)) {
            write_listed_clip(out, names, count, clips[model].text);
            count = 0;
        }
    }
}

void wend_track_write(FILE *out, const ImportState *state, const TrackText *track)
{
    bool has_one_clip = true;
    for (int32_t i = 0; i < state->section_count; i++) {
        has_one_clip &= track->clips[i].model == 0;
    }
    wend_write_indented(out, track->keys, 4);
    if (has_one_clip) {
        wend_write_indented(out, track->clips->text, 4);
        return;
    }
    fputs("    clips:\n", out);
    for (int32_t i = 0; i < state->section_count; i++) {
        if (track->clips[i].text && track->clips[i].model == i) {
            write_clip_for_sections(out, state, track->clips, i);
        }
    }
}
