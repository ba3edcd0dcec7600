// Taps, grades, streaks and levels. At the default tempo a beat is 500 ms.
#include "cases.h"

#define PLAIN STEPS("0")
#define JUDGE(keys) "judge: {" keys "}\n" PLAIN
#define GRADES "judge {grade}"
#define ERRORS "judge {grade}:{error_ms}"
#define STANDING "judge {streak}/{level}"

START_TEST(a_tap_is_graded_against_the_nearest_point)
{
    static const Case cases[] = {
        {PLAIN, "0 tap\n0.53s tap\n0.94s tap\n1.6s tap\n1.8s tap", 8, ERRORS,
         "perfect:0 perfect:30 good:-60 ok:100 miss:-200"},
        {PLAIN, "0.045s tap\n0.5451s tap\n1.09s tap\n1.5901s tap\n2.135s tap\n2.6351s tap", 8,
         GRADES, "perfect good good ok ok miss"},
        {PLAIN, "0.455s tap\n0.9549s tap\n1.365s tap\n1.8649s tap", 8, GRADES,
         "perfect good ok miss"},
        {JUDGE("windows: {perfect: 10ms, good: 20ms, ok: 30ms}"), "0.515s tap\n1.04s tap", 8,
         GRADES, "good miss"},
        {JUDGE("grid: 1/8"), "0.333s tap\n0.584s tap", 8, GRADES, "good miss"},
        {JUDGE("offset: 100ms"), "0.6s tap\n1s tap", 8, ERRORS, "perfect:0 ok:-100"},
        {JUDGE("offset: -100ms"), "0.4s tap", 8, ERRORS, "perfect:0"},
        {JUDGE("offset: 100ms"), "0 tap", 8, ERRORS, "ok:-100"},
        {PLAIN, "0.8s tap ago 290ms", 8, ERRORS, "perfect:10"},
        {"swing: 75 at 1/8\n" JUDGE("grid: 1/8"), "0.75 tap\n1.5 tap", 8, ERRORS,
         "perfect:0 miss:-125"},
        {PLAIN, "1 tempo 60\n1.56s tap", 8, ERRORS, "good:60"},
        {PLAIN, "1 pause\n1 tap\n1.5 resume\n2.5 tap", 8, ERRORS, "perfect:0"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_point_can_be_hit_once)
{
    static const Case cases[] = {
        {PLAIN, "0.98 tap\n1.02 tap\n2 tap", 8, GRADES, "perfect miss perfect"},
        {PLAIN, "0.6 tap\n1 tap", 8, GRADES, "miss perfect"},
        {PLAIN, "2 tap\n2 tap ago 500ms\n2 tap ago 500ms", 8, GRADES, "perfect perfect miss"},
        {PLAIN, "1 tap\n2 seek 0\n3 tap", 8, GRADES, "perfect perfect"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(streaks_raise_the_level_and_misses_lower_it)
{
    static const Case cases[] = {
        {PLAIN, "0 auto on", 17, STANDING,
         "1/0 2/0 3/0 4/1 5/1 6/1 7/1 8/2 9/2 10/2 11/2 12/2 13/2 14/2 15/2 16/3 17/3"},
        {JUDGE("levels: [1, 2, 3]"), "0 tap\n1 tap\n2 tap\n2.5 tap\n3 tap\n4 tap\n5 tap", 8,
         STANDING, "1/1 2/2 3/3 0/2 1/2 2/2 3/3"},
        {JUDGE("levels: [1]"), "0 tap\n0.5 tap\n1.5 tap", 8, STANDING, "1/1 0/0 0/0"},
        {JUDGE("levels: [1, 2]"), "0 tap\n1 tap", 40, "judge {beat}:{grade}/{level}/{error_ms}",
         "0:perfect/1/0 1:perfect/2/0 9:idle/1/null 17:idle/0/null"},
        {JUDGE("idle: 2 beats"), "0 tap\n2 tap", 8, "judge {beat}:{streak}", "0:1 2:2 4:0"},
        {JUDGE("idle: 2 beats"), "0 tap\n1 pause\n5 resume", 8, "judge {beat}", "0 6"},
        {PLAIN, "", 40, GRADES, ""},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(points_grow_with_each_ramp)
{
    static const Case cases[] = {
        {PLAIN, "0 tap\n0.5 tap\n1.2 tap", 4, "judge {score}", "10 10 20"},
        {JUDGE("idle: none"), "119 tap\n120 tap\n240 tap", 241, "judge {score}", "10 30 60"},
        {JUDGE("points: 3, ramp: 2 beats"), "0 auto on", 5, "judge {score}", "3 6 12 18 27"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(layers_come_and_go_on_the_bar)
{
    static const Case cases[] = {
        {TRACK("steps: 0, when: level >= 1"), "0 auto on\n5.5 auto off\n6.5 tap", 16,
         "layer {beat}:{playing}", "4:true 8:false"},
        {TRACK("steps: 0, when: streak >= 4"), "1 auto on", 8, "layer {beat}", "4"},
        {PLAIN, "0 auto on\n1 tap\n2.5 auto off", 5, "judge {beat}:{grade}",
         "0:perfect 1:perfect 2:perfect"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define TAPPED(keys)                                                                   \
    "walker: {moves: tap}\npaths: {ab: {from: a, to: b, steps: 0 1 (2 3) 4}}\n" TRACK( \
        "walk: true, " keys)

START_TEST(a_hit_moves_the_walker_at_once)
{
    static const Case cases[] = {
        {TAPPED(""), "0 go b\n0.1 tap\n0.5 tap\n0.9 tap\n2.1 tap", 8, LENGTHS,
         "0.1:C4+0.9 0.9:D4+0.9 2.1:E4+0.45 2.6:F4+0.45"},
        {"judge: {grid: 1/8}\n" TAPPED(""), "0 go b\n0 auto on", 8, NOTES,
         "0:C4 0.5:D4 1:E4 1.25:F4 1.5:G4"},
        // An early tap has the chord and octave of the point that it aims for.
        {"chords: {steps: 0 4, every: 1 bar}\n" TAPPED(
             "follow: chords, octaves: {shifts: 0 1, every: 1 bar}"),
         "0 go b\n3.9 tap", 8, NOTES, "3.9:G5"},
        {TAPPED(""), "0 tap", 8, NOTES "|" GRADES, "perfect"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(bad_rules_are_refused)
{
    static const Fault faults[] = {
        {JUDGE("levels: [4, ^2]"), "from 4"},
        {JUDGE("windows: {perfect: 50ms, good: ^20ms}"), "widen"},
        {JUDGE("windows: {perfect: ^45}"), "250ms"},
        {JUDGE("offset: ^2s"), "at most a second"},
        {JUDGE("grid: ^0"), "from 1/256"},
        {JUDGE("^gird: 1/8"), "did you mean 'grid'"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("judge", a_tap_is_graded_against_the_nearest_point, a_point_can_be_hit_once,
                    streaks_raise_the_level_and_misses_lower_it, points_grow_with_each_ramp,
                    layers_come_and_go_on_the_bar, a_hit_moves_the_walker_at_once,
                    bad_rules_are_refused);
}
