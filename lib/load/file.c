#include "load/file.h"

#include "base/assets.h"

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

WendStatus wend_file_read(WendAssets *assets, const char *path, char **bytes, size_t *length,
                          WendDiagnostics *diagnostics)
{
    *bytes = NULL;
    *length = 0;
    InputStream stream;
    int error = wend_assets_open(assets, path, true, &stream);
    error = error ? error : read_all(&stream, bytes, length);
    wend_stream_close(&stream);
    if (error == ENOMEM) {
        return wend_report_no_memory(diagnostics);
    }
    return error ? wend_report(diagnostics, WEND_ERROR_FILE, path, "%s",
                               wend_stream_error_text(error))
                 : WEND_OK;
}

WendStatus wend_file_read_or_take(const FileText **recorded, WendAssets *assets, const char *path,
                                  char **bytes, size_t *length, WendDiagnostics *diagnostics)
{
    const FileText *file = *recorded;
    if (!file) {
        return wend_file_read(assets, path, bytes, length, diagnostics);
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

// A host's paths have no links, so their text decides.
static bool is_inside_asset_folder(Parser *parser, const char *path, const char *folder)
{
    char *file = PARSER_NEW(parser, char, strlen(path) + 1);
    char *root = PARSER_NEW(parser, char, strlen(folder) + 1);
    if (!file || !root) {
        return false;
    }
    wend_asset_path_simplify(memcpy(file, path, strlen(path) + 1));
    wend_asset_path_simplify(memcpy(root, folder, strlen(folder) + 1));
    const size_t length = strlen(root);
    return strncmp(file, root, length) == 0 && strncmp(file + length, "../", 3) != 0 &&
           !wend_path_is_absolute(file + length) && !strpbrk(file + length, ":\\");
}

const char *wend_parse_file_name(Parser *parser, Text text, const WendSong *song)
{
    const char *file = song->info.file;
    const char *name = join_path(parser, "", 0, text);
    const bool hosted = wend_assets_are_hosted(song->info.assets);
    const char *path = (hosted ? wend_asset_path_root(name) > 0 : wend_path_is_absolute(name))
                           ? name
                           : join_path(parser, file, wend_path_folder_length(file), text);
    const char *root =
        join_path(parser, song->first_file, wend_path_folder_length(song->first_file),
                  wend_text_taken(text, text));
    if (song->options.files == WEND_FILES_NONE) {
        wend_fail(parser, text, "this song may not name a file");
    } else if ((song->options.files == WEND_FILES_BESIDE || parser->confined) &&
               !(hosted ? is_inside_asset_folder(parser, path, root)
                        : wend_path_is_inside(path, root))) {
        // One message for both cases, so that it does not reveal which files exist elsewhere.
        wend_fail(parser, text, "there is no file '%.*s' in the song's folder", SHOWN(text));
    }
    return parser->status ? "" : path;
}
