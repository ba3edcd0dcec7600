// Seeking within a song's form, and going from one song to another.
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <sys/stat.h>

#define OLD "params: {x: false, mode: [calm, fight], n: 0}\n" TRACK("steps: 0, rate: 1/2")
#define LIVE(steps) "params: {x: false}\nsections: {a: {when: x}, b: {}}\n" STEPS(steps)

static void set_up(void)
{
    scratch_enter();
    file_write("next.yaml", "title: Next\ntempo: 60\nmeter: 3/4\ntracks: {b: {steps: 4 5 6}}");
    file_write("slow.yaml", "sections: {s: {tempo: 60, meter: 2/4}}\ntracks: {b: {steps: 4}}");
    file_write("third.yaml", "title: Third\n"
                             "params: {mode: [rest, calm, fight], n: {range: 0..5}, x: false}\n"
                             "tracks:\n"
                             "  m: {steps: 0}\n"
                             "  fight: {steps: 0, when: mode == fight}\n"
                             "  high: {steps: 0, when: n == 5}\n"
                             "  held: {steps: 0, when: x, sync: beat}\n");
}

// Polling and sending in turn frees each song as early as it can be.
static Take play_with_loads(const char *song, Rng *rng)
{
    WendEngine *engine = engine_of(song, NULL);
    Take take = {0};
    for (int block = 0; block < 150; block++) {
        Draft command = {0};
        if (roll(rng, 10) == 0) {
            add(&command, "load %s",
                PICK(rng, "a.yaml", "b.yaml", "a.yaml over 2 bars", "b.yaml over 1s"));
        } else {
            add_command(&command, rng);
        }
        ck_assert(!wend_engine_send(engine, block < 149 ? command.text : "stop", NULL));
        wend_engine_advance(engine, 0.01 + roll(rng, 400) / 1000.0, 0);
        take_poll(&take, engine);
    }
    wend_engine_free(engine);
    return take;
}

START_TEST(seek_lands_where_the_song_would_have_been)
{
    static const char song[] =
        "sections: {intro: {bars: 1}, waltz: {bars: 3, meter: 3/4, scale: D major}, rest: {}}\n"
        "mix: {bars: [1, 2]}\n"
        "tracks:\n"
        "  a: {gate: 0.5, clips: {p: {steps: 0 1 2}, q: {steps: 3 4 5 6 7}}}\n"
        "  b: {gate: 0.5, pick: loop, silence: 0.2, clips: {p: {steps: 0 1}, q: {steps: 3 4 5}}}\n";
    for (int beat = 1; beat < 60; beat++) {
        Draft seek = {0};
        Draft wait = {0};
        add(&seek, "0 seek %d", beat);
        add(&wait, "0 mute a\n0 mute b\n%d unmute a\n%d unmute b", beat, beat);
        Take sought = perform(song, seek.text, 12);
        Take played = perform(song, wait.text, beat + 12);
        ck_assert_str_eq(take_show(&sought, "note {track}{name}"),
                         take_show(&played, "note {track}{name}"));
        take_free(&sought);
        take_free(&played);
    }
}
END_TEST

START_TEST(seek_takes_up_the_section_there)
{
    static const Case cases[] = {
        {"sections: {intro: {bars: 1, tempo: 60}, main: {}}\n" STEPS("0"), "1 seek 9\n2 seek 0", 7,
         "section {beat}:{name}|tempo {bpm}", "60 0:intro 120 1:main 60 2:intro 120 6:main"},
        {"sections: {intro: {bars: 1}, main: {}}\nmix: {bars: 2}\n" STEPS("0 1 2"), "0 seek 900000",
         1, "section {name}", "main"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(seek_counts_seconds_at_the_tempos_on_the_way)
{
#define SLOW_INTRO "sections: {intro: {bars: 1, tempo: 60}, main: {}}\n" STEPS("0 1 2 3 4 5 6 7")
#define LATE(keys) "sections: {late: {" keys "}, early: {tempo: 60}}\n" STEPS("0 1 2 3 4 5 6 7")
    static const Case cases[] = {
        {SLOW_INTRO, "0 seek 5s", 1, "section {name}|note {step}", "main 2"},
        {SLOW_INTRO, "1 seek 5s", 2, "note {step}", "0 2"},
        {SLOW_INTRO, "5 seek 3s", 6, "note {step}", "0 1 2 3 0 3"},
        {LATE("when: seconds >= 8"), "0 seek 10", 1, "section {name}|note {step}", "late 2"},
        {LATE("when: seconds >= 7, sync: beat"), "0 seek 10", 1, "note {step}", "6"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(load_changes_song_at_the_next_bar_line)
{
    static const Case cases[] = {
        {OLD, "1 load next.yaml", 8, "note {seconds}:{name}|load {title}",
         "0:C4 1:C4 Next 2:G4 3:A4 4:B4 5:G4"},
        {OLD, "0 load next.yaml", 1, NAMES, "G4"},
        {OLD, "1 load next.yaml", 11, "bar {beat}:{bar}", "0:1 4:1 7:2 10:3"},
        {OLD, "1 load next.yaml over 2 beats", 7, "note {beat}:{track}*{gain}",
         "0:m*1 2:m*1 4:m*1 4:b*0 5:b*0.707 6:b*1"},
        {OLD, "1 load slow.yaml over 2s", 7, "note/b {gain}", "0 0.707 1"},
        {OLD, "1 load slow.yaml over 1 bar", 7, "note/b {gain}", "0 0.707 1"},
        // An ending takes both songs down.
        {OLD, "1 load slow.yaml over 16 beats\n8 end now over 4 beats", 12, "note/m {beat}*{gain}",
         "0*1 2*1 4*1 6*0.935 8*0.866 10*0.612"},
        {OLD, "1 load next.yaml\n2 load third.yaml", 5, "load {title}", "Third"},
        {OLD, "1 load next.yaml\n2 end", 9, "load {title}|end {beat}", "4"},
        {OLD, "1 load next.yaml\n2 pause\n6 resume", 9, "load {beat}", "8"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(params_the_mix_and_the_player_go_on)
{
    static const Case cases[] = {
        {OLD, "1 set mode fight\n1 set n 9\n1 load third.yaml", 5, "note {track}",
         "m m m fight high"},
        {OLD, "1 pulse x\n1 load third.yaml", 9, "note/held {beat}", "4"},
        {OLD, "1 mute m\n1 load third.yaml", 6, "note {beat}", "0"},
        {OLD, "0 auto on\n1 load third.yaml", 5, "judge {streak}", "1 2 3 4 5"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_command_finds_the_song_that_has_what_it_names)
{
    static const Case cases[] = {
        {OLD, "1 load next.yaml\n1 octave b 2", 5, NAMES, "C4 C4 G2"},
        {OLD, "1 load next.yaml\n1 mute m", 5, NOTES, "0:C4 4:G4"},
        {OLD, "1 load next.yaml\n1 scale D major\n1 tempo 240", 6, "note {seconds}:{name}",
         "0:C4 0.75:D4 1.25:A4 1.5:B4"},
        {OLD, "1 load next.yaml\n5 mute m", 6, "warning {beat}", "5"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_song_that_fails_to_load_changes_nothing)
{
    file_write("bad.yaml", "tracks: {a: {steps: 0, instrumnt: 1}}");
    WendEngine *engine = engine_of(OLD, &(WendEngineOptions){sizeof(WendEngineOptions), .bars = 2});
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    ck_assert_int_eq(wend_engine_send(engine, "mute m\nload bad.yaml", diagnostics),
                     WEND_ERROR_INPUT);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, "bad.yaml:1:24: ");
    assert_contains(wend_diagnostics_get(diagnostics, 1)->text,
                    "<command>:2:6: bad.yaml was not loaded");
    ck_assert_int_eq(wend_engine_send(engine, "load missing.yaml", NULL), WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_engine_send(engine, "load next.yaml\nmute nobody", NULL),
                     WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_engine_send(engine, "reload", NULL), WEND_ERROR_INPUT);
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, NOTES), "0:C4 2:C4 4:C4 6:C4");
    take_free(&take);
    wend_diagnostics_free(diagnostics);
}
END_TEST

START_TEST(reload_keeps_the_place_and_the_section)
{
    file_write("song.yaml", LIVE("0 1 2"));
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    const WendSongOptions options = {sizeof options, .octave = "2"};
    ck_assert_int_eq(wend_song_load_file("song.yaml", &options, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    wend_song_release(song);
    schedule(engine, "1 set x on\n1 tempo 60\n11 stop");
    wend_engine_advance(engine, 5, 0);
    file_write("song.yaml", LIVE("4 5 6"));
    ck_assert_int_eq(wend_engine_send(engine, "reload", NULL), WEND_OK);
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, NAMES), "C2 D2 E2 C2 C2 D2 E2 C2 A2 B2 G2");
    ck_assert_str_eq(take_show(&take, "tempo {bpm}|bar {bar}"), "120 1 60 2 3");
    take_free(&take);
}
END_TEST

// Performs song.yaml, which is saved as `edited` before the script is read.
static void check_reload(const char *song, const char *edited, const char *script,
                         const char *expected)
{
    file_write("song.yaml", song);
    WendSong *loaded = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_file("song.yaml", NULL, &loaded, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(loaded, NULL, &engine, NULL), WEND_OK);
    wend_song_release(loaded);
    file_write("song.yaml", edited);
    schedule(engine, script);
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, "section {beat}:{name}|note/c {beat}:{name}"), expected);
    take_free(&take);
}

START_TEST(reload_keeps_what_was_on_its_way)
{
#define CUED(steps) STEPS("0") "cues: {c: {sync: bar, steps: " steps "}}"
#define LED "params: {x: false}\nsections: {a: {when: x, lead_in: c}, b: {}}\n" CUED("4")
    check_reload(CUED("1"), CUED("2"), "1 cue c\n2 reload\n12 stop", "4:E4");
    check_reload(STEPS("0"), CUED("2"), "1 reload\n2 cue c\n12 stop", "4:E4");
    check_reload(LED, LED, "1 set x on\n2 reload\n12 stop", "0:b 3:G4 4:a");
}
END_TEST

START_TEST(a_song_may_be_kept_to_its_folder)
{
    ck_assert_int_eq(mkdir("inner", 0700), 0);
    file_write("inner/song.yaml", OLD);
    file_write("inner/other.yaml", OLD);
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    const WendSongOptions options = {sizeof options, .files = WEND_FILES_BESIDE};
    ck_assert_int_eq(wend_song_load_file("inner/song.yaml", &options, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_send(engine, "load ../next.yaml", NULL), WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_engine_send(engine, "load other.yaml", NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_send(engine, "load ../next.yaml", NULL), WEND_ERROR_INPUT);
    wend_engine_free(engine);
    wend_song_release(song);
}
END_TEST

START_TEST(storms_of_loads_leave_no_note_behind_and_replay)
{
    for (int seed = 0; seed < 40; seed++) {
        Rng rng = (Rng)seed;
        Draft songs[3] = {{0}};
        for (size_t i = 0; i < COUNT_OF(songs); i++) {
            add_song(&songs[i], &rng);
        }
        file_write("a.yaml", songs[1].text);
        file_write("b.yaml", songs[2].text);
        Take live = play_with_loads(songs[0].text, &rng);
        WendEngine *engine = engine_of(songs[0].text, NULL);
        schedule(engine, take_recording(&live));
        Take replay = take_all(engine, 1);
        check_well_formed(&live);
        const char *view = "note {beat}{track}{key}*{gain}|note_off {beat}{key}|load {beat}";
        ck_assert_msg(strcmp(take_show(&live, view), take_show(&replay, view)) == 0, "seed %d",
                      seed);
        take_free(&live);
        take_free(&replay);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("transport");
    TCase *tests = tcase_create("transport");
    tcase_add_checked_fixture(tests, set_up, scratch_leave);
    tcase_add_test(tests, seek_lands_where_the_song_would_have_been);
    tcase_add_test(tests, seek_takes_up_the_section_there);
    tcase_add_test(tests, seek_counts_seconds_at_the_tempos_on_the_way);
    tcase_add_test(tests, load_changes_song_at_the_next_bar_line);
    tcase_add_test(tests, params_the_mix_and_the_player_go_on);
    tcase_add_test(tests, a_command_finds_the_song_that_has_what_it_names);
    tcase_add_test(tests, a_song_that_fails_to_load_changes_nothing);
    tcase_add_test(tests, reload_keeps_the_place_and_the_section);
    tcase_add_test(tests, reload_keeps_what_was_on_its_way);
    tcase_add_test(tests, a_song_may_be_kept_to_its_folder);
    tcase_add_test(tests, storms_of_loads_leave_no_note_behind_and_replay);
    suite_add_tcase(suite, tests);
    return suite;
}
