#include "load/file.h"

#include "platform/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Stops a byte past the limit. A pipe has no size to ask for, so the buffer grows.
// Returns 0 or an errno.
static int read_all(const InputStream *stream, char **bytes, size_t *length)
{
    for (size_t capacity = MAX_FILE_BYTES >> 8;; capacity *= 4) {
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown) {
            return ENOMEM;
        }
        *bytes = grown;
        size_t count = capacity + 1 - *length;
        const int error = stream->read(stream, (int64_t)*length, grown + *length, &count);
        *length += count;
        if (error || *length <= capacity || capacity == MAX_FILE_BYTES) {
            return error;
        }
    }
}

WendStatus wend_file_read(const char *path, char **bytes, size_t *length,
                          WendDiagnostics *diagnostics)
{
    *bytes = NULL;
    *length = 0;
    InputStream stream;
    int error = wend_stream_open(&stream, path, true);
    error = error ? error : read_all(&stream, bytes, length);
    wend_stream_close(&stream);
    if (error == ENOMEM) {
        return wend_report_no_memory(diagnostics);
    }
    return error ? wend_report(diagnostics, WEND_ERROR_FILE, path, "%s", strerror(error)) : WEND_OK;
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

static const char *join_path(Parser *parser, const char *folder, size_t folder_length, Text name)
{
    char *joined = PARSER_NEW(parser, char, folder_length + wend_text_length(name) + 1);
    if (!joined) {
        return "";
    }
    memcpy(joined, folder, folder_length);
    memcpy(joined + folder_length, name.at, wend_text_length(name));
    return joined;
}

const char *wend_parse_file_name(Parser *parser, Text text, const WendSong *song)
{
    const char *file = song->info.file;
    const char *name = join_path(parser, "", 0, text);
    const char *path = wend_path_is_absolute(name)
                           ? name
                           : join_path(parser, file, wend_path_folder_length(file), text);
    const char *root =
        join_path(parser, song->first_file, wend_path_folder_length(song->first_file),
                  wend_text_taken(text, text));
    if (song->options.files == WEND_FILES_NONE) {
        wend_fail(parser, text, "this song may not name a file");
    } else if (song->options.files == WEND_FILES_BESIDE && !wend_path_is_inside(path, root)) {
        // One message for both cases, so that it does not reveal which files exist elsewhere.
        wend_fail(parser, text, "there is no file '%.*s' in the song's folder", SHOWN(text));
    }
    return parser->status ? "" : path;
}
