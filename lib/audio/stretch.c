// SoundTouch moves an attack by several milliseconds, but leaves the start of its input alone. So
// it gets the sound from each attack to the next as a piece of its own.
#include "audio/stretch.h"

#include <string.h>

// A piece ends on its own last frames, so that it still joins the next, and a loop its start.
#define ENDING_SECONDS 0.04
#define ENDING_FADE_SHARE 0.25

enum {
    CHUNK_FRAMES = 4096,
    MAX_ENDING_FRAMES = 4096,
};

// SoundTouch's C interface. Its own header for it is C++, except where a distribution has changed
// it.
typedef struct SoundTouch SoundTouch;
SoundTouch *soundtouch_createInstance(void);
void soundtouch_destroyInstance(SoundTouch *stretcher);
int soundtouch_setSampleRate(SoundTouch *stretcher, unsigned rate);
int soundtouch_setChannels(SoundTouch *stretcher, unsigned channels);
void soundtouch_setTempo(SoundTouch *stretcher, float tempo);
int soundtouch_setSetting(SoundTouch *stretcher, int setting, int value);
int soundtouch_putSamples(SoundTouch *stretcher, const float *samples, unsigned frames);
unsigned soundtouch_receiveSamples(SoundTouch *stretcher, float *samples, unsigned frames);
int soundtouch_flush(SoundTouch *stretcher);
void soundtouch_clear(SoundTouch *stretcher);

// Only SoundTouch's C++ header names its settings.
enum {
    SETTING_USE_AA_FILTER = 0,
    SETTING_SEQUENCE_MS = 3,
    SETTING_SEEKWINDOW_MS = 4,
    SETTING_OVERLAP_MS = 5,
};

typedef struct SampleSpan {
    float *samples;
    int64_t frames;
} SampleSpan;

static SoundTouch *new_stretcher(const Sample *sample)
{
    SoundTouch *stretcher = soundtouch_createInstance();
    if (stretcher) {
        soundtouch_setSampleRate(stretcher, sample->rate);
        soundtouch_setChannels(stretcher, (unsigned)sample->channels);
        soundtouch_setTempo(stretcher, (float)(1 / sample->stretch));
        soundtouch_setSetting(stretcher, SETTING_USE_AA_FILTER, 0);
        // Shorter than its defaults, which keeps what lies between attacks closer to the beat.
        soundtouch_setSetting(stretcher, SETTING_SEQUENCE_MS, 40);
        soundtouch_setSetting(stretcher, SETTING_SEEKWINDOW_MS, 15);
        soundtouch_setSetting(stretcher, SETTING_OVERLAP_MS, 8);
    }
    return stretcher;
}

// Fills as much of `*rest` as it can, and leaves the remainder.
static void receive(SoundTouch *stretcher, SampleSpan *rest, int channels)
{
    const int64_t count =
        soundtouch_receiveSamples(stretcher, rest->samples, (unsigned)rest->frames);
    rest->samples += count * channels;
    rest->frames -= count;
}

static bool stretch_piece(SoundTouch *stretcher, const Sample *sample, SampleSpan from,
                          SampleSpan to, DecodeProgress *progress)
{
    const int channels = sample->channels;
    const int64_t kept =
        channels * MIN(llround(ENDING_SECONDS * sample->rate), MIN(from.frames, to.frames) / 2);
    float ending[2 * MAX_ENDING_FRAMES];
    memcpy(ending, from.samples + from.frames * channels - kept, (size_t)kept * sizeof(float));

    soundtouch_clear(stretcher);
    for (int64_t done = 0; done < from.frames; done += CHUNK_FRAMES) {
        const unsigned count = (unsigned)MIN(from.frames - done, CHUNK_FRAMES);
        if (soundtouch_putSamples(stretcher, from.samples + done * channels, count) < 0 ||
            !wend_progress_add(progress, (double)count / sample->rate)) {
            return false;
        }
        receive(stretcher, &to, channels); // which stays behind what has been read
    }
    soundtouch_flush(stretcher);
    receive(stretcher, &to, channels);
    memset(to.samples, 0, (size_t)(to.frames * channels) * sizeof(float));

    float *last = to.samples + to.frames * channels - kept;
    for (int64_t i = 0; i < kept; i++) {
        const float share = (float)fmin(1, (double)i / (ENDING_FADE_SHARE * (double)kept));
        last[i] += (ending[i] - last[i]) * share;
    }
    return true;
}

bool wend_stretch(const Sample *unstretched, Sample *sample, DecodeProgress *progress)
{
    SoundTouch *stretcher = new_stretcher(sample);
    if (!stretcher) {
        return false;
    }
    bool whole = true;
    int64_t read = 0;
    int64_t written = 0;
    for (int32_t i = 0; i < sample->attack_count && whole; i++) {
        const int64_t attack = sample->attacks[i];
        const int64_t moved = attack * sample->frames / unstretched->frames;
        whole = stretch_piece(
            stretcher, sample,
            (SampleSpan){unstretched->data + read * sample->channels, attack - read},
            (SampleSpan){sample->data + written * sample->channels, moved - written}, progress);
        read = attack;
        written = sample->attacks[i] = moved;
    }
    soundtouch_destroyInstance(stretcher);
    return whole;
}
