// Tracks that the player plays. At the default tempo a beat is 500 ms.
#include "cases.h"

#include <math.h>
#include <stdio.h>

#define CHART(keys) TRACK("chart: {preview: 2 beats}, gate: 1, " keys)

// Lane 0 is due at beats 2..4 and 10..12, lane 1 at 6..8.
#define TWO_LANES CHART("rate: 1/2, steps: . 0 . 4")
#define ANNOUNCED "chart {beat}>{due}:{lane}+{beats}"
#define GRADES "judge {grade}"
#define PLAYED "judge {grade}|" ONS_AND_OFFS

START_TEST(notes_are_announced_a_preview_ahead_with_their_lanes)
{
    static const Case cases[] = {
        {TWO_LANES, "", 9, ANNOUNCED, "0>2:0+2 4>6:1+2 8>10:0+2"},
        {CHART("steps: 4 -1 2 _ 4"), "", 5, ANNOUNCED, "0>2:1+2 2>4:2+1 3>5:2+1 4>6:0+1"},
        {CHART("steps: . . 0+4"), "", 1, ANNOUNCED, "0>2:0+1 0>2:1+1"},
        {CHART("steps: . . 0+0"), "", 1, ANNOUNCED, "0>2:0+1"},
        {"swing: 75 at 1/8\n" CHART("rate: 1/8, steps: 0"), "", 1, "chart {due}+{beats}",
         "2+0.75 2.75+0.25"},
        {CHART("steps: 0"), "0 mute m", 2, "chart {due}", "2 3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_hit_sounds_at_once_until_its_end_or_its_release)
{
    static const Case cases[] = {
        {TWO_LANES, "2 tap 0", 5, PLAYED, "perfect 2:60 4:-60"},
        {TWO_LANES, "1.85 tap 0", 5, PLAYED, "good 1.85:60 4:-60"},
        {TWO_LANES, "2.25 tap 0", 5, PLAYED, "ok 2.25:60 4:-60"},
        {TWO_LANES, "2.5 tap 0 ago 250ms", 5, PLAYED, "perfect 2.5:60 4:-60"},
        {TWO_LANES, "2 tap 0\n3 release 0", 5, PLAYED, "perfect 2:60 3:-60"},
        {TWO_LANES, "2 tap 0\n2 release 0", 5, PLAYED, "perfect 2:60 2.125:-60"},
        {TWO_LANES, "2 tap 0\n3 release 1", 5, PLAYED, "perfect 2:60 4:-60"},
        {TWO_LANES, "1 release 0\n2 tap 0", 5, PLAYED, "perfect 2:60 4:-60"},
        {TWO_LANES, "1 scale D major\n1 octave m 3\n2 tap 0", 5, NOTES, "2:D3"},
        {TWO_LANES, "1 mute m\n2 tap 0", 5, PLAYED, "perfect"},
        {TWO_LANES, "1 pause\n4 resume\n5 tap 0", 8, PLAYED, "perfect 5:60 7:-60"},
        {TWO_LANES, "0 auto on", 9, PLAYED, "perfect 2:60 4:-60 perfect 6:67 8:-67"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_miss_is_silent)
{
    static const Case cases[] = {
        {TWO_LANES, "", 9, "judge {beat}:{grade}:{error_ms}|" NOTES,
         "2.57:miss:null 6.57:miss:null"},
        {TWO_LANES, "2 tap 1", 4, PLAYED, "miss miss"},
        {TWO_LANES, "1 tap 0\n2 tap 0", 5, PLAYED, "miss perfect 2:60 4:-60"},
        {TWO_LANES, "2 tap 0\n2.05 tap 0", 5, PLAYED, "perfect 2:60 miss 4:-60"},
        {TWO_LANES, "1 seek 4", 2.9, GRADES, ""},
        {"judge: {idle: 1 beat}\n" TWO_LANES, "2 tap 0\n6 tap 1", 9, GRADES, "perfect perfect"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(hits_build_a_streak_and_score_more_as_time_goes_on)
{
    static const Case cases[] = {
        {"judge: {ramp: 4 beats, levels: [2]}\n" TWO_LANES, "2 tap 0\n6 tap 1\n14 tap 1", 15,
         "judge {streak}/{level}/{score}", "1/0/10 2/1/30 0/0/30 1/0/70"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(an_announcement_never_changes)
{
    static const Case cases[] = {
        {CHART("steps: 0 4"), "0 auto on\n1.5 steps m 1", 6, NOTES, "2:C4 3:G4 4:D4 5:D4"},
        {"params: {on: true}\n" CHART("when: on, sync: now, steps: 0"),
         "0 auto on\n1.5 set on false", 6, NOTES, "2:C4 3:C4"},
        {CHART("steps: 0 4"), "0 auto on\n1 tempo 60", 4, NOTES, "2:C4 3:G4"},
    };
    check_cases(ALL(cases));
}
END_TEST

// Returns how many notes were played.
static size_t check_played_as_announced(const Take *take, const char *song)
{
    static const int32_t step_in_lane[] = {4, 0, 7, 2};
    const WendEvent *end = take->events + take->count;
    const WendEvent *promise = take->events;
    size_t count = 0;
    for (const WendEvent *event = take->events; event < end; event++) {
        if (event->type != WEND_EVENT_NOTE) {
            continue;
        }
        while (promise < event && promise->type != WEND_EVENT_CHART) {
            promise++;
        }
        if (promise == event || fabs(promise->beat + 4 - event->beat) > 1e-9 ||
            fabs(promise->chart.due - event->beat) > 1e-9 ||
            fabs(promise->chart.beats - event->note.beats) > 1e-9 ||
            step_in_lane[promise->chart.lane] != event->note.step) {
            ck_abort_msg("the note at beat %g of\n%s", event->beat, song);
        }
        promise++;
        count++;
    }
    return count;
}

START_TEST(a_generated_chart_is_played_as_announced_while_its_bands_change)
{
    for (int seed = 0; seed < 200; seed++) {
        char song[512];
        snprintf(song, sizeof song,
                 "seed: %d\nparams: {hard: false}\n" TRACK(
                     "chart: {preview: 4 beats}, gate: 1, choose: 4 0 7 2, phrase: 1 bar, clips: {"
                     "a: {when: not hard, lengths: 1/4 1/2}, b: {when: hard, lengths: 1/8 1/12}}"),
                 seed);
        char script[128];
        snprintf(script, sizeof script, "0 auto on\n%d.5 set hard true\n%d set hard false",
                 seed % 11, 12 + seed % 13);
        Take take = perform(song, script, 40);
        ck_assert_uint_ge(check_played_as_announced(&take, song), 18);
        check_well_formed(&take);
        take_free(&take);
    }
}
END_TEST

START_TEST(a_lane_that_does_not_exist_is_refused_and_changes_nothing)
{
    static const Fault faults[] = {
        {"1 tap ^2", "lane"},
        {"1 tap ^-1", "lane"},
        {"1 release ^2", "lane"},
        {"1 steps m ^0 1 2", "2 lanes"},
    };
    check_refused_scripts(TWO_LANES, ALL(faults));
    static const Fault chartless[] = {{"1 tap ^0", "no chart"}};
    check_refused_scripts(STEPS("0"), ALL(chartless));

    WendEngine *engine = engine_of(TWO_LANES, NULL);
    schedule(engine, "2 tap 0\n5 stop");
    ck_assert_int_eq(wend_engine_send(engine, "tap 1\ntap 2", NULL), WEND_ERROR_INPUT);
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, PLAYED), "perfect 2:60 4:-60");
    take_free(&take);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("chart", notes_are_announced_a_preview_ahead_with_their_lanes,
                    a_hit_sounds_at_once_until_its_end_or_its_release, a_miss_is_silent,
                    hits_build_a_streak_and_score_more_as_time_goes_on,
                    an_announcement_never_changes,
                    a_generated_chart_is_played_as_announced_while_its_bands_change,
                    a_lane_that_does_not_exist_is_refused_and_changes_nothing);
}
