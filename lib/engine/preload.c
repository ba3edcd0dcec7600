// Decoding a song ahead of its time, and then switching to it.
#include "engine/state.h"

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
    if (sample_rate < WEND_MIN_SAMPLE_RATE || sample_rate > WEND_MAX_SAMPLE_RATE) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, sample_rate);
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

// The command is what a script would say, so that a recording of the performance replays it.
static const char *write_load(Batch *batch, const WendSong *before, const WendSong *song,
                              const char *when)
{
    const char *name = song->info.file;
    const size_t folder = wend_path_folder_length(before->info.file);
    name += strncmp(name, before->info.file, folder) == 0 ? folder : 0;
    const int length = (int)strcspn(name, "\r\n#");
    const size_t size = (size_t)length + strlen(when) + sizeof "load \"\" ";
    char *text = ARENA_NEW(&batch->arena, char, size);
    if (text) {
        snprintf(text, size, "load \"%.*s\" %s", length, name, when);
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
