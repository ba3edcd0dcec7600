// Decoding a song ahead of its time, and then switching to it.
#include "engine/state.h"

#include "base/sample_rate.h"
#include "base/text_buffer.h"
#include "command/script.h"

#include <stdlib.h>

typedef struct DecodedSong {
    SongAttachment attachment;
    SampleSet samples;
} DecodedSong;

static void free_decoded(SongAttachment *attachment)
{
    if (WEND_HAVE_AUDIO) {
        wend_sample_set_free(&((DecodedSong *)attachment)->samples);
    }
    free(attachment);
}

WendStatus wend_song_decode(WendSong *song, uint32_t sample_rate, WendProgressFunc report,
                            void *user, WendDiagnostics *diagnostics)
{
    if (!wend_sample_rate_is_valid(sample_rate)) {
        return wend_report_bad_sample_rate(sample_rate, diagnostics);
    }
    DecodedSong *decoded = calloc(1, sizeof *decoded);
    if (!decoded) {
        return wend_report_no_memory(diagnostics);
    }
    decoded->attachment.free = free_decoded;
    DecodeProgress progress = {.report = report, .user = user};
    const WendStatus status =
        WEND_HAVE_AUDIO
            ? wend_sample_set_load(&decoded->samples, &song->info, &wend_song_audio_queries,
                                   sample_rate, &progress, diagnostics)
            : wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                          "this build cannot read audio files");
    if (status) {
        free_decoded(&decoded->attachment);
    } else {
        wend_song_attach(song, &decoded->attachment);
    }
    return status;
}

// The path that leads from the folder of the file `from` to the file `to`.
static void put_relative_path(TextBuffer *out, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = wend_path_is_separator(from[i]) ? i + 1 : shared;
    }
    if (shared < wend_path_folder_length(from) &&
        (wend_path_is_absolute(to) || wend_asset_path_root(to) > 0)) {
        shared = 0;
    } else {
        for (const char *rest = from + shared; *rest; rest++) {
            put(out, wend_path_is_separator(*rest) ? "../" : "");
        }
    }
    put_bytes(out, to + shared, strcspn(to + shared, "\r\n#\""));
}

// The command is what a script would say, so that a recording of the performance replays it.
static const char *write_load(Batch *batch, const WendSong *before, const WendSong *song,
                              const char *when)
{
    const size_t size = strlen("../") * strlen(before->info.file) + strlen(song->info.file) +
                        strlen(when) + sizeof "load \"\" ";
    char *text = ARENA_NEW(&batch->arena, char, size);
    if (text) {
        TextBuffer out = output_to(text, size);
        put(&out, "load \"");
        put_relative_path(&out, before->info.file, song->info.file);
        put(&out, "\" ");
        put(&out, when);
    }
    return text;
}

WendStatus wend_engine_load(WendEngine *engine, WendSong *song, const char *when,
                            WendDiagnostics *diagnostics)
{
    when = when ? when : "";
    if (strpbrk(when, "\r\n\"")) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "`when` is what follows the file in a `load`, such as: now over 2s");
    }
    CommandContext context;
    WendStatus status = wend_engine_begin_batch(engine, &context, diagnostics);
    if (status == WEND_OK) {
        const char *text = write_load(context.batch, context.newest, song, when);
        context.given = song;
        status = text ? wend_script_parse(&context, "<command>", text, strlen(text), diagnostics)
                      : wend_report_no_memory(diagnostics);
    }
    return wend_engine_end_batch(engine, &context, status, diagnostics);
}
