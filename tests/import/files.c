#include "files.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Message {
    int time;
    uint8_t bytes[3];
} Message;

static char messages[8192];

static void put(File *file, int byte)
{
    if (file->length == sizeof file->bytes) {
        ck_abort_msg("the file is too long");
    }
    file->bytes[file->length++] = (uint8_t)byte;
}

static void close_chunk(File *file, size_t start)
{
    file->bytes[start - 2] = (uint8_t)((file->length - start) >> 8);
    file->bytes[start - 1] = (uint8_t)(file->length - start);
}

void file_add(File *file, const char *notation)
{
    size_t chunk = 0;
    for (const char *at = notation; *at; at++) {
        if (*at == '\'') {
            while (*++at != '\'') {
                put(file, *at);
            }
        } else if (*at == '{') {
            file_add(file, "00 00 00 00");
            chunk = file->length;
        } else if (*at == '}') {
            close_chunk(file, chunk);
        } else if (*at != ' ') {
            put(file, (int)strtol((char[]){at[0], at[1], '\0'}, NULL, 16));
            at++;
        }
    }
}

static int compare_messages(const void *a, const void *b)
{
    const Message *first = a;
    const Message *second = b;
    return first->time != second->time ? first->time - second->time
                                       : first->bytes[0] - second->bytes[0];
}

void file_of_notes(File *file, int division, const char *opening, const FileNote *notes,
                   size_t count)
{
    Message *list = calloc(2 * count, sizeof *list);
    ck_assert_ptr_nonnull(list);
    for (size_t i = 0; i < 2 * count; i++) {
        const FileNote *note = &notes[i / 2];
        const int status = (i % 2 ? 0x80 : 0x90) + note->channel;
        list[i] = (Message){note->start + (i % 2 ? note->length : 0),
                            {(uint8_t)status, (uint8_t)note->key, (uint8_t)note->velocity}};
    }
    qsort(list, 2 * count, sizeof *list, compare_messages);
    file->length = 0;
    file_add(file, "'MThd' 00000006 0000 0001");
    put(file, division >> 8);
    put(file, division);
    file_add(file, "'MTrk' 00000000");
    const size_t start = file->length;
    file_add(file, opening);
    for (size_t i = 0; i < 2 * count; i++) {
        const int delta = list[i].time - (i ? list[i - 1].time : 0);
        for (int shift = 21; shift >= 0; shift -= 7) {
            if (shift == 0 || delta >> shift) {
                put(file, (delta >> shift & 0x7F) | (shift ? 0x80 : 0));
            }
        }
        for (int byte = 0; byte < 3; byte++) {
            put(file, list[i].bytes[byte]);
        }
    }
    file_add(file, "00 FF 2F 00");
    close_chunk(file, start);
    free(list);
}

const char *imported(const File *file, const char *scale, const char *quantize)
{
    static char *song;
    wend_free(song);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const WendImportOptions options = {sizeof options, scale, quantize, false};
    const WendStatus status =
        wend_import_memory(file->bytes, file->length, "tune.mid", &options, &song, diagnostics);
    ck_assert_int_eq(status, song ? WEND_OK : WEND_ERROR_INPUT);
    size_t used = 0;
    messages[0] = '\0';
    const WendDiagnostic *entry = NULL;
    for (size_t i = 0; (entry = wend_diagnostics_get(diagnostics, i)); i++) {
        used += (size_t)snprintf(messages + used, sizeof messages - used, "%s\n", entry->text);
    }
    wend_diagnostics_free(diagnostics);
    return song;
}

const char *import_messages(void)
{
    return messages;
}
