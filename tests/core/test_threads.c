// Engines with a thread in each of their roles. It tells most under ThreadSanitizer.
#include "base/random.h"
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <pthread.h>
#include <sched.h>

enum {
    SENDS = 3000, // more than the queue of commands holds
};

static bool has_finished(const WendEngine *engine)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    return position.finished;
}

static void *run_clock(void *engine)
{
    float samples[2 * 80];
    while (!has_finished(engine)) {
        wend_engine_render(engine, samples, COUNT_OF(samples) / 2,
                           0); // one of these two does nothing
        wend_engine_advance(engine, 0.01, 0);
        sched_yield();
    }
    return NULL;
}

static void *run_control(void *engine)
{
    Dice dice = 1;
    for (int i = 1; i <= SENDS; i++) {
        Draft command = {0};
        if (i % 200 == 0) {
            add(&command, "load song.yaml over 1 beat");
        } else {
            add_command(&command, &dice);
        }
        while (wend_engine_send(engine, i < SENDS ? command.text : "stop", NULL) ==
               WEND_ERROR_FULL) {
            sched_yield();
        }
    }
    return NULL;
}

// A second thread in the control role.
static void *run_questions(void *engine)
{
    for (int i = 0; !has_finished(engine); i++) {
        double value = 0;
        char *save = NULL;
        WendTrackState state = {.size = sizeof state};
        const uint32_t last_track = wend_engine_song(engine)->track_count - 1;
        if (wend_engine_get(engine, "n", &value, NULL) || value < 1 ||
            wend_engine_track(engine, last_track, &state) ||
            wend_engine_save(engine, &save, NULL)) {
            ck_abort_msg("question %d", i);
        }
        if (i % 16 == 0 &&
            wend_engine_restore(engine, save, strlen(save), NULL) == WEND_ERROR_INPUT) {
            ck_abort_msg("refused:\n%s", save);
        }
        wend_free(save);
        sleep_seconds(0.002);
    }
    return NULL;
}

static void give_synth(WendEngine *engine)
{
    WendFont *font = NULL;
    if (wend_features() & WEND_FEATURE_AUDIO) {
        ck_assert_int_eq(wend_font_load_file("builtin", &font, NULL), WEND_OK);
        ck_assert_int_eq(wend_engine_use_synth(engine, font, 8000, NULL), WEND_OK);
        wend_font_release(font);
    }
}

START_TEST(every_send_is_applied_or_counted_as_a_dropped_event)
{
    Draft song = {0};
    add_song(&song, &(Dice){1});
    const WendEngineOptions options = {.size = sizeof options, .event_capacity = 1 << 16};
    WendEngine *engine = engine_of(song.text, &options);
    file_write("song.yaml", song.text);
    if (_i) {
        give_synth(engine);
    }
    void *(*const roles[])(void *) = {run_clock, run_control, run_questions};
    pthread_t threads[COUNT_OF(roles)];
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, roles[i], engine), 0);
    }
    Take take = {0};
    for (bool finished = false; !finished; sched_yield()) {
        finished = has_finished(engine);
        take_poll(&take, engine);
    }
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        pthread_join(threads[i], NULL);
    }

    uint64_t applied = 0;
    for (size_t i = 0; i < take.count; i++) {
        applied += take.events[i].type == WEND_EVENT_COMMAND;
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert(applied <= SENDS && applied + position.dropped_events >= SENDS);
    check_well_formed(&take);
    take_free(&take);
    wend_engine_free(engine);
}
END_TEST

typedef struct Run {
    WendEngine *engine;
    uint64_t digest; // of its samples and events
} Run;

static void *run_alone(void *user)
{
    Run *run = user;
    float samples[2 * 500];
    for (int block = 0; block < 100; block++) {
        wend_engine_render(run->engine, samples, COUNT_OF(samples) / 2, 0);
        wend_engine_advance(run->engine, 0.06, 0);
        run->digest = wend_hash_text(run->digest, (const char *)samples, sizeof samples);
        for (const WendEvent *event; (event = wend_engine_poll(run->engine));) {
            run->digest = wend_hash(run->digest, (uint64_t)event->tick + event->type);
        }
    }
    wend_engine_free(run->engine);
    return NULL;
}

START_TEST(engines_that_share_a_song_do_not_affect_each_other)
{
    Draft text = {0};
    add_song(&text, &(Dice){2});
    WendSong *song = song_of(text.text);
    Run runs[4] = {{0}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        Draft script = {0};
        add_script(&script, &(Dice){i % 2}, 40);
        ck_assert_int_eq(wend_engine_new(song, NULL, &runs[i].engine, NULL), WEND_OK);
        schedule(runs[i].engine, script.text);
        give_synth(runs[i].engine);
    }
    wend_song_release(song);
    run_alone(&runs[0]);
    run_alone(&runs[1]);
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, run_alone, &runs[2]), 0);
    run_alone(&runs[3]);
    pthread_join(other, NULL);
    ck_assert(runs[0].digest == runs[2].digest && runs[1].digest == runs[3].digest);
    ck_assert(runs[0].digest != runs[1].digest);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("threads");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 100);
    tcase_add_loop_test(tests, every_send_is_applied_or_counted_as_a_dropped_event, 0, 2);
    tcase_add_test(tests, engines_that_share_a_song_do_not_affect_each_other);
    Suite *suite = suite_create("threads");
    suite_add_tcase(suite, tests);
    return suite;
}
