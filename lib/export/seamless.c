#include "export/seamless.h"

#include "audio/limiter.h"
#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

#define SETTLING_SECONDS 2.0 // after which the limiter has forgotten how it started

static bool grow(SeamlessLoop *loop, int64_t frames)
{
    if (frames > loop->capacity) {
        const int64_t capacity = MAX(frames, loop->capacity + loop->capacity / 2);
        float *samples = realloc(loop->samples, (size_t)capacity * 2 * sizeof *samples);
        if (!samples) {
            return false;
        }
        loop->samples = samples;
        loop->capacity = capacity;
    }
    loop->frames = frames;
    return true;
}

bool wend_seamless_loop_add(SeamlessLoop *loop, const float *samples, uint32_t frames)
{
    const bool grown = grow(loop, loop->frames + frames);
    if (grown) {
        memcpy(loop->samples + 2 * (loop->frames - frames), samples,
               2 * (size_t)frames * sizeof *samples);
    }
    return grown;
}

static void copy_round(float *to, const float *from, int64_t first, int64_t count, int64_t length)
{
    for (int64_t i = 0; i < count; i++) {
        memcpy(to + 2 * i, from + 2 * (((first + i) % length + length) % length), 2 * sizeof *to);
    }
}

// The limiter first hears the end, and at last looks ahead into a copy of the start, which lies
// behind the loop.
static void limit(float *samples, int64_t length, uint32_t sample_rate)
{
    Limiter limiter;
    wend_limiter_init(&limiter, sample_rate);
    const int64_t delay = (int64_t)LIMITER_DELAY * BLOCK_FRAMES;
    for (int64_t at = -wend_blocks_in(SETTLING_SECONDS, sample_rate) * BLOCK_FRAMES;
         at < length + delay; at += BLOCK_FRAMES) {
        float frames[2 * BLOCK_FRAMES];
        copy_round(frames, samples, at, BLOCK_FRAMES, at < 0 ? length : INT64_MAX / 2);
        Block block;
        for (int64_t i = 0; i < BLOCK_FRAMES; i++) {
            block.left[i] = frames[2 * i];
            block.right[i] = frames[2 * i + 1];
        }
        wend_limiter_process(&limiter, &block);
        for (int64_t i = 0; at >= delay && i < BLOCK_FRAMES; i++) {
            samples[2 * (at - delay + i)] = block.left[i];
            samples[2 * (at - delay + i) + 1] = block.right[i];
        }
    }
}

bool wend_seamless_loop_close(SeamlessLoop *loop, int64_t length, uint32_t sample_rate)
{
    const int64_t heard = loop->frames;
    const int64_t margin = (int64_t)(LIMITER_DELAY + 1) * BLOCK_FRAMES;
    if (!grow(loop, length + margin)) {
        return false;
    }
    loop->frames = length;
    for (int64_t i = 2 * heard; i < 2 * length; i++) {
        loop->samples[i] = 0;
    }
    for (int64_t i = 2 * length; length > 0 && i < 2 * heard; i++) {
        loop->samples[i % (2 * length)] += loop->samples[i];
    }
    if (length > 0) {
        copy_round(loop->samples + 2 * length, loop->samples, 0, margin, length);
        limit(loop->samples, length, sample_rate);
    }
    return true;
}

void wend_seamless_loop_free(SeamlessLoop *loop)
{
    free(loop->samples);
}
