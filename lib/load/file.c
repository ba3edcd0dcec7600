#include "load/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Stops a byte past the limit. A pipe has no size to ask for, so the room grows.
static bool read_all(FILE *file, char **bytes, size_t *length)
{
    for (size_t room = MAX_FILE_BYTES >> 8;; room *= 4) {
        char *grown = realloc(*bytes, room + 1);
        if (!grown) {
            return false;
        }
        *bytes = grown;
        *length += fread(grown + *length, 1, room + 1 - *length, file);
        if (*length <= room || room == MAX_FILE_BYTES) {
            return true;
        }
    }
}

WendStatus wend_file_read(const char *path, char **bytes, size_t *length,
                          WendDiagnostics *diagnostics)
{
    *bytes = NULL;
    *length = 0;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return wend_report(diagnostics, WEND_ERROR_FILE, path, "%s", strerror(errno));
    }
    WendStatus status =
        read_all(file, bytes, length) ? WEND_OK : wend_report_no_memory(diagnostics);
    if (ferror(file)) {
        status = wend_report(diagnostics, WEND_ERROR_FILE, path, "%s", strerror(errno));
    }
    fclose(file);
    return status;
}

WendStatus wend_file_read_or_take(const FileText **recorded, const char *path, char **bytes,
                                  size_t *length, WendDiagnostics *diagnostics)
{
    const FileText *file = *recorded;
    if (!file) {
        return wend_file_read(path, bytes, length, diagnostics);
    }
    *recorded = file->next;
    *length = file->length;
    *bytes = malloc(file->length + 1);
    if (!*bytes) {
        return wend_report_no_memory(diagnostics);
    }
    memcpy(*bytes, file->bytes, file->length);
    return WEND_OK;
}

WendStatus wend_file_check(const char *name, const char *bytes, size_t length,
                           WendDiagnostics *diagnostics)
{
    if (length > MAX_FILE_BYTES) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, name, "larger than the limit of %d MB",
                           MAX_FILE_MEGABYTES);
    }
    if (memchr(bytes, '\0', length)) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, name,
                           "not UTF-8 text; if it was saved as UTF-16, save it as UTF-8");
    }
    return WEND_OK;
}
