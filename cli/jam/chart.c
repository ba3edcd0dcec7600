#include "chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BURST_SECONDS 0.3

_Static_assert(sizeof LANE_KEYS - 1 == WEND_MAX_LANES, "each lane has a key");

void chart_free(Chart *chart)
{
    free(chart->notes);
}

// Those that ended a whole preview ago have left the screen.
static void forget_old_notes(Chart *chart, double played)
{
    size_t kept = 0;
    for (size_t i = 0; i < chart->count; i++) {
        const ChartNote note = chart->notes[i];
        if (note.due + note.beats + chart->pulse->song->preview + 1 > played) {
            chart->notes[kept++] = note;
        }
    }
    chart->count = kept;
}

static void add_note(Chart *chart, const WendEvent *event)
{
    if (chart->count == chart->capacity) {
        chart->capacity = 2 * chart->capacity + 16;
        chart->notes = checked(realloc(chart->notes, chart->capacity * sizeof *chart->notes));
    }
    const WendChartNote *note = &event->chart;
    const double due = metronome_played(chart->pulse, event->beat) + note->due - event->beat;
    chart->notes[chart->count++] =
        (ChartNote){note->id, note->lane, due, note->beats, FATE_WAITING};
}

static void settle_note(Chart *chart, const WendEvent *event)
{
    const WendJudgement *judge = &event->judge;
    chart->lanes[judge->lane].grade = judge->grade;
    chart->lanes[judge->lane].burst_until = event->seconds + BURST_SECONDS;
    for (size_t i = 0; i < chart->count; i++) {
        if (chart->notes[i].id == judge->chart_id) {
            chart->notes[i].fate = judge->grade < WEND_GRADE_MISS ? FATE_HELD : FATE_MISSED;
        }
    }
}

static void follow_command(Chart *chart, const char *command)
{
    static const char release[] = "release ";
    if (strncmp(command, "seek", 4) == 0) {
        chart->count = 0;
    } else if (strncmp(command, release, sizeof release - 1) == 0) {
        const long lane = strtol(command + sizeof release - 1, NULL, 10);
        for (size_t i = 0; i < chart->count; i++) {
            if (chart->notes[i].lane == lane && chart->notes[i].fate == FATE_HELD) {
                chart->notes[i].fate = FATE_LET_GO;
            }
        }
    }
}

void chart_hear(Chart *chart, const WendEvent *event)
{
    if (event->type == WEND_EVENT_CHART) {
        add_note(chart, event);
    } else if (event->type == WEND_EVENT_JUDGE && event->judge.lane >= 0) {
        settle_note(chart, event);
    } else if (event->type == WEND_EVENT_COMMAND) {
        follow_command(chart, event->text);
    } else if (event->type == WEND_EVENT_BAR) {
        forget_old_notes(chart, metronome_played(chart->pulse, event->beat));
    }
}

int chart_lane(const Chart *chart, int code)
{
    for (int lane = 0; lane < (int)chart->pulse->song->lane_count; lane++) {
        if (LANE_KEYS[lane] == code) {
            return lane;
        }
    }
    return -1;
}

bool chart_expects(const Chart *chart, int lane, double beat, double reach)
{
    const double played = metronome_played(chart->pulse, beat);
    for (size_t i = 0; i < chart->count; i++) {
        const ChartNote *note = &chart->notes[i];
        if (note->lane == lane && note->fate == FATE_WAITING && fabs(note->due - played) < reach) {
            return true;
        }
    }
    return false;
}
