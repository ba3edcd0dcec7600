#include "audio/sample.h"

#include "audio/decode.h"
#include "audio/stretch.h"

#include <stdlib.h>
#include <string.h>

// An attack is a moment with this many times the power of those before it.
#define ATTACK_RISE 6
#define ATTACK_FLOOR 1e-5 // -50 dBFS
#define ATTACK_MOMENT_SECONDS 0.001
#define ATTACK_MEMORY 0.05 // the weight of each moment in the running mean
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

static size_t bytes_of(const Sample *tape)
{
    return (size_t)tape->frames * (size_t)tape->channels * sizeof(float);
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
        .stamp = input->stamp,
        .stretch = stretch,
        // Only the resampler asks.
        .cyclic = input->rate != (int32_t)rate && file->pickup == 0 &&
                  fabs(seconds - bars_seconds) < SAMPLE_FIT_SECONDS,
    };
}

static bool same_stamp(const FileStamp *a, const FileStamp *b)
{
    return a->inode == b->inode && a->device == b->device && a->size == b->size &&
           a->changed == b->changed;
}

static Sample *find(const SampleCache *shelf, const Sample *wanted)
{
    Sample *tape = shelf->tapes;
    while (tape && !(same_stamp(&tape->stamp, &wanted->stamp) && tape->stretch == wanted->stretch &&
                     tape->cyclic == wanted->cyclic)) {
        tape = tape->next;
    }
    return tape;
}

WendStatus wend_sample_cache_take(SampleCache *shelf, const AudioFile *file, Tempo tempo,
                                  uint32_t rate, Sample **tape, WendDiagnostics *diagnostics)
{
    AudioInput input;
    const char *problem = wend_audio_open(&input, file->path);
    const Sample wanted = problem ? (Sample){0} : describe(&input, file, tempo, rate);
    wend_audio_close(&input);
    if (problem) {
        return refuse(file, diagnostics, "cannot play '%s': %s", file->path, problem);
    }
    *tape = find(shelf, &wanted);
    if (!*tape) {
        if (shelf->new_bytes + bytes_of(&wanted) > (size_t)MAX_MEGABYTES << 20) {
            return refuse(file, diagnostics,
                          "with '%s', the song's decoded audio is past the limit of %d MB",
                          file->path, MAX_MEGABYTES);
        }
        *tape = malloc(sizeof **tape);
        if (!*tape) {
            return wend_report_no_memory(diagnostics);
        }
        **tape = wanted;
        (*tape)->next = shelf->tapes;
        shelf->tapes = *tape;
        shelf->new_bytes += bytes_of(*tape);
    }
    (*tape)->users++;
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

static bool find_attacks(Sample *tape)
{
    const int64_t moment = llround(ATTACK_MOMENT_SECONDS * tape->rate);
    const int64_t gap = llround(ATTACK_GAP_SECONDS * tape->rate);
    tape->attacks = malloc((size_t)(tape->frames / gap + 2) * sizeof *tape->attacks);
    if (!tape->attacks) {
        return false;
    }
    const int64_t count = moment * tape->channels;
    double mean = 0;
    int64_t earliest = 0;
    for (int64_t frame = 0; frame + gap < tape->frames; frame += moment) {
        const float *samples = tape->samples + frame * tape->channels;
        float energy = 0;
        for (int64_t i = 0; i < count; i++) {
            energy += samples[i] * samples[i];
        }
        const double power = energy / (double)count;
        const double sudden = ATTACK_RISE * mean + ATTACK_FLOOR;
        if (frame >= earliest && power > sudden) {
            // To the frame, since a slower tempo multiplies any error.
            tape->attacks[tape->attack_count++] =
                frame + first_above(samples, count, sudden) / tape->channels;
            earliest = frame + gap;
        }
        mean += (power + ATTACK_FLOOR / 100 - mean) * ATTACK_MEMORY;
    }
    tape->attacks[tape->attack_count++] = tape->frames;
    return true;
}

// A tape is stretched within its own memory, so that a long file needs no copy beside it.
static WendStatus fill(Sample *tape, AudioInput *input)
{
    Sample plain = *tape;
    plain.frames = MAX(llround((double)input->frames * tape->rate / input->rate), 1);
    const size_t size = MAX(bytes_of(&plain), bytes_of(tape));
    tape->samples = calloc(1, size);
    if (!tape->samples) {
        return WEND_ERROR_MEMORY;
    }
    plain.samples = tape->samples + (size - bytes_of(&plain)) / sizeof(float);
    const WendStatus status = wend_decode(input, &plain);
    if (status || !find_attacks(&plain)) {
        return status ? status : WEND_ERROR_MEMORY;
    }
    tape->attacks = plain.attacks;
    tape->attack_count = plain.attack_count;
    if (tape->frames != plain.frames && !wend_stretch(&plain, tape)) {
        return WEND_ERROR_MEMORY;
    }
    float *shrunk = realloc(tape->samples, bytes_of(tape));
    tape->samples = shrunk ? shrunk : tape->samples;
    return WEND_OK;
}

WendStatus wend_sample_cache_decode(SampleCache *shelf, Sample *tape, const AudioFile *file,
                                    WendDiagnostics *diagnostics)
{
    if (tape->samples) {
        return WEND_OK;
    }
    AudioInput input;
    const char *problem = wend_audio_open(&input, file->path);
    if (!problem && (!same_stamp(&input.stamp, &tape->stamp) || input.channels != tape->channels)) {
        problem = "it changed while it was being read";
    }
    const WendStatus status = problem ? WEND_ERROR_INPUT : fill(tape, &input);
    wend_audio_close(&input);
    shelf->new_bytes -= tape->samples ? bytes_of(tape) : 0;
    if (status == WEND_ERROR_INPUT) {
        return refuse(file, diagnostics, "cannot play '%s': %s", file->path,
                      problem ? problem : AUDIO_DAMAGED);
    }
    return status ? wend_report_no_memory(diagnostics) : WEND_OK;
}

void wend_sample_cache_return(SampleCache *shelf, Sample *tape)
{
    if (!tape || --tape->users > 0) {
        return;
    }
    Sample **link = &shelf->tapes;
    while (*link != tape) {
        link = &(*link)->next;
    }
    *link = tape->next;
    shelf->new_bytes -= tape->samples ? 0 : bytes_of(tape);
    free(tape->samples);
    free(tape->attacks);
    free(tape);
}
