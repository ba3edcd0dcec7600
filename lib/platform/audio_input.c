#include "platform/audio_input.h"

#include <sndfile.h>

#include <math.h>
#include <string.h>

// Floating-point files can hold any number. Those below this are slow to compute with.
#define FAINTEST 1e-20F
#define LOUDEST 1e3F

enum {
    MAX_MINUTES = 30,
    MIN_RATE = 1000,
    MAX_RATE = 768000,
};

static const char *check_contents(AudioInput *input)
{
    if (input->channels > 2) {
        return "it has more than two channels; save it as mono or stereo";
    }
    if (input->rate < MIN_RATE || input->rate > MAX_RATE) {
        return "its sample rate is not from 1,000 to 768,000 Hz";
    }
    if (input->frames <= 0) {
        return "it is empty";
    }
    if (input->frames == SF_COUNT_MAX) {
        return AUDIO_DAMAGED;
    }
    if (input->frames > (int64_t)MAX_MINUTES * 60 * input->rate) {
        return "it is longer than the limit of 30 minutes";
    }
    // A copy or a download that stopped early has a good header and no end.
    const int64_t late = input->frames - 1 - (int64_t)(AUDIO_SLACK_SECONDS * input->rate);
    float frame[2];
    return wend_audio_read(input, late > 0 ? late : 0, 1, frame) ? NULL : AUDIO_DAMAGED;
}

static sf_count_t stream_length(void *user)
{
    return ((const AudioInput *)user)->stream.stamp.size;
}

static sf_count_t stream_tell(void *user)
{
    return ((const AudioInput *)user)->offset;
}

static sf_count_t stream_seek(sf_count_t offset, int origin, void *user)
{
    AudioInput *input = user;
    const int64_t from = origin == SEEK_SET   ? 0
                         : origin == SEEK_CUR ? input->offset
                                              : stream_length(input);
    if (offset < -from || offset > INT64_MAX - from) {
        return -1;
    }
    input->offset = from + offset;
    return input->offset;
}

static sf_count_t stream_read(void *buffer, sf_count_t wanted, void *user)
{
    AudioInput *input = user;
    size_t count = wanted > 0 ? (size_t)wanted : 0;
    if (input->stream.read(&input->stream, input->offset, buffer, &count) != 0) {
        return 0;
    }
    input->offset += (int64_t)count;
    return (sf_count_t)count;
}

const char *wend_audio_open(AudioInput *input, InputStream stream, int error)
{
    *input = (AudioInput){.stream = stream};
    if (error || input->stream.kind != FILE_PLAIN) {
        return error ? wend_stream_error_text(error) : "it is not a plain file";
    }
    SF_VIRTUAL_IO io = {.get_filelen = stream_length,
                        .seek = stream_seek,
                        .read = stream_read,
                        .tell = stream_tell};
    SF_INFO info = {0};
    input->decoder = sf_open_virtual(&io, SFM_READ, &info, input);
    if (!input->decoder) {
        return "it is damaged, or not in a format such as WAV, AIFF, FLAC, Ogg or MP3";
    }
    input->frames = info.frames;
    input->rate = info.samplerate;
    input->channels = info.channels;
    return check_contents(input);
}

void wend_audio_close(AudioInput *input)
{
    if (input->decoder) {
        sf_close(input->decoder);
    }
    wend_stream_close(&input->stream);
}

bool wend_audio_read(AudioInput *input, int64_t first, int64_t count, float *samples)
{
    SNDFILE *file = input->decoder;
    const bool there = sf_seek(file, 0, SEEK_CUR) == first || sf_seek(file, first, SEEK_SET) >= 0;
    const int64_t got = there ? sf_readf_float(file, samples, count) : 0;
    const bool in_slack = (double)(input->frames - first - got) < AUDIO_SLACK_SECONDS * input->rate;
    if (got < count ? !in_slack || first + got == 0 : sf_error(file) != SF_ERR_NO_ERROR) {
        return false;
    }
    const size_t filled = (size_t)(got * input->channels);
    memset(samples + filled, 0, (size_t)((count - got) * input->channels) * sizeof *samples);
    bool sane = true;
    for (size_t i = 0; i < filled; i++) {
        sane &= fabsf(samples[i]) <= LOUDEST;
        samples[i] = fabsf(samples[i]) < FAINTEST ? 0 : samples[i];
    }
    return sane;
}
