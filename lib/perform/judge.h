// Grades taps against the grid, and keeps the streak, level and score.
#ifndef WEND_PERFORM_JUDGE_H
#define WEND_PERFORM_JUDGE_H

#include "perform/stage.h"

#define NO_HIT (-1)

typedef struct Judge {
    const JudgeRules *rules;
    Tick grid;
    int32_t streak;
    int32_t level;
    int64_t score;
    bool automatic;
    int64_t newest_hit; // a grid point's number
    uint64_t hits;      // bit n: the point n before that one was hit. Taps can come out of order.
    Tick idle_at;       // in the song's time
} Judge;

void wend_judge_init(Judge *judge, const WendSong *song);

// Forgets which points were hit, for when the song jumps.
void wend_judge_restart(Judge *judge, const Clock *clock);

// Grades a tap made `ago`. Returns the straight time of the point that it hit, or NO_HIT.
Tick wend_judge_tap(Judge *judge, const Stage *stage, Micros ago);

// Does what is due now: an automatic tap, with the same result as above, or the cost of idling.
Tick wend_judge_step(Judge *judge, const Stage *stage);

// When that is next needed, in the song's time.
Tick wend_judge_due(const Judge *judge, const Stage *stage);

#endif
