#include "audio/decode.h"

#include <samplerate.h>

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_FRAMES = 4096,
    FILTER_REACH = 256, // frames at the lower rate: more than the resampler looks either way
};

typedef struct SampleDecoder {
    AudioInput *input;
    Sample *sample;
    SRC_STATE *resampler;
    int64_t at; // the sample's next frame; negative while the resampler is being primed
    float decoded[2 * CHUNK_FRAMES];
    float resampled[2 * CHUNK_FRAMES];
} SampleDecoder;

static void store(SampleDecoder *decoder, int64_t count)
{
    const Sample *sample = decoder->sample;
    const int64_t first = MAX(decoder->at, 0);
    const int64_t end = MIN(decoder->at + count, sample->frames);
    if (first < end) {
        memcpy(sample->data + first * sample->channels,
               decoder->resampled + (first - decoder->at) * sample->channels,
               (size_t)((end - first) * sample->channels) * sizeof(float));
    }
    decoder->at += count;
}

static bool resample(SampleDecoder *decoder, int64_t count, bool last)
{
    SRC_DATA data = {
        .data_out = decoder->resampled,
        .input_frames = (long)count,
        .output_frames = CHUNK_FRAMES,
        .end_of_input = last,
        .src_ratio = (double)decoder->sample->rate / decoder->input->rate,
    };
    do {
        // Even with no frames left it may not point at the output, which follows in memory.
        const int64_t used = data.input_frames > 0 ? count - data.input_frames : 0;
        data.data_in = decoder->decoded + used * decoder->sample->channels;
        if (src_process(decoder->resampler, &data) != 0) {
            return false;
        }
        data.input_frames -= data.input_frames_used;
        store(decoder, data.output_frames_gen);
    } while (data.input_frames > 0 || data.output_frames_gen > 0);
    return true;
}

static bool feed(SampleDecoder *decoder, int64_t first, int64_t end)
{
    bool whole = true;
    for (; first < end && whole; first += CHUNK_FRAMES) {
        const int64_t count = MIN(end - first, CHUNK_FRAMES);
        whole = wend_audio_read(decoder->input, first, count, decoder->decoded) &&
                resample(decoder, count, false);
    }
    return whole;
}

// How many frames of a loop's end go before its start, and of its start after its end. The
// resampler would otherwise see silence there, and ring. It is a whole number at both rates.
static int64_t wrap_frames(const SampleDecoder *decoder)
{
    const int64_t from = decoder->input->rate;
    const int64_t to = decoder->sample->rate;
    int64_t frames = FILTER_REACH * (from / to + 1);
    while (frames * to % from != 0) {
        frames++;
    }
    return decoder->sample->cyclic && frames <= decoder->input->frames ? frames : 0;
}

static bool run(SampleDecoder *decoder)
{
    const int64_t frames = decoder->input->frames;
    const int64_t wrap = wrap_frames(decoder);
    decoder->at = -wrap * decoder->sample->rate / decoder->input->rate;
    if (!feed(decoder, frames - wrap, frames) || !feed(decoder, 0, frames) ||
        !feed(decoder, 0, wrap)) {
        return false;
    }
    memset(decoder->decoded, 0, sizeof decoder->decoded);
    return resample(decoder, 1, true);
}

WendStatus wend_decode(AudioInput *input, Sample *sample)
{
    if (input->rate == (int32_t)sample->rate) {
        return wend_audio_read(input, 0, sample->frames, sample->data) ? WEND_OK : WEND_ERROR_INPUT;
    }
    int error = 0;
    SRC_STATE *resampler = src_new(SRC_SINC_MEDIUM_QUALITY, sample->channels, &error);
    SampleDecoder *decoder = resampler ? malloc(sizeof *decoder) : NULL;
    WendStatus status = WEND_ERROR_MEMORY;
    if (decoder) {
        *decoder = (SampleDecoder){.input = input, .sample = sample, .resampler = resampler};
        status = run(decoder) ? WEND_OK : WEND_ERROR_INPUT;
    }
    free(decoder);
    src_delete(resampler);
    return status;
}
