// A pass that enters or is cut in the middle of its tape fades. At the tape's own start and end it
// does not, which keeps an attack sharp and a loop seamless. If the sound still jumps there, an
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

// What the tapes that start and end within a block do to each frame.
typedef struct Edges {
    bool any; // until then the rest is not set
    float steps[2][BLOCK_FRAMES];
    float natural[2][BLOCK_FRAMES]; // the largest step that would pass for part of the sound
} Edges;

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

void wend_sampler_start(Sampler *sampler, const ClipSample *sample, const WendEvent *event,
                        int64_t frame, int64_t block_start)
{
    const double beats_in = event->audio.offset + sample->pickup;
    const int64_t position = llround(beats_in * sample->frames_per_beat);
    make_room(sampler, frame);
    if (position >= sample->tape->frames || sampler->count == SAMPLER_PASSES) {
        return;
    }
    SamplerPass *pass = &sampler->passes[sampler->count++];
    *pass = (SamplerPass){
        .sample = sample,
        .id = event->audio.id,
        .origin = event->beat - beats_in,
        .start = frame,
        .stop = NEVER,
        .fades_in = position > 0,
    };
    wend_sample_reader_start(&pass->reader, sample->tape, position - (frame - block_start));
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
        } else if (!off->ring_out || pass->sample->fits) {
            pass->stop = frame;
            pass->cut = !off->ring_out;
        }
        return;
    }
}

// Notes that frame `at` of the block gains its sample `times` over, or with a minus loses it.
// It came from about `position` on the tape.
static void add_edge(Edges *edges, const Block *block, int64_t at, float times, const Sample *tape,
                     int64_t position)
{
    if (!edges->any) {
        *edges = (Edges){.any = true};
    }
    position = CLAMP(position, 0, tape->frames - 1);
    for (int channel = 0; channel < 2; channel++) {
        edges->steps[channel][at] += times * (channel ? block->right : block->left)[at];
        for (int64_t i = position - NEARBY_FRAMES; i < position + NEARBY_FRAMES; i++) {
            const float step =
                wend_sample_at(tape, i + 1, channel) - wend_sample_at(tape, i, channel);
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
static bool play(SamplerPass *pass, int64_t fade_frames, const BeatLine *line, int64_t frame,
                 Edges *edges, Block *block)
{
    const ClipSample *sample = pass->sample;
    const double beat = line->beat + ((double)frame - line->frame) * line->beats_per_frame;
    wend_sample_reader_read(&pass->reader, (beat - pass->origin) * sample->frames_per_beat,
                            line->beats_per_frame * sample->frames_per_beat, block);
    const int64_t end = frame + BLOCK_FRAMES;
    const int64_t position = pass->reader.position - BLOCK_FRAMES;
    const int64_t tape_end = frame + MAX(sample->tape->frames - position, 0);
    // One that fits waits on its last frame for the off, since a bar is seldom whole frames.
    if (!sample->fits && !pass->cut && tape_end < end) {
        pass->stop = tape_end;
    }
    if (pass->start >= frame && !pass->fades_in) {
        add_edge(edges, block, pass->start - frame, 1, sample->tape, 0);
    }
    if (pass->stop < end && !pass->cut) {
        const int64_t at = pass->stop - frame;
        add_edge(edges, block, at, -entry_gain(pass, fade_frames, pass->stop), sample->tape,
                 position + at);
    }
    if (frame < pass->start + fade_frames || pass->stop < end) {
        apply_envelope(pass, fade_frames, frame, block);
    }
    return pass->stop + (pass->cut ? fade_frames : 0) >= end;
}

static void cancel_steps(Sampler *sampler, const Edges *edges, int channel, float *samples)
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

bool wend_sampler_render(Sampler *sampler, const BeatLine *line, int64_t frame, Block *block)
{
    const bool has_offset = sampler->offsets[0] != 0 || sampler->offsets[1] != 0;
    if (sampler->count == 0 && !has_offset) {
        return false;
    }
    Edges edges;
    edges.any = false;
    memset(block, 0, sizeof *block);
    for (int i = 0; i < sampler->count; i++) {
        Block share;
        if (!play(&sampler->passes[i], sampler->fade_frames, line, frame, &edges, &share)) {
            drop(sampler, i--);
        }
        wend_block_add(block, &share);
    }
    if (edges.any || has_offset) {
        cancel_steps(sampler, &edges, 0, block->left);
        cancel_steps(sampler, &edges, 1, block->right);
    }
    return true;
}
