// The song as YAML: its opening keys, a section for each change of tempo or meter, and its tracks.
#include "base/decimal.h"
#include "import/names.h"
#include "import/track_text.h"
#include "load/file.h"
#include "midi/message.h"
#include "platform/file.h"

#include <string.h>

enum {
    MAX_SECTIONS = 1000,
    SECTION_NAME_SIZE = 48,
};

typedef struct SectionName {
    char text[SECTION_NAME_SIZE];
} SectionName;

static bool same_meter(const Bar *a, const Bar *b)
{
    return a->meter.count == b->meter.count && a->meter.unit == b->meter.unit;
}

static bool starts_section(const Bar *bar)
{
    return bar->marker.at || bar->tempo != bar[-1].tempo || !same_meter(bar, bar - 1);
}

static Decimal bpm_of(const Bar *bar)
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
static void write_section(Score *score, FILE *out, int32_t first, int32_t end)
{
    const Bar *bar = &score->bars[first];
    fprintf(out, "  %s: {", name_section(wend_import_name(score, bar->marker), first + 1).text);
    if (end < score->bar_count) {
        fprintf(out, "bars: %d, ", end - first);
    }
    if (bar->tempo != score->bars->tempo) {
        fprintf(out, "tempo: %s, ", bpm_of(bar).text);
    }
    if (!same_meter(bar, score->bars)) {
        fprintf(out, "meter: %d/%d, ", bar->meter.count, bar->meter.unit);
    }
    fputs("restart: false}\n", out);
}

static void write_sections(Score *score, FILE *out)
{
    int32_t count = 0;
    int32_t first = 0;
    for (int32_t bar = 1; bar < score->bar_count; bar++) {
        if (starts_section(&score->bars[bar]) && count + 1 == MAX_SECTIONS) {
            score->losses[LOSS_SECTION]++;
        } else if (starts_section(&score->bars[bar])) {
            fputs(count++ ? "" : "\nsections:\n", out);
            write_section(score, out, first, bar);
            first = bar;
        }
    }
    if (count > 0) {
        write_section(score, out, first, score->bar_count);
    }
}

// The file's own name, without its folder or ending.
static Text stem_of(const char *path)
{
    const char *name = path + wend_path_folder_length(path);
    const char *dot = strrchr(name, '.');
    return (Text){name, dot ? dot : strchr(name, '\0'), NULL};
}

static void write_head(Score *score, FILE *out)
{
    const char *title = wend_import_name(score, score->title);
    title = *title || !score->file ? title : wend_import_name(score, stem_of(score->file));
    fprintf(out, "# Imported from a MIDI file. --bars %d plays it once through.\n",
            score->bar_count);
    if (*title) {
        fputs("title: ", out);
        wend_write_name(out, title);
        fputc('\n', out);
    }
    fprintf(out, "tempo: %s\nmeter: %d/%d\nscale: %s\n", bpm_of(score->bars).text,
            score->bars->meter.count, score->bars->meter.unit, score->scale.name);
    if (score->swing_unit) {
        fprintf(out, "swing: %d%s\n", score->swing, score->swing_unit == BEAT / 2 ? " at 1/8" : "");
    }
}

void wend_import_write(Score *score, FILE *out)
{
    write_head(score, out);
    write_sections(score, out);
    int32_t loudest = MIDI_DEFAULT_VOLUME;
    for (int32_t i = 0; i < score->line_count; i++) {
        loudest = MAX(loudest, score->lines[i].volume);
    }
    fputs("\ntracks:\n", out);
    for (int32_t i = 0; i < score->line_count && ftell(out) <= MAX_FILE_BYTES; i++) {
        fputs(i ? "\n" : "", out);
        wend_import_write_track(score, out, &score->lines[i], loudest);
    }
}
