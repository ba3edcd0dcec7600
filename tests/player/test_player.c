// A player with no device, and one whose driver is lost.
#include "support/process.h"
#include "support/suite.h"

#include "player/playout.h"

static WendEngine *new_engine(const char *rate)
{
    const WendSongOptions song_options = {.size = sizeof song_options, .rate = rate};
    const WendEngineOptions options = {.size = sizeof options, .repeats = 1};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_steps("0 4", &song_options, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, &options, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return engine;
}

// Polls all events, and spells each note as "+", each off as "-" and the end as ".".
static void expect_events(WendEngine *engine, const char *expected)
{
    static const char signs[] = {
        [WEND_EVENT_NOTE] = '+', [WEND_EVENT_NOTE_OFF] = '-', [WEND_EVENT_END] = '.'};
    char found[16] = "";
    size_t length = 0;
    for (const WendEvent *event; (event = wend_engine_poll(engine)) && length + 1 < sizeof found;) {
        const WendEventType type = event->type;
        if (type == WEND_EVENT_NOTE || type == WEND_EVENT_NOTE_OFF || type == WEND_EVENT_END) {
            found[length++] = signs[type];
        }
    }
    ck_assert_str_eq(found, expected);
}

START_TEST(with_no_device_the_timer_plays_in_real_time)
{
    WendEngine *engine = new_engine("1/32");
    const WendPlayerOptions options = {.size = sizeof options, .no_synth = true};
    WendPlayer *player = NULL;
    const double began = wend_now();
    ck_assert_int_eq(wend_player_new(engine, &options, &player, NULL), WEND_OK);
    ck_assert_str_eq(wend_player_output(player), "no output");
    while (!wend_player_finished(player)) {
        ck_assert_int_eq(wend_player_update(player, NULL), WEND_OK);
        sleep_seconds(0.002);
    }
    ck_assert_double_ge(wend_now() - began, 0.125);
    wend_player_free(player);
    expect_events(engine, "+-+-.");
    wend_engine_free(engine);
}
END_TEST

// The test is the driver. The second run leaves no room for a `stop`.
START_TEST(a_lost_driver_leaves_the_offs_and_the_end)
{
    PortSet ports = {0};
    Playout playout = {.engine = new_engine("8 bars"), .ports = &ports, .rate = 48000};
    ck_assert_int_eq(wend_playout_open(&playout, NULL), WEND_OK);
    wend_playout_fill(&playout, NULL, 256, wend_now());
    expect_events(playout.engine, "+");
    while (_i == 1 && wend_engine_send(playout.engine, "tempo 100", NULL) == WEND_OK) {
    }
    wend_playout_abort(&playout);
    expect_events(playout.engine, "-.");

    wend_playout_fill(&playout, NULL, 256, wend_now());
    wend_playout_abort(&playout);
    expect_events(playout.engine, "");
    wend_playout_close(&playout);
    wend_engine_free(playout.engine);
}
END_TEST

START_TEST(time_goes_on_unbroken_when_the_drivers_rate_changes)
{
    static const uint32_t rates[] = {48000, 192000, 44100, 8000};
    PortSet ports = {0};
    Driver driver = {.rate = 48000};
    Playout playout = {
        .engine = new_engine("8 bars"), .ports = &ports, .rate = 48000, .driver = &driver};
    WendFont *font = NULL;
    playout.has_synth = _i && !wend_font_load_file("builtin", &font, NULL) &&
                        !wend_engine_use_synth(playout.engine, font, 48000, NULL);
    ck_assert_int_eq(wend_playout_open(&playout, NULL), WEND_OK);
    float samples[2 * MAX_FILL];
    for (int block = 0; block < 100; block++) {
        driver.rate = rates[block / 25];
        const uint32_t frames = driver.rate / 200;
        wend_playout_fill(&playout, samples, frames, 0);
        float peak = 0;
        for (uint32_t i = 0; playout.has_synth && i < 2 * frames; i++) {
            peak = samples[i] > peak ? samples[i] : peak;
        }
        ck_assert(!playout.has_synth || block == 0 || peak > 0);
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(playout.engine, &position);
    ck_assert_double_eq_tol(position.seconds, 0.375 + 25 * 220 / 44100.0, 3e-4);
    ck_assert_double_eq_tol(atomic_load(&ports.timeline.reached), position.seconds, 3e-4);
    wend_playout_close(&playout);
    wend_engine_free(playout.engine);
    wend_font_release(font);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("player");
    tcase_add_test(tcase, with_no_device_the_timer_plays_in_real_time);
    tcase_add_loop_test(tcase, a_lost_driver_leaves_the_offs_and_the_end, 0, 2);
    tcase_add_loop_test(tcase, time_goes_on_unbroken_when_the_drivers_rate_changes, 0, 2);
    Suite *suite = suite_create("player");
    suite_add_tcase(suite, tcase);
    return suite;
}
