// Tests as tables. Every row is tried, and each one that fails is printed.
#ifndef TESTS_CORE_CASES_H
#define TESTS_CORE_CASES_H

#include "base/macros.h"
#include "support/suite.h"
#include "take.h"

// Songs with one track, named m.
#define TRACK(keys) "tracks: {m: {" keys "}}\n"
#define STEPS(steps) TRACK("steps: '" steps "'")

// What perform() and take_show() should give.
typedef struct Case {
    const char *song;
    const char *script;
    double beats;
    const char *view;
    const char *expected;
} Case;

// A text with a ^ before the character that its diagnostic should point to, and part of the
// message.
typedef struct Fault {
    const char *text;
    const char *message;
} Fault;

void check_cases(const Case *cases, size_t count);
void check_refused_songs(const Fault *faults, size_t count);
void check_refused_scripts(const char *song, const Fault *faults, size_t count);

// Each song loads, and gets one warning from that and wend_song_check() together.
void check_warnings(const Fault *faults, size_t count);

// The arguments for a whole table: check_cases(ALL(cases)).
#define ALL(table) table, COUNT_OF(table)

// A suite of the tests in a list that ends with null.
Suite *suite_of(const char *name, const TTest *const *tests);

#define SUITE_OF(name, ...) suite_of(name, (const TTest *const[]){__VA_ARGS__, NULL})

#endif
