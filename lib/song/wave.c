#include "song/wave.h"

#include "base/macros.h"
#include "base/random.h"

// Each piece may be a MIDI message. A cycle of 256 reaches nearly every value of a controller on
// the way up and down, and the shortest piece keeps a fast wave to 64 messages a second at 120 BPM.
#define SHORTEST_PIECE (BEAT / 32)
#define LONGEST_PIECE (BEAT / 8)

enum {
    USUAL_PIECES = 256,
    RANDOM_LEVELS = 1 << 16,
};

// It is even, so that the peak of a triangle and the edge of a square fall between two pieces.
static int64_t count_pieces(Tick period)
{
    const int64_t count = CLAMP(USUAL_PIECES, period / LONGEST_PIECE, period / SHORTEST_PIECE);
    return MAX(count / 2 * 2, 2);
}

static double random_level(const Wave *wave, int64_t cycle)
{
    const uint32_t level = wend_random_below(wend_hash(wave->seed, (uint64_t)cycle), RANDOM_LEVELS);
    return (double)level / (RANDOM_LEVELS - 1);
}

// How far it is from its first value to its second, at `phase` of a cycle.
static double level_at(const Wave *wave, int64_t cycle, double phase, bool in_second_half)
{
    switch (wave->shape) {
    case WAVE_SINE:
        return (1 - cos(2 * M_PI * phase)) / 2;
    case WAVE_TRIANGLE:
        return 1 - fabs(2 * phase - 1);
    case WAVE_SAW:
        return phase;
    case WAVE_SQUARE:
        return in_second_half;
    case WAVE_RANDOM:
        break;
    }
    const double first = random_level(wave, cycle);
    return first + (random_level(wave, cycle + 1) - first) * (1 - cos(M_PI * phase)) / 2;
}

WavePiece wend_wave_piece(const Wave *wave, Tick period, Tick tick)
{
    const int64_t count = count_pieces(period);
    const int64_t cycle = wend_floor_div(tick, period);
    const int64_t index = (tick - cycle * period) * count / period;
    double values[2];
    Tick times[2];
    for (int i = 0; i < 2; i++) {
        const double phase = (double)(index + i) / (double)count;
        const double level = level_at(wave, cycle, phase, index >= count / 2);
        values[i] = CLAMP(wave->from + (wave->to - wave->from) * level, 0, 1);
        times[i] = cycle * period + ((index + i) * period + count - 1) / count;
    }
    return (WavePiece){values[0], values[1], times[0], times[1]};
}
