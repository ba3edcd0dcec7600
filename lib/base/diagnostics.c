#include "base/diagnostics.h"

#include "base/arena.h"
#include "platform/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WARNINGS = 100, // more would bury the error that may follow
    MAX_MESSAGE = 4096,
    CONTEXT = 72, // bytes of a long line shown on each side of the caret
};

struct WendDiagnostics {
    Arena arena;
    WendDiagnostic **entries;
    size_t count;
};

WendDiagnostics *wend_diagnostics_new(void)
{
    return calloc(1, sizeof(WendDiagnostics));
}

void wend_diagnostics_clear(WendDiagnostics *diagnostics)
{
    if (diagnostics) {
        wend_arena_free(&diagnostics->arena);
        free(diagnostics->entries);
        *diagnostics = (WendDiagnostics){0};
    }
}

void wend_diagnostics_free(WendDiagnostics *diagnostics)
{
    wend_diagnostics_clear(diagnostics);
    free(diagnostics);
}

const WendDiagnostic *wend_diagnostics_get(const WendDiagnostics *diagnostics, size_t index)
{
    return diagnostics && index < diagnostics->count ? diagnostics->entries[index] : NULL;
}

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static uint32_t count_characters(const char *from, const char *to)
{
    uint32_t count = 0;
    for (; from < to; from++) {
        count += !continues_character(*from);
    }
    return count;
}

// Sets the entry's line and column, and returns the start of that line.
static const char *locate(WendDiagnostic *entry, const Location *location)
{
    const char *line = location->text;
    const char *point = location->text + location->offset;
    const char *end = location->text + location->length;
    entry->line = 1;
    for (const char *at = line; at < point; at++) {
        if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) {
            entry->line++;
            line = at + 1;
        }
    }
    entry->column = 1 + count_characters(line, point);
    return line;
}

// Users' text must not steer the terminal that shows it.
static void put_printable(FILE *out, const char *from, const char *to, bool keep_newlines)
{
    for (; from < to; from++) {
        const bool control = (unsigned char)*from < ' ' || *from == 0x7F;
        fputc(control && !(keep_newlines && *from == '\n') ? ' ' : *from, out);
    }
}

static void put_excerpt(FILE *out, const char *line, const Location *location)
{
    const char *point = location->text + location->offset;
    const char *end = location->text + location->length;
    const char *from = point - line > CONTEXT ? point - CONTEXT : line;
    while (from < point && continues_character(*from)) {
        from++;
    }
    const char *to = point;
    while (to < end && *to != '\n' && *to != '\r' &&
           (to - point < CONTEXT || (continues_character(*to) && to - point < CONTEXT + 3))) {
        to++;
    }
    if (from < to) {
        fputs("\n  ", out);
        put_printable(out, from, to, false);
        fprintf(out, "\n  %*s^", (int)count_characters(from, point), "");
    }
}

static const char *compose(Arena *arena, WendDiagnostic *entry, const Location *location)
{
    MemoryFile memory;
    FILE *out = wend_memory_file_open(&memory);
    if (!out) {
        return NULL;
    }
    const char *line = location->text ? locate(entry, location) : NULL;
    put_printable(out, entry->file, strchr(entry->file, '\0'), false);
    if (line) {
        fprintf(out, ":%u:%u", entry->line, entry->column);
    }
    fprintf(out, "%s%s", *entry->file ? ": " : "", entry->status ? "" : "warning: ");
    put_printable(out, entry->message, strchr(entry->message, '\0'), true);
    if (line) {
        put_excerpt(out, line, location);
    }
    char *text = wend_memory_file_close(&memory);
    const char *copy = text ? wend_arena_string(arena, text, memory.length) : NULL;
    free(text);
    return copy;
}

static void append(WendDiagnostics *diagnostics, WendDiagnostic *entry)
{
    WendDiagnostic **entries =
        realloc(diagnostics->entries, (diagnostics->count + 1) * sizeof(WendDiagnostic *));
    if (entries) {
        entries[diagnostics->count++] = entry;
        diagnostics->entries = entries;
    }
}

void wend_diagnostics_add(WendDiagnostics *diagnostics, WendStatus status, const Location *location,
                          const char *format, va_list arguments)
{
    if (!diagnostics || (status == WEND_OK && diagnostics->count >= MAX_WARNINGS)) {
        return;
    }
    char message[MAX_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);

    // Without memory the entry is lost, but the caller still has the status.
    Arena *arena = &diagnostics->arena;
    WendDiagnostic *entry = ARENA_NEW(arena, WendDiagnostic, 1);
    if (!entry) {
        return;
    }
    const char *file = location->file ? location->file : "";
    entry->status = status;
    entry->file = wend_arena_string(arena, file, strlen(file));
    entry->message = wend_arena_string(arena, message, strlen(message));
    entry->text = entry->file && entry->message ? compose(arena, entry, location) : NULL;
    if (entry->text) {
        append(diagnostics, entry);
    }
}

WendStatus wend_report(WendDiagnostics *diagnostics, WendStatus status, const char *file,
                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wend_diagnostics_add(diagnostics, status, &(Location){.file = file}, format, arguments);
    va_end(arguments);
    return status;
}

WendStatus wend_report_write_error(WendDiagnostics *diagnostics, const char *path, int error)
{
    if (error == 0 || error == ENOMEM) {
        return error ? wend_report_no_memory(diagnostics) : WEND_OK;
    }
    return wend_report(diagnostics, WEND_ERROR_FILE, path, "cannot write it: %s",
                       error == ENOENT ? "its folder does not exist" : strerror(error));
}

WendStatus wend_diagnostics_append(WendDiagnostics *diagnostics, WendStatus status,
                                   const char *message)
{
    return wend_report(diagnostics, status, NULL, "%s", message);
}
