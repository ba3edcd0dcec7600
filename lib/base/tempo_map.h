// Ticks to microseconds and back, through changes of tempo. Each time is measured from the last
// change, never summed from durations, so nothing drifts.
#ifndef WEND_BASE_TEMPO_MAP_H
#define WEND_BASE_TEMPO_MAP_H

#include "base/ticks.h"

// Only taps look back, and not far, so old changes are forgotten and the map never grows.
enum {
    TEMPO_HISTORY = 128,
    TEMPO_RECALLED = 64,
};

typedef struct TempoChange {
    Tick tick;
    Micros micros;
    Tempo tempo;
} TempoChange;

typedef struct TempoMap {
    TempoChange changes[TEMPO_HISTORY];
    uint64_t newest;
} TempoMap;

void wend_tempo_map_init(TempoMap *map, Tempo tempo);

// Changes the tempo from `tick`, which is no earlier than the last change.
void wend_tempo_map_set(TempoMap *map, Tick tick, Tempo tempo);

// The last few changes, the newest first, each by how many ticks ago it was.
typedef struct TempoPast {
    int32_t count;
    Tick ages[TEMPO_RECALLED];
    Tempo tempos[TEMPO_RECALLED];
} TempoPast;

// Those that matter for times from `reach` before `tick`.
TempoPast wend_tempo_map_recall(const TempoMap *map, Tick tick, Micros reach);

// Goes on from `tick` as if that had been the past, so that every time rounds as it would have.
void wend_tempo_map_resume(TempoMap *map, Tick tick, const TempoPast *past);

Tempo wend_tempo_map_tempo(const TempoMap *map);
Micros wend_tempo_map_micros(const TempoMap *map, Tick tick);

// The first tick at or after `micros`.
Tick wend_tempo_map_tick(const TempoMap *map, Micros micros);

// The first tick at or after `moment`.
Tick wend_tempo_map_resolve(const TempoMap *map, Moment moment);

#endif
