// Paths and the walker.
#include "cases.h"

#define WALKS TRACK("walk: true")

// A triangle whose side from a to c is longer than the other two together, and an island.
#define PATHS                                            \
    "paths:\n"                                           \
    "  ab: {from: a, to: b, steps: 0 1 2}\n"             \
    "  bc: {from: b, to: c, steps: 3 4}\n"               \
    "  ca: {from: c, to: a, steps: 10 11 12 13 14 15}\n" \
    "  xy: {from: x, to: y, steps: 20 21}\n"
#define MAP PATHS WALKS
#define LINE(steps) "paths: {ab: {from: a, to: b, steps: '" steps "'}}\n"
#define WAY "note {step}|arrive @{place}"
#define TIMED "note {beat}:{step}"

START_TEST(go_takes_the_fewest_slots)
{
    static const Case cases[] = {
        {MAP, "", 8, WAY, ""},
        {MAP, "0 go a", 8, WAY, ""},
        {MAP, "0 go b", 8, "note {beat}:{step}|arrive {beat}@{place}", "0:0 1:1 2@b 2:2"},
        {MAP, "0 go c", 8, WAY, "0 1 @b 2 3 @c 4"},
        {MAP, "0 go b a", 8, WAY, "0 1 @b 2 2 1 @a 0"},
        {MAP, "0 go b b a a", 8, WAY, "0 1 @b 2 2 1 @a 0"},
        {"walker: {start: c}\n" MAP, "0 go a", 8, WAY, "4 @b 3 2 1 @a 0"},
        {MAP, "0 go ca", 16, WAY, "15 14 13 12 11 @c 10"},
        {MAP, "0 go ab bc ca", 16, WAY, "0 1 @b 2 3 @c 4 10 11 12 13 14 @a 15"},
        {MAP, "0 go bc a", 16, WAY, "0 1 @b 2 3 @c 4 4 @b 3 2 1 @a 0"},
        {MAP, "0 go ab ab", 16, WAY, "0 1 @b 2 2 1 @a 0"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(ties_go_to_the_path_listed_first)
{
    static const Case cases[] = {
        {"paths: {p: {from: b, to: a, steps: 0 1}, q: {from: a, to: b, steps: 5 6}}\n"
         "walker: {start: a}\n" WALKS,
         "0 go b a", 8, "note {step}", "1 0 0 1"},
        {"paths: {p: {from: a, to: v, steps: 0}, q: {from: a, to: b, steps: 5 6},\n"
         "        r: {from: v, to: b, steps: 1}}\n" WALKS,
         "0 go b", 8, "note {step}", "0 1"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(loop_repeats_the_route)
{
    static const Case cases[] = {
        {MAP, "0 go b a loop", 13, "note {step}", "0 1 2 2 1 0 0 1 2 2 1 0 0"},
        {MAP, "0 go ab bc ca loop", 13, "note {step}", "0 1 2 3 4 10 11 12 13 14 15 0 1"},
        {MAP, "0 go b loop", 8, "note {step}", "0 1 2"},
        {MAP, "0 go b a loop\n4 go b", 12, "note {step}", "0 1 2 2 2"},
        {"paths: {ring: {from: a, to: a, steps: 0 1 2}}\n" WALKS, "0 go ring loop", 7, WAY,
         "0 1 @a 2 0 1 @a 2 0"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_new_route_starts_between_slots)
{
    static const Case cases[] = {
        {MAP, "0 go b\n2 go a", 8, WAY, "0 1 1 @a 0"},
        {MAP, "0 go b\n2 go c", 8, WAY, "0 1 @b 2 3 @c 4"},
        {MAP, "0 go ca\n1 go b", 8, WAY, "15 @a 15 0 1 @b 2"},
        {MAP, "0 go ca\n4 go b", 12, WAY, "15 14 13 12 11 @c 10 4 @b 3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(turn_goes_back_to_the_next_place)
{
    static const Case cases[] = {
        {MAP, "0 go c\n2 turn", 8, WAY, "0 1 1 @a 0"},
        {MAP, "0 go c\n4 turn", 12, WAY, "0 1 @b 2 3 @b 3"},
        {MAP, "0 go c\n2 turn\n3 turn", 12, WAY, "0 1 1 1 @b 2"},
        {MAP, "0 go b\n5 turn", 12, TIMED, "0:0 1:1 2:2 5:2 6:1 7:0"},
        {MAP, "0 turn", 4, WAY, ""},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(at_heads_for_a_point)
{
    static const Case cases[] = {
        {MAP, "0 at ab 0.67", 8, WAY, "0 1"},
        {MAP, "0 at ab 0.67\n3 at ab 0.7\n4 at ab 0.3", 8, TIMED, "0:0 1:1 4:1"},
        {MAP, "0 at ab 1", 8, WAY, "0 1 @b 2"},
        {MAP, "0 at ca 0.33", 8, WAY, "15 14 13 12"},
        {"walker: {start: b}\n" MAP, "0 at ca 0.33", 8, WAY, "10 11"},
        {"walker: {start: b}\n" MAP, "0 at ca 0.67", 8, WAY, "15 14"},
        {MAP, "0 at xy 0.5\n2 go y", 8, WAY, "20 @y 21"},
        {MAP, "0 at xy 0\n1 go b\n2 go y", 8, WAY "|warning !", "! 20 @y 21"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(moves_come_by_the_clock_or_by_command)
{
    static const Case cases[] = {
        {MAP, "0.25 go b", 8, TIMED, "1:0 2:1 3:2"},
        {"walker: {moves: 1/8}\n" MAP, "0.25 go b", 8, LENGTHS,
         "0.5:C4+0.45 1:D4+0.45 1.5:E4+0.45"},
        {"swing: 75 at 1/8\nwalker: {moves: 1/8}\n" MAP, "0 go b", 8, TIMED, "0:0 0.75:1 1:2"},
        {"walker: {moves: tap}\n" MAP, "0 go b", 8, TIMED, ""},
        {"walker: {moves: tap}\n" MAP, "0 go b\n0.3 move\n0.4 move\n2 move\n3 move", 8,
         TIMED "|judge !", "0.3:0 0.4:1 2:2"},
        {MAP, "0 go b\n1 pause\n2 move\n3 resume", 8, TIMED, "0:0 3:1 4:2"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(paths_take_the_whole_notation)
{
    static const Case cases[] = {
        {LINE("(0 1) . 2+4") WALKS, "0 go b a", 8, TIMED, "0:0 0.5:1 2:2 2:4 3:2 3:4 5:1 5.5:0"},
        {LINE("0 _ 1") WALKS, "0 go b a", 8, LENGTHS, "0:C4+1.9 2:D4+0.9 3:D4+0.9 4:C4+1.9"},
        {LINE("0?1:2 1") WALKS, "0 go b a b", 8, TIMED, "0:0 1:1 2:1 4:0 5:1"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(every_walking_track_plays_the_same_slots)
{
    static const Case cases[] = {
        {PATHS "tracks: {hi: {walk: true}, lo: {walk: true, octave: 2, when: bar > 1}}\n", "0 go c",
         8, "note {track}:{name}", "hi:C4 hi:D4 hi:E4 hi:F4 hi:G4 lo:G2"},
        {LINE("0 . . 1 _ _") TRACK("walk: true, when: bar > 1"), "0 go b", 8, LENGTHS, "4:D4+1.9"},
        {LINE("0 0 0 0 0") TRACK("walk: true, gate: 1.5, when: bar > 1"), "0 go b", 8, LENGTHS,
         "4:C4+1.5"},
        {MAP, "0 go c\n0.5 mute m\n2.5 unmute m", 8, TIMED, "0:0 3:3 4:4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(bad_maps_and_routes_are_refused)
{
    static const Fault songs[] = {
        {TRACK("^walk: true"), "no paths"},
        {"^walker: {moves: tap}\n" STEPS("0"), "needs paths"},
        {"walker: {start: ^q}\n" MAP, "use a, b, c, x or y"},
        {"walker: {moves: ^taps}\n" MAP, "moves is tap"},
        {"paths: {^p: {from: a, steps: 0}}\n" WALKS, "needs 'to'"},
        {"paths: {p: {from: a, to: ^p, steps: 0}}\n" WALKS, "a path's name"},
        {"paths: {p: {from: a, to: ^loop, steps: 0}}\n" WALKS, "cannot be named loop"},
    };
    static const Fault scripts[] = {
        {"0 go ^abb", "did you mean 'ab'"},
        {"0 go ^x", "no path leads to x from a"},
        {"0 at xy 0\n1 go x ^a", "rest of the route"},
        {"0 go ^loop", "loop comes last"},
        {"0 go a ^loop b", "loop comes last"},
        {"0 go^", "go PLACE"},
        {"0 at ^b 0.5", "unknown path"},
        {"0 at ab ^1.5", "0 to 1"},
        {"0 steps ^m 0 1", "plays the paths"},
        {"0 direction ^m reverse", "turn"},
    };
    check_refused_songs(ALL(songs));
    check_refused_scripts(MAP, ALL(scripts));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("walker", go_takes_the_fewest_slots, ties_go_to_the_path_listed_first,
                    loop_repeats_the_route, a_new_route_starts_between_slots,
                    turn_goes_back_to_the_next_place, at_heads_for_a_point,
                    moves_come_by_the_clock_or_by_command, paths_take_the_whole_notation,
                    every_walking_track_plays_the_same_slots, bad_maps_and_routes_are_refused);
}
