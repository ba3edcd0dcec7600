// Marks on steps and hits, a clip's length, and its feel.
#include "cases.h"

#include <math.h>
#include <stdio.h>

#define HITS(hits) TRACK("rate: 1/4, drums: {kick: '" hits "'}")
#define FILL "params: {fill: false, n: 3}\n"
#define TIMES "note {beat}"
#define STRENGTHS "note {beat}v{velocity}"
#define CONTROLS "control {beat}:{number}={value}"
#define PATH(steps, keys) \
    "paths: {p: {from: a, to: b, steps: '" steps "'}}\n" TRACK("walk: true" keys)

START_TEST(short_forms_stand_for_several_slots)
{
    static const Case cases[] = {
        {STEPS("0!3 1"), "", 4, NOTES, "0:C4 1:C4 2:C4 3:D4"},
        {STEPS("0@3 1"), "", 4, LENGTHS, "0:C4+2.9 3:D4+0.9"},
        {STEPS(".@2 0@2!2"), "", 6, LENGTHS, "2:C4+1.9 4:C4+1.9"},
        {STEPS("(0@3 1)"), "", 1, LENGTHS, "0:C4+0.725 0.75:D4+0.225"},
        {STEPS("(0 1 2)@2 3"), "", 3, NOTES, "0:C4 0.667:D4 1.333:E4 2:F4"},
        {STEPS("0..2 1..-1"), "", 6, NAMES, "C4 D4 E4 D4 C4 B3"},
        {STEPS("(0..3) 0..1v50*2"), "", 3, STRENGTHS,
         "0v96 0.25v96 0.5v96 0.75v96 1v50 1.5v50 2v50 2.5v50"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(note_names_without_an_octave_or_a_capital)
{
    static const Case cases[] = {
        {STEPS("C D Eb c4 eb5 b bb #3 ♭2"), "", 9, NAMES, "C4 D4 Eb4 C4 Eb5 B4 Bb4 F#4 Eb4"},
        {"scale: F#m\n" TRACK("steps: C+E 2 G4, octave: 2"), "2 octave m 3", 4, NAMES,
         "C2 E2 A2 G4 C3 E3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(slots_take_turns)
{
    static const Case cases[] = {
        {STEPS("0 <1 2 .>"), "", 8, NOTES, "0:C4 1:D4 2:C4 3:E4 4:C4 6:C4 7:D4"},
        {STEPS("<0 <1 2>>"), "", 5, NAMES, "C4 D4 C4 E4 C4"},
        {STEPS("<0!2 1..2>"), "", 5, NAMES, "C4 C4 D4 E4 C4"},
        {STEPS("<(0 1) (2 3 4)>"), "", 2, NOTES, "0:C4 0.5:D4 1:E4 1.333:F4 1.667:G4"},
        {STEPS("<0 (1 2) (3 .)> _"), "", 6, LENGTHS, "0:C4+1.9 2:D4+0.45 2.5:E4+1.4 4:F4+0.45"},
        {STEPS("<(0>) 1> <2 3>>"), "", 4, STRENGTHS, "0v120 1v120 2v96 3v120"},
        {TRACK("steps: <(0 1) 2> 3, direction: reverse"), "", 4, NOTES,
         "0:F4 1:D4 1.5:C4 2:F4 3:E4"},
        {TRACK("steps: 0 <1 2>, rhythm: x.xx"), "", 6, NAMES, "C4 D4 C4 E4"},
        {PATH("<0 1>", ""), "0 go b a b", 3, NAMES, "C4 D4 C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(lengths_and_slides)
{
    static const Case cases[] = {
        {TRACK("steps: 0g30 1g12.5 _ 2g250 (3 4)g50, gate: 1"), "", 5, LENGTHS,
         "0:C4+0.3 1:D4+1.125 3:E4+2.5 4:F4+0.25 4.5:G4+0.25"},
        {STEPS("0~ 1 ."), "", 3, ONS_AND_OFFS, "0:60 1:62 1.063:-60 1.9:-62"},
        {STEPS("0~ 1t50 ."), "", 3, ONS_AND_OFFS, "0:60 1.5:62 1.563:-60 2.4:-62"},
        {"cues: {c: {steps: 0t-50 1~}}\n" STEPS("."), "0 cue c", 3, ONS_AND_OFFS,
         "0:60 0.9:-60 1:62 2.063:-62"},
        {STEPS("0~ 0~ 0 0"), "", 4, ONS_AND_OFFS, "0:60 2.9:-60 3:60 3.9:-60"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(notes_come_early_or_late)
{
    static const Case cases[] = {
        {STEPS("0 1t25 2t-12.5 (3 4t50)"), "", 4, NOTES, "0:C4 1.25:D4 1.875:E4 3:F4 3.75:G4"},
        {STEPS("0t90 1t-90 ."), "", 3, NOTES, "0.1:D4 0.9:C4"},
        {STEPS("0*2t10 ."), "", 2, TIMES, "0.1 0.6"},
        {TRACK("steps: 0t-25 1, direction: reverse"), "", 2, NOTES, "0:D4 0.75:C4"},
        {STEPS("0t-25 ."), "", 4, LENGTHS, "0:C4+0.9 1.75:C4+0.9"},
        {STEPS("0t-25 ."), "0.5 seek 8", 3, TIMES, "0 0.5 2.25"},
        {STEPS("0t-25 ."), "1.8 steps m 1t-25 .", 4, NOTES, "0:C4 1.75:C4"},
        {PATH("0 1t-25 (2 3t-50) 4t50", ""), "0 go b", 4, TIMES, "0 1 2 2.25 3.5"},
        {"cues: {c: {steps: 0t-25 1t-25}}\n" STEPS("."), "1 cue c", 5, TIMES, "1 1.75"},
        {TRACK("steps: 0 1t-25, chart: {preview: 1/4}"), "0 auto on", 4, TIMES, "1 2 2.75"},
        {TRACK("choose: 0t-25, phrase: 2 beats"), "", 4, TIMES, "0 0.75 1.75 2.75"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(an_early_note_stays_inside_its_clip)
{
    static const Case cases[] = {
        {FILL TRACK("steps: 0t-25 . . ., when: fill"), "1 set fill on\n9 set fill off", 16, TIMES,
         "4 7.75"},
        {TRACK("steps: 0t-25 . . ., when: bar < 3"), "", 16, TIMES, "0 3.75"},
        {TRACK("pick: order, clips: {a: {steps: 0t-25 .}, b: {steps: 1t-25 .}}"), "", 6, NOTES,
         "0:C4 2:D4 4:C4"},
        {TRACK("clips: {a: {steps: 0t-25 .}}"), "", 6, TIMES, "0 1.75 3.75"},
        {"sections: {a: {bars: 1}, b: {}}\n" STEPS("0t-25 ."), "", 8, TIMES, "0 1.75 4 5.75"},
        {STEPS("0t-25 ."), "1 end bar", 8, TIMES, "0 1.75"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_lock_lasts_for_its_note)
{
    static const Case cases[] = {
        {TRACK("steps: 0 1c74=90 2, cc: {74: 20}"), "", 3, CONTROLS, "0:74=20 1:74=90 1.9:74=20"},
        {TRACK("steps: 0c74=90 _ 2, cc: {74: 20 30 30}"), "", 3, CONTROLS,
         "0:74=20 0:74=90 1.9:74=30"},
        {STEPS("0c1=9c11=8c71=7 ."), "", 2, CONTROLS,
         "0:1=9 0:11=8 0:71=7 0.9:1=0 0.9:11=127 0.9:71=64"},
        {STEPS("0c1=9~ 1c1=8~ 2"), "", 3, CONTROLS, "0:1=9 1:1=8 2:1=0"},
        {STEPS("0c1=9 _"), "0.5 mute m", 2, CONTROLS, "0:1=9 0.5:1=0"},
        {STEPS("0c1=9 _"), "", 1, CONTROLS, "0:1=9 1:1=0"},
        {STEPS("0c1=9?0 1"), "", 2, CONTROLS, ""},
        {STEPS("0"), "1 steps m 0+2c1=9", 2, "control {value}|note {name}", "C4 9 C4 E4 0"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(conditions_on_flags_and_passes)
{
    static const Case cases[] = {
        {FILL STEPS("0?fill 1?!fill"), "2 set fill on", 4, NOTES, "1:D4 2:C4"},
        {FILL STEPS("0?!fillv50"), "", 1, STRENGTHS, "0v50"},
        {FILL HITS("x?fill.x?!fillx"), "4 set fill on", 8, TIMES, "2 3 4 7"},
        {FILL STEPS("."), "0 steps m 0?fill\n2 set fill on", 3, TIMES, "2"},
        {STEPS("0?!2:3"), "", 6, TIMES, "0 2 3 5"},
        {"params: {v50: false}\n" STEPS("0?v50"), "", 1, "note {velocity}", "50"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(hits_take_the_same_marks)
{
    static const Case cases[] = {
        {HITS("x*2 o xv40.(xX)"), "", 5, STRENGTHS, "0v96 0.5v96 1v48 2v40 4v96 4.5v120"},
        {HITS("x?100.x?0x!2<x.>"), "", 12, TIMES, "0 3 4 5 6 9 10"},
        {HITS(".xt-12.5.x"), "", 4, TIMES, "0.875 3"},
        {TRACK("drums: {oh: x...}"), "", 1, "note {key}", "46"},
        {TRACK("steps: 0 1 2, rhythm: (xx) x@2 xg50t25"), "", 4, LENGTHS,
         "0:C4+0.45 0.5:D4+0.45 1:E4+1.9 3.25:C4+0.5"},
        {TRACK("steps: 0 1 2, rhythm: x*3"), "0 seek 1.5", 0.4, NOTES, "0:D4 0.167:E4"},
        {TRACK("choose: 0, phrase: 1 bar, rhythm: 'o (xx) x?0 xv40'"), "", 4, STRENGTHS,
         "0v48 1v96 1.5v96 3v40"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_length_starts_every_line_again)
{
    static const Case cases[] = {
        {TRACK("steps: 0 1 2, length: 1 bar"), "", 6, NAMES, "C4 D4 E4 C4 C4 D4"},
        {TRACK("steps: 0 1 2, length: 1 bar"), "0 seek 403", 3, NAMES, "C4 C4 D4"},
        {TRACK("steps: 0 <1 2> _ 3, length: 2 beats"), "", 4, LENGTHS,
         "0:C4+0.9 1:D4+0.9 2:C4+0.9 3:E4+0.9"},
        {TRACK("steps: 0 (1 2), length: 3/8"), "", 3, NOTES, "0:C4 1:D4 1.5:C4 2.5:D4"},
        {TRACK("steps: 0 1 2, rhythm: x.x, length: 1 bar"), "", 7, NOTES,
         "0:C4 2:D4 3:E4 4:C4 6:D4"},
        {TRACK("steps: . . 0, length: 2 beats"), "", 8, NOTES, ""},
        {TRACK("steps: 0, rhythm: ..x, length: 2 beats"), "", 8, NOTES, ""},
        {TRACK("steps: 0, cc: {1: 5 6}, length: 3 beats"), "", 5, CONTROLS,
         "0:1=5 1:1=6 2:1=5 4:1=6"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_track_swings_by_itself)
{
    static const Case cases[] = {
        {TRACK("steps: 0, rate: 1/16, swing: 60"), "", 1, LENGTHS,
         "0:C4+0.27 0.3:C4+0.18 0.5:C4+0.27 0.8:C4+0.18"},
        {"swing: 75\n" TRACK("steps: 0, rate: 1/16, swing: 50"), "", 1, TIMES, "0 0.25 0.5 0.75"},
        {TRACK("steps: 0*6, swing: 66 at 1/8"), "", 1, TIMES, "0 0.167 0.333 0.5 0.667 0.833"},
        {PATH("(0 1)", ", swing: 70 at 1/8"), "0 go b", 1, TIMES, "0 0.7"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(humanize_and_velocity_fill_their_ranges)
{
    Take take = perform(TRACK("steps: 0, humanize: 10ms, velocity: 80..83"), "", 400);
    double earliest = 0;
    double latest = 0;
    int notes = 0;
    unsigned velocities = 0;
    for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
        if (event->type == WEND_EVENT_NOTE) {
            const double error = event->seconds - 0.5 * notes++;
            earliest = fmin(earliest, error);
            latest = fmax(latest, error);
            ck_assert(event->note.velocity >= 80 && event->note.velocity <= 83);
            velocities |= 1U << (event->note.velocity - 80);
        }
    }
    ck_assert_int_eq(notes, 400);
    ck_assert_uint_eq(velocities, 0xF);
    ck_assert_double_eq_tol(earliest, -0.0095, 0.0006);
    ck_assert_double_eq_tol(latest, 0.0095, 0.0006);
    take_free(&take);
}
END_TEST

START_TEST(bad_marks_are_refused_at_their_place)
{
    static const Fault faults[] = {
        {STEPS("0g^0"), "from 0.1 to 1600"},
        {STEPS("0t^-101"), "from -100 to 100"},
        {STEPS("0t60^t60"), "more than a slot"},
        {STEPS("0c74=^128"), "0 to 127"},
        {STEPS("0c^74"), "as in c74=90"},
        {STEPS("0c^123=0"), "channel mode"},
        {STEPS("0c^32=1"), "give the track a bank"},
        {STEPS("0c^6=1"), "nrpn"},
        {STEPS("0c1=1c2=1c3=1c4=1^c5=1"), "at most 4"},
        {STEPS("0?^fill"), "params: {fill: false}"},
        {FILL STEPS("0?!^fil"), "did you mean 'fill'"},
        {FILL HITS("x?^fil.."), "did you mean 'fill'"},
        {FILL STEPS("0?^n"), "not true or false"},
        {STEPS("0?!^3"), "!3?"},
        {STEPS("0!^0"), "from 1"},
        {STEPS("0@^1.5"), "whole number"},
        {STEPS("0@2^@2"), "one @ only"},
        {STEPS("0..^x"), "0..4"},
        {STEPS("^<0 1"), "never closed"},
        {STEPS("0 ^<_ 1>"), "<0 1> _"},
        {STEPS("^<0..255>"), "255 turns"},
        {STEPS("^cat"), "'cat' is not a step"},
        {TRACK("choose: ^<0 1>"), "no < >"},
        {TRACK("steps: 0, humanize: ^1s"), "0ms to 250ms"},
        {TRACK("steps: 0, velocity: ^90..80"), "low to high"},
        {TRACK("steps: 0, velocity: 90..^128"), "1 to 127"},
        {TRACK("steps: 0, swing: ^5"), "10 to 90"},
        {"scale: ^AM\n" STEPS("0"), "major or minor"},
        {"^tracks: {m: {steps: 0*256, rhythm: x*256}}", "notes a second"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

START_TEST(likely_mistakes_get_a_warning)
{
    static const Fault faults[] = {
        {STEPS("^C7 F7 _ G7"), "notes, not chords"},
        {STEPS("C F ^G7"), "notes, not chords"},
        {STEPS("^<0> 1>"), "round brackets"},
        {TRACK("clips: {^a: {drums: {kick: x..., hat: x.x..}}, b: {drums: {kick: x...}}}"),
         "length: 1 bar"},
        {"tracks: {^m: {drums: {kick: x...x...x...x.., snare: ....x...}}}", "15 slots"},
    };
    check_warnings(ALL(faults));
}
END_TEST

static bool keep_steps(void *user, const WendPhrase *phrase)
{
    snprintf(user, 100, "%s", phrase->steps);
    return false;
}

START_TEST(a_generated_phrase_is_written_with_its_marks)
{
    WendSong *song = song_of(
        FILL TRACK("choose: Ebc1=2, phrase: 1 bar, rhythm: 'o (x~xt-20) xg30?!fill X?1:2'"));
    char steps[100] = "";
    ck_assert_int_eq(wend_song_phrases(song, 1, keep_steps, steps, NULL), WEND_OK);
    ck_assert_str_eq(steps, "Ebv48c1=2 (Ebc1=2~ Ebt-20c1=2) Ebg30c1=2?!fill Ebc1=2>?1:2");
    wend_song_release(song);
}
END_TEST

START_TEST(dotted_and_triplet_durations)
{
    static const Case cases[] = {
        {TRACK("steps: 0, rate: 1/8t"), "", 1, TIMES, "0 0.333 0.667"},
        {TRACK("steps: 0, rate: 1/8."), "", 2, TIMES, "0 0.75 1.5"},
    };
    check_cases(ALL(cases));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("marks", short_forms_stand_for_several_slots,
                    note_names_without_an_octave_or_a_capital, slots_take_turns, lengths_and_slides,
                    notes_come_early_or_late, an_early_note_stays_inside_its_clip,
                    a_lock_lasts_for_its_note, conditions_on_flags_and_passes,
                    hits_take_the_same_marks, a_length_starts_every_line_again,
                    a_track_swings_by_itself, humanize_and_velocity_fill_their_ranges,
                    bad_marks_are_refused_at_their_place, likely_mistakes_get_a_warning,
                    a_generated_phrase_is_written_with_its_marks, dotted_and_triplet_durations);
}
