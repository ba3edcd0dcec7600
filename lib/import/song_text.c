#include "import/song_text.h"

#include "base/decimal.h"
#include "import/chord_text.h"
#include "import/lanes.h"
#include "import/names.h"
#include "import/track_text.h"

#include <string.h>

enum {
    SECTION_NAME_SIZE = 48,
    ALPHABET = 26,
    FORM_ROW = 16, // sections
};

typedef struct SectionName {
    char text[SECTION_NAME_SIZE];
} SectionName;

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
    fprintf(out, "tempo: %s\nmeter: %d/%d\nscale: %s\n",
            wend_decimal((double)state->tempos.values->value / ONE_BPM, 3).text,
            state->bars->meter.count, state->bars->meter.unit, state->scale.name);
    if (state->swing_unit) {
        fprintf(out, "swing: %d%s\n", state->swing, state->swing_unit == BEAT / 2 ? " at 1/8" : "");
    }
}

static void write_section(ImportState *state, FILE *out, const ImportSection *section,
                          const BarHarmony *harmony)
{
    const WendMeter meter = section->bars->meter;
    fprintf(out, "bars: %d\n", section->bar_count);
    if (meter.count != state->bars->meter.count || meter.unit != state->bars->meter.unit) {
        fprintf(out, "meter: %d/%d\n", meter.count, meter.unit);
    }
    if (wend_lane_differs(&state->tempos, section, state->tempos.values->value)) {
        fputs("tempo:", out);
        wend_lane_write(state, out, &state->tempos, section, (LaneFormat){BEAT, ONE_BPM, 3, 2});
    }
    if (harmony) {
        fputs("chords: ", out);
        wend_chords_write(out, state, harmony, section);
        fputc('\n', out);
    }
    fputs(state->holds_across ? "cut: false\n" : "", out);
}

static bool same_clips(const ImportState *state, const TrackText *tracks, int32_t a, int32_t b)
{
    int32_t i = 0;
    while (i < state->voice_count && tracks[i].clips[a].model == tracks[i].clips[b].model) {
        i++;
    }
    return i == state->voice_count;
}

// A marker names its section. The others are A, B, C, and after Z, A2.
static const char *new_name(ImportState *state, const ImportSection *section, int32_t *letters)
{
    const char *marker = wend_import_name(state, section->bars->marker);
    SectionName name = name_section(marker, (int32_t)(section->bars - state->bars) + 1);
    if (*marker == '\0') {
        snprintf(name.text, sizeof name.text, *letters < ALPHABET ? "%c" : "%c%d",
                 'A' + *letters % ALPHABET, *letters / ALPHABET + 1);
        ++*letters;
    }
    return wend_parser_string(&state->parser, (Text){name.text, strchr(name.text, '\0'), NULL});
}

// Gives each section its keys, in `texts`. One that comes back unchanged keeps its name.
static void make_sections(ImportState *state, const TrackText *tracks, const char **texts)
{
    const BarHarmony *harmony = wend_import_harmony(state);
    int32_t letters = 0;
    for (int32_t i = 0; i < state->section_count && state->parser.status == WEND_OK; i++) {
        ImportSection *section = &state->sections[i];
        MemoryFile memory;
        if (wend_memory_file_open(&memory)) {
            write_section(state, memory.file, section, harmony);
        }
        texts[i] = wend_import_keep_text(state, &memory);
        section->model = section->bars->marker.at ? i : 0;
        while (section->model < i && (strcmp(texts[section->model], texts[i]) != 0 ||
                                      !same_clips(state, tracks, section->model, i))) {
            section->model++;
        }
        section->name = section->model < i ? state->sections[section->model].name
                                           : new_name(state, section, &letters);
    }
}

static void write_form(const ImportState *state, FILE *out, const char *const *texts)
{
    fputs("form:", out);
    for (int32_t i = 0; i < state->section_count; i++) {
        fprintf(out, "%s%s%s", i > 0 && i % FORM_ROW == 0 ? "\n  " : " ",
                i > 0 && i == state->loop_section ? "(" : "", state->sections[i].name);
    }
    fprintf(out, "%s loop\n\nsections:\n", state->loop_section ? ")" : "");
    for (int32_t i = 0; i < state->section_count; i++) {
        if (state->sections[i].model == i) {
            fprintf(out, "  %s:\n", state->sections[i].name);
            wend_write_indented(out, texts[i], 4);
        }
    }
}

void wend_import_write(ImportState *state, FILE *out)
{
    write_head(state, out);
    const TrackText *tracks = wend_import_tracks(state);
    const char **texts = PARSER_NEW(&state->parser, const char *, (size_t)state->section_count);
    if (!tracks || !texts) {
        return;
    }
    make_sections(state, tracks, texts);
    if (state->parser.status) {
        return;
    }
    write_form(state, out, texts);
    fputs("\ntracks:\n", out);
    for (int32_t i = 0; i < state->voice_count; i++) {
        fputs(i ? "\n  " : "  ", out);
        wend_write_name(out, state->voices[i].name);
        fputs(":\n", out);
        wend_track_write(out, state, &tracks[i]);
    }
}
