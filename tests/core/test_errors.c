// Songs that do not load, and what their authors are told.
#include "cases.h"

#include "support/process.h"

#define BLOCK(lines) "tracks:\n  m:\n    " lines "\n"

// Loads a song that must be refused, and checks that the printed error has `part`.
static void check_error(const char *text, size_t length, const char *part)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    ck_assert_int_eq(wend_song_load_text(text, length, "a.yaml", NULL, &song, diagnostics),
                     WEND_ERROR_INPUT);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, part);
    wend_diagnostics_free(diagnostics);
}

START_TEST(an_error_shows_its_place_and_its_line)
{
    static const char *const cases[][2] = {
        {"title: x\ntmepo: 90\n" STEPS("0"),
         "a.yaml:2:1: unknown key 'tmepo'; did you mean 'tempo'?\n  tmepo: 90\n  ^"},
        {"tracks:\r\n  é: {steps: 0♯ q}\r\n", "\n    é: {steps: 0♯ q}\n                  ^"},
        {"\uFEFFtempo: fast\n", "a.yaml:1:8: "},
        {"tempo: \"\\e[2J\"\n", "not ' [2J'"}, // an escape code is not passed on to the terminal
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_error(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
    check_error("t\0e\0m\0", 6, "UTF-16");
}
END_TEST

START_TEST(errors_outside_a_song_file_name_their_source)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const WendSongOptions options = {.size = sizeof options, .tempo = "fast"};
    WendSong *song = NULL;
    ck_assert_int_eq(wend_song_load_steps("0 1 q", NULL, &song, diagnostics), WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_song_load_steps("", NULL, &song, diagnostics), WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_song_load_steps("0", &options, &song, diagnostics), WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_song_load_file(SOURCE_ROOT "/none.yaml", NULL, &song, diagnostics),
                     WEND_ERROR_FILE);
    ck_assert_int_eq(wend_song_load_file(SOURCE_ROOT, NULL, &song, diagnostics), WEND_ERROR_FILE);
    ck_assert_ptr_null(song);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, "<steps>:1:5: ");
    assert_contains(wend_diagnostics_get(diagnostics, 1)->text, "no steps");
    assert_contains(wend_diagnostics_get(diagnostics, 2)->text, "<tempo>:1:1: ");
    assert_contains(wend_diagnostics_get(diagnostics, 3)->text, "/none.yaml: ");
    ck_assert_uint_eq(wend_diagnostics_get(diagnostics, 3)->line, 0);
    wend_diagnostics_clear(diagnostics);
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, 0));
    wend_diagnostics_free(diagnostics);
}
END_TEST

START_TEST(wrong_keys_and_values)
{
    static const Fault faults[] = {
        {"^", "empty"},
        {"^just words", "keys and values"},
        {"^tempo: 90\n", "needs tracks"},
        {"wend: ^2\nnovelty: 1\n", "later Wend"},
        {"tempo: ^0\n" STEPS("0"), "tempo is a number from"},
        {"tempo: ^[1, 2]\n" STEPS("0"), "one value, not a list"},
        {"^tempo:\n" STEPS("0"), "no value"},
        {"meter: ^4/5\n" STEPS("0"), "3/4"},
        {"meter: ^0/4\n" STEPS("0"), "from 1"},
        {"seed: ^18446744073709551616\n" STEPS("0"), "64 bits"},
        {"seed: ^-1\n" STEPS("0"), "from 0"},
        {"swing: ^0.66\n" STEPS("0"), "50 is straight"},
        {"swing: 66 ^on 1/8\n" STEPS("0"), "66 at 1/8"},
        {"swing: 66 at ^1 bar\n" STEPS("0"), "fit in a bar"},
        {"tracks: {'^a\"b': {steps: 0}}", "double quote"},
        {"scale: D ^dorain\n" STEPS("0"), "did you mean 'dorian'"},
        {"chords: {steps: 0 ^1.5}\n" STEPS("0"), "whole number"},
        {"tracks: {^m: {octave: 3}}", "nothing to play"},
        {"tracks: {m: ^0 1 2}", "{steps: 0 1 2}"},
        {TRACK("steps: 0, ^drums: {kick: x}"), "not both"},
        {TRACK("steps: 0, ^instrumnet: 1"), "did you mean 'instrument'"},
        {TRACK("steps: 0, instrument: ^vibrafone"), "did you mean 'vibraphone'"},
        {TRACK("steps: 0, instrument: ^0"), "1 to 128"},
        {TRACK("steps: 0, channel: ^17"), "1 to 16"},
        {TRACK("steps: 0, pan: ^2"), "-1 to 1"},
        {TRACK("steps: 0, velocity: ^0"), "1 to 127"},
        {TRACK("steps: 0, volume: ^100"), "0 to 1"},
        {TRACK("steps: 0, gate: ^0"), "gate is a number from"},
        {TRACK("steps: 0, rate: ^8"), "such as 1/8"},
        {TRACK("steps: 0, rate: ^1/0"), "such as 1/8"},
        {TRACK("steps: 0, rate: ^1/11"), "drift"},
        {TRACK("steps: 0, fade: ^-1s"), "duration"},
        {TRACK("steps: 0, direction: ^backwards"), "reverse"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

START_TEST(places_are_found_inside_any_kind_of_value)
{
    static const Fault faults[] = {
        {BLOCK("steps: 0 1\n      2 ^q 3"), "not a step"},
        {BLOCK("steps: |\n      0 1\n      2 ^q"), "not a step"},
        {BLOCK("steps: \"0 1  ^q\""), "not a step"},
        {BLOCK("steps: [0, 1, ^q]"), "not a step"},
        {BLOCK("steps:\n      - 0\n      - ^q"), "not a step"},
        {BLOCK("steps: &q 0 ^q"), "not a step"},
        {BLOCK("steps: | # 0 quick\n      0 ^q"), "not a step"},
        {BLOCK("steps:\n      - 0 # quick\n      - ^q"), "not a step"},
        {"title: Ünïcödé ♯\n" BLOCK("steps: 0♯ ^q"), "not a step"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

START_TEST(the_traps_of_yaml_are_explained)
{
    static const Fault faults[] = {
        {TRACK("steps: 3, ^2, 3"), "quotes around text with commas"},
        {TRACK("^steps:0"), "space after its colon"},
        {BLOCK("steps: 0\n    ^steps: 1"), "twice"},
        {BLOCK("steps: 0\n    when: ^!paused"), "write not"},
        {BLOCK("steps: 0\n    ^when: >3"), "needs quotes"},
        {"^title: #1 hit\n", "needs quotes"},
        {BLOCK("steps: ^*4"), "needs quotes"},
        {BLOCK("steps: [0, ^[1, 2]]"), "(0 1)"},
        {"tracks:\n^\tm: {steps: 0}\n", "not tabs"},
        {"tracks: {m: {steps: 0}\n^", "not valid YAML"},
        {"title: a^: b\n", "has a colon"},
        {"tempo: 90\ntitle: ^\xFF\n", "UTF-8"},
        {STEPS("0") "---\n^" STEPS("1"), "second"},
        {TRACK("^<<: 3"), "takes a map"},
        {"tracks: &t {m: ^*t}", "no &t before"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("errors", an_error_shows_its_place_and_its_line,
                    errors_outside_a_song_file_name_their_source, wrong_keys_and_values,
                    places_are_found_inside_any_kind_of_value, the_traps_of_yaml_are_explained);
}
