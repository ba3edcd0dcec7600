// A feedback delay network. The input is filtered, smeared by a chain of all-passes and fed to
// eight delay lines, which a Hadamard matrix mixes into each other. Nothing is modulated, so the
// room is linear and the stems of a song add up to its mix.
#include "audio/reverb.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIFFUSERS = 4,
    LINES = 8,
};

// No two share a simple ratio, so their echoes do not pile up.
static const double diffuser_ms[DIFFUSERS] = {3.1, 5.3, 8.9, 12.7};
static const double line_ms[LINES] = {23.3, 29.9, 37.1, 43.7, 53.3, 61.9, 71.3, 83.9};

#define DIFFUSION 0.62F
#define LOW_CUT_HZ 180.0 // keeps the bass and the kick dry and clear
#define HIGH_CUT_HZ 7000.0
#define TREBLE_HZ 3500.0
#define TREBLE_SECONDS 0.7 // the decay time at TREBLE_HZ
#define INAUDIBLE 1e-6F
#define SLEEP_SECONDS 0.2 // more than any path through the room

// An offset far below hearing that keeps every state from decaying into slow, denormal numbers.
#define BIAS 1e-18F

typedef struct DelayLine {
    float *samples;
    size_t length;
    size_t at; // the oldest sample, which the next one replaces
} DelayLine;

typedef struct LowPass {
    float feedback; // the share of its state that it keeps in a frame
    float input_gain;
    float state;
} LowPass;

struct Reverb {
    LowPass low_cut;
    LowPass high_cut;
    DelayLine diffusers[DIFFUSERS];
    DelayLine lines[LINES];
    LowPass damping[LINES];
    int64_t sleep_blocks;
    int64_t quiet_blocks;
    float memory[];
};

// Never less than a block, which lets a delay be read and written a block at a time.
static size_t frames_in(double ms, uint32_t sample_rate)
{
    return (size_t)fmax(ms * sample_rate / 1000, BLOCK_FRAMES + ms) | 1;
}

static LowPass low_pass_at(double hz, uint32_t sample_rate)
{
    const double feedback = exp(-2 * M_PI * hz / sample_rate);
    return (LowPass){.feedback = (float)feedback, .input_gain = (float)(1 - feedback)};
}

// The one-pole filter whose gain at TREBLE_HZ is `gain`.
static LowPass low_pass_with_treble(double gain, uint32_t sample_rate)
{
    const double power = gain * gain;
    const double half_sum = (1 - power * cos(2 * M_PI * TREBLE_HZ / sample_rate)) / (1 - power);
    const double feedback = half_sum - sqrt(half_sum * half_sum - 1);
    return (LowPass){.feedback = (float)feedback, .input_gain = (float)(1 - feedback)};
}

// The gain for each `ms` of a sound that falls by 60 dB in `seconds`.
static double decay_over(double ms, double seconds)
{
    return pow(0.001, ms / 1000 / seconds);
}

Reverb *wend_reverb_new(uint32_t sample_rate)
{
    size_t frames = 0;
    for (int i = 0; i < DIFFUSERS; i++) {
        frames += frames_in(diffuser_ms[i], sample_rate);
    }
    for (int i = 0; i < LINES; i++) {
        frames += frames_in(line_ms[i], sample_rate);
    }
    Reverb *reverb = calloc(1, sizeof *reverb + frames * sizeof(float));
    if (!reverb) {
        return NULL;
    }
    float *memory = reverb->memory;
    for (int i = 0; i < DIFFUSERS; i++) {
        reverb->diffusers[i] = (DelayLine){memory, frames_in(diffuser_ms[i], sample_rate), 0};
        memory += reverb->diffusers[i].length;
    }
    for (int i = 0; i < LINES; i++) {
        reverb->lines[i] = (DelayLine){memory, frames_in(line_ms[i], sample_rate), 0};
        memory += reverb->lines[i].length;
        const double decay = decay_over(line_ms[i], REVERB_SECONDS);
        const double treble_decay = decay_over(line_ms[i], TREBLE_SECONDS);
        reverb->damping[i] = low_pass_with_treble(treble_decay / decay, sample_rate);
        reverb->damping[i].input_gain *=
            (float)(decay / sqrt(LINES)); // the matrix's gain is sqrt(LINES)
    }
    reverb->low_cut = low_pass_at(LOW_CUT_HZ, sample_rate);
    reverb->high_cut = low_pass_at(HIGH_CUT_HZ, sample_rate);
    reverb->sleep_blocks = wend_blocks_in(SLEEP_SECONDS, sample_rate);
    reverb->quiet_blocks = reverb->sleep_blocks;
    return reverb;
}

void wend_reverb_free(Reverb *reverb)
{
    free(reverb);
}

static float low_pass(LowPass *filter, float input)
{
    filter->state = filter->feedback * filter->state + filter->input_gain * input;
    return filter->state;
}

// Both have a case for a whole block, because a copy of a fixed size is several times faster.
static void read_line(const DelayLine *line, float samples[BLOCK_FRAMES])
{
    const size_t first = line->length - line->at;
    if (first >= BLOCK_FRAMES) {
        memcpy(samples, line->samples + line->at, BLOCK_FRAMES * sizeof(float));
    } else {
        memcpy(samples, line->samples + line->at, first * sizeof(float));
        memcpy(samples + first, line->samples, (BLOCK_FRAMES - first) * sizeof(float));
    }
}

static void write_line(DelayLine *line, const float samples[BLOCK_FRAMES])
{
    const size_t first = line->length - line->at;
    if (first > BLOCK_FRAMES) {
        memcpy(line->samples + line->at, samples, BLOCK_FRAMES * sizeof(float));
        line->at += BLOCK_FRAMES;
    } else {
        memcpy(line->samples + line->at, samples, first * sizeof(float));
        memcpy(line->samples, samples + first, (BLOCK_FRAMES - first) * sizeof(float));
        line->at = BLOCK_FRAMES - first;
    }
}

static void diffuse(DelayLine *delay, float samples[BLOCK_FRAMES])
{
    float stored[BLOCK_FRAMES];
    read_line(delay, stored);
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float delayed = stored[i];
        stored[i] = samples[i] + DIFFUSION * delayed;
        samples[i] = delayed - DIFFUSION * stored[i];
    }
    write_line(delay, stored);
}

static void prepare_input(Reverb *reverb, const float send[BLOCK_FRAMES], float input[BLOCK_FRAMES])
{
    LowPass low_cut = reverb->low_cut; // copies, which can stay in registers
    LowPass high_cut = reverb->high_cut;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        input[i] = low_pass(&high_cut, send[i] - low_pass(&low_cut, send[i] + BIAS));
    }
    reverb->low_cut = low_cut;
    reverb->high_cut = high_cut;
    for (int i = 0; i < DIFFUSERS; i++) {
        diffuse(&reverb->diffusers[i], input);
    }
}

// Four lines at a time, since each must wait for its own last frame.
static void damp(LowPass filters[4], float rows[4][BLOCK_FRAMES])
{
    LowPass a = filters[0];
    LowPass b = filters[1];
    LowPass c = filters[2];
    LowPass d = filters[3];
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        rows[0][i] = low_pass(&a, rows[0][i]);
        rows[1][i] = low_pass(&b, rows[1][i]);
        rows[2][i] = low_pass(&c, rows[2][i]);
        rows[3][i] = low_pass(&d, rows[3][i]);
    }
    filters[0] = a;
    filters[1] = b;
    filters[2] = c;
    filters[3] = d;
}

static void butterfly(float *restrict a, float *restrict b)
{
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float sum = a[i] + b[i];
        b[i] = a[i] - b[i];
        a[i] = sum;
    }
}

static void hadamard(float rows[LINES][BLOCK_FRAMES])
{
    for (int span = 1; span < LINES; span *= 2) {
        for (int row = 0; row < LINES; row++) {
            if (!(row & span)) {
                butterfly(rows[row], rows[row + span]);
            }
        }
    }
}

bool wend_reverb_process(Reverb *reverb, const float send[BLOCK_FRAMES], Block *mix)
{
    const bool fed = wend_channel_peak(send) > 0;
    if (!fed && reverb->quiet_blocks >= reverb->sleep_blocks) {
        return false;
    }
    float input[BLOCK_FRAMES];
    prepare_input(reverb, send, input);

    float rows[LINES][BLOCK_FRAMES];
    for (int line = 0; line < LINES; line++) {
        read_line(&reverb->lines[line], rows[line]);
    }
    damp(reverb->damping, rows);
    damp(reverb->damping + 4, rows + 4);
    hadamard(rows);

    // Any two rows are unrelated blends of all the lines, which is what makes the room wide.
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        mix->left[i] += rows[1][i];
        mix->right[i] += rows[2][i];
    }
    const bool quiet = !fed && wend_channel_peak(rows[1]) < INAUDIBLE;
    reverb->quiet_blocks = quiet ? reverb->quiet_blocks + 1 : 0;

    for (int line = 0; line < LINES; line++) {
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            rows[line][i] += input[i];
        }
        write_line(&reverb->lines[line], rows[line]);
    }
    return true;
}
