// Runs an engine to its end and hands its events to a writer for each file.
#include <wend/export.h>

#include "base/diagnostics.h"
#include "base/sized_struct.h"
#include "engine/engine.h"
#include "export/output_files.h"
#include "export/piano_roll/piano_roll.h"
#include "export/sound_writer.h"
#include "export/writer_thread.h"
#include "midi/smf.h"
#include "platform/file.h"

#include <errno.h>
#include <stdlib.h>

#define DEFAULT_SAMPLE_RATE 48000

// Seconds of music between calls of the progress function. Events alone go by far faster.
#define AUDIO_STEP 0.5
#define EVENT_STEP 32.0

typedef struct ExportJob {
    WendEngine *engine;
    WendExportOptions options;
    WendDiagnostics *diagnostics;
    ExportFormat format;
    OutputFiles outputs;
    EventWriter *writers[MAX_OUTPUTS];
    int writer_count;
    WendStatus status; // of the writers: after a failure they get no more events
    bool ended;
    double seconds; // performed so far
    double share;   // as last reported
} ExportJob;

static WendStatus make_sound_writer(ExportJob *job, const WendSongInfo *song)
{
#if WEND_HAVE_AUDIO
    const uint32_t rate = job->options.sample_rate;
    const SoundOptions options = {job->format, rate ? rate : DEFAULT_SAMPLE_RATE, job->options.font,
                                  job->options.seamless};
    const WendStatus status =
        wend_sound_writer_new(song, &job->outputs, &options, &job->writers[0], job->diagnostics);
    job->writer_count = status ? 0 : 1;
    return status;
#else
    (void)song;
    return wend_report(job->diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build cannot write audio: write .mid, or build with -Daudio=enabled");
#endif
}

static WendStatus make_writers(ExportJob *job)
{
    const WendSongInfo *song = wend_engine_song_info(job->engine);
    if (wend_format_is_audio(job->format)) {
        return make_sound_writer(job, song);
    }
    for (int i = 0; i < job->outputs.count; i++) {
        const OutputFile *output = &job->outputs.items[i];
        EventWriter *writer = job->format == FORMAT_MIDI
                                  ? wend_smf_writer_new(song, output->track, output->file.stream)
                                  : wend_roll_writer_new(song, output->track, output->file.stream);
        if (job->format == FORMAT_MIDI && job->outputs.count == 1) {
            writer = wend_writer_thread_new(writer);
        }
        if (!writer) {
            return wend_report_no_memory(job->diagnostics);
        }
        job->writers[job->writer_count++] = writer;
    }
    return WEND_OK;
}

static void handle_event(void *user, const WendEvent *event)
{
    ExportJob *job = user;
    const bool is_pulse = event->type == WEND_EVENT_BAR || event->type == WEND_EVENT_BEAT;
    if (is_pulse && job->format == FORMAT_MIDI) {
        return; // the file has no use for them
    }
    if (event->type == WEND_EVENT_END) {
        job->ended = true;
        job->seconds = event->seconds;
    } else if (event->type == WEND_EVENT_LOAD) {
        wend_output_files_use_stems(&job->outputs, event->song, job->diagnostics);
    } else if (event->type == WEND_EVENT_WARNING) {
        wend_report(job->diagnostics, WEND_OK, NULL, "%s", event->text);
    }
    for (int i = 0; i < job->writer_count && !job->status; i++) {
        job->status = job->writers[i]->handle(job->writers[i], event, job->diagnostics);
    }
}

static WendStatus report_progress(ExportJob *job)
{
    if (!job->options.progress) {
        return WEND_OK;
    }
    // The estimate changes with the tempo, but a progress bar should not run backwards.
    const double share = job->ended ? 1 : job->seconds / wend_engine_expected_seconds(job->engine);
    job->share = CLAMP(share, job->share, 1);
    if (job->options.progress(job->options.user, job->seconds, job->share)) {
        return WEND_OK;
    }
    return wend_report(job->diagnostics, WEND_ERROR_CANCELLED, NULL,
                       "cancelled: no file was written");
}

static WendStatus perform(ExportJob *job)
{
    const bool is_audio = wend_format_is_audio(job->format);
    const double step = is_audio ? AUDIO_STEP : EVENT_STEP;
    wend_engine_ensure_end(job->engine, WEND_EXPORT_FALLBACK_BARS);
    wend_engine_listen(job->engine, handle_event, job, false);
    for (bool first = true; !job->ended && !job->status; first = false) {
        job->seconds += step;
        wend_engine_advance(job->engine, step, 0);
        if (WEND_HAVE_AUDIO && is_audio && first && !job->ended && !job->status) {
            // Better to refuse now than after gigabytes.
            job->status = wend_sound_writer_check_length(
                job->writers[0], wend_engine_expected_seconds(job->engine), job->diagnostics);
        }
        job->status = job->status ? job->status : report_progress(job);
    }
    wend_engine_listen(job->engine, NULL, NULL, true);
    return job->status;
}

static WendStatus finish_writers(ExportJob *job)
{
    for (int i = 0; i < job->writer_count; i++) {
        const WendStatus status = job->writers[i]->finish(job->writers[i], job->diagnostics);
        if (status) {
            return status;
        }
        // Asked now, while errno still says why.
        const StagedFile *file = &job->outputs.items[i].file;
        if (ferror(file->stream)) {
            return wend_report_write_error(job->diagnostics, file->path, errno ? errno : EIO);
        }
    }
    return WEND_OK;
}

// Fills the outputs, which are open.
static WendStatus run(ExportJob *job)
{
    WendStatus status = make_writers(job);
    status = status ? status : perform(job);
    status = status ? status : finish_writers(job);
    for (int i = 0; i < job->writer_count; i++) {
        job->writers[i]->free(job->writers[i]);
    }
    return status;
}

static WendStatus begin(ExportJob *job, const WendExportOptions *options)
{
    if (!job->engine || !wend_engine_is_fresh(job->engine)) {
        return wend_report(job->diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "an export needs a new engine, with no synth and its clock at 0");
    }
    const WendStatus status =
        wend_sized_read(&job->options, sizeof job->options, options, job->diagnostics);
    const bool has_no_sound = job->format != FORMAT_UNKNOWN && !wend_format_is_audio(job->format);
    if (!status && has_no_sound && (job->options.seamless || job->options.stems_by_bus)) {
        return wend_report(job->diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "only audio can be %s: write .wav, .flac, .ogg or .mp3",
                           job->options.seamless ? "seamless" : "split into buses");
    }
    job->outputs.by_bus = job->options.stems_by_bus;
    return status;
}

static void add_stems(void *user, const WendSongInfo *song)
{
    ExportJob *job = user;
    if (!job->status) {
        job->status = wend_output_files_add_stems(&job->outputs, song, job->diagnostics);
    }
}

// The stems of songs that are still to be loaded are opened now too, so that all start together.
static WendStatus open_outputs(ExportJob *job, const char *path)
{
    const WendSongInfo *first = wend_engine_song_info(job->engine);
    job->status = wend_output_files_open(&job->outputs, job->format, path, job->options.stems,
                                         job->diagnostics);
    add_stems(job, first);
    wend_engine_each_song(job->engine, add_stems, job);
    if (!job->status) {
        wend_output_files_use_stems(&job->outputs, first, job->diagnostics);
    }
    return job->status;
}

WendStatus wend_export(WendEngine *engine, const char *path, const WendExportOptions *options,
                       WendDiagnostics *diagnostics)
{
    ExportJob job = {
        .engine = engine,
        .diagnostics = diagnostics,
        .format = path ? wend_format_of(path) : FORMAT_WAV,
    };
    WendStatus status = begin(&job, options);
    if (status) {
        return status;
    }
    if (!path && !job.options.stems) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "an export needs a path, a folder for stems, or both");
    }
    if (job.format == FORMAT_UNKNOWN) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, path,
                           "unknown kind of file: end its name with " KNOWN_ENDINGS);
    }
    status = open_outputs(&job, path);
    status = status ? status : run(&job);
    status = status ? status : wend_output_files_publish(&job.outputs, diagnostics);
    wend_output_files_free(&job.outputs);
    return status;
}

static WendStatus run_into_memory(ExportJob *job, void **bytes, size_t *length)
{
    MemoryFile memory;
    if (!wend_memory_file_open(&memory)) {
        return wend_report_no_memory(job->diagnostics);
    }
    job->outputs.items[job->outputs.count++] = (OutputFile){.file.stream = memory.file};
    const WendStatus status = run(job);
    char *buffer = wend_memory_file_close(&memory);
    if (status || !buffer) {
        free(buffer);
        return status ? status : wend_report_no_memory(job->diagnostics);
    }
    *bytes = buffer;
    *length = memory.length;
    return WEND_OK;
}

WendStatus wend_export_memory(WendEngine *engine, const char *format,
                              const WendExportOptions *options, void **bytes, size_t *length,
                              WendDiagnostics *diagnostics)
{
    *bytes = NULL;
    *length = 0;
    ExportJob job = {
        .engine = engine, .diagnostics = diagnostics, .format = wend_format_named(format)};
    const WendStatus status = begin(&job, options);
    if (status) {
        return status;
    }
    if (job.options.stems) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "an export to memory has no stems");
    }
    if (job.format == FORMAT_UNKNOWN) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "unknown format: name one of " KNOWN_ENDINGS ", without the dot");
    }
    return run_into_memory(&job, bytes, length);
}
