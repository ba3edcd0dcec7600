// What a `reload` keeps, and what it costs after a long time.
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <stdio.h>
#include <string.h>

#define HEARD "note {beat}:{track}:{key}v{velocity}|cue {beat}:{name}|judge {beat}:{grade}"

// An engine that plays `song` from song.yaml, which is then saved as `edited`.
static WendEngine *engine_before_edit(const char *song, const char *edited,
                                      const WendEngineOptions *options)
{
    WendSong *loaded = NULL;
    WendEngine *engine = NULL;
    file_write("song.yaml", song);
    ck_assert_int_eq(wend_song_load_file("song.yaml", NULL, &loaded, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(loaded, options, &engine, NULL), WEND_OK);
    wend_song_release(loaded);
    file_write("song.yaml", edited);
    return engine;
}

static Take perform_edit(const char *song, const char *edited, const char *script)
{
    WendEngine *engine = engine_before_edit(song, edited, NULL);
    schedule(engine, script);
    return take_all(engine, 1);
}

// The next event that is not a command's own or a load, as JSON; or "" at the end.
static void next_json(const Take *take, size_t *index, char json[512])
{
    while (*index < take->count && (take->events[*index].type == WEND_EVENT_COMMAND ||
                                    take->events[*index].type == WEND_EVENT_LOAD)) {
        ++*index;
    }
    json[0] = '\0';
    if (*index < take->count) {
        take_json(&take->events[(*index)++], json, 512);
    }
}

START_TEST(an_unchanged_file_changes_no_event)
{
    for (int seed = 0; seed < 60; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        Draft script = {0};
        Draft reloading = {0};
        add_song(&song, &rng);
        add_script(&script, &rng, 40);
        for (int i = 0; i < 5; i++) {
            add(&reloading, "%d%s reload\n", roll(&rng, 32), PICK(&rng, "", ".5", ".37"));
        }
        add(&reloading, "%s", script.text);
        Take takes[] = {perform_edit(song.text, song.text, script.text),
                        perform_edit(song.text, song.text, reloading.text)};
        size_t at[2] = {0};
        char json[2][512];
        do {
            next_json(&takes[0], &at[0], json[0]);
            next_json(&takes[1], &at[1], json[1]);
            if (strcmp(json[0], json[1]) != 0) {
                ck_abort_msg("seed %d:\n%s\n%s", seed, json[0], json[1]);
            }
        } while (json[0][0]);
        take_free(&takes[0]);
        take_free(&takes[1]);
    }
}
END_TEST

// A host may wait for it before it reads the song again.
START_TEST(an_unchanged_file_still_gives_a_load_event)
{
    Take take = perform_edit(STEPS("0"), STEPS("0"), "1 reload\n2 reload\n9 reload\n20 stop");
    ck_assert_str_eq(take_show(&take, "load {beat}"), "4 12");
    ck_assert_uint_eq(take.events[take.count - 1].deck, 0);
    take_free(&take);
}
END_TEST

// The gains and controllers that the first deck gets from the reload on, each change once.
static void list_levels(const Take *take, Draft *levels)
{
    double last[2] = {0};
    for (const WendEvent *event = take->events; event < take->events + take->count; event++) {
        const bool is_gain = event->type == WEND_EVENT_GAIN;
        if (event->deck == 0 && (is_gain || event->type == WEND_EVENT_CONTROL)) {
            const double value =
                is_gain ? event->gain.volume * event->gain.fade : event->control.value;
            if (event->beat >= 4 && value != last[is_gain]) {
                add(levels, "%g:%g ", event->beat, value);
            }
            last[is_gain] = value;
        }
    }
}

START_TEST(a_held_note_keeps_following_its_track)
{
#define HELD(keys)                                                 \
    "params: {x: true}\ncues: {c: {steps: ., duck: 0.5}}\n" TRACK( \
        "steps: 0, rate: 4 bars, volume: 0.8, " keys)
    static const struct {
        const char *song, *script;
    } cases[] = {
        {HELD("when: x, fade: 1 bar"), "5 set x false"},
        {HELD("gate: 1"), "6 cue c"},
        {HELD("cc: {bend: 1}"), "6 mute m"},
        {HELD("cc: {64: 127}"), "6 volume m 0.2 over 1 beat"},
    };
    Draft edited = {0};
    Draft scripts[2] = {0};
    Draft levels[2] = {0};
    add(&edited, "title: Edited\n%s", cases[_i].song);
    for (int reloads = 0; reloads < 2; reloads++) {
        add(&scripts[reloads], "%s%s\n12 stop", reloads ? "2 reload\n" : "", cases[_i].script);
        Take take = perform_edit(cases[_i].song, edited.text, scripts[reloads].text);
        list_levels(&take, &levels[reloads]);
        take_free(&take);
    }
    ck_assert_str_ne(levels[0].text, "");
    ck_assert_str_eq(levels[1].text, levels[0].text);
}
END_TEST

static void check_same_words(int seed, const char *expected, const char *found)
{
    size_t same = 0;
    while (expected[same] && expected[same] == found[same]) {
        same++;
    }
    const size_t from = same > 40 ? same - 40 : 0;
    ck_assert_msg(expected[same] == found[same], "seed %d:\n%.120s\n%.120s", seed, expected + from,
                  found + from);
}

START_TEST(an_edit_elsewhere_changes_no_note)
{
    int reloads = 0;
    for (int seed = 0; seed < 300; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        Draft edited = {0};
        Draft script = {0};
        Draft reloading = {0};
        add_song(&song, &rng);
        add(&song, "  game: {choose: 0 2 4, mutate: 0.3, repeats: 1, phrase: 2 beats}\n");
        add(&edited, "title: Edited\n%s", song.text);
        add_script(&script, &rng, 30);
        add(&reloading, "%d reload\n%s", roll(&rng, 28), script.text);
        Take plain = perform_edit(song.text, song.text, script.text);
        Take take = perform_edit(song.text, edited.text, reloading.text);
        check_well_formed(&take);
        check_same_words(seed, take_show(&plain, HEARD), take_show(&take, HEARD));
        reloads += *take_show(&take, "load {beat}") != '\0';
        take_free(&plain);
        take_free(&take);
    }
    ck_assert_int_gt(reloads, 200);
}
END_TEST

START_TEST(any_edit_leaves_every_note_its_off)
{
    for (int seed = 0; seed < 100; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        add_song(&song, &rng);
        WendEngine *engine = engine_before_edit(song.text, song.text, NULL);
        Take take = {0};
        for (int block = 0; block < 60; block++) {
            Draft command = {0};
            if (roll(&rng, 5) == 0) {
                song = (Draft){0};
                add_song(&song, &rng);
                file_write("song.yaml", song.text);
                add(&command, "reload");
            } else {
                add_command(&command, &rng);
            }
            ck_assert_int_eq(wend_engine_send(engine, block < 59 ? command.text : "stop", NULL),
                             WEND_OK);
            wend_engine_advance(engine, 0.01 + roll(&rng, 900) / 1000.0, 0);
            take_poll(&take, engine);
        }
        wend_engine_free(engine);
        check_well_formed(&take);
        take_free(&take);
    }
}
END_TEST

START_TEST(an_edit_changes_what_it_names)
{
#define PAD(keys) TRACK("rate: 2 bars, gate: 1, " keys)
#define WHOLE(keys) TRACK("rate: 1 bar, " keys)
#define TWO(last) "tracks: {m: {rate: 1 bar, steps: 0}, " last "}"
#define CHART(title) "title: " title "\n" TRACK("choose: 0, lengths: 1/2, chart: {preview: 1 bar}")
    static const struct {
        const char *song, *edited, *script, *view, *expected;
    } cases[] = {
        // A held note sounds on, unless the edit concerns it.
        {PAD("steps: 0"), PAD("steps: 0, pan: 1"), "", ONS_AND_OFFS, "0:60 8:-60 8:60 12:-60"},
        {PAD("steps: 0"), PAD("steps: 0, pan: 1"), "6 mute m", ONS_AND_OFFS, "0:60 6:-60"},
        {PAD("steps: 0"), PAD("steps: 1"), "", NOTES, "0:C4 4:D4 8:D4"},
        {PAD("steps: 0"), PAD("steps: 0, instrument: 5"), "", NOTES, "0:C4 4:C4 8:C4"},
        {PAD("steps: 0"), "scale: D major\n" PAD("steps: 0"), "", NOTES, "0:C4 4:D4 8:D4"},
        {PAD("steps: 0c1=9 1"), PAD("steps: 0c1=9 1, pan: 1"), "", "control {beat}:{value}",
         "0:9 4:9 4:9 8:0 8:0"},
        {WHOLE("steps: 0"), WHOLE("steps: 0, pan: 1"),
         "0 record m 2 bars\n0 key 62 96\n1 key 62 off\n4 key 64 96\n5 key 64 off", NOTES,
         "0:D4 4:E4 8:D4"},
        // A command stays in force, unless the file's value has changed.
        {WHOLE("steps: 0"), WHOLE("steps: 1"), "0 octave m 2", NAMES, "C2 D2 D2"},
        {WHOLE("steps: 0"), WHOLE("steps: 0, octave: 5"), "0 octave m 2", NAMES, "C2 C5 C5"},
        {WHOLE("steps: 0"), WHOLE("steps: 0, octave: 5"), "0 steps m 4", NAMES, "G4 G5 G5"},
        {WHOLE("steps: 0"), WHOLE("steps: 1"), "0 steps m 4", NAMES, "G4 D4 D4"},
        {WHOLE("steps: 0 1 2"), WHOLE("steps: 3 4 5"), "0 direction m reverse", NAMES, "E4 G4 F4"},
        {WHOLE("steps: 0 1 2"), WHOLE("steps: 0 1 2, direction: pingpong"), "0 direction m reverse",
         NAMES, "E4 D4 E4"},
        {WHOLE("steps: 0"), WHOLE("steps: 1"), "0 volume m 0.3", "gain {volume}", "0.3 0.3"},
        {WHOLE("steps: 0"), WHOLE("steps: 0, volume: 0.8"), "0 volume m 0.3", "gain {volume}",
         "0.3 0.8"},
        // Tracks, clips, sections and meters that come and go.
        {WHOLE("steps: 0"), TWO("n: {steps: 0 1 2, rate: 1 bar}"), "", "note/n {beat}:{name}",
         "4:D4 8:E4"},
        {WHOLE("steps: 0"), TWO("n: {steps: 1, rate: 1 bar, fade: 1 bar, when: bar > 2}"), "",
         "note/n {beat}:{gain}", "8:0"},
        {WHOLE("clips: {a: {steps: 0}}"), WHOLE("clips: {b: {steps: 1}}"), "", NAMES, "C4 D4 D4"},
        {WHOLE("steps: 0 1 2 3"), "meter: 3/4\n" WHOLE("steps: 0 1 2 3"), "", NOTES "|bar {bar}",
         "1 0:C4 2 4:D4 3 7:E4 4 10:F4"},
        {"sections: {a: {}}\n" STEPS("0"), "sections: {intro: {bars: 1}, a: {}}\n" STEPS("0"), "",
         "section {beat}:{name}", "0:a 4:a"},
        {"sections: {a: {bars: 2}, z: {}}\n" STEPS("0"),
         "sections: {a: {bars: 2}, b: {bars: 1}, z: {}}\n" STEPS("0"), "", "section {beat}:{name}",
         "0:a 4:a 8:b"},
        {"sections: {a: {}}\n" STEPS("0"), "sections: {b: {}}\n" STEPS("0"), "",
         "section {beat}:{name}", "0:a 4:b"},
        // Notes that were announced can still be hit.
        {CHART("a"), CHART("b"), "0 auto on", "note {beat}", "4 6 8 10"},
        // A song that waits to be loaded still starts from its beginning.
        {WHOLE("steps: 0 1 2"), WHOLE("steps: 3 4 5"), "1 load song.yaml", NAMES, "C4 F4 G4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Draft script = {0};
        add(&script, "%s\n2 reload\n12 stop", cases[i].script);
        Take take = perform_edit(cases[i].song, cases[i].edited, script.text);
        check_well_formed(&take);
        const char *found = take_show(&take, cases[i].view);
        ck_assert_msg(strcmp(found, cases[i].expected) == 0, "row %zu: %s", i, found);
        take_free(&take);
    }
}
END_TEST

START_TEST(an_edited_tuning_counts_as_an_edit)
{
    static const char song[] = "scale: C t.scl\n" TRACK("steps: 1, rate: 1 bar");
    file_write("t.scl", "t\n2\n200.0\n2\n");
    WendEngine *engine = engine_before_edit(song, song, NULL);
    file_write("t.scl", "t\n2\n700.0\n2\n");
    schedule(engine, "1 reload\n8 stop");
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, NAMES), "D4 G4");
    take_free(&take);
}
END_TEST

START_TEST(commands_after_an_unchanged_reload_reach_a_chart)
{
    static const char song[] = TRACK("steps: 0, rate: 1 bar, chart: {preview: 1 beat}");
    Take take = perform_edit(song, song, "0 auto on\n1 reload\n2 steps m 4\n8 stop");
    ck_assert_str_eq(take_show(&take, "note {key}|warning {text}"), "67");
    take_free(&take);
}
END_TEST

// The watchdog is asked once for each phrase that the clock thread generates.
static bool count_work(void *user)
{
    ++*(int *)user;
    return true;
}

#define MUTANT(keys) \
    "params: {fight: false}\n" TRACK("choose: 0 1 2 3, leap: 2, repeats: 1, phrase: 1 bar, " keys)

START_TEST(no_block_generates_more_phrases_after_an_hour)
{
    static const char *const ways[] = {"set fight true", "set fight true\nreload", NULL,
                                       "set fight true\nreload"};
    int work = 0;
    const WendEngineOptions options = {sizeof options, .watchdog = count_work, .user = &work};
    WendEngine *engine = engine_before_edit(MUTANT("mutate: 0.25, when: fight"),
                                            MUTANT("mutate: 0.5, when: fight"), &options);
    wend_engine_advance(engine, 3601, 0);
    Take take = {0};
    take_poll(&take, engine);
    take_free(&take);
    if (_i == 3) { // the edit is undone before it has taken over
        ck_assert_int_eq(wend_engine_send(engine, "reload", NULL), WEND_OK);
        file_write("song.yaml", MUTANT("mutate: 0.25, when: fight"));
    }
    if (ways[_i]) {
        ck_assert_int_eq(wend_engine_send(engine, ways[_i], NULL), WEND_OK);
    } else {
        char *save = NULL;
        ck_assert_int_eq(wend_engine_save(engine, &save, NULL), WEND_OK);
        ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL), WEND_OK);
        ck_assert_int_eq(wend_engine_send(engine, "set fight true", NULL), WEND_OK);
        wend_free(save);
    }
    work = 0;
    wend_engine_advance(engine, 4.9, 0);
    ck_assert_int_lt(work, 30); // of the 1800 that lie behind it
    take = (Take){0};
    take_poll(&take, engine);
    wend_engine_free(engine);

    // They are the phrases of a clip that has played all along.
    Take whole = perform(_i == 1 ? MUTANT("mutate: 0.5") : MUTANT("mutate: 0.25"), "", 7212);
    const char *all = take_show(&whole, NOTES);
    ck_assert_str_eq(take_show(&take, NOTES), strstr(all, " 7204:") + 1);
    take_free(&take);
    take_free(&whole);
}
END_TEST

START_TEST(nor_does_a_change_to_a_longer_meter)
{
#define LONGER(phrase)                                                                     \
    "params: {fight: false}\nsections: {b: {when: fight, meter: 7/4, restart: false}, a: " \
    "{}}\n" TRACK("choose: 0 1 2 3, mutate: 0.25, repeats: 1, phrase: " phrase)
    const char *song = _i ? LONGER("4 beats") : LONGER("1 bar");
    int work = 0;
    const WendEngineOptions options = {sizeof options, .watchdog = count_work, .user = &work};
    WendEngine *engine = engine_before_edit(song, song, &options);
    wend_engine_advance(engine, 3601, 0);
    ck_assert_int_eq(wend_engine_send(engine, "set fight true", NULL), WEND_OK);
    work = 0;
    wend_engine_advance(engine, 4.9, 0);
    ck_assert_int_lt(work, 40); // of the hundreds between its time and its count of bars
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reload");
    TCase *tests = tcase_create("reload");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, an_unchanged_file_changes_no_event);
    tcase_add_test(tests, an_unchanged_file_still_gives_a_load_event);
    tcase_add_loop_test(tests, a_held_note_keeps_following_its_track, 0, 4);
    tcase_add_test(tests, an_edit_elsewhere_changes_no_note);
    tcase_add_test(tests, any_edit_leaves_every_note_its_off);
    tcase_add_test(tests, an_edit_changes_what_it_names);
    tcase_add_test(tests, an_edited_tuning_counts_as_an_edit);
    tcase_add_test(tests, commands_after_an_unchanged_reload_reach_a_chart);
    tcase_add_loop_test(tests, no_block_generates_more_phrases_after_an_hour, 0, 4);
    tcase_add_loop_test(tests, nor_does_a_change_to_a_longer_meter, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
