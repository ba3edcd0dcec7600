#include "export/sound_writer.h"

#include "audio/mixer.h"
#include "base/diagnostics.h"
#include "export/seamless.h"
#include "export/sound_file.h"
#include "song/song.h"

#include <math.h>
#include <stdlib.h>

enum {
    TAIL_STEP = 64,  // frames: small, so that the files end close to where the sound does
    MAX_TITLE = 500, // bytes: libsndfile drops or misreads a long tag
    MAX_SEAMLESS_FRAMES = 1 << 27, // in all its files, which is a gigabyte of memory
};

typedef struct SoundWriter {
    EventWriter writer;
    ExportFormat format;
    uint32_t sample_rate;
    int64_t frames_written;
    Mixer *mixer;
    const OutputFiles *outputs;
    BusOutput buses[MAX_STEMS];
    bool seamless;
    SeamlessLoop loops[MAX_OUTPUTS]; // what each file is to get, if so
    int64_t end;                     // the frame at which the music ended
    SoundFile files[];               // one for each output
} SoundWriter;

WendStatus wend_sound_writer_check_length(const EventWriter *writer, double seconds,
                                          WendDiagnostics *diagnostics)
{
    const SoundWriter *self = (const SoundWriter *)writer;
    const double most = (double)MAX_SEAMLESS_FRAMES / self->sample_rate / self->outputs->count;
    if (self->seamless && seconds > most && isfinite(seconds)) {
        return wend_report(
            diagnostics, WEND_ERROR_INPUT, NULL,
            "a seamless export is held in memory, so these files can be at most %d seconds long",
            (int)most);
    }
    return wend_sound_check_length(self->format, self->sample_rate, seconds, diagnostics);
}

static WendStatus write_frames(SoundWriter *self, uint32_t frames, WendDiagnostics *diagnostics)
{
    self->frames_written += frames;
    const double seconds = (double)self->frames_written / self->sample_rate;
    WendStatus status = wend_sound_writer_check_length(&self->writer, seconds, diagnostics);
    float samples[2 * MIXER_MAX_BLOCK];
    wend_mixer_render(self->mixer, samples, frames); // for the first output, if it is the mix
    if (!status && wend_mixer_failed(self->mixer)) {
        status = wend_report_no_memory(diagnostics);
    }
    status = status ? status : wend_streamer_report(wend_mixer_streamer(self->mixer), diagnostics);
    for (int i = 0, stem = 0; i < self->outputs->count && !status; i++) {
        if (self->outputs->items[i].track) {
            wend_mixer_read_stem(self->mixer, stem++, samples, frames);
        }
        if (!self->seamless) {
            status = wend_sound_file_write(&self->files[i], samples, frames, diagnostics);
        } else if (!wend_seamless_loop_add(&self->loops[i], samples, frames)) {
            status = wend_report_no_memory(diagnostics);
        }
    }
    return status;
}

// With no deadline to meet, a song is made ready only as it comes.
static WendStatus load(SoundWriter *self, const WendEvent *event, WendDiagnostics *diagnostics)
{
    wend_mixer_collect(self->mixer);
    SongMixer *song_mixer = NULL;
    const WendStatus status =
        wend_mixer_prepare(self->mixer, event->song, &song_mixer, diagnostics);
    if (!status) {
        wend_mixer_load(self->mixer, event, song_mixer);
        wend_song_mixer_release(song_mixer);
    }
    return status;
}

static WendStatus handle(EventWriter *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    SoundWriter *self = (SoundWriter *)writer;
    const int64_t settled = llround(event->seconds * self->sample_rate) - MIXER_LOOKAHEAD;
    while (self->frames_written + MIXER_MAX_BLOCK < settled) {
        const WendStatus status = write_frames(self, MIXER_MAX_BLOCK, diagnostics);
        if (status) {
            return status;
        }
    }
    if (event->type == WEND_EVENT_LOAD) {
        return load(self, event, diagnostics);
    }
    self->end = settled + MIXER_LOOKAHEAD;
    wend_mixer_handle(self->mixer, event);
    return WEND_OK;
}

static WendStatus write_loop(SoundWriter *self, int file, WendDiagnostics *diagnostics)
{
    SeamlessLoop *loop = &self->loops[file];
    WendStatus status = wend_seamless_loop_close(loop, self->end, self->sample_rate)
                            ? WEND_OK
                            : wend_report_no_memory(diagnostics);
    for (int64_t at = 0; at < loop->frames && !status; at += MIXER_MAX_BLOCK) {
        const uint32_t frames = (uint32_t)MIN(loop->frames - at, MIXER_MAX_BLOCK);
        status =
            wend_sound_file_write(&self->files[file], loop->samples + 2 * at, frames, diagnostics);
    }
    return status;
}

static WendStatus finish(EventWriter *writer, WendDiagnostics *diagnostics)
{
    SoundWriter *self = (SoundWriter *)writer;
    WendStatus status = WEND_OK;
    while (!status && !wend_mixer_finished(self->mixer)) {
        status = write_frames(self, TAIL_STEP, diagnostics);
    }
    for (int i = 0; i < self->outputs->count && !status; i++) {
        status = self->seamless ? write_loop(self, i, diagnostics) : WEND_OK;
        status = status ? status : wend_sound_file_close(&self->files[i], diagnostics);
    }
    return status;
}

static void free_writer(EventWriter *writer)
{
    SoundWriter *self = (SoundWriter *)writer;
    for (int i = 0; i < self->outputs->count; i++) {
        wend_sound_file_close(&self->files[i], NULL);
        wend_seamless_loop_free(&self->loops[i]);
    }
    wend_mixer_free(self->mixer);
    free(self);
}

// "TITLE", or for a stem "TITLE: TRACK" or "TRACK".
static void compose_title(const WendSongInfo *song, const char *track, char title[MAX_TITLE + 2])
{
    const char *name = track ? track : "";
    const char *joint = *song->title && *name ? ": " : "";
    if (snprintf(title, MAX_TITLE + 2, "%s%s%s", song->title, joint, name) > MAX_TITLE) {
        size_t length = MAX_TITLE;
        while (length > 0 && (title[length] & 0xC0) == 0x80) {
            length--; // not in the middle of a character
        }
        title[length] = '\0';
    }
}

static WendStatus make_mixer(SoundWriter *self, const WendSongInfo *song, WendFont *font,
                             WendDiagnostics *diagnostics)
{
    const OutputFiles *outputs = self->outputs;
    const int bus_count = outputs->by_bus ? outputs->stems.count : 0;
    for (int i = 0; i < bus_count; i++) {
        self->buses[i].name = outputs->stems.names[i];
    }
    WendFont *loaded = NULL;
    WendStatus status =
        font ? WEND_OK : wend_font_load_asset(song->assets, song->soundfont, &loaded, diagnostics);
    if (!status) {
        const MixerConfig config = {.font = font ? font : loaded,
                                    .sample_rate = self->sample_rate,
                                    .queries = &wend_song_audio_queries,
                                    .buses = self->buses,
                                    .bus_count = bus_count,
                                    .stems = outputs->by_bus ? NULL : &outputs->stems,
                                    .unlimited = self->seamless,
                                    .offline = true,
                                    .streams = WEND_STREAMS_IN_RENDER};
        status = wend_mixer_new(song, &config, &self->mixer, diagnostics);
    }
    wend_font_release(loaded);
    return status;
}

static WendStatus open_files(SoundWriter *self, const WendSongInfo *song,
                             WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (int i = 0; i < self->outputs->count && !status; i++) {
        const OutputFile *output = &self->outputs->items[i];
        char title[MAX_TITLE + 2];
        compose_title(song, output->track, title);
        status = wend_sound_file_open(&self->files[i], &output->file, self->format,
                                      self->sample_rate, title, diagnostics);
    }
    return status;
}

WendStatus wend_sound_writer_new(const WendSongInfo *song, const OutputFiles *outputs,
                                 const SoundOptions *options, EventWriter **writer,
                                 WendDiagnostics *diagnostics)
{
    *writer = NULL;
    SoundWriter *self = calloc(1, sizeof *self + (size_t)outputs->count * sizeof(SoundFile));
    if (!self) {
        return wend_report_no_memory(diagnostics);
    }
    self->writer = (EventWriter){handle, finish, free_writer};
    self->format = options->format;
    self->sample_rate = options->sample_rate;
    self->outputs = outputs;
    self->seamless = options->seamless;

    WendStatus status = wend_sound_check_rate(self->format, self->sample_rate, diagnostics);
    status = status ? status : make_mixer(self, song, options->font, diagnostics);
    status = status ? status : open_files(self, song, diagnostics);
    if (status) {
        free_writer(&self->writer);
    } else {
        *writer = &self->writer;
    }
    return status;
}
