// An export's second thread. The test is linked so that it decides whether a thread can start.
#include "platform/thread.h"
#include "support/suite.h"

#include <wend/export.h>

#include <string.h>

static bool has_threads;
static int starts;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
bool __real_wend_thread_start(Thread *thread, void (*run)(void *user), void *user);
bool __wrap_wend_thread_start(Thread *thread, void (*run)(void *user), void *user);

bool __wrap_wend_thread_start(Thread *thread, void (*run)(void *user), void *user)
{
    starts++;
    return has_threads && __real_wend_thread_start(thread, run, user);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static const char band[] =
    "tracks:\n"
    "  a: &dense {steps: 0+2+4 1+3 5, rate: 1/16, gate: 4, velocity: 30..90, instrument: 12}\n"
    "  b: {steps: 7 9 11, rate: 1/8, cc: {bend: 0 0.5}}\n"
    "  c: *dense\n"
    "  d: {drums: {kick: x., closed hi-hat: x}}\n"
    "  e: *dense\n"
    "  f: {steps: -7, pan: -1}\n"
    "  g: *dense\n"
    "  h: {steps: 4 2, humanize: 20ms}\n";

static const char script[] = "2.3 pause\n3 resume\n4 volume a 0.5 over 1s\n6 end now";

static WendEngine *dense_engine(void)
{
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert(!wend_song_load_text(band, strlen(band), NULL, NULL, &song, NULL));
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));
    ck_assert(!wend_engine_schedule(engine, script, strlen(script), NULL, NULL));
    wend_song_release(song);
    return engine;
}

START_TEST(the_samples_do_not_depend_on_the_thread)
{
    WendExportOptions options = {.size = sizeof options, .sample_rate = _i ? 192000 : 44100};
    ck_assert_int_eq(wend_font_load_file("builtin", &options.font, NULL), WEND_OK);
    void *bytes[2];
    size_t lengths[2];
    for (int i = 0; i < 2; i++) {
        has_threads = i;
        starts = 0;
        WendEngine *engine = dense_engine();
        ck_assert(!wend_export_memory(engine, "flac", &options, &bytes[i], &lengths[i], NULL));
        ck_assert_int_eq(starts, 1);
        wend_engine_free(engine);
    }
    ck_assert_uint_gt(lengths[0], 100000);
    ck_assert(lengths[0] == lengths[1] && memcmp(bytes[0], bytes[1], lengths[0]) == 0);
    wend_free(bytes[0]);
    wend_free(bytes[1]);
    wend_font_release(options.font);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("export_threads");
    tcase_set_timeout(tests, 100);
    tcase_add_loop_test(tests, the_samples_do_not_depend_on_the_thread, 0, 2);
    Suite *suite = suite_create("export_threads");
    suite_add_tcase(suite, tests);
    return suite;
}
