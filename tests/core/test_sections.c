// Sections and mixes.
#include "cases.h"

#include <math.h>
#include <string.h>

#define FLAGS "params: {x: false, y: false}\n"
#define FORM(sections) FLAGS "sections: {" sections "}\n" TRACK("steps: 0, rate: bar")
#define FILL "cues: {fill: {steps: 4 5}}\n"
#define LED FORM("a: {when: x, lead_in: fill}, b: {}") FILL
#define POOL(keys) TRACK(keys "clips: {low: {steps: 0 1 2}, high: {steps: 4 5 6}}")

#define SECTIONS "section {beat}:{name}"
#define CALLS SECTIONS "|cue {beat}:{name}"

START_TEST(the_first_that_holds_plays_from_its_own_sync)
{
    static const Case cases[] = {
        {FORM("a: {when: x, sync: beat}, b: {when: y}, c: {sync: 2 bars}"),
         "1.5 set y on\n5.2 set x on\n7 set x off\n9 set y off", 17, SECTIONS,
         "0:c 4:b 6:a 8:b 16:c"},
        {FORM("a: {when: x}, b: {when: y}"), "", 1, "section {name}:{reason}", "b:fallback"},
        {FORM("a: {when: x}, b: {}"), "0 set x on", 5, SECTIONS, "0:a"},
        // The condition is read at the sync point, and a command at that moment counts.
        {FORM("a: {when: x}, b: {}"), "1 set x on\n3 set x off\n8 set x on", 9, SECTIONS,
         "0:b 8:a"},
        {FORM("a: {when: seconds >= 1.25, sync: now}, b: {}"), "", 4, SECTIONS, "0:b 2.5:a"},
        {FORM("a: {when: x}, b: {when: previous == a}, c: {}"), "1 set x on\n5 set x off", 13,
         SECTIONS, "0:c 4:a 8:c 12:b"},
        {FORM("a: {when: section == b, sync: now}, b: {sync: now}"), "", 0.2, SECTIONS,
         "0:b 0.063:a 0.125:b 0.188:a"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(one_with_bars_plays_once_for_each_turning_true)
{
    static const Case cases[] = {
        {FORM("intro: {bars: 1}, main: {sync: 4 bars}"), "", 40, SECTIONS, "0:intro 4:main"},
        {FORM("hit: {when: x, bars: 2}, main: {}"), "1 set x on\n13 set x off\n14 set x on", 30,
         SECTIONS, "0:main 4:hit 12:main 16:hit 24:main"},
        {FORM("hit: {when: x, bars: 2}, main: {}"), "1 set x on\n5 set x off", 20, SECTIONS,
         "0:main 4:hit 12:main"},
        {FORM("hit: {when: x, bars: 1, sync: beat}, main: {}"), "0.5 pulse x\n4.2 pulse x", 12,
         SECTIONS, "0:main 1:hit 5:hit 9:main"},
        {FORM("urgent: {when: x}, intro: {bars: 4}, main: {}"), "1 set x on\n5 set x off", 20,
         SECTIONS, "0:intro 4:urgent 8:main"},
        {FORM("only: {bars: 1}"), "", 12, SECTIONS, "0:only"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_section_restarts_what_counts_unless_it_says_not)
{
    static const Case cases[] = {
        {FLAGS "sections: {a: {when: x}, b: {}}\n" STEPS("0 1 2"), "1 set x on", 6, NAMES,
         "C4 D4 E4 C4 C4 D4"},
        {FLAGS "sections: {a: {when: x, restart: false}, b: {}}\n" STEPS("0 1 2"), "1 set x on", 6,
         NAMES, "C4 D4 E4 C4 D4 E4"},
        {FLAGS "sections: {a: {when: x, sync: beat}, b: {}}\n" STEPS("0 1 2 3 4"), "5.5 set x on",
         8, NAMES, "C4 D4 E4 F4 G4 C4 E4 F4"},
        {FLAGS "sections: {a: {when: x}, b: {}}\n" TRACK("steps: 0, rate: 4 bars"), "1 set x on", 5,
         ONS_AND_OFFS, "0:60 4:-60 4:60 5:-60"},
        {FLAGS "sections: {a: {when: x, restart: false}, b: {}}\n" TRACK("steps: 0, rate: 4 bars"),
         "1 set x on", 5, ONS_AND_OFFS, "0:60 5:-60"},
        {FLAGS "chords: 0 3 4\nsections: {a: {when: x}, b: {}}\n" TRACK(
             "steps: 0, rate: bar, follow: chords"),
         "5 set x on", 13, NAMES, "C4 F4 C4 F4"},
        // Tracks read their conditions as it starts, whatever their own sync.
        {FLAGS "sections: {a: {when: x, sync: beat}, b: {}}\n" TRACK(
             "steps: 0, when: section == a, sync: 4 bars"),
         "1.5 set x on", 4, "note {beat}", "2 3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(its_own_tempo_meter_scale_and_chords_last_as_long_as_it)
{
    static const Case cases[] = {
        {FORM("a: {when: x, tempo: 60, scale: D major}, b: {}"), "1 set x on\n5 set x off", 9,
         "note {seconds}:{name}", "0:C4 2:D4 6:C4"},
        {"sections: {a: {bars: 1, chords: 4}, b: {}}\n" TRACK(
             "steps: 0, rate: bar, follow: chords"),
         "", 5, NAMES, "G4 C4"},
        {FORM("a: {when: x, meter: 3/4, sync: beat}, b: {}"), "1 set x on", 11,
         "bar {beat}:{bar}|section {name}", "0:1 b a 4:2 7:3 10:4"},
        {FORM("a: {bars: 2, meter: 7/8}, b: {}"), "", 12, "meter {beat}:{count}|note {beat}",
         "0:7 0 3.5 7:4 7 11"},
        {"sections: {a: {meter: 3/4}}\n" TRACK("choose: 0, phrase: bar, lengths: {bar: 1}"), "", 7,
         "note {beat}", "0 3 6"},
        // One that comes in midway has its downbeats on its own bar lines, once it has them.
        {FLAGS "sections: {a: {when: x, meter: 3/4, sync: beat}, b: {}}\n" STEPS("0 . ."),
         "1 set x on", 11, "note {beat}", "0 3 4 7 10"},
        {FLAGS "sections: {a: {when: x, meter: 3/4, restart: false}, b: {}}\n" STEPS("0 . ."),
         "1 set x on", 11, "note {beat}", "0 3 6 9"},
        // A command replaces the song's, and the section's own until that ends.
        {FORM("a: {when: x, scale: D major}, b: {}"),
         "0 set x on\n1 scale E major\n5 set x off\n9 set x on", 13, NAMES, "D4 E4 E4 D4"},
        {FORM("a: {bars: 1, tempo: 60}, b: {}"), "0 tempo 240", 5, "tempo {bpm}", "240"},
        {FORM("a: {when: x}, b: {}"), "0 tempo 60 over 2 bars\n1 set x on", 9, "note {seconds}",
         "0 2.301 5.545"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_lead_in_ends_as_its_section_starts)
{
    static const Case cases[] = {
        {LED, "1 set x on", 9, CALLS, "0:b 2:fill 4:a"},
        {LED, "2 set x on", 9, CALLS, "0:b 2:fill 4:a"},
        {LED, "2.1 set x on", 9, CALLS, "0:b 6:fill 8:a"},
        {LED, "1 set x on\n1.9 set x off", 9, CALLS, "0:b"},
        {LED, "1 set x on\n2.1 set x off", 9, CALLS, "0:b 2:fill 4:a 8:b"},
        {LED, "0 set x on", 9, CALLS, "0:a"},
        {FORM("intro: {bars: 2}, a: {lead_in: fill}") FILL, "", 9, CALLS, "0:intro 6:fill 8:a"},
        {"swing: 66\n" FORM("a: {when: x, sync: now, lead_in: fill}, b: {}") FILL, "1 set x on", 9,
         CALLS, "0:b 1:fill 3:a"},
        {LED, "1 set x on\n1.5 set x off", 9, "upcoming {beat}:{name}@{due}:{called_off}",
         "1:a@4:false 1:fill@2:false 1.5:a@4:true 1.5:fill@2:true"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_mix_draws_again_behind_its_lead_in)
{
    static const Case cases[] = {
        {"mix: {bars: 2, lead_in: fill}\n" STEPS("0") FILL, "", 17,
         "mix {beat}:{bars}|cue {beat}:{reason}", "0:2 6:lead_in 8:2 14:lead_in 16:2"},
        {"mix: {bars: 2}\n" POOL(""), "", 17, "clip {beat}:{reason}", "0:start 8:mix 16:mix"},
        {"mix: {bars: 2}\n" POOL("pick: loop, "), "", 7, "clip {beat}:{reason}",
         "0:start 3:ended 6:ended"},
        {"mix: {bars: 4, lead_in: fill}\n" FORM("a: {when: x}, b: {}") FILL, "1 set x on", 21,
         "mix {beat}|cue {beat}:{name}", "0 4 18:fill 20"},
        {"mix: {bars: 4}\n" FORM("a: {when: x, restart: false, meter: 3/4}, b: {}"), "1 set x on",
         14, "mix {beat}", "0 13"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_clip_drawn_for_a_new_mix_starts_at_its_beginning)
{
    Take take = perform("mix: {bars: 1}\n" POOL(""), "", 200);
    const char *playing = "";
    int changes = 0;
    for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
        if (event->type == WEND_EVENT_NOTE && strcmp(event->note.clip, playing) != 0) {
            ck_assert_int_eq(event->tick % (4 * WEND_TICKS_PER_BEAT), 0);
            ck_assert_int_eq(event->note.step % 4, 0);
            playing = event->note.clip;
            changes++;
        }
    }
    ck_assert_int_gt(changes, 15);
    take_free(&take);
}
END_TEST

START_TEST(a_wave_of_tempo_rises_and_falls_smoothly)
{
    Take take = perform("tempo: {between: 96..112, every: 4 bars}\n" STEPS("0"), "", 33);
    double bpm = 96;
    int turns = 0;
    for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
        if (event->type == WEND_EVENT_TEMPO && event->tick > 0) {
            const double step = event->tempo.bpm - bpm;
            const bool rising = fmod(event->beat - 0.01, 16) < 8;
            ck_assert(fabs(step) < 0.4 && (step > 0) == rising);
            bpm = event->tempo.bpm;
            turns += bpm == (rising ? 112 : 96);
        }
    }
    ck_assert_int_eq(turns, 4);
    take_free(&take);
}
END_TEST

START_TEST(bad_sections_are_refused_at_their_place)
{
    static const Fault faults[] = {
        {FORM("a: {when: section == ^bb}, b: {}"), "did you mean 'b'"},
        {TRACK("steps: 0, when: ^section == a"), "the song has no sections"},
        {FORM("a: {when: ^section > 1}"), "not a number"},
        {FORM("a: {lead_in: ^fil}") FILL, "did you mean 'fill'"},
        {FORM("a: {lead_in: ^m}"), "m is a track, not a cue"},
        {FORM("a: {bars: ^0}"), "from 1 to 4096"},
        {FORM("a: {^temp: 90}"), "did you mean 'tempo'"},
        {FORM("^my intro: {}"), "one word"},
        {"tempo: {between: ^96, every: bar}\n" STEPS("0"), "96..112"},
        {"^mix: {}\n" STEPS("0"), "needs 'bars'"},
        {"mix: {bars: ^0}\n" STEPS("0"), "a mix's bars"},
    };
    check_refused_songs(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("sections", the_first_that_holds_plays_from_its_own_sync,
                    one_with_bars_plays_once_for_each_turning_true,
                    a_section_restarts_what_counts_unless_it_says_not,
                    its_own_tempo_meter_scale_and_chords_last_as_long_as_it,
                    a_lead_in_ends_as_its_section_starts, a_mix_draws_again_behind_its_lead_in,
                    a_clip_drawn_for_a_new_mix_starts_at_its_beginning,
                    a_wave_of_tempo_rises_and_falls_smoothly,
                    bad_sections_are_refused_at_their_place);
}
