#include "audio/decode.h"

#include "base/macros.h"
#include "base/ticks.h"

#include <soxr.h>

#include <stdlib.h>

enum {
    CHUNK_FRAMES = 4096,
    FILTER_REACH = 512, // frames at the lower rate: more than the resampler looks either way
};

struct SampleDecoder {
    FileRegion region;
    int64_t rate;
    AudioInput *input;
    soxr_t resampler;    // or null
    const char *problem; // that stopped the resampler's input
    int64_t next_in;     // the file's frame that the resampler takes next
    int64_t next_out;    // the frame that it gives next, or -1 if it must start again
    float decoded[2 * CHUNK_FRAMES];
    float discarded[2 * CHUNK_FRAMES];
};

// A loop's end goes before its start, and its start after its end. The resampler would otherwise
// see silence there, and ring.
static const char *read_extended(SampleDecoder *decoder, int64_t first, int64_t *count)
{
    const FileRegion *region = &decoder->region;
    const bool wraps = first < 0 ? region->wrap_to == 0 : region->wrap_to >= 0;
    *count = first < 0 ? MIN(*count, -first) : *count;
    if ((first < 0 || first >= region->end) && !wraps) {
        memset(decoder->decoded, 0, sizeof decoder->decoded);
        return NULL;
    }
    if (first < 0 || first >= region->end) {
        first =
            region->wrap_to + wend_floor_mod(first - region->end, region->end - region->wrap_to);
    }
    *count = MIN(*count, region->end - first);
    return wend_audio_read(decoder->input, first, *count, decoder->decoded);
}

static size_t feed_resampler(void *user, soxr_in_t *samples, size_t wanted)
{
    SampleDecoder *decoder = user;
    int64_t count = (int64_t)CLAMP(wanted, 1, CHUNK_FRAMES);
    decoder->problem = read_extended(decoder, decoder->next_in, &count);
    decoder->next_in += count;
    *samples = decoder->problem ? NULL : decoder->decoded;
    return decoder->problem ? 0 : (size_t)count;
}

static bool resample(SampleDecoder *decoder, int64_t count, float *samples)
{
    decoder->next_out += count;
    return soxr_output(decoder->resampler, samples, (size_t)count) == (size_t)count;
}

// Starts a little early, on a frame that falls at the same time at both rates, so that the frames
// from `first` on do not depend on where it started.
static bool restart(SampleDecoder *decoder, int64_t first)
{
    const int64_t from = decoder->region.info.rate;
    const int64_t to = decoder->rate;
    int64_t frame = first * from / to - FILTER_REACH * (from / to + 1);
    while (frame * to % from != 0) {
        frame--;
    }
    decoder->next_in = frame;
    decoder->next_out = frame * to / from;
    decoder->problem = NULL;
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
    soxr_delete(decoder->resampler);
    decoder->resampler =
        soxr_create((double)from, (double)to, (unsigned)decoder->region.info.channels, NULL, NULL,
                    &quality, NULL);
    bool whole = decoder->resampler &&
                 !soxr_set_input_fn(decoder->resampler, feed_resampler, decoder, CHUNK_FRAMES);
    while (whole && decoder->next_out < first) {
        whole = resample(decoder, MIN(first - decoder->next_out, CHUNK_FRAMES), decoder->discarded);
    }
    return whole;
}

const char *wend_sample_decoder_read(SampleDecoder *decoder, int64_t first, int64_t count,
                                     float *samples)
{
    if (decoder->region.info.rate == decoder->rate) {
        return wend_audio_read(decoder->input, first, count, samples);
    }
    if ((decoder->next_out == first || restart(decoder, first)) &&
        resample(decoder, count, samples) && !decoder->problem) {
        return NULL;
    }
    decoder->next_out = -1;
    return decoder->problem ? decoder->problem : AUDIO_NO_MEMORY;
}

const char *wend_sample_decoder_open(const InputStream *stream, const FileRegion *region,
                                     uint32_t rate, SampleDecoder **result)
{
    SampleDecoder *decoder = *result = calloc(1, sizeof *decoder);
    if (!decoder) {
        return AUDIO_NO_MEMORY;
    }
    decoder->region = *region;
    decoder->rate = rate;
    decoder->next_out = -1;
    return wend_audio_open(stream, &region->info, &decoder->input);
}

void wend_sample_decoder_close(SampleDecoder *decoder)
{
    if (decoder) {
        soxr_delete(decoder->resampler);
        wend_audio_close(decoder->input);
        free(decoder);
    }
}
