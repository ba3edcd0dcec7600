#include "audio/sample_reader.h"

#include <stdlib.h>

#define SPLICE_SECONDS 0.008
#define DRIFT_SECONDS 0.010  // that it may be early or late between attacks
#define SEARCH_SECONDS 0.007 // either way, which finds a matching wave down to 70 Hz
#define AIM_SECONDS 0.030    // before an attack: room for a search, a splice and another
#define HOLD_SECONDS 0.025   // after an attack
#define COARSE_RATE 8000     // of the first search
// A stream that jumps always has to wait a little. Only a longer wait is reported.
#define JUMP_SECONDS 0.1

enum {
    ROUNDING_FRAMES = 3, // a drift that is not worth a splice
};

static int64_t frames_in(const SampleReader *reader, double seconds)
{
    return (int64_t)(seconds * reader->sample->rate);
}

void wend_sample_reader_start(SampleReader *reader, const Sample *sample, SampleStream *stream,
                              int64_t position)
{
    *reader = (SampleReader){
        .sample = sample,
        .stream = stream,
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

// Null if a stream does not have them ready.
static const float *frames_at(const SampleReader *reader, int64_t first, int64_t count)
{
    return reader->stream ? wend_sample_stream_frames(reader->stream, first, count)
                          : reader->sample->data + first * reader->sample->channels;
}

// How well a splice's length of frames at `there` matches those at `here`. It compares every
// `stride`th.
static float correlation(const SampleReader *reader, const float *here, const float *there,
                         int64_t stride)
{
    const int64_t channels = reader->sample->channels;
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

// The best of every `step`th place within `reach` of `middle`, which wins a tie, in frames from it.
static int64_t search(const SampleReader *reader, const float *here, const float *middle,
                      int64_t reach, int64_t step, int64_t stride)
{
    int64_t best = 0;
    float most = correlation(reader, here, middle, stride);
    for (int64_t shift = -reach; shift <= reach; shift += step) {
        const float score =
            correlation(reader, here, middle + shift * reader->sample->channels, stride);
        if (score > most) {
            most = score;
            best = shift;
        }
    }
    return best;
}

static void splice_near(SampleReader *reader, int64_t due)
{
    const int64_t channels = reader->sample->channels;
    const int64_t coarse = reader->sample->rate / COARSE_RATE;
    const int64_t reach = frames_in(reader, SEARCH_SECONDS);
    const int64_t margin = reach + coarse;
    const int64_t length = (int64_t)reader->splice_blocks * BLOCK_FRAMES;
    const int64_t last = reader->sample->frames - length;
    // Never back into the attack that has just been played.
    const int64_t first = MAX(reader->hold_until - frames_in(reader, HOLD_SECONDS / 2), 0);
    if (due - margin < first || due + margin > last || reader->position < 0 ||
        reader->position > last) {
        return;
    }
    const float *here = frames_at(reader, reader->position, length);
    const float *around = frames_at(reader, due - margin, 2 * margin + length);
    if (here && around) {
        const float *middle = around + margin * channels;
        const int64_t rough = search(reader, here, middle, reach, coarse, coarse);
        due += rough + search(reader, here, middle + rough * channels, coarse, 1, coarse);
    }
    splice_to(reader, due);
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

bool wend_sample_reader_peek(const SampleReader *reader, int64_t position, Block *restrict block)
{
    const int64_t channels = reader->sample->channels;
    const int64_t first = CLAMP(position, 0, reader->sample->frames - 1);
    const int64_t count = CLAMP(position + BLOCK_FRAMES, first + 1, reader->sample->frames) - first;
    const float *samples = frames_at(reader, first, count);
    if (!samples) {
        memset(block, 0, sizeof *block);
    } else if (count == BLOCK_FRAMES && channels == 2) {
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            block->left[i] = samples[2 * i];
            block->right[i] = samples[2 * i + 1];
        }
    } else if (count == BLOCK_FRAMES) {
        memcpy(block->left, samples, sizeof block->left);
        memcpy(block->right, samples, sizeof block->right);
    } else {
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            const float *frame = samples + CLAMP(position + i - first, 0, count - 1) * channels;
            block->left[i] = frame[0];
            block->right[i] = frame[channels - 1];
        }
    }
    return samples != NULL;
}

// Takes the clicks off both ends of a gap, and notes it once.
static void smooth_gap(SampleReader *reader, bool ready, Block *block)
{
    if (!ready) {
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            block->left[i] = reader->last_frame[0];
            block->right[i] = reader->last_frame[1];
        }
        wend_block_ramp(block, 1, 0);
        reader->blocks_to_fade_in = reader->splice_blocks;
        const int64_t excused = reader->has_played ? 0 : frames_in(reader, JUMP_SECONDS);
        if (reader->blocks_missed++ == excused / BLOCK_FRAMES) {
            wend_sample_stream_note_gap(reader->stream);
        }
    } else if (reader->blocks_to_fade_in > 0) {
        const float blocks = (float)reader->splice_blocks;
        const float left = (float)reader->blocks_to_fade_in--;
        wend_block_ramp(block, 1 - left / blocks, 1 - (left - 1) / blocks);
        reader->blocks_missed = 0;
    }
    reader->has_played |= ready;
    reader->last_frame[0] = block->left[BLOCK_FRAMES - 1];
    reader->last_frame[1] = block->right[BLOCK_FRAMES - 1];
}

void wend_sample_reader_read(SampleReader *reader, double due, double speed, Block *block)
{
    if (reader->blocks_left == 0 && reader->position >= reader->hold_until) {
        steer(reader, due, speed);
    }
    if (reader->stream) {
        wend_sample_stream_expect(reader->stream, reader->position);
    }
    const bool ready = wend_sample_reader_peek(reader, reader->position, block);
    reader->position += BLOCK_FRAMES;
    if (reader->blocks_left > 0) {
        const float before = (float)reader->blocks_left-- / (float)reader->splice_blocks;
        const float after = (float)reader->blocks_left / (float)reader->splice_blocks;
        Block old;
        wend_sample_reader_peek(reader, reader->leaving, &old);
        reader->leaving += BLOCK_FRAMES;
        wend_block_ramp(&old, before, after);
        wend_block_ramp(block, 1 - before, 1 - after);
        wend_block_add(block, &old);
    }
    if (reader->stream) {
        smooth_gap(reader, ready, block);
    }
}

void wend_sample_reader_read_on(SampleReader *reader, int64_t wrap_to, Block *block)
{
    const int64_t frames = reader->sample->frames;
    if (reader->stream) {
        wend_sample_stream_expect(reader->stream, reader->position);
    }
    bool ready = wend_sample_reader_peek(reader, reader->position, block);
    reader->position += BLOCK_FRAMES;
    while (wrap_to >= 0 && reader->position >= frames) {
        const int64_t wrapped = reader->position - frames;
        reader->position = wrap_to + wrapped;
        Block start;
        ready &= wend_sample_reader_peek(reader, wrap_to, &start);
        memcpy(block->left + BLOCK_FRAMES - wrapped, start.left, (size_t)wrapped * sizeof(float));
        memcpy(block->right + BLOCK_FRAMES - wrapped, start.right, (size_t)wrapped * sizeof(float));
    }
    if (reader->stream) {
        smooth_gap(reader, ready, block);
    }
}
