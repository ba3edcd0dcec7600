#include "export/sound_file.h"

#include "base/diagnostics.h"

#include <errno.h>

// A WAV file's sizes have 32 bits. This leaves room for the header and the title.
#define WAV_MAX_FRAMES ((UINT32_MAX - 65536) / 4)
#define MAX_HOURS 24

typedef struct SoundEncoding {
    int format;
    double compression; // libsndfile's scale, on which 0 is the best sound; unused if lossless
} SoundEncoding;

static const SoundEncoding encodings[] = {
    [FORMAT_WAV] = {SF_FORMAT_WAV | SF_FORMAT_PCM_16, 0},
    [FORMAT_FLAC] = {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 0},
    [FORMAT_OGG] = {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 0.4},          // oggenc -q 6
    [FORMAT_MP3] = {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 0.2}, // lame -V 2
};

static bool is_mp3_rate(uint32_t sample_rate)
{
    static const uint32_t rates[] = {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        if (rates[i] == sample_rate) {
            return true;
        }
    }
    return false;
}

WendStatus wend_sound_check_rate(ExportFormat format, uint32_t sample_rate,
                                 WendDiagnostics *diagnostics)
{
    if (format == FORMAT_MP3 && !is_mp3_rate(sample_rate)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "MP3 cannot hold a sample rate of %u: use 8000, 11025, 12000, 16000, "
                           "22050, 24000, 32000, 44100 or 48000, or write .ogg",
                           sample_rate);
    }
    if (format == FORMAT_FLAC && sample_rate > UINT16_MAX && sample_rate % 10 != 0) {
        return wend_report(
            diagnostics, WEND_ERROR_ARGUMENT, NULL,
            "FLAC cannot hold a sample rate of %u: above 65535, use a multiple of 10", sample_rate);
    }
    return WEND_OK;
}

WendStatus wend_sound_check_length(ExportFormat format, uint32_t sample_rate, double seconds,
                                   WendDiagnostics *diagnostics)
{
    const uint32_t most = WAV_MAX_FRAMES / sample_rate;
    if (format == FORMAT_WAV && seconds > most) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                           "too long for a WAV file, which holds 4 GB (%u h %u min at this sample "
                           "rate): render fewer bars, or write .flac",
                           most / 3600, most / 60 % 60);
    }
    if (seconds > MAX_HOURS * 3600) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                           "past the limit of %d hours of audio: render fewer bars", MAX_HOURS);
    }
    return WEND_OK;
}

// libsndfile gets these in place of a descriptor, because it does not report every failed write.

static void note_failure(SoundFile *sound, bool failed)
{
    if (failed && !sound->error) {
        sound->error = errno;
    }
}

static sf_count_t stream_tell(void *user)
{
    const SoundFile *sound = user;
    return ftello(sound->file->stream);
}

static sf_count_t stream_seek(sf_count_t offset, int origin, void *user)
{
    SoundFile *sound = user;
    if (origin == SEEK_END) {
        offset += sound->length;
        origin = SEEK_SET;
    }
    note_failure(sound, fseeko(sound->file->stream, offset, origin) != 0); // it flushes
    return stream_tell(sound);
}

static sf_count_t stream_length(void *user)
{
    const SoundFile *sound = user;
    return sound->length;
}

static sf_count_t stream_write(const void *bytes, sf_count_t count, void *user)
{
    SoundFile *sound = user;
    const size_t written = fwrite(bytes, 1, (size_t)count, sound->file->stream);
    note_failure(sound, written != (size_t)count);
    const sf_count_t place = stream_tell(sound);
    sound->length = MAX(sound->length, place);
    return (sf_count_t)written;
}

// Reports the stream's error, or else `problem` from libsndfile, if there is either.
static WendStatus outcome(const SoundFile *sound, const char *problem, WendDiagnostics *diagnostics)
{
    if (sound->error) {
        return wend_report_write_error(diagnostics, sound->file->path, sound->error);
    }
    return problem ? wend_report(diagnostics, WEND_ERROR_FILE, sound->file->path,
                                 "libsndfile cannot encode it: %s", problem)
                   : WEND_OK;
}

WendStatus wend_sound_file_open(SoundFile *sound, const StagedFile *file, ExportFormat format,
                                uint32_t sample_rate, const char *title,
                                WendDiagnostics *diagnostics)
{
    SoundEncoding encoding = encodings[format];
    SF_INFO info = {.samplerate = (int)sample_rate, .channels = 2, .format = encoding.format};
    SF_VIRTUAL_IO io = {
        .get_filelen = stream_length,
        .seek = stream_seek,
        .write = stream_write,
        .tell = stream_tell,
    };
    *sound = (SoundFile){.file = file};
    sound->handle = sf_open_virtual(&io, SFM_WRITE, &info, sound);
    if (!sound->handle && format == FORMAT_MP3 &&
        sf_command(NULL, SFC_GET_FORMAT_INFO, &(SF_FORMAT_INFO){.format = SF_FORMAT_MPEG},
                   sizeof(SF_FORMAT_INFO)) != 0) {
        return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, file->path,
                           "this build cannot write MP3: write .ogg or .flac");
    }
    if (!sound->handle) {
        return outcome(sound, sf_strerror(NULL), diagnostics);
    }
    if (encoding.compression > 0) {
        sf_command(sound->handle, SFC_SET_COMPRESSION_LEVEL, &encoding.compression, sizeof(double));
    }
    if (*title) {
        sf_set_string(sound->handle, SF_STR_TITLE, title);
    }
    return WEND_OK;
}

WendStatus wend_sound_file_write(SoundFile *sound, const float *samples, uint32_t frames,
                                 WendDiagnostics *diagnostics)
{
    const bool whole = sf_writef_float(sound->handle, samples, frames) == frames;
    return outcome(sound, whole ? NULL : sf_strerror(sound->handle), diagnostics);
}

WendStatus wend_sound_file_close(SoundFile *sound, WendDiagnostics *diagnostics)
{
    if (!sound->handle) {
        return WEND_OK;
    }
    const int code = sf_close(sound->handle);
    sound->handle = NULL;
    stream_seek(0, SEEK_END, sound); // a stream in memory is cut where it stands
    return outcome(sound, code ? sf_error_number(code) : NULL, diagnostics);
}
