// A value that rises and falls with the song's time: what synths call an LFO.
#ifndef WEND_SONG_WAVE_H
#define WEND_SONG_WAVE_H

#include "base/ticks.h"

typedef enum WaveShape {
    WAVE_SINE,
    WAVE_TRIANGLE,
    WAVE_SAW,
    WAVE_SQUARE,
    WAVE_RANDOM,
} WaveShape;

// Its values are shares of what it moves, 0..1.
typedef struct Wave {
    double from;
    double to;
    Duration every; // 0 if there is no wave
    WaveShape shape;
    uint64_t seed;
} Wave;

// A part of a wave that is short enough to be played as a straight line.
typedef struct WavePiece {
    double from;
    double to;
    Tick start;
    Tick end;
} WavePiece;

static inline bool wend_wave_exists(const Wave *wave)
{
    return wave->every.amount > 0;
}

// The piece that `tick` is in, if a cycle takes `period` and the first starts at 0.
WavePiece wend_wave_piece(const Wave *wave, Tick period, Tick tick);

#endif
