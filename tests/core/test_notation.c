// Step notation and hits.
#include "cases.h"

#define DRUMS(lines) TRACK("drums: {" lines "}")
#define HITS(hits) TRACK("rate: 1/4, drums: {kick: '" hits "'}")
#define VELOCITIES "note {velocity}"
#define TIMES "note {beat}"

START_TEST(slots_play_one_after_another)
{
    static const Case cases[] = {
        {STEPS("3 2 3 0 1 2"), "", 7, NOTES, "0:F4 1:E4 2:F4 3:C4 4:D4 5:E4 6:F4"},
        {STEPS("0,1, 2 | 3|4"), "", 5, NOTES, "0:C4 1:D4 2:E4 3:F4 4:G4"},
        {STEPS("7 -1 -7 -8 −2"), "", 5, NAMES, "C5 B3 C3 B2 A3"},
        {STEPS("0 . 1 ~"), "", 5, NOTES, "0:C4 2:D4 4:C4"},
        {STEPS(". ."), "", 4, NOTES, ""},
        {TRACK("steps: [0, ., (1 2), 3#]"), "", 4, NOTES, "0:C4 2:D4 2.5:E4 3:F#4"},
        {TRACK("steps: [0, ~, _, -1]"), "", 4, NOTES, "0:C4 3:B3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(accidentals_and_fixed_pitches)
{
    static const Case cases[] = {
        {STEPS("3# 2b 0b 6# 1♯ 1♭"), "", 6, "note {name}={key}",
         "F#4=66 Eb4=63 Cb4=59 B#4=72 D#4=63 Db4=61"},
        {"scale: F major\n" STEPS("3 3# 3b"), "", 3, NAMES, "Bb4 B4 Bbb4"},
        {"scale: D dorian\n" TRACK("steps: Eb4 Cb4 B#4 C-1 G9 0, octave: 2"), "", 6,
         "note {key}/{step}", "63/null 59/null 72/null 0/null 127/null 38/0"},
        {STEPS("A4 A3 C4"), "", 3, "note {hz}", "440 220 261.626"},
        {STEPS("70 -70 39"), "", 3, "note {key}|warning !", "! 120 0 127"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(holds_lengthen_the_note_before)
{
    static const Case cases[] = {
        {STEPS("0 _ _ 1"), "", 4, LENGTHS, "0:C4+2.9 3:D4+0.9"},
        {STEPS("0 . _ 1"), "", 4, LENGTHS, "0:C4+0.9 3:D4+0.9"},
        {STEPS("0+2 _"), "", 2, LENGTHS, "0:C4+1.9 0:E4+1.9"},
        {STEPS("(0 1) _"), "", 2, LENGTHS, "0:C4+0.45 0.5:D4+1.4"},
        {STEPS("0 (_ 1)"), "", 2, LENGTHS, "0:C4+1.45 1.5:D4+0.45"},
        {STEPS("(0 _ _ 1)"), "", 1, LENGTHS, "0:C4+0.725 0.75:D4+0.225"},
        {STEPS("0 | _"), "", 2, LENGTHS, "0:C4+1.9"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(chords_groups_and_repeats)
{
    static const Case cases[] = {
        {STEPS("0+2+4 -1+1#+G4"), "", 2, NOTES, "0:C4 0:E4 0:G4 1:B3 1:D#4 1:G4"},
        {STEPS("0+0+C4"), "", 1, NOTES, "0:C4"},
        {STEPS("(0 1 2) 3"), "", 2, NOTES, "0:C4 0.333:D4 0.667:E4 1:F4"},
        {STEPS("(0 (1 2)) (. 3)"), "", 2, NOTES, "0:C4 0.5:D4 0.75:E4 1.5:F4"},
        {STEPS("3*4 0"), "", 2, NOTES, "0:F4 0.25:F4 0.5:F4 0.75:F4 1:C4"},
        {STEPS("(0 1)*2"), "", 1, NOTES, "0:C4 0.25:D4 0.5:C4 0.75:D4"},
        {STEPS("0+2*2"), "", 1, NOTES, "0:C4 0:E4 0.5:C4 0.5:E4"},
        {STEPS("0*2 _"), "", 2, LENGTHS, "0:C4+0.45 0.5:C4+1.4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(accents_and_velocities)
{
    static const Case cases[] = {
        {STEPS("0 0> 0v70 0v70> 0>v70 0v120>"), "", 6, VELOCITIES, "96 120 70 94 94 127"},
        {TRACK("steps: 0 0>, velocity: 50"), "", 2, VELOCITIES, "50 74"},
        {STEPS("0+2> (0 1v10)v20"), "", 2, VELOCITIES, "120 120 20 10"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(chances_by_pass_and_at_the_extremes)
{
    static const Case cases[] = {
        {STEPS("0?1:4"), "", 9, TIMES, "0 4 8"},
        {STEPS("0?1:2 1?2:2"), "", 8, NOTES, "0:C4 3:D4 4:C4 7:D4"},
        {STEPS("0+2?3:3"), "", 6, NOTES, "2:C4 2:E4 5:C4 5:E4"},
        {STEPS("0?0 1?100"), "", 6, NOTES, "1:D4 3:D4 5:D4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(hits_and_drum_lines)
{
    static const Case cases[] = {
        {HITS("x.X. | x"), "", 6, "note {beat}v{velocity}", "0v96 2v120 4v96 5v96"},
        {HITS("3 of 8"), "", 9, TIMES, "0 3 6 8"},
        {HITS("3 of 4"), "", 4, TIMES, "0 2 3"},
        {HITS("3 of 8 shift 1"), "", 8, TIMES, "1 4 7"},
        {HITS("3 of 8 shift 2"), "", 8, TIMES, "0 2 5"},
        {HITS("3 of 8 shift -1"), "", 8, TIMES, "2 5 7"},
        {HITS("0 of 8"), "", 8, TIMES, ""},
        {DRUMS("kick: x..., snare: .x., 42: ....x"), "", 2, "note {beat}:{key}",
         "0:36 0.25:38 1:36 1:38 1:42 1.75:38"},
        {DRUMS("crash: x..."), "", 1, "note {key}/{channel}/{step}", "49/10/null"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(habits_from_other_tools_get_our_spelling)
{
    static const Fault faults[] = {
        {STEPS("0 ^b3"), "3b (the step, lowered) or B3"},
        {STEPS("^bb3"), "3bb (the step, lowered) or Bb3"},
        {STEPS("0^(3,8)"), "rhythm: 3 of 8"},
        {STEPS("3?^0.25"), "3?25"},
        {STEPS("0 ^[1 2]"), "(0 1)"},
        {STEPS("0 ^!2"), "without a space"},
        {STEPS("^x . x"), "drums or rhythm"},
        {STEPS("0 ^+ 2"), "a chord has no spaces"},
        {STEPS("3^-2-1"), "a space or a comma"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

START_TEST(bad_steps_and_hits_are_refused_at_their_place)
{
    static const Fault faults[] = {
        {STEPS("0 1 ^what 3"), "'what' is not a step"},
        {STEPS("0 ^1.5"), "whole numbers"},
        {STEPS("^_ 0"), "there is none"},
        {STEPS("0 ^(1 2"), "never closed"},
        {STEPS("0 1^)"), "no ( before it"},
        {STEPS("0 ^()"), "empty"},
        {STEPS("0*^0"), "from 1"},
        {STEPS("0v^128"), "1 to 127"},
        {STEPS("0?^101"), "0 to 100"},
        {STEPS("0?^5:4"), "1 to 4"},
        {STEPS("0?^?"), "one ? only"},
        {STEPS(".^>"), "not a rest"},
        {STEPS("^G#9"), "C-1 to G9"},
        {STEPS("^99999999999999999999"), "whole number from"},
        {STEPS("((((((((^(0)))))))))"), "8 deep"},
        {HITS("x.^y."), "hits are x, X"},
        {HITS("x^…"), "turned dots"},
        {HITS("^9 of 8"), "0 to 8"},
        {HITS("3 of ^0"), "from 1"},
        {HITS("^3 in 8"), "3 of 8"},
        {DRUMS("^snair: x"), "did you mean 'snare'"},
        {DRUMS("kick: x, ^36: x"), "already has a line"},
        {DRUMS("^128: x"), "0 to 127"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("notation", slots_play_one_after_another, accidentals_and_fixed_pitches,
                    holds_lengthen_the_note_before, chords_groups_and_repeats,
                    accents_and_velocities, chances_by_pass_and_at_the_extremes,
                    hits_and_drum_lines, habits_from_other_tools_get_our_spelling,
                    bad_steps_and_hits_are_refused_at_their_place);
}
