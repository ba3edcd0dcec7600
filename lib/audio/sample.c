#include "audio/sample.h"

#include "audio/decode.h"
#include "audio/stretch.h"
#include "base/assets.h"

#include <stdlib.h>
#include <string.h>

// An attack is a window with this many times the power of those before it.
#define ATTACK_RISE 6
#define ATTACK_FLOOR 1e-5 // -50 dBFS
#define ATTACK_WINDOW_SECONDS 0.001
#define ATTACK_MEMORY 0.05 // the weight of each window in the running mean
#define ATTACK_GAP_SECONDS 0.08

enum {
    MAX_MEGABYTES = 2048, // that one song may decode
};

PRINTF_LIKE(3)
static WendStatus refuse(const AudioFile *file, WendDiagnostics *diagnostics, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    wend_diagnostics_add(diagnostics, WEND_ERROR_INPUT, &file->where, format, arguments);
    va_end(arguments);
    return WEND_ERROR_INPUT;
}

static size_t bytes_of(const Sample *sample)
{
    return (size_t)sample->frames * (size_t)sample->channels * sizeof(float);
}

static Sample describe(const AudioInput *input, const AudioFile *file, Tempo tempo, uint32_t rate)
{
    const double seconds = (double)input->frames / input->rate;
    const double bars_seconds = (double)wend_ticks_to_micros(file->length, file->tempo) / SECOND;
    const double stretch = (double)file->tempo / tempo;
    return (Sample){
        .frames = MAX(llround(seconds * rate * stretch), 1),
        .channels = input->channels,
        .rate = rate,
        .stamp = input->stream.stamp,
        .stretch = stretch,
        // It matters only to the resampler.
        .cyclic = input->rate != (int32_t)rate && file->pickup == 0 &&
                  fabs(seconds - bars_seconds) < SAMPLE_FIT_SECONDS,
    };
}

static bool same_stamp(const FileStamp *a, const FileStamp *b)
{
    return a->inode == b->inode && a->device == b->device && a->size == b->size &&
           a->changed == b->changed;
}

// Adds a user to the sample in `list` that is like `wanted`. Null if there is none.
static Sample *use_matching(Sample *list, const Sample *wanted)
{
    for (Sample *sample = list; sample; sample = sample->next) {
        if (same_stamp(&sample->stamp, &wanted->stamp) && sample->stretch == wanted->stretch &&
            sample->cyclic == wanted->cyclic) {
            sample->users++;
            return sample;
        }
    }
    return NULL;
}

WendStatus wend_sample_acquire(SampleLoad *load, const AudioFile *file, Tempo tempo,
                               Sample **sample, WendDiagnostics *diagnostics)
{
    AudioInput input;
    InputStream stream;
    const int error = wend_assets_open(file->assets, file->path, false, &stream);
    const char *problem = wend_audio_open(&input, stream, error);
    Sample wanted = problem ? (Sample){0} : describe(&input, file, tempo, load->rate);
    wend_audio_close(&input);
    if (problem) {
        return refuse(file, diagnostics, "cannot play '%s': %s", file->path, problem);
    }
    wend_mutex_lock(&load->cache->lock);
    *sample = use_matching(load->cache->first, &wanted);
    wend_mutex_unlock(&load->cache->lock);
    *sample = *sample ? *sample : use_matching(load->pending, &wanted);
    if (*sample) {
        return WEND_OK;
    }
    load->pending_bytes += bytes_of(&wanted);
    if (load->pending_bytes > (size_t)MAX_MEGABYTES << 20) {
        return refuse(file, diagnostics,
                      "with '%s', the song's decoded audio is past the limit of %d MB", file->path,
                      MAX_MEGABYTES);
    }
    *sample = malloc(sizeof **sample);
    if (!*sample) {
        return wend_report_no_memory(diagnostics);
    }
    wanted.users = 1;
    wanted.next = load->pending;
    **sample = wanted;
    load->pending = *sample;
    return WEND_OK;
}

// The first of `count` samples to pass this power, or else the last.
static int64_t first_above(const float *samples, int64_t count, double power)
{
    int64_t i = 0;
    while (i < count - 1 && samples[i] * samples[i] <= power) {
        i++;
    }
    return i;
}

static bool find_attacks(Sample *sample)
{
    const int64_t window = llround(ATTACK_WINDOW_SECONDS * sample->rate);
    const int64_t gap = llround(ATTACK_GAP_SECONDS * sample->rate);
    sample->attacks = malloc((size_t)(sample->frames / gap + 2) * sizeof *sample->attacks);
    if (!sample->attacks) {
        return false;
    }
    const int64_t count = window * sample->channels;
    double mean = 0;
    int64_t earliest = 0;
    for (int64_t frame = 0; frame + gap < sample->frames; frame += window) {
        const float *samples = sample->data + frame * sample->channels;
        float energy = 0;
        for (int64_t i = 0; i < count; i++) {
            energy += samples[i] * samples[i];
        }
        const double power = energy / (double)count;
        const double sudden = ATTACK_RISE * mean + ATTACK_FLOOR;
        if (frame >= earliest && power > sudden) {
            // To the frame, since a slower tempo multiplies any error.
            sample->attacks[sample->attack_count++] =
                frame + first_above(samples, count, sudden) / sample->channels;
            earliest = frame + gap;
        }
        mean += (power + ATTACK_FLOOR / 100 - mean) * ATTACK_MEMORY;
    }
    sample->attacks[sample->attack_count++] = sample->frames;
    return true;
}

// A sample is stretched within its own memory, so that a long file needs no copy beside it.
static WendStatus fill(Sample *sample, AudioInput *input)
{
    Sample unstretched = *sample;
    unstretched.frames = MAX(llround((double)input->frames * sample->rate / input->rate), 1);
    const size_t size = MAX(bytes_of(&unstretched), bytes_of(sample));
    sample->data = calloc(1, size);
    if (!sample->data) {
        return WEND_ERROR_MEMORY;
    }
    unstretched.data = sample->data + (size - bytes_of(&unstretched)) / sizeof(float);
    const WendStatus status = wend_decode(input, &unstretched);
    if (status || !find_attacks(&unstretched)) {
        return status ? status : WEND_ERROR_MEMORY;
    }
    sample->attacks = unstretched.attacks;
    sample->attack_count = unstretched.attack_count;
    if (sample->frames != unstretched.frames && !wend_stretch(&unstretched, sample)) {
        return WEND_ERROR_MEMORY;
    }
    float *shrunk = realloc(sample->data, bytes_of(sample));
    sample->data = shrunk ? shrunk : sample->data;
    return WEND_OK;
}

WendStatus wend_sample_decode(SampleCache *cache, Sample *sample, const AudioFile *file,
                              WendDiagnostics *diagnostics)
{
    if (sample->data) {
        return WEND_OK;
    }
    AudioInput input;
    InputStream stream;
    const int error = wend_assets_open(file->assets, file->path, false, &stream);
    const char *problem = wend_audio_open(&input, stream, error);
    if (!problem &&
        (!same_stamp(&input.stream.stamp, &sample->stamp) || input.channels != sample->channels)) {
        problem = "it changed while it was being read";
    }
    const WendStatus status = problem ? WEND_ERROR_INPUT : fill(sample, &input);
    wend_audio_close(&input);
    if (status == WEND_ERROR_INPUT) {
        return refuse(file, diagnostics, "cannot play '%s': %s", file->path,
                      problem ? problem : AUDIO_DAMAGED);
    }
    if (status) {
        return wend_report_no_memory(diagnostics);
    }
    wend_mutex_lock(&cache->lock);
    sample->next = cache->first;
    cache->first = sample;
    wend_mutex_unlock(&cache->lock);
    return WEND_OK;
}

void wend_sample_release(SampleCache *cache, Sample *sample)
{
    if (!sample) {
        return;
    }
    wend_mutex_lock(&cache->lock);
    const bool unused = --sample->users == 0;
    for (Sample **link = &cache->first; unused && *link; link = &(*link)->next) {
        if (*link == sample) {
            *link = sample->next;
            break;
        }
    }
    wend_mutex_unlock(&cache->lock);
    if (unused) {
        free(sample->data);
        free(sample->attacks);
        free(sample);
    }
}
