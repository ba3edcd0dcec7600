#include "command/loading.h"

#include "load/file.h"
#include "load/song.h"
#include "platform/file.h"

#include <string.h>

static void add_song(CommandReader *reader, Text where, const char *path,
                     const WendSongOptions *options)
{
    Parser *parser = reader->parser;
    CommandContext *context = reader->context;
    const int limit = parser->recorded ? MAX_RECORDED_LOADS : MAX_LOADS;
    if (++context->loads > limit) {
        wend_fail(parser, where, "past the limit of %d loads in a script", limit);
    }
    if (parser->status) {
        return;
    }
    WendSong *song = context->given ? wend_song_hold(context->given) : NULL;
    const WendStatus status = song ? WEND_OK
                                   : wend_song_load_after(reader->song, parser, path, options,
                                                          &song, parser->diagnostics);
    if (status == WEND_ERROR_MEMORY) {
        parser->status = status;
    } else if (status) {
        wend_fail(parser, where, "%s was not loaded", path);
    } else {
        reader->command->loaded = wend_batch_add_song(context->batch, song);
        if (wend_require_memory(parser, reader->command->loaded)) {
            context->newest = song;
        }
        parser->cost.values += song->cost.values;
        wend_parser_count_items(parser, where, song->cost.items);
        wend_parser_count_bytes(parser, where, song->cost.bytes);
        wend_song_release(song);
    }
}

// A file's name may have spaces, so a sync point is known by its shape: a number, a unit, or both.
static Text split_off_sync(CommandReader *reader)
{
    Text scan = reader->rest;
    wend_text_take_word(&scan);
    for (Text sync; sync = scan = wend_text_trim(scan), !wend_text_empty(scan);) {
        Text word = wend_text_take_word(&scan);
        wend_text_skip(&word, "0123456789./");
        Text rest = scan;
        word = wend_text_empty(word) ? wend_text_take_word(&rest) : word;
        if (wend_text_empty(wend_text_trim(rest)) &&
            (wend_text_empty(word) || wend_text_is(word, "now bar bars beat beats"))) {
            reader->rest.end = sync.at;
            return sync;
        }
    }
    return scan;
}

// The quotes keep a keyword in a file's name from being read as one.
static Text take_quoted(CommandReader *reader)
{
    Text rest = wend_text_trim(reader->rest);
    const bool opens = wend_text_take(&rest, "\"");
    const Text name = wend_text_take_until(&rest, "\"");
    if (!opens || !wend_text_take(&rest, "\"") || wend_text_empty(name)) {
        return wend_text_taken(rest, rest);
    }
    reader->rest = rest;
    return name;
}

void wend_parse_load(CommandReader *reader)
{
    Text name = take_quoted(reader);
    split_off_over(reader);
    Text sync = wend_text_trim(reader->rest);
    if (wend_text_empty(name)) {
        sync = split_off_sync(reader);
        name = all_the_rest(reader);
    }
    reader->rest.at = reader->rest.end;
    Duration *point = wend_text_empty(sync) ? NULL : PARSER_NEW(reader->parser, Duration, 1);
    if (point) {
        *point = wend_parse_sync(reader->parser, sync, reader->song);
        reader->command->load_sync = point;
    }
    const WendSongOptions options = {.size = sizeof options, .files = reader->song->options.files};
    const char *path =
        reader->context->given ? NULL : wend_parse_file_name(reader->parser, name, reader->song);
    add_song(reader, name, path, &options);
}

size_t wend_batch_list_songs(const Batch *batch, const WendSong **songs)
{
    size_t count = 0;
    for (const LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
        songs[count++] = loaded->song;
    }
    songs[count++] = batch->songs[0];
    songs[count] = batch->songs[1];
    return count + (batch->songs[1] != batch->songs[0]);
}

// A scheduled `reload` reads the song of its time of sending, which another may have followed by
// the time that it is applied. So in a recording it is for the song whose text comes with it.
static const WendSong *song_to_reload(const CommandReader *reader)
{
    const FileText *recorded = reader->parser->recorded;
    const WendSong *songs[MAX_RECORDED_LOADS + 2];
    const size_t count = recorded ? wend_batch_list_songs(reader->context->batch, songs) : 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = songs[i]->info.file;
        if (strcmp(path + wend_path_folder_length(path), recorded->name) == 0) {
            return songs[i];
        }
    }
    return reader->song;
}

void wend_parse_reload(CommandReader *reader)
{
    const WendSong *song = song_to_reload(reader);
    if (!song->from_file) {
        wend_fail(reader->parser, reader->verb,
                  "the song is not from a file, so it cannot be reloaded");
    }
    add_song(reader, reader->verb, song->info.file, &song->options);
}
