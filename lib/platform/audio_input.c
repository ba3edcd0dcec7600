#include "platform/audio_input.h"

#include "platform/audio_codec.h"

#include <math.h>
#include <stdlib.h>

#define DAMAGED "it is damaged or cut short"
#define UNREADABLE "it is damaged, or not in a format such as WAV, AIFF, FLAC, Ogg or MP3"

// Floating-point files can hold any number. Those below this are slow to compute with.
#define FAINTEST 1e-20F
#define LOUDEST 1e3F

#define HALF_POWER 0.70710678F

enum {
    MAX_MINUTES = 30,
    MIN_RATE = 1000,
    MAX_RATE = 768000,
    CHUNK_FRAMES = 1024,
};

struct AudioInput {
    AudioInfo info;
    const AudioCodec *codec; // null while it is closed
    AudioDecoder decoder;
    int64_t position; // the decoder's next frame, or -1 if that is not known
    float chunk[CHUNK_FRAMES * MAX_FILE_CHANNELS];
};

// A failure to read is the cause of whatever the decoder then found.
static const char *explain(const AudioInput *input, const char *problem)
{
    return input->decoder.error ? wend_stream_error_text(input->decoder.error) : problem;
}

static void close_decoder(AudioInput *input)
{
    if (input->codec) {
        input->codec->close(&input->decoder);
        input->codec = NULL;
    }
}

static const char *open_decoder(AudioInput *input, const InputStream *stream)
{
    close_decoder(input);
    const AudioDecoder *decoder = &input->decoder;
    input->decoder = (AudioDecoder){.stream = stream};
    input->codec = &wend_audio_codecs[input->info.codec];
    input->position = 0;
    if (!input->codec->open(&input->decoder) || decoder->error) {
        return explain(input, UNREADABLE);
    }
    if (decoder->channels > MAX_FILE_CHANNELS) {
        return "it has more than the limit of 8 channels; save it as stereo";
    }
    if (decoder->rate < MIN_RATE || decoder->rate > MAX_RATE) {
        return "its sample rate is not from 1,000 to 768,000 Hz";
    }
    // The caller's buffers are for the channels that were measured.
    const int32_t channels = decoder->channels > 1 ? 2 : 1;
    if (input->info.rate &&
        (decoder->rate != input->info.rate || channels != input->info.channels)) {
        return "it changed while it was being read";
    }
    input->info.rate = decoder->rate;
    input->info.channels = channels;
    return NULL;
}

static Speaker speaker_at(const AudioDecoder *decoder, int channel)
{
    const int count = decoder->channels;
    if (decoder->speakers[channel] != SPEAKER_DEFAULT) {
        return decoder->speakers[channel];
    }
    if (channel < 2) {
        return channel == 0 ? SPEAKER_LEFT : SPEAKER_RIGHT;
    }
    if (channel == 2 && count != 4) {
        return SPEAKER_CENTRE;
    }
    if (channel == 3 && count > 5) {
        return SPEAKER_LOW_FREQUENCY;
    }
    if (channel == 4 && count == 7) {
        return SPEAKER_SURROUND_CENTRE;
    }
    return (count - channel) % 2 ? SPEAKER_SURROUND_RIGHT : SPEAKER_SURROUND_LEFT;
}

// The usual mix for stereo: the centre and surrounds at -3 dB, and no low-frequency channel.
static void mix_down(const AudioInput *input, int64_t count, float *stereo)
{
    static const float gains[][2] = {
        [SPEAKER_LEFT] = {1, 0},
        [SPEAKER_RIGHT] = {0, 1},
        [SPEAKER_CENTRE] = {HALF_POWER, HALF_POWER},
        [SPEAKER_SURROUND_LEFT] = {HALF_POWER, 0},
        [SPEAKER_SURROUND_RIGHT] = {0, HALF_POWER},
        [SPEAKER_SURROUND_CENTRE] = {0.5F, 0.5F},
    };
    const int channels = input->decoder.channels;
    memset(stereo, 0, 2 * (size_t)count * sizeof *stereo);
    for (int channel = 0; channel < channels; channel++) {
        const float *gain = gains[speaker_at(&input->decoder, channel)];
        for (int64_t i = 0; i < count; i++) {
            stereo[2 * i] += gain[0] * input->chunk[i * channels + channel];
            stereo[2 * i + 1] += gain[1] * input->chunk[i * channels + channel];
        }
    }
}

// Decodes until the frame `end`, the end of the file or damage. `samples` may be null.
static bool decode_until(AudioInput *input, int64_t end, float *samples)
{
    const bool is_surround = input->decoder.channels > 2;
    for (const int64_t first = input->position; input->position < end;) {
        float *to = samples ? samples + (input->position - first) * input->info.channels : NULL;
        const int64_t left = end - input->position;
        const int64_t got =
            input->codec->read(&input->decoder, to && !is_surround ? to : input->chunk,
                               left < CHUNK_FRAMES ? left : CHUNK_FRAMES);
        if (got <= 0) {
            return got == 0;
        }
        if (to && is_surround) {
            mix_down(input, got, to);
        }
        input->position += got;
    }
    return true;
}

// A decoder that has failed is opened again. One that cannot seek there decodes from the top.
static bool move_to(AudioInput *input, int64_t frame)
{
    const InputStream *stream = input->decoder.stream;
    if (input->position < 0 && open_decoder(input, stream)) {
        return false;
    }
    if (input->position == frame || input->codec->seek(&input->decoder, frame)) {
        input->position = frame;
        return true;
    }
    return !input->decoder.error && !open_decoder(input, stream) &&
           decode_until(input, frame, NULL);
}

static bool clean(float *samples, size_t count)
{
    int insane = 0;
    for (size_t i = 0; i < count; i++) {
        insane |= !(fabsf(samples[i]) <= LOUDEST);
        samples[i] = fabsf(samples[i]) < FAINTEST ? 0 : samples[i];
    }
    return !insane;
}

const char *wend_audio_read(AudioInput *input, int64_t first, int64_t count, float *samples)
{
    const AudioInfo *info = &input->info;
    bool whole = move_to(input, first) && decode_until(input, first + count, samples);
    const int64_t got = whole && input->position > first ? input->position - first : 0;
    const bool in_slack = input->position > 0 && (double)(info->frames - input->position) <
                                                     AUDIO_SLACK_SECONDS * info->rate;
    memset(samples + got * info->channels, 0,
           (size_t)((count - got) * info->channels) * sizeof *samples);
    whole = whole && (got == count || in_slack) && !input->decoder.error &&
            clean(samples, (size_t)(got * info->channels));
    input->position = whole ? input->position : -1;
    return whole ? NULL : explain(input, DAMAGED);
}

static const char *describe(AudioInput *input, const InputStream *stream)
{
    input->info.rate = 0;
    const char *problem = open_decoder(input, stream);
    if (problem) {
        return problem;
    }
    return explain(input, input->codec->describe(&input->decoder, &input->info) ? NULL : DAMAGED);
}

static const char *check_length(AudioInput *input)
{
    AudioInfo *info = &input->info;
    const int64_t most = (int64_t)MAX_MINUTES * 60 * info->rate;
    const bool counted = info->frames == UNKNOWN_FRAMES;
    if (counted) {
        if (!decode_until(input, most + 1, NULL) || input->decoder.error) {
            return explain(input, DAMAGED);
        }
        info->frames = input->position;
    }
    if (info->frames <= 0) {
        return info->cut_short || counted ? DAMAGED : "it is empty";
    }
    if (info->frames > most) {
        return "it is longer than the limit of 30 minutes";
    }
    // A copy or a download that stopped early has a good header and no end.
    const int64_t late = info->frames - 1 - (int64_t)(AUDIO_SLACK_SECONDS * info->rate);
    float frame[2];
    return counted || info->codec != CODEC_SNDFILE
               ? NULL
               : wend_audio_read(input, late > 0 ? late : 0, 1, frame);
}

static const char *measure(AudioInput *input, const InputStream *stream)
{
    const char *problem = describe(input, stream);
    if (!input->decoder.library && !input->decoder.error) {
        input->info.codec = CODEC_MPEG; // its decoder skips padding that libsndfile does not
    }
    if (input->info.codec != CODEC_SNDFILE && !input->decoder.error) {
        problem = describe(input, stream);
    }
    return problem ? problem : check_length(input);
}

const char *wend_audio_measure(const InputStream *stream, AudioInfo *info)
{
    *info = (AudioInfo){0};
    if (stream->kind != FILE_PLAIN) {
        return "it is not a plain file";
    }
    AudioInput *input = calloc(1, sizeof *input);
    if (!input) {
        return AUDIO_NO_MEMORY;
    }
    const char *problem = measure(input, stream);
    *info = input->info;
    info->stamp = stream->stamp;
    info->loop_end = info->loop_end == INT64_MAX ? info->frames : info->loop_end;
    wend_audio_close(input);
    return problem;
}

const char *wend_audio_open(const InputStream *stream, const AudioInfo *info, AudioInput **result)
{
    AudioInput *input = *result = calloc(1, sizeof *input);
    if (!input) {
        return AUDIO_NO_MEMORY;
    }
    input->info = *info;
    return open_decoder(input, stream);
}

void wend_audio_close(AudioInput *input)
{
    if (input) {
        close_decoder(input);
        free(input);
    }
}
