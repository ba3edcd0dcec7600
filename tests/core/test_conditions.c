// Params, conditions, and tracks that come and go.
#include "cases.h"

#define PARAMS                                                                       \
    "params: {a: false, b: true, mode: [calm, fight], n: {start: 3, range: 1..5},\n" \
    "         hit: {start: false, hold: 2s}}\n"
#define WHEN(condition) PARAMS TRACK("steps: 0, when: '" condition "'")
#define NOW(condition) PARAMS TRACK("steps: 0, sync: now, when: '" condition "'")
#define HOLDS(condition)                    \
    {                                       \
        WHEN(condition), "", 1, NAMES, "C4" \
    }
#define FAILS(condition)                  \
    {                                     \
        WHEN(condition), "", 1, NAMES, "" \
    }
#define LAYERS "layer {beat}:{playing}"

START_TEST(operators_and_their_order)
{
    static const Case cases[] = {
        HOLDS("b"),
        FAILS("a"),
        HOLDS("not a"),
        HOLDS("not not b"),
        HOLDS("!a && n = 3 && n => 3 && n =< 3 && n <> 4 && mode is calm && mode is not fight"),
        FAILS("a || !b || n === 4 || n !== 3"),
        HOLDS("a == false"),
        HOLDS("a != b"),
        FAILS("a and b"),
        HOLDS("a or b"),
        HOLDS("b or b and a"),
        FAILS("(b or b) and a"),
        FAILS("not b and a"),
        HOLDS("not (b and a)"),
        HOLDS("not n == 4"),
        HOLDS("mode == calm"),
        FAILS("mode != calm"),
        FAILS("fight == mode"),
        HOLDS("n==3 and n>=3 and n<=3 and n>2.5 and n<4 and n!=-3 and 2<n"),
        FAILS("n > 3 or n < 3 or n >= 4 or n <= 2 or n != 3"),
        HOLDS("n in 3..4 and n in 2..3 and n in -1 .. 3.5"),
        FAILS("n in 4..5 or n in 1..2"),
        HOLDS("bar == 1 and seconds == 0 and streak == 0 and level == 0 and score == 0"),
        {"params: {level: 7}\n" TRACK("steps: 0, when: level == 7"), "", 1, NAMES, "C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(params_are_set_clamped_and_held)
{
    static const Case cases[] = {
        {NOW("mode == fight"), "1 set mode fight\n2 set mode calm", 4, LAYERS, "1:true 2:false"},
        {NOW("n == 5"), "1 set n 99\n2 set n 4.5", 4, LAYERS, "1:true 2:false"},
        {NOW("n == 1"), "1 set n -99", 4, LAYERS, "1:true"},
        {NOW("a"), "1 pulse a", 8, LAYERS, "1:true 5:false"},
        {NOW("a"), "1 pulse a\n3 pulse a", 8, LAYERS, "1:true 7:false"},
        {NOW("hit"), "1 pulse hit", 8, LAYERS, "1:true 5:false"},
        {NOW("hit"), "1 set hit true\n3 set hit false", 9, LAYERS, "1:true 7:false"},
        {NOW("hit"), "0 set hit on\n1 set hit off\n3 set hit off", 9, LAYERS, "0:true 5:false"},
        {NOW("hit"), "0 pulse hit\n1 set hit on\n6 set hit off", 12, LAYERS, "0:true 10:false"},
        {NOW("hit"), "1 set hit false", 8, LAYERS, ""},
        {NOW("hit"), "0 pulse hit\n2 tempo 60", 8, "layer {seconds}", "0 2"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define SYNC(sync) PARAMS TRACK("steps: 0, when: a, sync: " sync)

START_TEST(a_change_waits_for_its_sync_point)
{
    static const Case cases[] = {
        {WHEN("a"), "1 set a on\n9 set a off", 16, LAYERS, "4:true 12:false"},
        {WHEN("a"), "4 set a on", 8, LAYERS, "4:true"},
        {WHEN("a"), "1 set a on\n3 set a off", 8, LAYERS, ""},
        {WHEN("a"), "0 set a on", 2, NOTES, "0:C4 1:C4"},
        {SYNC("now"), "1.3 set a on", 8, LAYERS, "1.3:true"},
        {SYNC("beat"), "1.3 set a on", 8, LAYERS, "2:true"},
        {SYNC("1/8"), "1.3 set a on", 8, LAYERS, "1.5:true"},
        {SYNC("4 bars"), "5 set a on", 20, LAYERS, "16:true"},
        {SYNC("3 beats"), "3.5 set a on\n4.5 set a off", 12, LAYERS, "4:true 7:false"},
        {"meter: 7/8\n" SYNC("beat"), "3.2 set a on\n3.7 set a off", 8, LAYERS,
         "3.5:true 4.5:false"},
        {"swing: 75 at 1/8\n" SYNC("1/8"), "0.6 set a on", 8, LAYERS, "0.75:true"},
        {WHEN("bar in 2..3"), "", 16, LAYERS, "4:true 12:false"},
        {WHEN("seconds >= 2.1"), "", 16, LAYERS, "8:true"},
        {NOW("seconds >= 0.6 and seconds < 1.1"), "", 4, LAYERS, "1.2:true 2.2:false"},
        {NOW("seconds > n"), "", 8, LAYERS, "6:true"},
        {NOW("seconds >= 1"), "1 pause\n4 resume", 8, LAYERS, "5:true"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_track_comes_in_where_it_would_have_been)
{
    static const Case cases[] = {
        {PARAMS TRACK("steps: 0 1 2, when: a"), "1 set a on", 6, NOTES, "4:D4 5:E4"},
        {PARAMS TRACK("steps: 0 _ _ _ _ _ 1, when: a"), "1 set a on", 7, LENGTHS,
         "4:C4+1.9 6:D4+0.9"},
        {PARAMS TRACK("steps: 0 . . . ., gate: 4.5, when: a"), "1 set a on", 5, LENGTHS,
         "4:C4+0.5"},
        // A later note on the same key would have ended the one before.
        {PARAMS TRACK("steps: 0, gate: 1.5, when: a"), "1 set a on", 5, LENGTHS, "4:C4+1.5"},
        {PARAMS TRACK("steps: 0 (0 .) . . ., gate: 4.5, when: a"), "1 set a on", 5, LENGTHS, ""},
        {SYNC("now"), "0.95 set a on", 2, NOTES, "1:C4"},
        {PARAMS TRACK("drums: {kick: x}, rate: 3 beats, when: a"), "1 set a on", 7, "note {beat}",
         "6"},
        {PARAMS TRACK("steps: 0, rate: 2 bars, when: b"), "1 set b off", 8, ONS_AND_OFFS,
         "0:60 4:-60"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define FADING(flag) PARAMS TRACK("steps: 0, gate: 1, fade: 1 bar, when: " flag)
#define GAINS "note {beat}:{gain}"

START_TEST(fades_apply_except_at_the_start)
{
    static const Case cases[] = {
        {FADING("a"), "1 set a on", 10, GAINS, "4:0 5:0.25 6:0.5 7:0.75 8:1 9:1"},
        {FADING("b"), "1 set b off", 12, GAINS, "0:1 1:1 2:1 3:1 4:1 5:0.75 6:0.5 7:0.25"},
        {PARAMS TRACK("steps: 0, sync: beat, fade: 1 bar, when: b"), "1 set b off\n3 set b on", 6,
         GAINS, "0:1 1:1 2:0.75 3:0.5 4:0.75 5:1"},
        {PARAMS TRACK("steps: 0, rate: 4 bars, fade: 1s, when: b"), "1 set b off", 12, ONS_AND_OFFS,
         "0:60 6:-60"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_note_carries_the_mean_of_its_fade)
{
    Take take = perform(PARAMS TRACK("steps: 0, rate: bar, gate: 1, fade: 2 beats, when: a"),
                        "1 set a on", 8);
    const WendEvent *event = take.events;
    while (event->type != WEND_EVENT_NOTE) {
        event++;
    }
    ck_assert_double_eq_tol(event->note.mean_gain, 0.75, 1e-9);
    ck_assert_int_eq(event->note.velocity, 96);
    take_free(&take);
}
END_TEST

START_TEST(bad_conditions_and_params_are_refused)
{
    static const Fault faults[] = {
        {WHEN("^mdoe == calm"), "did you mean 'mode'"},
        {WHEN("mode == ^figth"), "did you mean 'fight'"},
        {WHEN("^levle >= 2"), "did you mean 'level'"},
        {WHEN("(a or b^"), "needs a )"},
        {WHEN("a and^"), "the condition ends"},
        {WHEN("a ^b"), "'and', 'or' or the end"},
        {WHEN("^n"), "compare it"},
        {WHEN("^mode > calm"), "not a number"},
        {WHEN("n == ^calm"), "is a number"},
        {WHEN("n == ^a"), "different kinds"},
        {WHEN("n in ^4..2"), "low to high"},
        {WHEN("n in ^4"), "2..4"},
        {"params: {n: {range: ^5..1}}\n" STEPS("0"), "low to high"},
        {"params: {n: {start: 1, ^hold: 1s}}\n" STEPS("0"), "only a flag"},
        {"params: {mode: [a, b, ^a]}\n" STEPS("0"), "twice"},
        {"params: {mode: ^calm}\n" STEPS("0"), "[explore, combat]"},
        {"params: {^not: true}\n" STEPS("0"), "cannot name a param"},
        {"params: {^two words: true}\n" STEPS("0"), "cannot name a param"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("conditions", operators_and_their_order, params_are_set_clamped_and_held,
                    a_change_waits_for_its_sync_point, a_track_comes_in_where_it_would_have_been,
                    fades_apply_except_at_the_start, a_note_carries_the_mean_of_its_fade,
                    bad_conditions_and_params_are_refused);
}
