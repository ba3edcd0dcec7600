// How the player is doing.
#ifndef CLI_JAM_SCOREBOARD_H
#define CLI_JAM_SCOREBOARD_H

#include "paint.h"

// All zeros is a new one.
typedef struct Tally {
    WendJudgement last;
    double last_at; // in seconds of the performance
    bool judged;
    int counts[WEND_GRADE_IDLE];
    int best_streak;
    int best_level;
    double error_sum; // of the hits, in milliseconds
} Tally;

enum {
    TALLY_ROWS = 9
};

Style grade_ink(WendGrade grade);

void tally_hear(Tally *tally, const WendEvent *event);

// The style of a grade that was given just now, or 0.
Style tally_flash(const Tally *tally, double seconds);

// One row: the last grade, and how early or late it was. False once that is old news.
bool tally_draw_verdict(const Tally *tally, double seconds, Pane row);

// The score, streak, level and grades: as a column of TALLY_ROWS, or the first three as a row.
void tally_draw_column(const Tally *tally, Pane pane);
void tally_draw_row(const Tally *tally, Pane row);

// Adds the lines of a summary.
void tally_summarise(const Tally *tally, Text *text);

#endif
