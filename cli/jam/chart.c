#include "chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GRADE_SECONDS 0.3

_Static_assert(sizeof LANE_KEYS - 1 == WEND_MAX_LANES, "each lane has a key");

void chart_view_free(ChartView *chart)
{
    free(chart->notes);
}

// Those that ended a whole preview ago have left the screen.
static void forget_old_notes(ChartView *chart, double played)
{
    size_t kept = 0;
    for (size_t i = 0; i < chart->count; i++) {
        const FallingNote note = chart->notes[i];
        if (note.due + note.beats + chart->metronome->song->preview + 1 > played) {
            chart->notes[kept++] = note;
        }
    }
    chart->count = kept;
}

static void add_note(ChartView *chart, const WendEvent *event)
{
    if (chart->count == chart->capacity) {
        chart->capacity = 2 * chart->capacity + 16;
        chart->notes = checked(realloc(chart->notes, chart->capacity * sizeof *chart->notes));
    }
    const WendChartNote *note = &event->chart;
    const double due = metronome_played(chart->metronome, event->beat) + note->due - event->beat;
    chart->notes[chart->count++] =
        (FallingNote){note->id, note->lane, due, note->beats, NOTE_WAITING};
}

static void apply_grade(ChartView *chart, const WendEvent *event)
{
    const WendJudgement *judge = &event->judge;
    chart->lanes[judge->lane].grade = judge->grade;
    chart->lanes[judge->lane].grade_shown_until = event->seconds + GRADE_SECONDS;
    for (size_t i = 0; i < chart->count; i++) {
        if (chart->notes[i].id == judge->chart_id) {
            chart->notes[i].state = judge->grade < WEND_GRADE_MISS ? NOTE_HELD : NOTE_MISSED;
        }
    }
}

static void follow_command(ChartView *chart, const char *command)
{
    static const char release[] = "release ";
    if (strncmp(command, "seek", 4) == 0) {
        chart->count = 0;
    } else if (strncmp(command, release, sizeof release - 1) == 0) {
        const long lane = strtol(command + sizeof release - 1, NULL, 10);
        for (size_t i = 0; i < chart->count; i++) {
            if (chart->notes[i].lane == lane && chart->notes[i].state == NOTE_HELD) {
                chart->notes[i].state = NOTE_RELEASED;
            }
        }
    }
}

void chart_view_update(ChartView *chart, const WendEvent *event)
{
    if (event->type == WEND_EVENT_CHART) {
        add_note(chart, event);
    } else if (event->type == WEND_EVENT_JUDGE && event->judge.lane >= 0) {
        apply_grade(chart, event);
    } else if (event->type == WEND_EVENT_COMMAND) {
        follow_command(chart, event->text);
    } else if (event->type == WEND_EVENT_BAR) {
        forget_old_notes(chart, metronome_played(chart->metronome, event->beat));
    }
}

int chart_view_lane(const ChartView *chart, int code)
{
    for (int lane = 0; lane < (int)chart->metronome->song->lane_count; lane++) {
        if (LANE_KEYS[lane] == code) {
            return lane;
        }
    }
    return -1;
}

bool chart_view_expects(const ChartView *chart, int lane, double beat, double reach)
{
    const double played = metronome_played(chart->metronome, beat);
    for (size_t i = 0; i < chart->count; i++) {
        const FallingNote *note = &chart->notes[i];
        if (note->lane == lane && note->state == NOTE_WAITING && fabs(note->due - played) < reach) {
            return true;
        }
    }
    return false;
}
