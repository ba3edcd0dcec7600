#include "base/tempo_map.h"

void wend_tempo_map_init(TempoMap *map, Tempo tempo)
{
    map->newest = 0;
    map->changes[0] = (TempoChange){.tempo = tempo};
}

void wend_tempo_map_set(TempoMap *map, Tick tick, Tempo tempo)
{
    const TempoChange change = {tick, wend_tempo_map_micros(map, tick), tempo};
    map->changes[++map->newest % TEMPO_HISTORY] = change;
}

TempoPast wend_tempo_map_recall(const TempoMap *map, Tick tick, Micros reach)
{
    const Micros earliest = wend_tempo_map_micros(map, tick) - reach;
    TempoPast past = {0};
    for (uint64_t at = map->newest;; at--) {
        const TempoChange *change = &map->changes[at % TEMPO_HISTORY];
        past.ages[past.count] = tick - change->tick;
        past.tempos[past.count++] = change->tempo;
        // What lies behind a past that was resumed is another history, and may overlap it.
        if (at == 0 || past.count == TEMPO_RECALLED || change->micros <= earliest ||
            map->changes[(at - 1) % TEMPO_HISTORY].tick > change->tick) {
            return past;
        }
    }
}

void wend_tempo_map_resume(TempoMap *map, Tick tick, const TempoPast *past)
{
    TempoChange later = {tick, wend_tempo_map_micros(map, tick), 0};
    map->newest += (uint64_t)past->count;
    for (int32_t i = 0; i < past->count; i++) {
        const Tick start = tick - past->ages[i];
        later = (TempoChange){
            start, later.micros - wend_ticks_to_micros(later.tick - start, past->tempos[i]),
            past->tempos[i]};
        map->changes[(map->newest - (uint64_t)i) % TEMPO_HISTORY] = later;
    }
}

Tempo wend_tempo_map_tempo(const TempoMap *map)
{
    return map->changes[map->newest % TEMPO_HISTORY].tempo;
}

// The change in force at `moment`, or the oldest that is remembered.
static const TempoChange *change_at(const TempoMap *map, Moment moment)
{
    for (uint64_t at = map->newest;; at--) {
        const TempoChange *change = &map->changes[at % TEMPO_HISTORY];
        const bool oldest = at == 0 || map->newest - at == TEMPO_HISTORY - 1;
        if (oldest || (moment.in_micros ? change->micros : change->tick) <= moment.value) {
            return change;
        }
    }
}

Micros wend_tempo_map_micros(const TempoMap *map, Tick tick)
{
    const TempoChange *change = change_at(map, (Moment){false, tick});
    return change->micros + wend_ticks_to_micros(tick - change->tick, change->tempo);
}

Tick wend_tempo_map_tick(const TempoMap *map, Micros micros)
{
    const TempoChange *change = change_at(map, (Moment){true, micros});
    return change->tick + wend_micros_to_ticks(micros - change->micros, change->tempo);
}

Tick wend_tempo_map_resolve(const TempoMap *map, Moment moment)
{
    return moment.in_micros ? wend_tempo_map_tick(map, moment.value) : moment.value;
}
