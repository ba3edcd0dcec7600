#include "save/writer.h"

#include "platform/file.h"
#include "save/format.h"

#include <inttypes.h>
#include <string.h>

typedef struct SaveWriter {
    FILE *out;
    Instant now;
    const CopiedField *groups[MAX_GROUP_DEPTH]; // that are open, the outermost first
    size_t depth;
    bool line_begun; // for the innermost
} SaveWriter;

// As one word, in which nothing can be taken for a separator or for SAVE_NONE.
static void write_text(FILE *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at <= ' ' || strchr("%/=", *at) || strcmp(text, SAVE_NONE) == 0) {
            fprintf(out, "%%%02x", (unsigned char)*at);
        } else {
            fputc(*at, out);
        }
    }
}

// A fraction is written as its bits, which is exact in any locale.
static void write_real(FILE *out, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (value == floor(value) && fabs(value) < 0x1p53) {
        fprintf(out, "%" PRId64, (int64_t)value);
    } else {
        fprintf(out, "x%016" PRIx64, bits);
    }
}

static void write_time(FILE *out, int64_t time, int64_t now)
{
    fprintf(out, "%" PRId64, CLAMP(time - now, -LONGEST_RAMP, LONGEST_RAMP));
}

static void begin_line(SaveWriter *writer)
{
    for (size_t i = 0; i < writer->depth; i++) {
        const CopiedField *group = writer->groups[i];
        fprintf(writer->out, "%c%s", i == 0 ? '\n' : '/', group->name);
        if (group->kind == GROUP_NUMBERED) {
            fprintf(writer->out, "/%" PRId64, group->value.integer);
        } else if (group->value.text) {
            fputc('/', writer->out);
            write_text(writer->out, group->value.text);
        }
    }
    writer->line_begun = true;
}

// Returns the file, for the value.
static FILE *write_name(SaveWriter *writer, const char *name)
{
    if (!writer->line_begun) {
        begin_line(writer);
    }
    fputc(' ', writer->out);
    write_text(writer->out, name);
    fputc('=', writer->out);
    return writer->out;
}

static void write_field(SaveWriter *writer, const CopiedField *field)
{
    const FieldValue value = field->value;
    switch (field->kind) {
    case FIELD_INTEGER:
        fprintf(write_name(writer, field->name), "%" PRId64, value.integer);
        return;
    case FIELD_REAL:
        write_real(write_name(writer, field->name), value.real);
        return;
    case FIELD_NAME:
    case FIELD_COMMAND:
        fputs(value.text ? "" : SAVE_NONE, write_name(writer, field->name));
        write_text(writer->out, value.text ? value.text : "");
        return;
    case FIELD_TICKS:
        write_time(write_name(writer, field->name), value.integer, writer->now.tick);
        return;
    case FIELD_MICROS:
        write_time(write_name(writer, field->name), value.integer, writer->now.micros);
        return;
    case GROUP_NAMED:
    case GROUP_NUMBERED:
        writer->groups[writer->depth++] = field;
        break;
    case GROUP_END:
        writer->depth--;
        break;
    }
    writer->line_begun = false;
}

char *wend_save_write(const Snapshot *snapshot)
{
    MemoryFile memory;
    SaveWriter writer = {.now = snapshot->now};
    if (snapshot->count > snapshot->capacity || !(writer.out = wend_memory_file_open(&memory))) {
        return NULL;
    }
    char checksum[17];
    const int head = fprintf(writer.out, SAVE_MARK " %d %16s", SAVE_VERSION, "");
    fprintf(writer.out, "\nsong %016" PRIx64 " %016" PRIx64, snapshot->song->fingerprint,
            snapshot->song->info.seed);
    for (size_t i = 0; i < snapshot->count; i++) { // the position first
        write_field(&writer, &snapshot->fields[(snapshot->state_count + i) % snapshot->count]);
    }
    fputc('\n', writer.out);
    char *text = wend_memory_file_close(&memory);
    if (text) {
        snprintf(checksum, sizeof checksum, "%016" PRIx64,
                 wend_save_checksum((Text){text + head, text + memory.length, NULL}));
        memcpy(text + head - strlen(checksum), checksum, sizeof checksum - 1);
    }
    return text;
}
