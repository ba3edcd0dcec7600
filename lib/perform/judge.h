// Grades taps against the grid, and keeps the streak, level and score.
#ifndef WEND_PERFORM_JUDGE_H
#define WEND_PERFORM_JUDGE_H

#include "perform/context.h"

#define NO_HIT (-1)

typedef struct Judge {
    const JudgeRules *rules;
    Tick grid;
    bool has_chart; // then notes are what is tapped, and a pause between them is not idling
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

// How late a tap made `ago` is for something heard at `due` in the song.
Micros wend_judge_error(const Judge *judge, const DeckContext *context, Micros ago, Tick due);

WendGrade wend_judge_grade(const Judge *judge, const Clock *clock, Micros error);

// The most that a tap can be off and still hit.
Micros wend_judge_widest_window(const Judge *judge, const Clock *clock);

// Updates the streak, level and score, and emits the judgement with them.
void wend_judge_record(Judge *judge, const DeckContext *context, WendJudgement judgement);

// Grades a tap on the grid. Returns the straight time of the point that it hit, or NO_HIT.
Tick wend_judge_tap(Judge *judge, const DeckContext *context, Micros ago);

// Does what is due now: an automatic tap, with the same result as above, or the cost of idling.
Tick wend_judge_step(Judge *judge, const DeckContext *context);

// When that is next needed, in the song's time.
Tick wend_judge_due(const Judge *judge, const DeckContext *context);

#endif
