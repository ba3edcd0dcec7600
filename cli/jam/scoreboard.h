// The player's score, streak and grades.
#ifndef CLI_JAM_SCOREBOARD_H
#define CLI_JAM_SCOREBOARD_H

#include "paint.h"

// All zeros is a new one.
typedef struct Scoreboard {
    WendJudgement last;
    double last_at; // in seconds of the performance
    bool judged;
    int counts[WEND_GRADE_IDLE];
    int best_streak;
    int best_level;
    double error_sum; // of the hits, in milliseconds
} Scoreboard;

enum {
    SCOREBOARD_ROWS = 9
};

Style grade_colour(WendGrade grade);

void scoreboard_update(Scoreboard *scoreboard, const WendEvent *event);

// The style of a grade that was given just now, or 0.
Style scoreboard_flash(const Scoreboard *scoreboard, double seconds);

// One row: the last grade, and how early or late it was. False if there is no recent one.
bool scoreboard_draw_grade(const Scoreboard *scoreboard, double seconds, Pane row);

// The score, streak, level and grades: as a column of SCOREBOARD_ROWS, or the first three as a row.
void scoreboard_draw_column(const Scoreboard *scoreboard, Pane pane);
void scoreboard_draw_row(const Scoreboard *scoreboard, Pane row);

// Adds the lines of a summary.
void scoreboard_summarise(const Scoreboard *scoreboard, StrBuf *text);

#endif
