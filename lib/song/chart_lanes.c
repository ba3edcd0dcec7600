#include "song/chart_lanes.h"

int32_t wend_lanes_find(const Lanes *lanes, const Strike *strike)
{
    int32_t lane = 0;
    while (lane < lanes->count && wend_strike_compare(&lanes->pitches[lane], strike) != 0) {
        lane++;
    }
    return lane;
}

bool wend_lanes_add(Lanes *lanes, const Pattern *pattern, bool sorted)
{
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        const Strike *strike = &pattern->sides[0].notes[i].strike;
        if (wend_lanes_find(lanes, strike) < lanes->count) {
            continue;
        }
        if (lanes->count == WEND_MAX_LANES) {
            return false;
        }
        int32_t lane = lanes->count++;
        for (; sorted && lane > 0 && wend_strike_compare(&lanes->pitches[lane - 1], strike) > 0;
             lane--) {
            lanes->pitches[lane] = lanes->pitches[lane - 1];
        }
        lanes->pitches[lane] = *strike;
    }
    return true;
}
