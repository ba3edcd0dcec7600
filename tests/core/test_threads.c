// Engines with a thread in each of their roles. It finds most under ThreadSanitizer.
#include "base/diagnostics.h"
#include "base/random.h"
#include "cases.h"
#include "engine/engine.h"
#include "export/writer_thread.h"
#include "platform/clock.h"
#include "storm.h"
#include "support/process.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>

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
    float music[COUNT_OF(samples)];
    for (int block = 0; !has_finished(engine); block++) {
        wend_engine_set_param(engine, 1, 1 + block % 5);
        // One of these two does nothing.
        wend_engine_render_buses(engine, samples, (float *[]){music}, COUNT_OF(samples) / 2, 0);
        wend_engine_advance(engine, 0.01, 0);
        sched_yield();
    }
    return NULL;
}

// Hashes of the commands' verbs in order, as they were sent and as they were applied.
static uint64_t sent_hash;
static uint64_t applied_hash;

// Unlike the queue of events, a listener misses nothing.
static void hash_command(void *user, const WendEvent *event)
{
    (void)user;
    if (event->type == WEND_EVENT_COMMAND && !event->command.param) {
        applied_hash = wend_hash_text(applied_hash, event->text, strcspn(event->text, " "));
    }
}

static void *run_control(void *engine)
{
    Rng rng = 1;
    for (int i = 1; i <= SENDS; i++) {
        Draft command = {0};
        if (i % 200 == 0) {
            add(&command, "load song.yaml over 1 beat");
        } else {
            add_command(&command, &rng);
        }
        const char *text = i < SENDS ? command.text : "stop";
        while (wend_engine_send(engine, text, NULL) == WEND_ERROR_FULL) {
            sched_yield();
        }
        sent_hash = wend_hash_text(sent_hash, text, strcspn(text, " "));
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
        const int32_t last_track = (int32_t)wend_engine_song(engine)->track_count - 1;
        if (wend_engine_get(engine, "n", &value, NULL) || value < 1 ||
            wend_engine_track(engine, last_track, &state) ||
            wend_engine_save(engine, &save, NULL)) {
            ck_abort_msg("question %d", i);
        }
        WendTrimState trim = {.size = sizeof trim};
        if (wend_engine_set_sample_rate(engine, i % 2 ? 8000 : 11025) ||
            (!wend_engine_trim(engine, i % 5, &trim) && (!*trim.name || trim.level > 1))) {
            ck_abort_msg("trim or rate %d", i);
        }
        if (i % 16 == 0 &&
            wend_engine_restore(engine, save, strlen(save), NULL) == WEND_ERROR_INPUT) {
            ck_abort_msg("refused:\n%s", save);
        }
        wend_free(save);
        wend_sleep(0.002);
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

START_TEST(every_send_is_applied_once_and_in_order)
{
    Draft song = {0};
    add_song(&song, &(Rng){1});
    const WendEngineOptions options = {.size = sizeof options, .event_capacity = 1 << 16};
    WendEngine *engine = engine_of(song.text, &options);
    file_write("song.yaml", song.text);
    ck_assert_int_eq(wend_engine_add_bus(engine, "music", false, NULL), WEND_OK);
    if (_i) {
        give_synth(engine);
    }
    sent_hash = applied_hash = 0;
    wend_engine_listen(engine, hash_command, NULL, true);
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

    ck_assert_uint_eq(applied_hash, sent_hash);
    check_well_formed(&take);
    take_free(&take);
    wend_engine_free(engine);
}
END_TEST

#ifndef _WIN32 // which has no FIFOs
// Each reads a pipe, which holds it up until the test writes the file's text.
static const struct {
    const char *command;
    const char *pipe;
    const char *text;
} slow_sends[] = {
    {"load slow.yaml", "slow.yaml", STEPS("4")},
    {"scale C slow.scl", "slow.scl", "fifths\n2\n700.0\n2/1\n"},
};

typedef struct SlowSend {
    WendEngine *engine;
    const char *command;
    WendStatus status;
} SlowSend;

static void *send_slowly(void *user)
{
    SlowSend *send = user;
    send->status = wend_engine_send(send->engine, send->command, NULL);
    return NULL;
}

START_TEST(no_control_call_waits_for_another_threads_file)
{
    WendEngine *engine = engine_of("params: {n: 0}\n" STEPS("0"), NULL);
    file_write("quick.yaml", "params: {n: 0}\n" STEPS("2"));
    ck_assert_int_eq(mkfifo(slow_sends[_i].pipe, 0600), 0);
    SlowSend send = {engine, slow_sends[_i].command, WEND_ERROR_FULL};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, send_slowly, &send), 0);
    FILE *pipe = fopen(slow_sends[_i].pipe, "w"); // returns once the other thread has opened it
    ck_assert_ptr_nonnull(pipe);

    // The song that the slow command is being read for is replaced and collected meanwhile.
    char *save = NULL;
    double value = 0;
    give_synth(engine);
    ck_assert_int_eq(wend_engine_save(engine, &save, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_send(engine, "load quick.yaml\nset n 3", NULL), WEND_OK);
    float samples[2 * 80];
    wend_engine_render(engine, samples, COUNT_OF(samples) / 2, 0);
    wend_engine_advance(engine, 0.01, 0);
    while (wend_engine_poll(engine)) {
    }
    wend_engine_collect(engine);
    ck_assert(wend_engine_get(engine, "n", &value, NULL) == WEND_OK && value == 3);

    fputs(slow_sends[_i].text, pipe);
    fclose(pipe);
    pthread_join(thread, NULL);
    ck_assert_int_eq(send.status, WEND_OK);
    for (int block = 0; block < 250; block++) {
        wend_engine_render(engine, samples, COUNT_OF(samples) / 2, 0);
        wend_engine_advance(engine, 0.01, 0);
    }
    Take take = {0};
    take_poll(&take, engine);
    ck_assert_str_eq(take_show(&take, "command {text}"), send.command);
    take_free(&take);
    wend_free(save);
    wend_engine_free(engine);
}
END_TEST
#endif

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
    add_song(&text, &(Rng){2});
    WendSong *song = song_of(text.text);
    Run runs[4] = {{0}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        Draft script = {0};
        add_script(&script, &(Rng){i % 2}, 40);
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

typedef struct Counter {
    EventWriter writer;
    int64_t count;
    int64_t fails_at;
    int64_t strays; // events that came out of turn
    int64_t elsewhere;
    pthread_t caller;
} Counter;

static WendStatus count_event(EventWriter *writer, const WendEvent *event,
                              WendDiagnostics *diagnostics)
{
    Counter *counter = (Counter *)writer;
    const bool at_home = pthread_equal(pthread_self(), counter->caller);
    counter->strays += event->tick != counter->count || (event->text && !at_home);
    counter->elsewhere += !at_home;
    return ++counter->count == counter->fails_at
               ? wend_report(diagnostics, WEND_ERROR_INPUT, NULL, "too much")
               : WEND_OK;
}

static WendStatus finish_counting(EventWriter *writer, WendDiagnostics *diagnostics)
{
    (void)writer;
    (void)diagnostics;
    return WEND_OK;
}

static void keep_counter(EventWriter *writer)
{
    (void)writer;
}

START_TEST(a_writer_thread_keeps_the_order_of_events_and_brings_back_a_failure)
{
    enum {
        EVENTS = 60000
    };
    static const int64_t failures[] = {0, 5, 30000, 35002, EVENTS};
    Counter counter = {.writer = {count_event, finish_counting, keep_counter},
                       .fails_at = failures[_i],
                       .caller = pthread_self()};
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    EventWriter *thread = wend_writer_thread_new(&counter.writer);
    WendStatus status = WEND_OK;
    for (int64_t tick = 0; tick < EVENTS && !status; tick++) {
        const WendEvent note = {.type = WEND_EVENT_NOTE, .tick = tick};
        const WendEvent section = {.type = WEND_EVENT_SECTION, .tick = tick, .text = "verse"};
        status = thread->handle(thread, tick % 7000 == 1 ? &section : &note, diagnostics);
    }
    status = status ? status : thread->finish(thread, diagnostics);
    thread->free(thread);

    ck_assert_int_eq(counter.count, counter.fails_at ? counter.fails_at : EVENTS);
    ck_assert_int_eq(counter.strays, 0);
    ck_assert((counter.elsewhere > 0) == (counter.count > 25000));
    ck_assert_int_eq(status, counter.fails_at ? WEND_ERROR_INPUT : WEND_OK);
    if (status) {
        ck_assert_str_eq(wend_diagnostics_get(diagnostics, 0)->message, "too much");
    }
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, status ? 1 : 0));
    wend_diagnostics_free(diagnostics);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("threads");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, every_send_is_applied_once_and_in_order, 0, 2);
#ifndef _WIN32
    tcase_add_loop_test(tests, no_control_call_waits_for_another_threads_file, 0,
                        COUNT_OF(slow_sends));
#endif
    tcase_add_test(tests, engines_that_share_a_song_do_not_affect_each_other);
    tcase_add_loop_test(tests, a_writer_thread_keeps_the_order_of_events_and_brings_back_a_failure,
                        0, 5);
    Suite *suite = suite_create("threads");
    suite_add_tcase(suite, tests);
    return suite;
}
