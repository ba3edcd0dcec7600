#include "scoreboard.h"

#include <inttypes.h>
#include <math.h>

#define FLASH_SECONDS 0.15
#define GRADE_SECONDS 2.0
#define MILLISECONDS_PER_COLUMN 20.0

enum {
    GAUGE_REACH = 7,
    GRADE_WIDTH = 10 + 2 * GAUGE_REACH + 1 + 14,
    FEWEST_FOR_ADVICE = 16,
    ADVICE_MILLISECONDS = 25,
};

Style grade_colour(WendGrade grade)
{
    static const Style palette[] = {STYLE_GREEN, STYLE_CYAN, STYLE_YELLOW, STYLE_RED};
    return grade < WEND_GRADE_IDLE ? palette[grade] : STYLE_FAINT;
}

void scoreboard_update(Scoreboard *scoreboard, const WendEvent *event)
{
    if (event->type != WEND_EVENT_JUDGE) {
        return;
    }
    const WendJudgement *judge = &event->judge;
    scoreboard->last = *judge;
    scoreboard->last_at = event->seconds;
    scoreboard->judged = true;
    if (judge->grade < WEND_GRADE_IDLE) {
        scoreboard->counts[judge->grade]++;
    }
    scoreboard->error_sum += judge->grade < WEND_GRADE_MISS ? judge->error_ms : 0;
    scoreboard->best_streak =
        judge->streak > scoreboard->best_streak ? judge->streak : scoreboard->best_streak;
    scoreboard->best_level =
        judge->level > scoreboard->best_level ? judge->level : scoreboard->best_level;
}

Style scoreboard_flash(const Scoreboard *scoreboard, double seconds)
{
    const bool fresh = scoreboard->judged && seconds - scoreboard->last_at < FLASH_SECONDS;
    return fresh ? grade_colour(scoreboard->last.grade) | STYLE_BOLD : 0;
}

// Early is to the left.
static int draw_gauge(const WendJudgement *judge, Pane row, int x)
{
    const int middle = x + GAUGE_REACH;
    const int needle = (int)lround(
        fmax(fmin(judge->error_ms / MILLISECONDS_PER_COLUMN, GAUGE_REACH), -GAUGE_REACH));
    x = paint_run(row, x, 0, STYLE_FAINT, glyph("─", "-"), 2 * GAUGE_REACH + 1);
    paint(row, middle, 0, STYLE_FAINT, "%s", glyph("┼", "+"));
    paint(row, middle + needle, 0, grade_colour(judge->grade), "%s", glyph("◆", "#"));
    return x + 1;
}

bool scoreboard_draw_grade(const Scoreboard *scoreboard, double seconds, Pane row)
{
    if (!scoreboard->judged || seconds - scoreboard->last_at > GRADE_SECONDS) {
        return false;
    }
    const WendJudgement *judge = &scoreboard->last;
    const bool roomy = row.width >= GRADE_WIDTH;
    const Style flash = scoreboard_flash(scoreboard, seconds) ? STYLE_REVERSE : 0;
    int x = roomy ? row.width / 2 - GAUGE_REACH - 10 : 0;
    paint(row, x, 0, grade_colour(judge->grade) | STYLE_BOLD | flash, " %s ",
          wend_grade_text(judge->grade));
    x += 10;
    if (judge->has_error) {
        x = roomy ? draw_gauge(judge, row, x) : x;
        const double error = round(judge->error_ms);
        paint(row, x, 0, STYLE_PLAIN, error == 0 ? "on time" : "%.0f ms %s", fabs(error),
              error < 0 ? "early" : "late");
    }
    return true;
}

static void draw_figure(Pane pane, int y, Style label, const char *name, Style style, int64_t value)
{
    paint(pane, 0, y, label, "%s", name);
    paint(pane, 8, y, style, "%*" PRId64, pane.width - 9, value);
}

void scoreboard_draw_column(const Scoreboard *scoreboard, Pane pane)
{
    const WendJudgement *last = &scoreboard->last;
    draw_figure(pane, 0, STYLE_PLAIN, "score", STYLE_BOLD, last->score);
    draw_figure(pane, 1, STYLE_PLAIN, "streak", STYLE_BOLD, last->streak);
    draw_figure(pane, 2, STYLE_PLAIN, "level", STYLE_BOLD, last->level);
    paint_run(pane, 8, 2, STYLE_YELLOW, glyph("★", "*"), clamp(last->level, 0, pane.width - 13));
    for (WendGrade grade = 0; grade < WEND_GRADE_IDLE; grade++) {
        draw_figure(pane, 4 + (int)grade, grade_colour(grade), wend_grade_text(grade), STYLE_PLAIN,
                    scoreboard->counts[grade]);
    }
}

void scoreboard_draw_row(const Scoreboard *scoreboard, Pane row)
{
    paint_centred(row, 0, STYLE_PLAIN, "score %" PRId64 "  streak %d  level %d",
                  scoreboard->last.score, scoreboard->last.streak, scoreboard->last.level);
}

void scoreboard_summarise(const Scoreboard *scoreboard, StrBuf *text)
{
    const int *counts = scoreboard->counts;
    const int hits = counts[WEND_GRADE_PERFECT] + counts[WEND_GRADE_GOOD] + counts[WEND_GRADE_OK];
    strbuf_add(text, "  score %" PRId64 ", best streak %d, highest level %d\n",
               scoreboard->last.score, scoreboard->best_streak, scoreboard->best_level);
    for (WendGrade grade = 0; grade < WEND_GRADE_IDLE; grade++) {
        strbuf_add(text, "%s%d %s", grade ? ", " : "  ", counts[grade], wend_grade_text(grade));
    }
    if (hits == 0) {
        strbuf_add(text, "\n");
        return;
    }
    strbuf_add(text, ": %d%% hit\n", (int)(100.0 * hits / (hits + counts[WEND_GRADE_MISS])));
    const double mean = round(scoreboard->error_sum / hits);
    const bool advise = hits >= FEWEST_FOR_ADVICE && fabs(mean) >= ADVICE_MILLISECONDS;
    if (mean != 0) {
        strbuf_add(text, "  hits were %.0f ms %s on average%s\n", fabs(mean),
                   mean < 0 ? "early" : "late", advise ? "; `wend calibrate` allows for that" : "");
    }
}
