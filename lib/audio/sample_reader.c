#include "audio/sample_reader.h"

#include <stdlib.h>

#define SPLICE_SECONDS 0.008
#define DRIFT_SECONDS 0.010  // that it may be early or late between attacks
#define SEARCH_SECONDS 0.007 // either way, which finds a matching wave down to 70 Hz
#define AIM_SECONDS 0.030    // before an attack: room for a search, a splice and another
#define HOLD_SECONDS 0.025   // after an attack
#define COARSE_RATE 8000     // of the first search

enum {
    ROUNDING_FRAMES = 3, // a drift that is not worth a splice
};

static int64_t frames_in(const SampleReader *reader, double seconds)
{
    return (int64_t)(seconds * reader->sample->rate);
}

void wend_sample_reader_start(SampleReader *reader, const Sample *sample, int64_t position)
{
    *reader = (SampleReader){
        .sample = sample,
        .position = position,
        .splice_blocks = (int32_t)MAX(wend_blocks_in(SPLICE_SECONDS, sample->rate), 1),
    };
    reader->hold_until = position + frames_in(reader, HOLD_SECONDS);
}

static void splice_to(SampleReader *reader, int64_t position)
{
    if (llabs(position - reader->position) > ROUNDING_FRAMES) {
        reader->leaving = reader->position;
        reader->position = position;
        reader->blocks_left = reader->splice_blocks;
    }
}

// How well the frames at `other` match those at the reader's position. It compares every
// `stride`th.
static float correlation(const SampleReader *reader, int64_t other, int64_t stride)
{
    const int64_t channels = reader->sample->channels;
    const float *here = reader->sample->data + reader->position * channels;
    const float *there = reader->sample->data + other * channels;
    const int64_t count = (int64_t)reader->splice_blocks * BLOCK_FRAMES * channels;
    float product = 0;
    float energy = 1e-12F;
    for (int64_t i = 0; i < count; i += stride * channels) {
        const float candidate = there[i] + there[i + channels - 1];
        product += (here[i] + here[i + channels - 1]) * candidate;
        energy += candidate * candidate;
    }
    return product / sqrtf(energy);
}

// The best of every `step`th place within `reach` of `middle`, which wins a tie.
static int64_t search(const SampleReader *reader, int64_t middle, int64_t reach, int64_t step,
                      int64_t stride)
{
    int64_t best = middle;
    float most = correlation(reader, middle, stride);
    for (int64_t other = middle - reach; other <= middle + reach; other += step) {
        const float score = correlation(reader, other, stride);
        if (score > most) {
            most = score;
            best = other;
        }
    }
    return best;
}

static void splice_near(SampleReader *reader, int64_t due)
{
    const int64_t coarse = reader->sample->rate / COARSE_RATE;
    const int64_t reach = frames_in(reader, SEARCH_SECONDS);
    const int64_t last = reader->sample->frames - (int64_t)reader->splice_blocks * BLOCK_FRAMES;
    // Never back into the attack that has just been played.
    const int64_t first = MAX(reader->hold_until - frames_in(reader, HOLD_SECONDS / 2), 0);
    if (due - reach - coarse >= first && due + reach + coarse <= last && reader->position >= 0 &&
        reader->position <= last) {
        const int64_t rough = search(reader, due, reach, coarse, coarse);
        splice_to(reader, search(reader, rough, coarse, 1, coarse));
    }
}

static void steer(SampleReader *reader, double due, double speed)
{
    const Sample *sample = reader->sample;
    if (fabs(speed - 1) < 1e-9) {
        splice_to(reader, llround(due));
        return;
    }
    while (reader->attack < sample->attack_count &&
           (double)sample->attacks[reader->attack] <= due) {
        reader->attack++;
    }
    if (reader->attack == sample->attack_count) {
        return;
    }
    const int64_t attack = sample->attacks[reader->attack];
    const int64_t ahead = llround(((double)attack - due) / speed);
    const int64_t room = MIN(ahead, attack - reader->position);
    if (room <= (reader->splice_blocks + 1) * BLOCK_FRAMES) {
        // As late as can be, since the attack hides a splice whose waves do not match.
        splice_to(reader, attack - ahead);
        reader->hold_until = attack + frames_in(reader, HOLD_SECONDS);
        reader->attack++;
    } else if (room > frames_in(reader, AIM_SECONDS) &&
               attack - llround(due) > frames_in(reader, AIM_SECONDS) &&
               llabs(llround(due) - reader->position) > frames_in(reader, DRIFT_SECONDS)) {
        splice_near(reader, llround(due));
    }
}

static void copy_block(const Sample *sample, int64_t position, Block *restrict block)
{
    if (position < 0 || position + BLOCK_FRAMES > sample->frames) {
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            block->left[i] = wend_sample_at(sample, position + i, 0);
            block->right[i] = wend_sample_at(sample, position + i, 1);
        }
    } else if (sample->channels == 2) {
        const float *samples = sample->data + 2 * position;
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            block->left[i] = samples[2 * i];
            block->right[i] = samples[2 * i + 1];
        }
    } else {
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            block->left[i] = block->right[i] = sample->data[position + i];
        }
    }
}

void wend_sample_reader_read(SampleReader *reader, double due, double speed, Block *block)
{
    if (reader->blocks_left == 0 && reader->position >= reader->hold_until) {
        steer(reader, due, speed);
    }
    copy_block(reader->sample, reader->position, block);
    reader->position += BLOCK_FRAMES;
    if (reader->blocks_left > 0) {
        const float before = (float)reader->blocks_left-- / (float)reader->splice_blocks;
        const float after = (float)reader->blocks_left / (float)reader->splice_blocks;
        Block old;
        copy_block(reader->sample, reader->leaving, &old);
        reader->leaving += BLOCK_FRAMES;
        wend_block_ramp(&old, before, after);
        wend_block_ramp(block, 1 - before, 1 - after);
        wend_block_add(block, &old);
    }
}
