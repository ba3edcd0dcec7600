// file -> libsamplerate -> SoundTouch -> tape, a chunk at a time, so that no step needs a copy.
#include "audio/decode.h"

#include <SoundTouchDLL.h>
#include <samplerate.h>

#include <stdlib.h>
#include <string.h>

// A stretched tape ends on the file's own last frames, so that a loop still joins its start.
#define ENDING_SECONDS 0.04
#define ENDING_FADE_SHARE 0.25

enum {
    CHUNK_FRAMES = 4096,
    MAX_ENDING_FRAMES = 4096,
    FILTER_REACH = 256, // frames at the lower rate: more than the resampler looks either way
};

// Only SoundTouch's C++ header names its settings.
enum {
    SETTING_USE_AA_FILTER = 0,
    SETTING_SEQUENCE_MS = 3,
    SETTING_SEEKWINDOW_MS = 4,
    SETTING_OVERLAP_MS = 5,
};

typedef struct Decoder {
    AudioInput *input;
    Tape *tape;
    SRC_STATE *resampler; // or null
    HANDLE stretcher;     // or null
    int64_t plain_frames; // of the file at the tape's rate
    int64_t plain_at;     // negative while the resampler is being led in
    int64_t written;
    int64_t ending_frames;
    float ending[2 * MAX_ENDING_FRAMES];
    float decoded[2 * CHUNK_FRAMES];
    float resampled[2 * CHUNK_FRAMES];
} Decoder;

// Copies the part of `count` frames, which begin at frame `at`, that falls in 0..`size`.
static void copy_overlap(float *to, int64_t size, const float *from, int64_t at, int64_t count,
                         int channels)
{
    const int64_t first = MAX(at, 0);
    const int64_t end = MIN(at + count, size);
    if (first < end) {
        memcpy(to + first * channels, from + (first - at) * channels,
               (size_t)((end - first) * channels) * sizeof *to);
    }
}

static void drain_stretcher(Decoder *decoder)
{
    Tape *tape = decoder->tape;
    decoder->written += soundtouch_receiveSamples(decoder->stretcher,
                                                  tape->samples + decoder->written * tape->channels,
                                                  (unsigned)(tape->frames - decoder->written));
}

// Takes the next frames at the tape's rate.
static WendStatus store(Decoder *decoder, const float *samples, int64_t count)
{
    Tape *tape = decoder->tape;
    const int64_t at = decoder->plain_at;
    decoder->plain_at += count;
    if (!decoder->stretcher) {
        copy_overlap(tape->samples, tape->frames, samples, at, count, tape->channels);
        return WEND_OK;
    }
    copy_overlap(decoder->ending, decoder->ending_frames, samples,
                 at - (decoder->plain_frames - decoder->ending_frames), count, tape->channels);
    const int64_t first = MAX(at, 0);
    const int64_t end = MIN(at + count, decoder->plain_frames);
    if (first < end) {
        if (soundtouch_putSamples(decoder->stretcher, samples + (first - at) * tape->channels,
                                  (unsigned)(end - first)) < 0) {
            return WEND_ERROR_MEMORY;
        }
        drain_stretcher(decoder);
    }
    return WEND_OK;
}

static WendStatus resample(Decoder *decoder, int64_t count, bool last)
{
    SRC_DATA data = {
        .data_in = decoder->decoded,
        .input_frames = (long)count,
        .data_out = decoder->resampled,
        .output_frames = CHUNK_FRAMES,
        .end_of_input = last,
        .src_ratio = (double)decoder->tape->rate / decoder->input->rate,
    };
    WendStatus status = WEND_OK;
    do {
        if (src_process(decoder->resampler, &data) != 0) {
            return WEND_ERROR_INPUT;
        }
        data.data_in += data.input_frames_used * decoder->tape->channels;
        data.input_frames -= data.input_frames_used;
        status = store(decoder, decoder->resampled, data.output_frames_gen);
    } while (!status && (data.input_frames > 0 || data.output_frames_gen > 0));
    return status;
}

static WendStatus feed(Decoder *decoder, int64_t first, int64_t end)
{
    WendStatus status = WEND_OK;
    for (; first < end && !status; first += CHUNK_FRAMES) {
        const int64_t count = MIN(end - first, CHUNK_FRAMES);
        if (!wend_audio_read(decoder->input, first, count, decoder->decoded)) {
            return WEND_ERROR_INPUT;
        }
        status = decoder->resampler ? resample(decoder, count, false)
                                    : store(decoder, decoder->decoded, count);
    }
    return status;
}

// How many frames of a loop's end go before its start, and of its start after its end. The
// resampler would otherwise see silence there, and ring. It is a whole number at both rates.
static int64_t wrap_frames(const Decoder *decoder)
{
    const int64_t from = decoder->input->rate;
    const int64_t to = decoder->tape->rate;
    int64_t frames = FILTER_REACH * (from / to + 1);
    while (frames * to % from != 0) {
        frames++;
    }
    return decoder->tape->cyclic && frames <= decoder->input->frames ? frames : 0;
}

static void restore_ending(const Decoder *decoder)
{
    const Tape *tape = decoder->tape;
    float *samples = tape->samples + (tape->frames - decoder->ending_frames) * tape->channels;
    const int64_t count = decoder->ending_frames * tape->channels;
    for (int64_t i = 0; i < count; i++) {
        const float share = (float)fmin(1, (double)i / (ENDING_FADE_SHARE * (double)count));
        samples[i] += (decoder->ending[i] - samples[i]) * share;
    }
}

static WendStatus run(Decoder *decoder)
{
    const int64_t frames = decoder->input->frames;
    const int64_t wrap = wrap_frames(decoder);
    decoder->plain_at = -wrap * decoder->tape->rate / decoder->input->rate;
    WendStatus status = feed(decoder, frames - wrap, frames);
    status = status ? status : feed(decoder, 0, frames);
    status = status ? status : feed(decoder, 0, wrap);
    if (decoder->resampler && !status) {
        memset(decoder->decoded, 0, sizeof decoder->decoded);
        status = resample(decoder, CHUNK_FRAMES, true);
    }
    if (decoder->stretcher && !status) {
        soundtouch_flush(decoder->stretcher);
        drain_stretcher(decoder);
        restore_ending(decoder);
    }
    return status;
}

static HANDLE new_stretcher(const Tape *tape)
{
    HANDLE stretcher = soundtouch_createInstance();
    if (stretcher) {
        soundtouch_setSampleRate(stretcher, tape->rate);
        soundtouch_setChannels(stretcher, (unsigned)tape->channels);
        soundtouch_setTempo(stretcher, (float)(1 / tape->stretch));
        soundtouch_setSetting(stretcher, SETTING_USE_AA_FILTER, 0);
        // Shorter than its defaults, which would move a drum hit by up to 30 ms.
        soundtouch_setSetting(stretcher, SETTING_SEQUENCE_MS, 40);
        soundtouch_setSetting(stretcher, SETTING_SEEKWINDOW_MS, 15);
        soundtouch_setSetting(stretcher, SETTING_OVERLAP_MS, 8);
    }
    return stretcher;
}

WendStatus wend_decode(AudioInput *input, Tape *tape)
{
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) {
        return WEND_ERROR_MEMORY;
    }
    decoder->input = input;
    decoder->tape = tape;
    decoder->plain_frames = llround((double)input->frames * tape->rate / input->rate);
    decoder->ending_frames =
        MIN(llround(ENDING_SECONDS * tape->rate), MIN(decoder->plain_frames, tape->frames) / 2);
    const bool resamples = input->rate != (int32_t)tape->rate;
    const bool stretches = tape->stretch != 1;
    int error = 0;
    decoder->resampler =
        resamples ? src_new(SRC_SINC_MEDIUM_QUALITY, tape->channels, &error) : NULL;
    decoder->stretcher = stretches ? new_stretcher(tape) : NULL;
    const bool ready = (!resamples || decoder->resampler) && (!stretches || decoder->stretcher);
    const WendStatus status = ready ? run(decoder) : WEND_ERROR_MEMORY;
    src_delete(decoder->resampler);
    if (decoder->stretcher) {
        soundtouch_destroyInstance(decoder->stretcher);
    }
    free(decoder);
    return status;
}
