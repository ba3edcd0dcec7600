#include "audio/sample.h"

#include "audio/block.h"
#include "audio/stretch.h"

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
    CHUNK_FRAMES = 32768, // between reports of progress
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

static size_t bytes_of(const Sample *sample, int64_t frames)
{
    return (size_t)frames * (size_t)sample->channels * sizeof(float);
}

static int64_t unstretched_frames(const Sample *sample)
{
    return MAX(llround((double)sample->region.end * sample->rate / sample->region.info.rate), 1);
}

static int64_t frames_in_memory(const Sample *sample)
{
    return sample->streamed ? wend_sample_page_frames(sample) * SAMPLE_HEADS * HEAD_PAGES
                            : sample->frames;
}

static double seconds_of(const AudioFile *file, Tick ticks)
{
    return (double)wend_ticks_to_micros(ticks, file->tempo) / SECOND;
}

static FileRegion region_of(const AudioFile *file, const AudioInfo *info, uint32_t rate)
{
    if (file->has_loop_points && file->info.loop_end <= info->frames) {
        return (FileRegion){*info, file->info.loop_end, file->info.loop_start};
    }
    const double spare = (double)info->frames / info->rate - seconds_of(file, file->length);
    // It matters only to the resampler.
    const bool wraps = info->rate != (int32_t)rate && file->pickup == 0 &&
                       (file->loops_itself || fabs(spare) < SAMPLE_FIT_SECONDS);
    return (FileRegion){*info, info->frames, wraps ? 0 : -1};
}

// All but its sound.
static Sample describe(const AudioFile *file, const AudioInfo *info, Tempo tempo, uint32_t rate)
{
    Sample sample = {
        .channels = info->channels,
        .rate = rate,
        .assets = file->assets,
        .region = region_of(file, info, rate),
        .stretch = (double)file->tempo / tempo,
        .streamed = file->streamed,
    };
    const double seconds = (double)sample.region.end / info->rate;
    sample.frames = MAX(llround(seconds * rate * sample.stretch), 1);
    if (file->streamed) {
        const double entry = seconds_of(file, file->pickup + file->loop_start) * rate;
        const int64_t first =
            CLAMP(llround(entry) - 2 * (int64_t)BLOCK_FRAMES, 0, sample.frames - 1);
        sample.heads[1].first_page = first / wend_sample_page_frames(&sample);
    }
    return sample;
}

static bool same_sample(const SharedAsset *listed, const SharedAsset *wanted)
{
    const Sample *a = (const Sample *)listed;
    const Sample *b = (const Sample *)wanted;
    return wend_same_stamp(&a->region.info.stamp, &b->region.info.stamp) && a->rate == b->rate &&
           a->stretch == b->stretch && a->region.end == b->region.end &&
           a->region.wrap_to == b->region.wrap_to && a->streamed == b->streamed &&
           a->heads[1].first_page == b->heads[1].first_page;
}

static Sample *share(Sample *sample, bool add)
{
    return (Sample *)wend_assets_share(sample->assets, &sample->shared, same_sample, add);
}

static void free_sample(Sample *sample)
{
    for (int i = 0; i < SAMPLE_HEADS; i++) {
        free(sample->heads[i].data);
    }
    wend_stream_close(&sample->file);
    wend_assets_release(sample->assets);
    free(sample->path);
    free(sample->data);
    free(sample->attacks);
    free(sample);
}

Sample *wend_sample_hold(Sample *sample)
{
    return share(sample, false); // no other in the list is the same
}

void wend_sample_release(Sample *sample)
{
    if (sample && wend_assets_unshare(sample->assets, &sample->shared)) {
        free_sample(sample);
    }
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
    sample->attacks = malloc((size_t)(sample->frames / gap + 3) * sizeof *sample->attacks);
    if (!sample->attacks) {
        return false;
    }
    const int64_t count = window * sample->channels;
    const int64_t loop_start = sample->region.wrap_to * sample->rate / sample->region.info.rate;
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
        if (loop_start > 0 && loop_start >= frame && loop_start < frame + window) {
            // Stretching keeps an attack in its place, so the loop still joins.
            sample->attacks[sample->attack_count++] = loop_start;
            earliest = frame + gap;
        } else if (frame >= earliest && power > sudden) {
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

// The next few return null, or else why the file cannot be played. After a cancellation they return
// null with the work undone.

static const char *decode_span(SampleDecoder *decoder, const Sample *sample, int64_t first,
                               int64_t end, float *data, DecodeProgress *progress)
{
    const char *problem = NULL;
    for (int64_t at = first; at < end && !problem && !progress->cancelled; at += CHUNK_FRAMES) {
        const int64_t count = MIN(end - at, CHUNK_FRAMES);
        problem =
            wend_sample_decoder_read(decoder, at, count, data + (at - first) * sample->channels);
        wend_progress_add(progress, (double)count / sample->rate);
    }
    return problem;
}

// A sample is stretched within its own memory, so that a long file needs no copy beside it.
static const char *fill_whole(Sample *sample, SampleDecoder *decoder, DecodeProgress *progress)
{
    Sample unstretched = *sample;
    unstretched.frames = unstretched_frames(sample);
    const int64_t room = MAX(unstretched.frames, sample->frames);
    sample->data = calloc(1, bytes_of(sample, room));
    if (!sample->data) {
        return AUDIO_NO_MEMORY;
    }
    unstretched.data = sample->data + (room - unstretched.frames) * sample->channels;
    const char *problem =
        decode_span(decoder, sample, 0, unstretched.frames, unstretched.data, progress);
    if (problem || progress->cancelled) {
        return problem;
    }
    if (!find_attacks(&unstretched)) {
        return AUDIO_NO_MEMORY;
    }
    sample->attacks = unstretched.attacks;
    sample->attack_count = unstretched.attack_count;
    if (WEND_HAVE_STRETCH && sample->frames != unstretched.frames &&
        !wend_stretch(&unstretched, sample, progress)) {
        return progress->cancelled ? NULL : AUDIO_NO_MEMORY;
    }
    float *shrunk = realloc(sample->data, bytes_of(sample, sample->frames));
    sample->data = shrunk ? shrunk : sample->data;
    return NULL;
}

// A stream's attacks are not known, so it lists only its end.
static const char *fill_heads(Sample *sample, const char *path, SampleDecoder *decoder,
                              DecodeProgress *progress)
{
    sample->attacks = malloc(sizeof *sample->attacks);
    sample->path = malloc(strlen(path) + 1);
    if (!sample->attacks || !sample->path) {
        return AUDIO_NO_MEMORY;
    }
    sample->attacks[sample->attack_count++] = sample->frames;
    memcpy(sample->path, path, strlen(path) + 1);
    const int64_t frames = HEAD_PAGES * wend_sample_page_frames(sample);
    const char *problem = NULL;
    for (int i = 0; i < SAMPLE_HEADS && !problem && (i == 0 || sample->heads[i].first_page); i++) {
        SampleHead *head = &sample->heads[i];
        const int64_t first = head->first_page * wend_sample_page_frames(sample);
        head->data = malloc(bytes_of(sample, frames));
        problem = head->data
                      ? decode_span(decoder, sample, first, MIN(first + frames, sample->frames),
                                    head->data, progress)
                      : AUDIO_NO_MEMORY;
    }
    return problem;
}

// A stream keeps its file open, so it outlives a change of directory or the file's replacement.
static const char *fill(Sample *sample, const char *path, DecodeProgress *progress)
{
    SampleDecoder *decoder = NULL;
    const char *problem =
        wend_sample_decoder_open(&sample->file, &sample->region, sample->rate, &decoder);
    if (!problem) {
        problem = sample->streamed ? fill_heads(sample, path, decoder, progress)
                                   : fill_whole(sample, decoder, progress);
    }
    wend_sample_decoder_close(decoder);
    if (!sample->streamed) {
        wend_stream_close(&sample->file);
    }
    return problem;
}

// The file may have changed since the song was loaded. It then plays as it is now.
static const char *open_file(Sample *sample, const AudioFile *file, Tempo tempo, uint32_t rate)
{
    InputStream stream;
    AudioInfo info = file->info;
    const int error = wend_assets_open(file->assets, file->path, false, &stream);
    const char *problem = error ? wend_stream_error_text(error) : NULL;
    if (!error && !wend_same_stamp(&stream.stamp, &info.stamp)) {
        problem = wend_audio_measure(&stream, &info);
    }
    *sample = describe(file, problem ? &file->info : &info, tempo, rate);
    sample->file = stream;
    wend_assets_hold(sample->assets);
    return problem;
}

static WendStatus decode(const AudioFile *file, Tempo tempo, uint32_t rate,
                         DecodeProgress *progress, Sample **result, WendDiagnostics *diagnostics)
{
    Sample *sample = malloc(sizeof *sample);
    if (!sample) {
        return wend_report_no_memory(diagnostics);
    }
    const char *problem = open_file(sample, file, tempo, rate);
    *result = problem ? NULL : share(sample, false);
    if (!problem && !*result) {
        problem = fill(sample, file->path, progress);
        *result = problem || progress->cancelled ? NULL : share(sample, true);
    }
    if (*result != sample) {
        free_sample(sample);
    }
    if (problem && strcmp(problem, AUDIO_NO_MEMORY) == 0) {
        return wend_report_no_memory(diagnostics);
    }
    return problem ? refuse(file, diagnostics, "cannot play '%s': %s", file->path, problem)
                   : WEND_OK;
}

// The loading of one song's samples.
typedef struct SampleLoad {
    const WendSongInfo *song;
    const SongAudioQueries *queries;
    uint32_t rate;
    DecodeProgress *progress;
    WendDiagnostics *diagnostics;
    Sample *missing; // descriptions of the different ones that have to be decoded
    size_t missing_count;
    size_t missing_bytes;
} SampleLoad;

typedef WendStatus (*ClipLoader)(SampleLoad *load, const AudioFile *file, Sample **sample);

static WendStatus find_or_count(SampleLoad *load, const AudioFile *file, Sample **sample)
{
    const Tempo tempo = load->queries->stretch_tempo(load->song, file);
    Sample wanted = describe(file, &file->info, tempo, load->rate);
    *sample = share(&wanted, false);
    bool counted = *sample != NULL;
    for (size_t i = 0; i < load->missing_count && !counted; i++) {
        counted = same_sample(&load->missing[i].shared, &wanted.shared);
    }
    if (counted) {
        return WEND_OK;
    }
    if (!WEND_HAVE_STRETCH && wanted.frames != unstretched_frames(&wanted)) {
        return refuse(file, load->diagnostics,
                      "'%s' cannot be stretched to the song's tempo, since this build has no "
                      "SoundTouch; give the song the recording's tempo, or the clip `bpm: none`",
                      file->path);
    }
    load->missing[load->missing_count++] = wanted;
    load->missing_bytes += bytes_of(&wanted, frames_in_memory(&wanted));
    const int64_t decoded =
        wanted.streamed ? frames_in_memory(&wanted) : unstretched_frames(&wanted);
    load->progress->total += (wanted.stretch == 1 ? 1 : 2) * (double)decoded / load->rate;
    if (load->missing_bytes > (size_t)MAX_MEGABYTES << 20) {
        return refuse(file, load->diagnostics,
                      "with '%s', the song's decoded audio is past the limit of %d MB; give long "
                      "recordings `stream: true`",
                      file->path, MAX_MEGABYTES);
    }
    return WEND_OK;
}

static WendStatus find_or_decode(SampleLoad *load, const AudioFile *file, Sample **sample)
{
    const Tempo tempo = load->queries->stretch_tempo(load->song, file);
    Sample wanted = describe(file, &file->info, tempo, load->rate);
    *sample = share(&wanted, false);
    return *sample ? WEND_OK
                   : decode(file, tempo, load->rate, load->progress, sample, load->diagnostics);
}

static WendStatus load_each_missing(SampleLoad *load, Sample **samples, ClipLoader load_clip)
{
    WendStatus status = WEND_OK;
    for (uint32_t i = 0; i < load->song->track_count; i++) {
        const WendTrackInfo *track = load->song->tracks[i];
        for (uint32_t k = 0; track->has_audio && k < track->clip_count; k++, samples++) {
            const AudioFile *file = load->queries->clip_file(track, k);
            if (file && !*samples && !status && !load->progress->cancelled) {
                status = load_clip(load, file, samples);
            }
        }
    }
    return status;
}

// Decoding comes last, so that a song past the limit is refused before the slow part.
WendStatus wend_sample_set_load(SampleSet *set, const WendSongInfo *song,
                                const SongAudioQueries *queries, uint32_t rate,
                                DecodeProgress *progress, WendDiagnostics *diagnostics)
{
    size_t count = 0;
    for (uint32_t i = 0; i < song->track_count; i++) {
        count += song->tracks[i]->has_audio ? song->tracks[i]->clip_count : 0;
    }
    DecodeProgress unreported = {0};
    SampleLoad load = {song,        queries,
                       rate,        progress ? progress : &unreported,
                       diagnostics, .missing = calloc(count + 1, sizeof(Sample))};
    set->samples = calloc(count + 1, sizeof(Sample *));
    set->count = set->samples ? count : 0;
    WendStatus status = set->samples && load.missing
                            ? load_each_missing(&load, set->samples, find_or_count)
                            : wend_report_no_memory(diagnostics);
    status = status ? status : load_each_missing(&load, set->samples, find_or_decode);
    free(load.missing);
    load.progress->total = MIN(load.progress->total, load.progress->done);
    if (!status && !wend_progress_add(load.progress, 0)) {
        return wend_report(diagnostics, WEND_ERROR_CANCELLED, song->file, "decoding was cancelled");
    }
    return status;
}

void wend_sample_set_free(SampleSet *set)
{
    for (size_t i = 0; i < set->count; i++) {
        wend_sample_release(set->samples[i]);
    }
    free(set->samples);
    *set = (SampleSet){0};
}
