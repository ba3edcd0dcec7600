// The form of a song, and the conditions that go with it.
#include "cases.h"

#define PARTS(form, more)                                   \
    "form: " form "\nparams: {x: false, mode: [p, q, r]}\n" \
    "sections: {a: {bars: 1}, b: {bars: 3}" more "}\n"
#define SONG(form, more) PARTS(form, more) TRACK("steps: 0 1 2 3, rate: bar")
#define WHEN(condition) PARTS("a b loop", "") TRACK("steps: 0, rate: bar, when: '" condition "'")
#define CUT ", c: {when: x}"
#define SECTIONS "section {beat}:{name}|end {beat}:end"

START_TEST(it_plays_in_order_and_ends)
{
    static const Case cases[] = {
        {SONG("a b a a", ""), "", 99, SECTIONS, "0:a 4:b 16:a 20:a 24:end"},
        {SONG("[b, a, loop]", ""), "", 30, SECTIONS, "0:b 12:a 16:b 28:a 30:end"},
        {SONG("a c a", ", c: {bars: 2, meter: 3/4}"), "", 99, SECTIONS, "0:a 4:c 10:a 14:end"},
        {SONG("a", "") "cues: {ending: {steps: 7 7}}", "", 99, NOTES "|end {beat}",
         "0:C4 4:C5 5:C5 6"},
        {SONG("a c", ", c: {bars: 1, lead_in: f}") "cues: {f: {steps: 4}}", "", 99,
         "upcoming {name}@{due}|cue {beat}:{name}", "c@4 f@3 3:f"},
        {SONG("a a", ""), "2 pause\n12 resume", 99, SECTIONS, "0:a 14:a 18:end"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(it_goes_on_after_a_section_cuts_in)
{
    static const Case cases[] = {
        {SONG("b a", CUT), "3 set x on\n9 set x off", 99, SECTIONS, "0:b 4:c 12:b 20:a 24:end"},
        {SONG("b a", CUT), "3 set x on\n9 set x off", 99, NAMES, "C4 C4 D4 D4 E4 C4"},
        {SONG("a b", CUT), "3 set x on\n5 set x off", 99, SECTIONS, "0:a 4:c 8:b 20:end"},
        {SONG("a", CUT), "3 set x on", 99, SECTIONS, "0:a 4:end"},
        {SONG("b", ", c: {when: x, bars: 1, sync: beat}"), "5 set x on", 99, SECTIONS,
         "0:b 5:c 9:b 16:end"},
        {SONG("b", CUT), "3 set x on\n5 set x off", 99, "section {reason}", "form condition form"},
        {SONG("a a", ", c: {}"), "", 99, SECTIONS, "0:a 4:a 8:end"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define HELD(keys)                                         \
    "form: a b\nsections: {a: {bars: 1}, b: {bars: 1" keys \
    "}}\n" TRACK("steps: 0g150, rate: bar, when: section == a")

START_TEST(sections_may_loop_in_part_keep_notes_and_list_tempos)
{
    static const Case cases[] = {
        {SONG("b (a) loop", ""), "", 21, SECTIONS, "0:b 12:a 16:a 20:a 21:end"},
        {SONG("a (b a) loop", ""), "", 33, SECTIONS, "0:a 4:b 16:a 20:b 32:a 33:end"},
        {HELD(""), "", 99, ONS_AND_OFFS, "0:60 4:-60"},
        {HELD(", cut: false"), "", 99, ONS_AND_OFFS, "0:60 6:-60"},
        {HELD(", tempo: 90@1.5 60"), "", 99, "tempo {beat}:{bpm}", "0:120 4:90 5.5:60 6.5:90"},
        {"tempo: 100@3 50\n" STEPS("0"), "", 5, "tempo {beat}:{bpm}", "0:100 3:50 4:100"},
        {TRACK("steps: 0, cc: {1: 5@2.5 9@0.5}"), "", 4, "control {beat}:{value}", "0:5 2.5:9 3:5"},
        {STEPS("0v70+2+4t50g10 0+2v50"), "", 2, "note {beat}:{name}v{velocity}",
         "0:C4v70 0:E4v96 0.5:G4v96 1:C4v50 1:E4v50"},
    };
    static const Fault faults[] = {
        {SONG("a (b ^loop", ""), "brackets go round"},
        {SONG("(a ^b) a loop", ""), "brackets go round"},
        {SONG("a ^b) loop", ""), "brackets go round"},
        {"tempo: ^90@0\n" STEPS("0"), "last no time"},
        {"tempo: 90@1 ^2\n" STEPS("0"), "tempo"},
    };
    check_cases(ALL(cases));
    check_refused_songs(ALL(faults));
}
END_TEST

START_TEST(seek_takes_a_section)
{
    static const Case cases[] = {
        {SONG("a b a", ""), "1 seek b", 99, SECTIONS, "0:a 1:b 13:a 17:end"},
        {SONG("a b", ""), "6 seek a", 99, SECTIONS, "0:a 4:b 6:a 10:b 22:end"},
        {SONG("a b", ""), "1 seek 500", 99, "end {beat}", "1"},
        {SONG("a loop", CUT), "1 seek c", 2, "warning {beat}", "1"},
        {WHEN("bar is 3:3"), "0 seek 401", 13, "note {beat}", "3"},
    };
    check_cases(ALL(cases));
}
END_TEST

static double length_of(const char *song, const char *script)
{
    const WendEngineOptions options = {.size = sizeof options, .fallback_bars = 2};
    WendEngine *engine = engine_of(song, &options);
    schedule(engine, script);
    Take take = take_all(engine, 0.5);
    const double beats = take.events[take.count - 1].beat;
    take_free(&take);
    return beats;
}

START_TEST(in_place_of_the_fallback_it_plays_once)
{
    ck_assert_double_eq(length_of(SONG("b b b", ""), ""), 36);
    ck_assert_double_eq(length_of(SONG("b a loop", ""), ""), 16);
    ck_assert_double_eq(length_of(SONG("a", CUT), "0 set x on\n80 set x off"), 84);
    ck_assert_double_eq(length_of(SONG("a", CUT), "0 set x on"), 12);
}
END_TEST

START_TEST(conditions_take_lists_and_cycles)
{
    static const Case cases[] = {
        {WHEN("section in [a]"), "", 20, "note {beat}", "0 16"},
        {WHEN("mode not in [q, r]"), "3 set mode r\n7 set mode p", 12, "note {beat}", "0 8"},
        {WHEN("bar in [1 3] or bar not in 1..4"), "", 20, "note {beat}", "0 8 16"},
        {WHEN("bar is 2:3"), "", 32, "note {beat}", "4 16 28"},
        {WHEN("bar is not 1:2"), "", 16, "note {beat}", "4 12"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const Fault faults[] = {
        {SONG("a ^bb", ""), "unknown section 'bb'"},
        {SONG("a ^c", CUT), "needs a length"},
        {SONG("^loop", ""), "loop comes last"},
        {SONG("^[]", ""), "names no section"},
        {"form: ^a\n" STEPS("0"), "the song has none"},
        {WHEN("mode in [p, ^z]"), "'z'"},
        {WHEN("mode in [^]"), "empty"},
        {WHEN("bar is ^5:4"), "from 1 to 4"},
        {WHEN("bar is ^4"), "bar == 4"},
        {TRACK("steps: 0, when: section in ^[a, b]"), "put quotes"},
    };
    check_refused_songs(ALL(faults));
#define BESIDE(condition) "tracks: {n: {steps: 0}, ^m: {steps: 0, when: " condition "}}"
    static const Fault warnings[] = {
        {SONG("a b", ", ^c: {}"), "not in the form"},
        {SONG("a b ^c", ", c: {bars: 1, when: x}"), "its when does nothing"},
        {BESIDE("bar is 1:2 and bar is 4:6"), "never holds"},
        {BESIDE("bar is 4:4 and bar in 5..7"), "never holds"},
        {BESIDE("'level in [0, 1] and level > 1'"), "never holds"},
        {"tracks: {^m: {steps: 0, when: bar is not 3:4 or bar < 100}}", "silent when bar is 103"},
    };
    check_warnings(ALL(warnings));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("song_form", it_plays_in_order_and_ends, it_goes_on_after_a_section_cuts_in,
                    seek_takes_a_section, in_place_of_the_fallback_it_plays_once,
                    sections_may_loop_in_part_keep_notes_and_list_tempos,
                    conditions_take_lists_and_cycles, mistakes_are_named);
}
