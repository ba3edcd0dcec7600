#include "perform/trims.h"

#include <string.h>

const Trim *wend_trims_move(Trims *trims, const TrimTarget *target, Micros now, Micros length)
{
    const int count = atomic_load(&trims->count);
    Trim *trim = trims->items;
    while (trim < trims->items + count &&
           (trim->kind != target->kind || strcmp(trim->name, target->name) != 0)) {
        trim++;
    }
    if (trim == trims->items + MAX_TRIMS) {
        return NULL;
    }
    atomic_store(&trim->level, target->level);
    if (trim == trims->items + count) {
        trim->kind = target->kind;
        trim->ramp.to = 1;
        memcpy(trim->name, target->name, strnlen(target->name, MAX_NAME_LENGTH));
        atomic_store(&trims->count, count + 1);
    }
    wend_ramp_move(&trim->ramp, now, target->level, length);
    return trim;
}

bool wend_trim_covers(const Trim *trim, const WendTrackInfo *track)
{
    return trim->kind == WEND_TRIM_ALL ||
           strcmp(trim->name, trim->kind == WEND_TRIM_BUS ? track->bus : track->name) == 0;
}

TrackTrim wend_trims_of_track(const Trims *trims, const WendTrackInfo *track, Micros at)
{
    TrackTrim result = {.level = 1, .next_end = NEVER};
    const Trim *end = trims->items + atomic_load_explicit(&trims->count, memory_order_relaxed);
    for (const Trim *trim = trims->items; trim < end; trim++) {
        if (wend_trim_covers(trim, track)) {
            result.any = true;
            result.level *= wend_ramp_at(&trim->ramp, at);
            result.next_end = MIN(result.next_end, trim->ramp.end > at ? trim->ramp.end : NEVER);
        }
    }
    return result;
}
