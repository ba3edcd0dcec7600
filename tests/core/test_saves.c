// Saving an engine's state, and going on from it.
#include "base/decimal.h"
#include "cases.h"
#include "save/format.h"
#include "storm.h"
#include "support/process.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define CHART "  keys: {choose: 0 2 4, lengths: 1/8 1/2, chart: {preview: 3 beats}}\n"

static char *save_of(WendEngine *engine)
{
    char *save = NULL;
    ck_assert_int_eq(wend_engine_save(engine, &save, NULL), WEND_OK);
    return save;
}

static void restore(WendEngine *engine, const char *save)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const WendStatus status = wend_engine_restore(engine, save, strlen(save), diagnostics);
    ck_assert_msg(status == WEND_OK, "%s",
                  status ? wend_diagnostics_get(diagnostics, 0)->text : "");
    wend_diagnostics_free(diagnostics);
}

// Sends a command in most blocks.
static Take play_on(WendEngine *engine, Rng rng, int blocks)
{
    Take take = {0};
    for (int block = 0; block < blocks; block++) {
        Draft command = {0};
        if (block > 0 && roll(&rng, 3) > 0) {
            add_command(&command, &rng);
        }
        ck_assert(!wend_engine_send(engine, command.text, NULL));
        wend_engine_advance(engine, (1 + roll(&rng, 700)) / 1000.0, 0);
        take_poll(&take, engine);
    }
    return take;
}

// The music from `start` on. Notes that were under way then are struck again by a restore, so those
// of the first tick are left out.
static const char *music_of(Take *take, int64_t start)
{
    for (WendEvent *event = take->events; event < take->events + take->count; event++) {
        event->beat = (double)(event->tick - start) / WEND_TICKS_PER_BEAT;
        event->type = event->tick == start ? WEND_EVENT_END : event->type;
    }
    return take_show(take,
                     "note {beat}:{track}:{name}+{beats}v{velocity}*{gain}|section {beat}:{name}|"
                     "cue {beat}:{name}|mix {beat}|judge {beat}:{grade}:{score}|arrive {place}|"
                     "tempo {beat}:{bpm}|chart {beat}:{lane}");
}

static int64_t tick_of(const WendEngine *engine)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    return llround(position.beat * WEND_TICKS_PER_BEAT);
}

// Plays 24 beats of commands that are timed from `start`, and frees the engine.
static Take follow_script(WendEngine *engine, Rng rng, int64_t start)
{
    Draft script = {0};
    for (int i = 0; i <= 20; i++) {
        const int64_t tick =
            start + 1 + (i < 20 ? roll(&rng, 24 * WEND_TICKS_PER_BEAT) : 24 * WEND_TICKS_PER_BEAT);
        add(&script, "%s %s", wend_decimal((double)tick / WEND_TICKS_PER_BEAT, 6).text,
            i < 20 ? "" : "stop");
        if (i < 20) {
            add_command(&script, &rng);
        }
        add(&script, "\n");
    }
    schedule(engine, script.text);
    return take_all(engine, 1);
}

// Where two texts are about to differ.
static size_t agreeing(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length]) {
        length++;
    }
    return length - MIN(length, 40);
}

START_TEST(the_music_goes_on_with_the_same_notes)
{
    size_t length = 0;
    for (int seed = 0; seed < 300; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        add_song(&song, &rng);
        add(&song, "%s", seed % 3 ? "" : CHART);
        WendEngine *engines[] = {engine_of(song.text, NULL), engine_of(song.text, NULL)};
        Take before = play_on(engines[0], rng, seed % 40);
        Take other = play_on(engines[1], rng + 1, seed % 7);
        char *save = save_of(engines[0]);
        restore(engines[1], save);
        if (seed % 2) { // a save of what has just been restored is as good
            wend_engine_advance(engines[0], 0.01, 0);
            wend_engine_advance(engines[1], 0.01, 0);
            take_poll(&before, engines[0]);
            take_poll(&other, engines[1]);
            char *again = save_of(engines[1]);
            restore(engines[0], again);
            wend_free(again);
        }
        Take takes[2];
        const char *music[2];
        for (int i = 0; i < 2; i++) {
            const int64_t start = tick_of(engines[i]);
            takes[i] = follow_script(engines[i], rng, start);
            music[i] = music_of(&takes[i], start);
        }
        ck_assert_msg(strcmp(music[0], music[1]) == 0, "seed %d:\n%.900s\n%.900s", seed,
                      music[0] + agreeing(music[0], music[1]),
                      music[1] + agreeing(music[0], music[1]));
        length += strlen(music[0]);
        wend_free(save);
        take_free(&before);
        take_free(&other);
        take_free(&takes[0]);
        take_free(&takes[1]);
    }
    ck_assert_uint_gt(length, 300 * 1000);
}
END_TEST

#define SONG(seed) "seed: " seed "\nparams: {x: false}\n" TRACK("choose: 0 1 2 3 4 5 6, rate: 1/2")

static const char *notes_after(Take *take, WendEngine *engine, double seconds)
{
    wend_engine_advance(engine, seconds, 0);
    take_free(take);
    take_poll(take, engine);
    return take_show(take, NAMES);
}

START_TEST(a_save_has_its_seed_and_the_note_under_way)
{
    Take takes[2] = {{0}};
    WendEngine *first = engine_of(SONG("random"), NULL);
    WendEngine *second = engine_of("# the same song\r\n" SONG("random") "\r\n", NULL);
    notes_after(&takes[0], first, 0.5);
    const int32_t sounding = takes[0].events[takes[0].count - 1].note.key;
    char *save = save_of(first);
    restore(second, save);
    notes_after(&takes[1], second, 0.25);
    ck_assert_str_eq(take_show(&takes[1], "load ok|note +{beats}"), "ok +0.8");
    ck_assert_int_eq(takes[1].events[takes[1].count - 1].note.key, sounding);
    ck_assert_str_eq(notes_after(&takes[0], first, 40.25), notes_after(&takes[1], second, 40));
    wend_free(save);
    take_free(&takes[0]);
    take_free(&takes[1]);
    wend_engine_free(first);
    wend_engine_free(second);
}
END_TEST

START_TEST(a_cue_keeps_the_meter_that_it_began_in)
{
    static const char song[] = "sections: {intro: {bars: 1}, odd: {meter: 3/4}}\n" STEPS(
        ".") "cues: {c: {rate: 1 bar, steps: 0 1 2 3}}";
    WendEngine *engines[] = {engine_of(song, NULL), engine_of(song, NULL)};
    schedule(engines[0], "2 cue c");
    wend_engine_advance(engines[0], 2.5, 0);
    char *save = save_of(engines[0]);
    restore(engines[1], save);
    wend_engine_advance(engines[1], 10, 0);
    Take take = {0};
    take_poll(&take, engines[1]);
    ck_assert_str_eq(take_show(&take, "note {beat}:{name}"), "0:C4 1:D4 5:E4 9:F4");
    take_free(&take);
    wend_free(save);
    wend_engine_free(engines[0]);
    wend_engine_free(engines[1]);
}
END_TEST

START_TEST(a_tempo_that_was_sent_to_a_waiting_song_is_saved)
{
    static const char song[] = "sections: {intro: {bars: 1, tempo: 60}, main: {}}\n" STEPS("0");
    scratch_enter();
    file_write("next.yaml", song);
    WendEngine *engines[] = {engine_of(STEPS("0"), NULL), engine_of(song, NULL)};
    schedule(engines[0], "1 load next.yaml\n2 tempo 90");
    wend_engine_advance(engines[0], 4, 0);
    char *save = save_of(engines[0]);
    restore(engines[1], save);
    wend_engine_advance(engines[1], 10, 0);
    Take take = {0};
    take_poll(&take, engines[1]);
    ck_assert_str_eq(take_show(&take, "tempo {bpm}"), "60 90");
    take_free(&take);
    wend_free(save);
    wend_engine_free(engines[0]);
    wend_engine_free(engines[1]);
    scratch_leave();
}
END_TEST

static void check_refused(WendEngine *engine, const char *save, size_t length, const char *message)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    if (wend_engine_restore(engine, save, length, diagnostics) != WEND_ERROR_INPUT) {
        ck_abort_msg("not refused: %.*s", (int)length, save);
    }
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, message);
    wend_diagnostics_free(diagnostics);
}

START_TEST(a_damaged_save_or_another_songs_changes_nothing)
{
    WendEngine *engine =
        engine_of(SONG("1"), &(WendEngineOptions){sizeof(WendEngineOptions), .bars = 2});
    WendEngine *other = engine_of(SONG("1") "tempo: 90", NULL);
    char *foreign = save_of(other);
    char *save = save_of(engine);
    check_refused(engine, foreign, strlen(foreign), "another song");
    check_refused(engine, "tracks: {}", 10, "not a save");
    check_refused(engine, "wend-save 3 0", 13, "a later Wend");
    for (size_t i = 0; i + 1 < strlen(save); i++) {
        check_refused(engine, save, i, "save");
        save[i] ^= 1;
        check_refused(engine, save, strlen(save), "save");
        save[i] ^= 1;
    }
    wend_engine_advance(engine, 10, 0);
    ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL), WEND_ERROR_ARGUMENT);
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, "load !|note {beat}"), "0 2 4 6");
    take_free(&take);
    wend_free(foreign);
    wend_free(save);
    wend_engine_free(other);
}
END_TEST

// A save with `length` bytes at `at` replaced, and its checksum made right again. The caller frees
// it.
static char *edited(const char *save, const char *at, size_t length, const char *replacement)
{
    const size_t size = strlen(save) + strlen(replacement) + 1;
    char *text = malloc(size);
    ck_assert(text && at);
    snprintf(text, size, "%.*s%s%s", (int)(at - save), save, replacement, at + length);
    char *body = strchr(text, '\n');
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64,
             wend_save_checksum((Text){body, body + strlen(body), NULL}));
    memcpy(body - strlen(checksum), checksum, sizeof checksum - 1);
    return text;
}

// Gives one field another value, or takes it out.
static char *forge(const char *save, Rng *rng)
{
    const char *fields = strstr(save, "\nclock");
    const char *at = strchr(fields + roll(rng, (int)(strrchr(save, '=') - fields)), '=');
    return edited(save, at, strcspn(at, " \n"),
                  PICK(rng, "=-1", "=0", "=1", "=2", "=3", "=7", "=-99999", "=40320",
                       "=999999999999", "=-", "=keys", "_later=1"));
}

START_TEST(a_forged_save_is_refused_or_plays_soundly)
{
    int accepted = 0;
    for (int seed = 0; seed < 30; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        add_song(&song, &rng);
        add(&song, CHART);
        WendEngine *engine = engine_of(song.text, NULL);
        Take before = play_on(engine, rng, 25);
        char *save = save_of(engine);
        for (int forgery = 0; forgery < 40; forgery++) {
            char *forged = forge(save, &rng);
            WendEngine *victim = engine_of(song.text, NULL);
            accepted += wend_engine_restore(victim, forged, strlen(forged), NULL) == WEND_OK;
            free(forged);
            schedule(victim, "0.5 resume\n1 tap\n2 move\n6 stop");
            Take take = take_all(victim, 10);
            check_well_formed(&take);
            take_free(&take);
        }
        wend_free(save);
        take_free(&before);
        wend_engine_free(engine);
    }
    ck_assert(accepted > 200 && accepted < 1000);
}
END_TEST

#define NAMED                                                            \
    "params: {heat: {start: 2, range: 0..9}, mood: [calm, odd, wild]}\n" \
    "sections: {intro: {bars: 1}, main: {}}\n"                           \
    "paths: {lane: {from: hall, to: yard, steps: 0 1}}\n"                \
    "tracks: {lead guitar: {clips: {a=b/c 9%: {steps: 0 1}}}, \"-\": {walk: true}}"

static double value_of(WendEngine *engine, const char *name)
{
    double value = 0;
    ck_assert_int_eq(wend_engine_get(engine, name, &value, NULL), WEND_OK);
    return value;
}

static char *save_of_named(void)
{
    WendEngine *engine = engine_of(NAMED, NULL);
    schedule(engine, "0 set heat 7\n0 set mood wild\n0 go yard\n"
                     "0 solo \"lead guitar\"\n0 steps \"lead guitar\" 4 (5 6)");
    wend_engine_advance(engine, 3, 0);
    char *save = save_of(engine);
    wend_engine_free(engine);
    return save;
}

START_TEST(a_save_names_what_it_holds)
{
    char *save = save_of_named();
    assert_contains(save, "\nparams heat=7 mood=wild\n");
    assert_contains(save, "\nsections/present section=main ");
    assert_contains(save, "\ntrack/lead%20guitar/instance/0 clip=a%3db%2fc%209%25 ");
    assert_contains(save, "\ntrack/%2d/instance/0 clip=%2d ");
    assert_contains(save, " solo=lead%20guitar\n");
    assert_contains(save, "\nwalker path=lane slots=2 offset=2 backward=0 place=yard ");
    WendEngine *engine = engine_of(NAMED, NULL);
    restore(engine, save);
    Take take = {0};
    ck_assert_str_eq(notes_after(&take, engine, 0.9), "G4 A4 B4");
    ck_assert_double_eq(value_of(engine, "mood"), 2);
    take_free(&take);
    wend_engine_free(engine);
    wend_free(save);
}
END_TEST

static const struct {
    const char *old;
    const char *new;
    double heat; // or -1 if it is refused
} edits[] = {
    {" heat=7", "", 2},
    {" heat=7", " later=x heat=7\nlater/group heat=1\nparams", 7},
    {"params heat=7", "params\r\n\r\n\theat=5", 5},
    {"heat=7", "heat=7 heat=7", -1},
    {"heat=7", "heat=10", -1},
    {"heat=7", "heat=", -1},
    {"heat=7", "he%00=7", -1},
    {"path=lane", "path=road", -1},
    {"place=yard goal=0", "place=yard goal=2", -1},
    {"steps=steps", "steps=load", -1},
};

START_TEST(a_missing_field_takes_its_default_and_an_unknown_one_is_skipped)
{
    char *save = save_of_named();
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        char *text = edited(save, strstr(save, edits[i].old), strlen(edits[i].old), edits[i].new);
        WendEngine *engine = engine_of(NAMED, NULL);
        if (edits[i].heat < 0) {
            check_refused(engine, text, strlen(text), "this save is damaged");
        } else {
            restore(engine, text);
            wend_engine_advance(engine, 0.1, 0);
            ck_assert_double_eq(value_of(engine, "heat"), edits[i].heat);
            ck_assert_double_eq(value_of(engine, "mood"), 2);
        }
        wend_engine_free(engine);
        free(text);
    }
    wend_free(save);
}
END_TEST

// Most blocks copy only the position again, so the rest must not depend on when it was copied.
START_TEST(a_save_is_the_same_whatever_the_blocks_were)
{
    for (int seed = 0; seed < 40; seed++) {
        char *saves[2];
        for (int i = 0; i < 2; i++) {
            Rng rng = (Rng)seed;
            Draft song = {0};
            add_song(&song, &rng);
            add(&song, CHART);
            WendEngine *engine = engine_of(song.text, NULL);
            Take take = play_on(engine, rng, seed);
            for (int block = 0; block < (i ? 100 : 1); block++) {
                wend_engine_advance(engine, i ? 0.007 : 0.7, 0);
            }
            saves[i] = save_of(engine);
            take_free(&take);
            wend_engine_free(engine);
        }
        const size_t body = strlen(SAVE_MARK " 2 0123456789abcdef");
        const size_t same = body + agreeing(saves[0] + body, saves[1] + body);
        ck_assert_msg(strcmp(saves[0], saves[1]) == 0, "seed %d:\n%.200s\n%.200s", seed,
                      saves[0] + same, saves[1] + same);
        wend_free(saves[0]);
        wend_free(saves[1]);
    }
}
END_TEST

START_TEST(a_save_has_what_notes_alone_have_changed)
{
    static const struct {
        const char *song;
        const char *script;
        double seconds;
        const char *field;
    } cases[] = {
        {TRACK("steps: 0") "\ncues: {air: {tune: folk, sync: now}}", "1 cue air", 2.6,
         "energy_bar=100800 "},
        {"walker: {moves: 1 bar}\npaths: {p: {from: x, to: y, steps: (0 1) 2}}\n" TRACK(
             "walk: true"),
         "0 go y", 1.1, "notes_played=2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendEngine *engine = engine_of(cases[i].song, NULL);
        schedule(engine, cases[i].script);
        wend_engine_advance(engine, cases[i].seconds - 0.2, 0);
        wend_engine_advance(engine, 0.2, 0);
        char *save = save_of(engine);
        assert_contains(save, cases[i].field);
        wend_free(save);
        wend_engine_free(engine);
    }
}
END_TEST

// All of each list: the chart's notes, the walked slots, the holds and the playings of a cue.
START_TEST(the_fullest_deck_fits_its_snapshot)
{
    WendEngine *engine = engine_of(
        "params: {a: {start: false, hold: 9s}}\nwalker: {moves: 1/256}\n"
        "paths: {p: {from: x, to: y, steps: 0 _ _ _ _ _ _ _ 1}}\n"
        "tracks: {w: {walk: true}, c: {rate: 1/64, steps: 0+2+4, chart: {preview: 16 bars}}}\n"
        "cues: {hit: {sync: now, rate: 1 bar, drums: {kick: x..., snare: .x., 42: x}}}",
        NULL);
    schedule(engine, "0 go y x loop\n0 tempo 200 over 9 bars\n1 cue hit\n2 cue hit\n3 cue hit\n"
                     "4 cue hit\n59 pulse a\n59 volume hit 0 over 9s");
    wend_engine_advance(engine, 23, 0);
    char *save = save_of(engine);
    assert_contains(save, "\nchart/note/2000 ");
    assert_contains(save, "\ncue/hit/instance/3 clip=hit ");
    restore(engine, save);
    wend_free(save);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "saves", the_music_goes_on_with_the_same_notes, a_save_has_its_seed_and_the_note_under_way,
        a_cue_keeps_the_meter_that_it_began_in, a_tempo_that_was_sent_to_a_waiting_song_is_saved,
        a_damaged_save_or_another_songs_changes_nothing, a_forged_save_is_refused_or_plays_soundly,
        a_save_names_what_it_holds, a_missing_field_takes_its_default_and_an_unknown_one_is_skipped,
        a_save_is_the_same_whatever_the_blocks_were, a_save_has_what_notes_alone_have_changed,
        the_fullest_deck_fits_its_snapshot);
}
