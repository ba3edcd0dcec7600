// A pass that enters or is cut in the middle of its sample fades. At the sample's own start and end
// it does not, which keeps an attack sharp and a loop seamless. If the sound still jumps there, an
// offset cancels the jump and dies away.
#include "audio/sampler.h"

#include <string.h>

#define FADE_SECONDS 0.004
#define OFFSET_SECONDS 0.002 // for an offset to fall to 1/e
#define INAUDIBLE 1e-6F
#define NATURAL_STEP 1.25F // times the largest among the frames nearby

enum {
    NEARBY_FRAMES = 16,
    CROWDED = SAMPLER_PASSES - WEND_MAX_PASSES, // from here on, old tails make room
};

// What the samples that start and end within a block do to each frame.
typedef struct SamplerEdges {
    bool any; // until then the rest is not set
    float steps[2][BLOCK_FRAMES];
    float natural[2][BLOCK_FRAMES]; // the largest step that would pass for part of the sound
} SamplerEdges;

void wend_sampler_init(Sampler *sampler, uint32_t sample_rate)
{
    *sampler = (Sampler){
        .fade_frames = llround(FADE_SECONDS * sample_rate),
        .decay = (float)exp(-1 / (OFFSET_SECONDS * sample_rate)),
    };
}

static void drop(Sampler *sampler, int index)
{
    SamplerPass *pass = &sampler->passes[index];
    memmove(pass, pass + 1, (size_t)(--sampler->count - index) * sizeof *pass);
}

static void make_room(Sampler *sampler, int64_t frame)
{
    for (int i = 0; i < sampler->count && sampler->count >= CROWDED; i++) {
        SamplerPass *pass = &sampler->passes[i];
        if (pass->id == 0 && sampler->count == SAMPLER_PASSES) {
            drop(sampler, i--);
        } else if (pass->id == 0 && pass->stop == NEVER) {
            pass->stop = frame;
            pass->cut = true;
            return;
        }
    }
}

void wend_sampler_start(Sampler *sampler, const ClipSample *clip, const WendEvent *event,
                        int64_t frame, int64_t block_start)
{
    const double beats_in = event->audio.offset + clip->pickup;
    int64_t position = llround(beats_in * clip->frames_per_beat);
    position = clip->wrap_to >= 0 && position >= clip->sample->frames ? clip->wrap_to : position;
    make_room(sampler, frame);
    if (position >= clip->sample->frames || sampler->count == SAMPLER_PASSES) {
        return;
    }
    SamplerPass *pass = &sampler->passes[sampler->count++];
    *pass = (SamplerPass){
        .clip = clip,
        .id = event->audio.id,
        .origin = event->beat - beats_in,
        .start = frame,
        .stop = NEVER,
        .fades_in = position > 0 && fabs(beats_in - clip->loop_start) * BEAT > 0.5,
    };
    wend_sample_reader_start(&pass->reader, clip->sample, clip->stream,
                             position - (frame - block_start));
}

void wend_sampler_stop(Sampler *sampler, const WendAudio *off, int64_t frame)
{
    for (int i = 0; i < sampler->count; i++) {
        SamplerPass *pass = &sampler->passes[i];
        if (pass->id != off->id) {
            continue;
        }
        pass->id = 0;
        if (frame == pass->start && !off->ring_out) {
            drop(sampler, i); // it was never heard
        } else if (!off->ring_out || pass->clip->fits) {
            pass->stop = frame;
            pass->cut = !off->ring_out;
        }
        return;
    }
}

void wend_sampler_delay(Sampler *sampler, int64_t frames, double beats)
{
    for (SamplerPass *pass = sampler->passes; pass < sampler->passes + sampler->count; pass++) {
        pass->origin += beats;
        pass->start += frames;
        pass->stop += pass->stop == NEVER ? 0 : frames;
    }
}

// Records a jump at frame `at` of the block: its value times `gain`, which is negative where a pass
// ends. `position` is that frame in the sample.
static void add_edge(SamplerEdges *edges, const Block *block, int64_t at, float gain,
                     const SampleReader *reader, int64_t position)
{
    if (!edges->any) {
        *edges = (SamplerEdges){.any = true};
    }
    Block nearby;
    wend_sample_reader_peek(reader, CLAMP(position, 0, reader->sample->frames - 1) - NEARBY_FRAMES,
                            &nearby);
    for (int channel = 0; channel < 2; channel++) {
        edges->steps[channel][at] += gain * (channel ? block->right : block->left)[at];
        const float *samples = channel ? nearby.right : nearby.left;
        for (int i = 0; i < 2 * NEARBY_FRAMES; i++) {
            const float step = samples[i + 1] - samples[i];
            edges->natural[channel][at] =
                fmaxf(edges->natural[channel][at], NATURAL_STEP * fabsf(step));
        }
    }
}

static float entry_gain(const SamplerPass *pass, int64_t fade_frames, int64_t frame)
{
    if (frame < pass->start) {
        return 0;
    }
    return pass->fades_in ? fminf((float)(frame - pass->start) / (float)fade_frames, 1) : 1;
}

static void apply_envelope(const SamplerPass *pass, int64_t fade_frames, int64_t frame,
                           Block *block)
{
    for (int i = 0; i < BLOCK_FRAMES; i++, frame++) {
        float gain = entry_gain(pass, fade_frames, frame);
        if (frame >= pass->stop) {
            gain *= pass->cut ? fmaxf(1 - (float)(frame - pass->stop) / (float)fade_frames, 0) : 0;
        }
        block->left[i] *= gain;
        block->right[i] *= gain;
    }
}

// Writes the pass's share of the block at `frame`, and returns whether it has more to play.
static bool play(SamplerPass *pass, int64_t fade_frames, const BeatClock *clock, int64_t frame,
                 SamplerEdges *edges, Block *block)
{
    const ClipSample *clip = pass->clip;
    const double beat = wend_beat_at(clock, frame);
    if (clip->unsynced) {
        wend_sample_reader_read_on(&pass->reader, clip->wrap_to, block);
    } else {
        wend_sample_reader_read(&pass->reader, (beat - pass->origin) * clip->frames_per_beat,
                                clock->beats_per_frame * clip->frames_per_beat, block);
    }
    const int64_t end = frame + BLOCK_FRAMES;
    const int64_t position = pass->reader.position - BLOCK_FRAMES;
    const int64_t sample_end = frame + MAX(clip->sample->frames - position, 0);
    // A sample that fits its bars holds its last frame until the off: a bar is seldom whole frames.
    if (!clip->fits && clip->wrap_to < 0 && !pass->cut && sample_end < end) {
        pass->stop = sample_end;
    }
    if (pass->start >= frame && !pass->fades_in) {
        add_edge(edges, block, pass->start - frame, 1, &pass->reader,
                 position + pass->start - frame);
    }
    if (pass->stop < end && !pass->cut) {
        const int64_t at = pass->stop - frame;
        add_edge(edges, block, at, -entry_gain(pass, fade_frames, pass->stop), &pass->reader,
                 position + at);
    }
    if (frame < pass->start + fade_frames || pass->stop < end) {
        apply_envelope(pass, fade_frames, frame, block);
    }
    return pass->stop + (pass->cut ? fade_frames : 0) >= end;
}

static void cancel_steps(Sampler *sampler, const SamplerEdges *edges, int channel, float *samples)
{
    float offset = sampler->offsets[channel];
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        if (edges->any && fabsf(edges->steps[channel][i]) > edges->natural[channel][i]) {
            offset -= edges->steps[channel][i];
        }
        samples[i] += offset;
        offset *= sampler->decay;
    }
    sampler->offsets[channel] = fabsf(offset) < INAUDIBLE ? 0 : offset;
}

bool wend_sampler_render(Sampler *sampler, const BeatClock *clock, int64_t frame, Block *block)
{
    const bool has_offset = sampler->offsets[0] != 0 || sampler->offsets[1] != 0;
    if (sampler->count == 0 && !has_offset) {
        return false;
    }
    SamplerEdges edges;
    edges.any = false;
    memset(block, 0, sizeof *block);
    for (int i = 0; i < sampler->count; i++) {
        Block own;
        if (!play(&sampler->passes[i], sampler->fade_frames, clock, frame, &edges, &own)) {
            drop(sampler, i--);
        }
        wend_block_add(block, &own);
    }
    if (edges.any || has_offset) {
        cancel_steps(sampler, &edges, 0, block->left);
        cancel_steps(sampler, &edges, 1, block->right);
    }
    return true;
}
