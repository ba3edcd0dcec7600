// Trims, fades of two lengths, variations of a cue, cues in a pause, loads after the end, and
// params that are set without text.
#include "cases.h"
#include "support/process.h"

#include <math.h>

#define BAND \
    "tracks: {a: {steps: 0, volume: 0.5}, b: {steps: 1, bus: air}}\ncues: {c: {steps: 2}}\n"
#define CUE(keys) "params: {x: false}\n" STEPS("0") "cues: {c: {" keys "}}\n"
#define PLAYED "note/c {beat}:{name}"

static Take in_folder(const char *song, const char *script, double beats)
{
    file_write("next.yaml", "tracks: {n: {steps: 7}, a: {steps: .}}");
    return perform(song, script, beats);
}

static void check_in_folder(const Case *cases, size_t count)
{
    scratch_enter();
    for (const Case *each = cases; each < cases + count; each++) {
        Take take = in_folder(each->song, each->script, each->beats);
        ck_assert_str_eq(take_show(&take, each->view), each->expected);
        check_well_formed(&take);
        take_free(&take);
    }
    scratch_leave();
}

START_TEST(trims_multiply_and_outlast_a_load)
{
    static const Case cases[] = {
        {BAND, "1 trim music 0.5", 2, "gain {track}:{volume}", "a:0.5 a:0.25"},
        {BAND, "1 trim air -20dB\n2 trim b 0.5\n3 trim all 0.5", 4, "gain/b {volume}",
         "0.1 0.05 0.025"},
        {BAND, "1 trim cues 0", 2, "gain/c {volume}|trim {of}:{name}:{level}", "bus:cues:0 0"},
        {BAND, "1 trim a 0.5\n2 volume a 0.2", 3, "gain/a {volume}", "0.5 0.25 0.1"},
        {BAND, "1 trim air 0 over 1/16", 3, "gain/b {beat}:{volume}", "1:0.5 1.125:0"},
        {BAND, "1 trim a 0.5\n2 load next.yaml now", 3, "gain/a {beat}:{volume}",
         "0:0.5 1:0.25 2:0.5"},
        {BAND, "0 trim bus later 0 over 2s\n2 load next.yaml now", 3, "trim {beat}:{level}+{over}",
         "0:0+2 2:0.5+0 2:0+1"},
        // A bus comes before a track of the same name.
        {"tracks: {music: {steps: 0}}", "1 trim music 0.5\n2 trim track music 0.5", 3,
         "gain {volume}", "0.5 0.25"},
    };
    check_in_folder(ALL(cases));
}
END_TEST

START_TEST(a_trim_outlasts_a_restore_and_is_not_saved)
{
    WendEngine *engine = engine_of(BAND, NULL);
    WendEngine *other = engine_of(BAND, NULL);
    char *save = NULL;
    schedule(engine, "0 trim air 0.5");
    wend_engine_advance(engine, 1, 0);
    ck_assert(!wend_engine_save(engine, &save, NULL) &&
              !wend_engine_restore(other, save, strlen(save), NULL) &&
              !wend_engine_send(engine, "trim air 0.25", NULL) &&
              !wend_engine_restore(engine, save, strlen(save), NULL));
    Take takes[2] = {0};
    wend_engine_advance(engine, 1, 0);
    wend_engine_advance(other, 1, 0);
    take_poll(&takes[0], engine);
    take_poll(&takes[1], other);
    ck_assert_str_eq(take_show(&takes[0], "gain/b {volume}"), "0.5 0.25");
    ck_assert_str_eq(take_show(&takes[1], "gain/b {volume}"), "1");
    WendTrimState state = {.size = sizeof state};
    ck_assert_int_eq(wend_engine_trim(engine, 0, &state), WEND_OK);
    ck_assert(state.kind == WEND_TRIM_BUS && !strcmp(state.name, "air") && state.level == 0.25);
    ck_assert_int_eq(wend_engine_trim(engine, 1, &state), WEND_ERROR_ARGUMENT);
    take_free(&takes[0]);
    take_free(&takes[1]);
    wend_free(save);
    wend_engine_free(engine);
    wend_engine_free(other);
}
END_TEST

#define FADES(fade) "params: {x: false}\n" TRACK("steps: 0, when: x, sync: now, fade: " fade)

START_TEST(fades_in_and_out_have_lengths_of_their_own)
{
    static const Case cases[] = {
        {FADES("{in: 1/32, out: 1/16}"), "1 set x on\n2 set x off", 4, "gain {beat}:{fade}",
         "0:0 1:1 2:0.5 2.125:0"},
        {FADES("{out: 1/32}"), "1 set x on\n2 set x off", 4, "gain {beat}:{fade}+{over}",
         "0:0+0 1:1+0 2:0+0.063"},
        // With no fade out its last notes ring, and it fades in from silence again.
        {FADES("{in: 1/32}"), "1 set x on\n2 set x off\n3 set x on", 4,
         "gain {beat}:{fade}|note {beat}", "0:0 1:1 1 3:0 3:1 3"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_cue_draws_among_its_variations)
{
    static const Case cases[] = {
        {CUE("clips: {a: {steps: 0}, b: {steps: 1, when: x}}"),
         "1 cue c\n2 cue c\n3 set x on\n3 cue c\n4 cue c\n5 cue c", 8, "clip/c {clip}",
         "a a b a b"},
        {CUE("clips: {a: {steps: 0, when: x}}"), "1 cue c", 4, "cue {beat}", ""},
        {"sections: {one: {bars: 1}, two: {lead_in: c}}\n" CUE(
             "clips: {long: {steps: 0 1 2, when: x}, short: {steps: 4}}"),
         "", 8, PLAYED, "3:G4"},
    };
    check_cases(ALL(cases));

    WendEngine *engine = engine_of(
        "params: {x: false}\ncues: {c: {trigger: x, clips: {a: {steps: 0}, b: {steps: 1, weight: "
        "9}, c: {steps: 2}}}}",
        NULL);
    int counts[5] = {0};
    int last = 0;
    for (int i = 0; i < 2000; i++) {
        ck_assert(!wend_engine_send(engine, "cue c", NULL));
        wend_engine_advance(engine, 1, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            if (event->type == WEND_EVENT_NOTE) {
                ck_assert_int_ne(event->note.key, last);
                last = event->note.key;
                counts[last - 60]++;
            }
        }
    }
    // After a or c, b comes nine times in ten, which makes it 9/19 of all.
    ck_assert_double_eq_tol(counts[2] / 2000.0, 9.0 / 19, 0.02);
    ck_assert_int_eq(counts[0] + counts[2] + counts[4], 2000);
    wend_engine_free(engine);
}
END_TEST

#define MENU(keys) CUE("steps: 0 2 4, pauses: false" keys)

START_TEST(a_cue_may_play_through_a_pause)
{
    static const Case cases[] = {
        {MENU(""), "0.5 pause\n1.2 cue c", 8, PLAYED "|note/m {beat}", "0 1.2:C4 2.2:E4 3.2:G4"},
        {MENU(""), "0 pause\n1 cue c", 8, PLAYED, "1:C4 2:E4 3:G4"},
        {MENU(""), "1 cue c\n1.5 pause\n2.7 resume", 8, PLAYED "|note_off/c -{beat}",
         "1:C4 -1.9 2:E4 -2.9 3:G4 -3.9"},
        {MENU(""), "0.2 cue c\n0.3 pause", 8, "cue {beat}", "0.3"},
        {MENU(""), "0.5 pause\n1 cue c\n1.5 cue c", 8, "note/c {beat}", "1 1.5 2 2.5 3 3.5"},
        {MENU(", trigger: x"), "0.5 pause\n2 set x on", 8, "cue {beat}", "2"},
        {MENU(", cc: {1: 5 6 7}"), "0.5 pause\n2 cue c", 8, "control {beat}:{value}",
         "2:5 3:6 4:7"},
        // Afterwards it is on the song's beats again.
        {MENU(""), "0.5 pause\n1 cue c\n5 resume\n5.2 cue c", 7, "note/c {beat}", "1 2 3 5.5 6.5"},
        {CUE("steps: 0"), "0.5 pause\n1 cue c\n3 resume", 8, PLAYED, "3.5:C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define HEARD "note {beat}:{name}|end end@{beat}|warning !"
#define ENDS STEPS("0") "cues: {ending: {steps: 4 _ _ _}}\n"

START_TEST(a_load_with_a_sync_point_starts_the_music_again)
{
    static const Case cases[] = {
        {STEPS("0"), "1 end now\n3.5 load next.yaml now\n5 end now", 9, HEARD,
         "0:C4 3.5:C5 4.5:C5 end@5"},
        {STEPS("0"), "1 end now\n2 mute m\n3 load next.yaml bar", 4, HEARD, "0:C4 ! 3:C5 end@4"},
        {STEPS("0"), "1 end\n2 load next.yaml now", 5, HEARD, "0:C4 1:C4 2:C5 3:C5 4:C5 end@5"},
        {ENDS, "1 end now\n2 load next.yaml now", 3, HEARD, "0:C4 1:G4 2:C5 end@3"},
        {STEPS("0"), "0 end now over 1 beat\n0.5 load next.yaml bar", 2, HEARD, "0:C4 1:C5 end@2"},
        {STEPS("0"), "0.5 load next.yaml bar\n1 end now", 6, HEARD, "0:C4 end@1"},
        {"form: a\nsections: {a: {bars: 1}}\n" STEPS("0 . . ."), "6 load next.yaml now", 7, HEARD,
         "0:C4 6:C5 end@7"},
        {STEPS("0"), "1 end now\n2 load next.yaml\n3 mute m", 6, HEARD, "0:C4 ! end@1"},
        {STEPS("0"), "1 stop\n2 load next.yaml now", 6, HEARD, "0:C4 end@1"},
    };
    check_in_folder(ALL(cases));
}
END_TEST

static bool send_and_play(WendEngine *engine, const char *command, Take *take)
{
    ck_assert_int_eq(wend_engine_send(engine, command, NULL), WEND_OK);
    wend_engine_advance(engine, 0.5, 0);
    take_poll(take, engine);
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    return position.finished;
}

START_TEST(so_does_one_that_is_sent_after_the_end_was_reported)
{
    scratch_enter();
    file_write("next.yaml", STEPS("7"));
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    Take take = {0};
    ck_assert(!send_and_play(engine, "unmute m", &take));
    ck_assert(send_and_play(engine, "end now", &take));
    ck_assert(send_and_play(engine, "mute m\ntrim all 0.5", &take));
    ck_assert(!send_and_play(engine, "load next.yaml now", &take));
    ck_assert(send_and_play(engine, "stop", &take));
    ck_assert(send_and_play(engine, "load next.yaml now", &take));
    ck_assert_str_eq(take_show(&take, HEARD "|gain {volume}"), "0:C4 end@1 ! 0.5 3:C5 end@4 !");
    Take replay = perform(STEPS("0"), take_recording(&take), 9);
    ck_assert_str_eq(take_show(&replay, HEARD "|gain {volume}"), "0:C4 0.5 3:C5 end@4");
    take_free(&take);
    take_free(&replay);
    wend_engine_free(engine);
    scratch_leave();
}
END_TEST

#define PARAMS "params: {n: {range: 0..2}, x: false, mode: [calm, wild]}\n" STEPS("0")
#define VALUES "param {beat}:{name}={value}"

START_TEST(a_param_set_without_text_is_recorded)
{
    WendEngine *engine = engine_of(PARAMS, NULL);
    static const double values[][3] = {{1 / 3.0, 0, 0}, {1 / 3.0, 5, 0}, {9, 1, 1}, {2, 1, 1}};
    Take take = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        for (int32_t param = 0; param < 3; param++) {
            ck_assert_int_eq(wend_engine_set_param(engine, param, values[i][param]), WEND_OK);
        }
        wend_engine_advance(engine, 0.5, 0);
        take_poll(&take, engine);
    }
    ck_assert_str_eq(take_recording(&take),
                     "0 set n 0.333333\n1 set x true\n2 set n 2\n2 set mode wild\n");
    Take replay = perform(PARAMS, take_recording(&take), 4);
    ck_assert_str_eq(take_show(&take, VALUES), take_show(&replay, VALUES));
    ck_assert_int_eq(wend_engine_set_param(engine, 3, 0), WEND_ERROR_ARGUMENT);
    ck_assert_int_eq(wend_engine_set_param(engine, 2, 2), WEND_ERROR_ARGUMENT);
    ck_assert_int_eq(wend_engine_set_param(engine, 0, NAN), WEND_ERROR_ARGUMENT);
    take_free(&take);
    take_free(&replay);
    wend_engine_free(engine);
}
END_TEST

START_TEST(bad_mixes_are_refused_at_their_place)
{
    static const Fault songs[] = {
        {TRACK("steps: 0, bus: ^all"), "needs another name"},
        {TRACK("steps: 0, reverb: ^2"), "reverb"},
        {TRACK("steps: 0, echo: {time: ^9s}"), "1ms to 8s"},
        {TRACK("steps: 0, echo: {time: ^0}"), "1ms to 8s"},
        {TRACK("steps: 0, echo: {feedback: ^1}"), "never die away"},
        {TRACK("steps: 0, echo: {^delay: 1/8}"), "delay"},
        {TRACK("steps: 0, fade: {^inn: 1s}"), "inn"},
        {TRACK("steps: 0, ^pauses: false"), "bpm: none"},
        {"paths: {p: {from: a, to: b, steps: 0}}\ncues: {^c: {clips: {a: {walk: true}}}}",
         "cannot walk"},
    };
    static const Fault scripts[] = {
        {"0 trim ^musik 0.5", "music"},
        {"0 trim air ^2", "trim"},
        {"0 trim air^", "missing"},
    };
    check_refused_songs(ALL(songs));
    check_refused_scripts(BAND, ALL(scripts));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("game controls", trims_multiply_and_outlast_a_load,
                    a_trim_outlasts_a_restore_and_is_not_saved,
                    fades_in_and_out_have_lengths_of_their_own, a_cue_draws_among_its_variations,
                    a_cue_may_play_through_a_pause, a_load_with_a_sync_point_starts_the_music_again,
                    so_does_one_that_is_sent_after_the_end_was_reported,
                    a_param_set_without_text_is_recorded, bad_mixes_are_refused_at_their_place);
}
