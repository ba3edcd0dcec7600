// Writing a save. The performer is only held for as long as it takes to copy its items.
#include "engine/save.h"

#include "engine/state.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_ROOM = 4096, // items
};

typedef struct Item {
    enum {
        HEADING,
        WHOLE,
        REAL,
        WORDS
    } kind;
    union {
        const char *text; // in the code, or in a batch that only the control thread frees
        int64_t whole;
        double real;
    };
} Item;

typedef struct SaveWriter {
    ArchiveCodec codec;
    Item *items;
    size_t room;
    size_t count; // it may pass the room, and then says how much is needed
    const WendSong *song;
} SaveWriter;

static void note(ArchiveCodec *codec, Item item)
{
    SaveWriter *writer = (SaveWriter *)codec;
    if (writer->count < writer->room) {
        writer->items[writer->count] = item;
    }
    writer->count++;
}

static void note_heading(ArchiveCodec *codec, const char *name)
{
    note(codec, (Item){HEADING, .text = name});
}

static int64_t note_whole(ArchiveCodec *codec, int64_t value, int64_t low, int64_t high)
{
    note(codec, (Item){WHOLE, .whole = CLAMP(value, low, high)});
    return value;
}

static double note_real(ArchiveCodec *codec, double value, double low, double high)
{
    note(codec, (Item){REAL, .real = CLAMP(value, low, high)});
    return value;
}

static const Command *note_command(ArchiveCodec *codec, const Command *command, Verb verb)
{
    (void)verb;
    note(codec, (Item){WORDS, .text = command ? command->text : "-"});
    return command;
}

// False if there is no memory.
static bool copy_items(WendEngine *engine, SaveWriter *writer)
{
    for (writer->count = FIRST_ROOM; writer->count > writer->room;) {
        free(writer->items);
        writer->room = 2 * writer->count;
        writer->count = 0;
        writer->items = calloc(writer->room, sizeof *writer->items);
        if (!writer->items) {
            return false;
        }
        while (!take_performer(engine)) {
            sched_yield();
        }
        const Instant now = wend_performer_mark_position(&engine->performer);
        wend_serialize_deck(engine->performer.deck, &(Archive){&writer->codec, false, now, now});
        writer->song = engine->performer.deck->context.song;
        leave_performer(engine);
    }
    return true;
}

static void put_item(FILE *out, const Item *item)
{
    uint64_t bits = 0;
    if (item->kind == HEADING || item->kind == WORDS) {
        fprintf(out, "%c%s", item->kind == HEADING ? '\n' : ' ', item->text);
    } else if (item->kind == WHOLE || item->real == floor(item->real)) {
        fprintf(out, " %" PRId64, item->kind == WHOLE ? item->whole : (int64_t)item->real);
    } else {
        memcpy(&bits, &item->real, sizeof bits);
        fprintf(out, " x%016" PRIx64, bits);
    }
}

// Null if there is no memory.
static char *write_items(const SaveWriter *writer)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        return NULL;
    }
    char checksum[17];
    const int head = fprintf(out, SAVE_MARK " %d %16s", SAVE_VERSION, "");
    fprintf(out, "\nsong %016" PRIx64 " %016" PRIx64, writer->song->fingerprint,
            writer->song->info.seed);
    for (size_t i = 0; i < writer->count; i++) {
        put_item(out, &writer->items[i]);
    }
    const bool whole = fputc('\n', out) != EOF && !ferror(out);
    if (fclose(out) != 0 || !whole || !text) {
        free(text);
        return NULL;
    }
    snprintf(checksum, sizeof checksum, "%016" PRIx64,
             wend_save_checksum((Text){text + head, text + length, NULL}));
    memcpy(text + head - strlen(checksum), checksum, sizeof checksum - 1);
    return text;
}

WendStatus wend_engine_save(WendEngine *engine, char **save, WendDiagnostics *diagnostics)
{
    SaveWriter writer = {.codec = {note_heading, note_whole, note_real, note_command, NULL}};
    wend_mutex_lock(&engine->control);
    *save = copy_items(engine, &writer) ? write_items(&writer) : NULL;
    wend_mutex_unlock(&engine->control);
    free(writer.items);
    return *save ? WEND_OK : wend_report_no_memory(diagnostics);
}
