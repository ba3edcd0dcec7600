// Where the files that a song names are, and whether it may name them.
#include "load/values.h"
#include "platform/file.h"

#include <string.h>

static const char *join(Parser *parser, const char *folder, size_t folder_length, Text name)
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
    const char *name = join(parser, "", 0, text);
    const char *path = wend_path_is_absolute(name)
                           ? name
                           : join(parser, file, wend_path_folder_length(file), text);
    const char *root = join(parser, song->first_file, wend_path_folder_length(song->first_file),
                            wend_text_taken(text, text));
    if (song->options.files == WEND_FILES_NONE) {
        wend_fail(parser, text, "this song may not name a file");
    } else if (song->options.files == WEND_FILES_BESIDE && !wend_path_is_inside(path, root)) {
        // The same words either way, so that they do not tell what exists elsewhere.
        wend_fail(parser, text, "there is no file '%.*s' in the song's folder", SHOWN(text));
    }
    return parser->status ? "" : path;
}
