// The keys that shape how steps are played.
#include "cases.h"

#define TIMES "note {beat}"

START_TEST(rate_sets_the_slot)
{
    static const Case cases[] = {
        {TRACK("steps: 0, rate: 1/8"), "", 1.5, TIMES, "0 0.5 1"},
        {TRACK("steps: 0, rate: 1/12"), "", 1.1, TIMES, "0 0.333 0.667 1"},
        {TRACK("steps: 0, rate: 3/8"), "", 4, TIMES, "0 1.5 3"},
        {TRACK("steps: 0, rate: beat"), "", 2, TIMES, "0 1"},
        {TRACK("steps: 0, rate: 3 beats"), "", 7, TIMES, "0 3 6"},
        {TRACK("steps: 0, rate: 250ms"), "", 1.5, "note {seconds}", "0 0.25 0.5"},
        {"meter: 6/8\n" TRACK("steps: 0, rate: bar"), "", 7, TIMES, "0 3 6"},
        {"meter: 7/8\n" TRACK("steps: 0, rate: 2 bars"), "", 15, TIMES, "0 7 14"},
        {"tempo: 90\n" STEPS("0"), "", 4, "note {seconds}", "0 0.667 1.333 2"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(gate_is_a_share_of_the_last_slot)
{
    static const Case cases[] = {
        {TRACK("steps: 0 1 _, gate: 0.5"), "", 3, LENGTHS, "0:C4+0.5 1:D4+1.5"},
        {TRACK("steps: 0, rate: bar"), "", 4, LENGTHS, "0:C4+3.75"},
        {TRACK("steps: 0, rate: bar, gate: 0.9"), "", 4, LENGTHS, "0:C4+3.6"},
        {TRACK("steps: 0 1, gate: 1"), "", 2, ONS_AND_OFFS, "0:60 1:-60 1:62 2:-62"},
        {TRACK("steps: 0 1 ., gate: 1.5"), "", 3, ONS_AND_OFFS, "0:60 1:62 1.5:-60 2.5:-62"},
        // A key struck again is ended first, and the old end does not cut the new note.
        {TRACK("steps: 0 0 ., gate: 1.5"), "", 3, ONS_AND_OFFS, "0:60 1:-60 1:60 2.5:-60"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(reverse_is_the_mirror_in_time)
{
    static const Case cases[] = {
        {TRACK("steps: 3 2 3 0 1 2, direction: reverse"), "", 7, NAMES, "E4 D4 C4 F4 E4 F4 E4"},
        {TRACK("steps: 0 _ _ 1 ., direction: reverse"), "", 5, LENGTHS, "1:D4+0.9 2:C4+2.9"},
        {TRACK("steps: (0 1 .) 2+4, direction: reverse"), "", 2, NOTES,
         "0:E4 0:G4 1.333:D4 1.667:C4"},
        {TRACK("steps: (0 1) _, gate: 1, direction: reverse"), "", 2, LENGTHS,
         "0:D4+1.5 1.5:C4+0.5"},
        {TRACK("drums: {kick: xx..}, direction: reverse"), "", 1, TIMES, "0.5 0.75"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(pingpong_does_not_repeat_its_ends)
{
    static const Case cases[] = {
        {TRACK("steps: 0 1 2, direction: pingpong"), "", 9, NAMES, "C4 D4 E4 D4 C4 D4 E4 D4 C4"},
        {TRACK("steps: 0 1, direction: pingpong"), "", 4, NAMES, "C4 D4 C4 D4"},
        {TRACK("steps: 0, direction: pingpong"), "", 2, NAMES, "C4 C4"},
        {TRACK("steps: 0 _ 1 _ 2 _, direction: pingpong"), "", 9, LENGTHS,
         "0:C4+1.9 2:D4+1.9 4:E4+1.9 6:D4+1.9 8:C4+1.9"},
        {TRACK("steps: 0 (1 2) 3, direction: pingpong"), "", 5, NAMES, "C4 D4 E4 F4 E4 D4 C4"},
        {TRACK("steps: '0 1?2:2 2', direction: pingpong"), "", 8, NOTES,
         "0:C4 2:E4 4:C4 5:D4 6:E4 7:D4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(rhythm_gives_the_timing_and_steps_the_pitches)
{
    static const Case cases[] = {
        {TRACK("steps: 0 1, rhythm: 3 of 8"), "", 16, NOTES, "0:C4 3:D4 6:C4 8:D4 11:C4 14:D4"},
        {TRACK("steps: 0 . 2, rhythm: x."), "", 6, LENGTHS, "0:C4+0.9 4:E4+0.9"},
        {TRACK("steps: 0 _ 2, rhythm: x."), "", 6, LENGTHS, "0:C4+2.9 4:E4+0.9"},
        {TRACK("steps: 0, rhythm: Xx"), "", 3, "note {velocity}", "120 96 120"},
        {TRACK("steps: 0+2 (3 4), rhythm: .x"), "", 4, NOTES, "1:C4 1:E4 3:F4 3.5:G4"},
        {TRACK("steps: 0 1 2, rhythm: xx.x., direction: reverse"), "", 5, NOTES, "1:E4 3:D4 4:C4"},
        {TRACK("steps: 0, rhythm: ...."), "", 4, NOTES, ""},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(octaves_and_chords_cycle)
{
    static const Case cases[] = {
        {TRACK("steps: 0 7, octave: 2"), "", 2, NAMES, "C2 C3"},
        {TRACK("steps: 0, octaves: {shifts: 0 1 -1, every: 2 beats}"), "", 7, NAMES,
         "C4 C4 C5 C5 C3 C3 C4"},
        {TRACK("steps: E4, octaves: {shifts: 0 1, every: beat}"), "", 2, NAMES, "E4 E4"},
        {"chords: {steps: 0 5 -3, every: 1 bar}\n" TRACK("steps: 0 2, rate: 1/2, follow: chords"),
         "", 13, "note {step}:{name}", "0:C4 2:E4 5:A4 7:C5 -3:G3 -1:B3 0:C4"},
        {"chords: {steps: [0, 5], every: beat}\n" STEPS("0"), "", 2, NAMES, "C4 C4"},
        {"chords: {steps: 0 1, every: 1/8}\n" TRACK("steps: 0*2 G2, follow: chords"), "", 2, NAMES,
         "C4 D4 G2"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(swing_bends_time)
{
    static const Case cases[] = {
        {"swing: 66\n" TRACK("steps: 0, rate: 1/16"), "", 1.1, TIMES, "0 0.33 0.5 0.83 1"},
        {"swing: 66\n" TRACK("steps: 0, rate: 1/8"), "", 1.1, TIMES, "0 0.5 1"},
        {"swing: 50\n" TRACK("steps: 0, rate: 1/16"), "", 0.6, TIMES, "0 0.25 0.5"},
        {"swing: 75 at 1/8\n" STEPS("0*4"), "", 1.1, TIMES, "0 0.375 0.75 0.875 1"},
        {"swing: 75 at 1/8\n" TRACK("steps: (0 1), gate: 1"), "", 1, LENGTHS,
         "0:C4+0.75 0.75:D4+0.25"},
        // Bar lines never move.
        {"meter: 3/8\nswing: 75 at 1/8\n" TRACK("steps: 0, rate: 1/8"), "", 3.1, TIMES,
         "0 0.75 1 1.5 2.25 2.5 3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(bars_and_beats_follow_the_meter)
{
    static const Case cases[] = {
        {"meter: 3/4\n" STEPS("0"), "", 4, "bar bar{bar}|beat {beat}:{bar}.{beat_in_bar}",
         "bar1 0:1.1 1:1.2 2:1.3 bar2 3:2.1"},
        {"meter: 3/8\n" STEPS("0"), "", 3.1, "beat {beat}", "0 1 1.5 2.5 3"},
        {"meter: 6/8\ntempo: 90.5\nscale: d dorian\n" STEPS("0"), "", 8,
         "meter {count}/{unit}|tempo {bpm}|scale {name}", "6/8 90.5 D dorian"},
    };
    check_cases(ALL(cases));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("clips", rate_sets_the_slot, gate_is_a_share_of_the_last_slot,
                    reverse_is_the_mirror_in_time, pingpong_does_not_repeat_its_ends,
                    rhythm_gives_the_timing_and_steps_the_pitches, octaves_and_chords_cycle,
                    swing_bends_time, bars_and_beats_follow_the_meter);
}
