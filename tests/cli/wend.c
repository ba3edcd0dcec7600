#include "wend.h"

#include <stdlib.h>

const char *const wend_program = WEND_PROGRAM;

static Outcome last;

static const char song[] = "title: Round\n"
                           "params:\n"
                           "  danger: false\n"
                           "  mode: [calm, wild]\n"
                           "walker: {start: hall, moves: tap}\n"
                           "paths:\n"
                           "  out: {from: hall, to: yard, steps: 0 1 2}\n"
                           "judge: {levels: [2]}\n"
                           "tracks:\n"
                           "  tune: {walk: true}\n"
                           "  low end: {steps: 0, rate: 1 bar, octave: 2}\n"
                           "  alarm: {steps: 7, rate: 1 bar, when: danger}\n"
                           "  beat: {drums: {snare: x...............}, when: level >= 1}\n";

static void set_up(void)
{
    scratch_enter();
    file_write("song.yaml", song);
    // No test here may find, or start, the JACK server of whoever runs it.
    setenv("JACK_DEFAULT_SERVER", "wend-test-none", 1);
    setenv("JACK_NO_START_SERVER", "1", 1);
    setenv("WEND_SOUNDFONT", "builtin", 1);
}

static void tear_down(void)
{
    outcome_free(&last);
    last = (Outcome){0};
    scratch_leave();
}

TCase *cli_case(const char *name, Suite **suite)
{
    TCase *cases = tcase_create(name);
    tcase_add_checked_fixture(cases, set_up, tear_down);
    *suite = suite_create(name);
    suite_add_tcase(*suite, cases);
    return cases;
}

const Outcome *shell(int status, const char *line)
{
    outcome_free(&last);
    last = process_run(ARGS("sh", "-c", "program=$0; wend() { \"$program\" \"$@\"; }; eval \"$1\"",
                            wend_program, line));
    ck_assert_msg(last.status == status, "`%s` gave %d, not %d:\n%.2000s", line, last.status,
                  status, last.err);
    return &last;
}

const char *column(const char *json, const char *field)
{
    static char values[4096];
    char start[64];
    snprintf(start, sizeof start, "\"%s\":", field);
    size_t length = 0;
    values[0] = '\0';
    for (const char *at = strstr(json, start); at; at = strstr(at, start)) {
        at += strlen(start);
        at += strspn(at, " \"");
        length += snprintf(values + length, sizeof values - length, "%s%.*s", length ? " " : "",
                           (int)strcspn(at, "\",}"), at);
        ck_assert_uint_lt(length, sizeof values);
    }
    return values;
}
