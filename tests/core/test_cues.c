// Cues, and the ending.
#include "cases.h"

#define CUE(keys) "params: {x: false}\n" STEPS("0") "cues: {c: {" keys "}}\n"
#define ENDS TRACK("steps: 0, rate: 1/2") "cues: {ending: {steps: 4 7}}\n"
#define PLAYED "note/c {beat}:{name}"

START_TEST(a_cue_plays_once_from_its_next_sync_point)
{
    static const Case cases[] = {
        {CUE("steps: 0 2"), "0.2 cue c", 8, PLAYED, "1:C4 2:E4"},
        {CUE("steps: 0 2, sync: bar"), "4 cue c", 12, PLAYED, "4:C4 5:E4"},
        {CUE("steps: 0 2, sync: now"), "0.3 cue c", 8, PLAYED, "0.3:C4 1.3:E4"},
        {CUE("steps: 0 2"), "0 scale D minor\n1 cue c", 8, PLAYED, "1:D4 2:F4"},
        {CUE("drums: {kick: x., snare: ...x}"), "1 cue c", 8, "note/c {beat}", "1 1.5 1.75"},
        {CUE("choose: 0, phrase: 3 beats"), "1 cue c", 20, "note/c {beat}", "1 2 3"},
        {"swing: 75\n" CUE("steps: 0 2, rate: 1/16, sync: 1/16"), "0.1 cue c", 4, PLAYED,
         "0.375:C4 0.5:E4"},
        // Calls for one moment are one, and later ones overlap it.
        {CUE("steps: 0 2"), "0.2 cue c\n0.4 cue c", 8, "cue {beat}", "1"},
        {CUE("steps: 0 2 4"), "1 cue c\n2 cue c", 8, "note/c {beat}", "1 2 2 3 3 4"},
        {CUE("steps: 0 2"), "0.5 cue c", 4, "upcoming {beat}:{kind}:{name}@{due}+{in}",
         "0.5:cue:c@1+0.25"},
        {CUE("steps: 0 2"), "0.5 cue c\n0.7 pause\n2.7 resume", 8, PLAYED, "3:C4 4:E4"},
        {CUE("steps: 0 2"), "0.5 cue c\n0.7 seek 0", 8, PLAYED "|upcoming {called_off}",
         "false true"},
        {CUE("steps: 0 2"), "0 mute c\n1 cue c\n1.5 unmute c", 8, PLAYED, "2:E4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_trigger_calls_it_each_time_it_turns_true)
{
    static const Case cases[] = {
        {CUE("steps: 0, trigger: x"), "0.5 set x on\n2 set x on\n3 set x off\n4.5 set x on", 8,
         "cue {beat}", "1 5"},
        {CUE("steps: 0, trigger: not x"), "2 set x on\n3 set x off", 8, "cue {beat}", "3"},
        {CUE("steps: 0, trigger: x"), "0 set x on", 8, "cue {beat}", ""},
        {CUE("steps: 0, trigger: x"), "0 pulse x\n1.5 pulse x\n2.5 pulse x", 8, "cue {beat}",
         "0 2 3"},
        {CUE("steps: 0, trigger: x"), "0.2 set x on\n0.3 set x off", 8, "cue {beat}", "1"},
        // A jump turns nothing true, but a command that follows it does.
        {CUE("steps: 0, trigger: x"), "2 seek 0\n2 set x on", 8, "cue {beat}", "2"},
        {CUE("steps: 0, trigger: x"), "1 pause\n2 seek 0\n3 set x on\n4 resume", 8, "cue {beat}",
         "4"},
        {CUE("steps: 0, trigger: x"), "1 set x on\n2 seek 0\n2 set x on", 8, "cue {beat}", "1"},
        {CUE("steps: 0, trigger: bar >= 3"), "2 seek 13\n2 set x on", 8, "cue {beat}", ""},
        {CUE("steps: 0, trigger: seconds >= 1.1, sync: now"), "", 8, "cue {beat}:{when}",
         "2.2:seconds >= 1.1"},
        {"params: {n: 1}\n" STEPS(
             "0") "cues: {two: {steps: 0, trigger: n == 2}, three: {steps: 0, trigger: n == 3}}",
         "1 set n 2\n2 set n 3\n3 set n 2", 8, "cue {name}", "two three two"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(it_ducks_the_tracks_while_it_plays)
{
    static const Case cases[] = {
        {CUE("steps: 0 2, duck: 0.5"), "1 cue c", 4, "note {track}*{gain}",
         "m*1 m*0.5 c*1 m*0.5 c*1 m*1"},
        {CUE("steps: 0 2, duck: 0.5"), "1 cue c", 4, "gain {beat}:{track}*{fade}", "1:m*0.5 3:m*1"},
        {CUE("steps: 0 2, duck: 0.5"), "0 mute c\n1 cue c", 4, "note {gain}", "1 0.5 0.5 1"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(end_plays_the_ending)
{
    static const Case cases[] = {
        {ENDS, "1 end", 20, "note {beat}:{track}|end {beat}:end",
         "0:m 2:m 4:ending 5:ending 6:end"},
        {ENDS, "1 end beat over 1 bar", 20, "note {beat}:{track}*{gain}|end {beat}:end",
         "0:m*1 1:ending*1 2:m*0.75 2:ending*1 4:m*0.25 5:end"},
        {ENDS, "1 end beat over 1/8", 20, "note {beat}:{track}|end {beat}:end",
         "0:m 1:ending 2:ending 3:end"},
        {ENDS, "1 stop", 20, "cue {name}|end {beat}", "1"},
        {ENDS, "1 pause\n2 end", 20, "cue {name}|end {beat}", "2"},
        {ENDS, "1 end\n4.5 end now\n4.6 cue ending", 20, "cue {name}|end {beat}", "ending 6"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(bad_cues_are_refused_at_their_place)
{
    static const Fault songs[] = {
        {CUE("steps: 0, ^when: x"), "the key is trigger"},
        {CUE("steps: 0, duck: ^2"), "from 0 to 1"},
        {CUE("^walk: true"), "unknown key 'walk'"},
        {STEPS("0") "cues: {^m: {steps: 0}}", "a name of its own"},
    };
    static const Fault scripts[] = {
        {"0 cue ^d", "unknown cue 'd'"},
        {"0 cue ^m", "m is a track, not a cue"},
    };
    check_refused_songs(ALL(songs));
    check_refused_scripts(CUE("steps: 0"), ALL(scripts));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("cues", a_cue_plays_once_from_its_next_sync_point,
                    a_trigger_calls_it_each_time_it_turns_true, it_ducks_the_tracks_while_it_plays,
                    end_plays_the_ending, bad_cues_are_refused_at_their_place);
}
