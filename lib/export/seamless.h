// The sound of a file that is to loop. It is held in memory, because its start is not known until
// its tails are.
#ifndef WEND_EXPORT_SEAMLESS_H
#define WEND_EXPORT_SEAMLESS_H

#include <stdbool.h>
#include <stdint.h>

// All zeros is empty.
typedef struct SeamlessLoop {
    float *samples; // interleaved stereo
    int64_t frames;
    int64_t capacity;
} SeamlessLoop;

// Appends sound that has not been limited. False if there is no memory.
bool wend_seamless_loop_add(SeamlessLoop *loop, const float *samples, uint32_t frames);

// Cuts it to `length` frames, adds what came after those to its start, and limits it as it will be
// heard when it goes round. False if there is no memory.
bool wend_seamless_loop_close(SeamlessLoop *loop, int64_t length, uint32_t sample_rate);

void wend_seamless_loop_free(SeamlessLoop *loop);

#endif
