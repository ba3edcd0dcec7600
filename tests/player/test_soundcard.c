// The program, playing its own synth through JACK.
#include "listener.h"
#include "server.h"
#include "support/process.h"
#include "support/suite.h"

#include <wend/wend.h>

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    TENTH = SERVER_RATE / 10,
    MAX_FRAMES = 10 * SERVER_RATE,
};

// The strength of one frequency in a stretch of sound.
static double strength(const float *samples, size_t count, double hz)
{
    double real = 0;
    double imaginary = 0;
    for (size_t i = 0; i < count; i++) {
        const double phase = 2 * M_PI * hz * (double)i / SERVER_RATE;
        real += samples[i] * cos(phase);
        imaginary += samples[i] * sin(phase);
    }
    return hypot(real, imaginary);
}

static Process hold_a4(void)
{
    const Process player =
        process_start(ARGS(WEND, "play", "A4", "--rate", "64 bars", "--instrument", "square",
                           "--json", "--soundfont", "builtin"));
    listener_await_sound(1);
    return player;
}

// A synth left at 48 kHz would sound at 404 Hz.
START_TEST(it_is_in_tune_at_the_servers_rate)
{
    Process player = hold_a4();
    listener_await_sound(6 * TENTH);
    process_send(&player, "stop\n");
    Outcome outcome = process_wait(&player);
    ck_assert_int_eq(outcome.status, 0);
    assert_lacks(outcome.err, "fluidsynth");
    outcome_free(&outcome);

    const float *sound = NULL;
    listener_sound(&sound);
    int peak = 0;
    double most = 0;
    for (int hz = 380; hz <= 500; hz++) {
        const double found = strength(sound + TENTH, 5 * TENTH, hz);
        peak = found > most ? hz : peak;
        most = fmax(found, most);
    }
    ck_assert_int_eq(peak, 440);
}
END_TEST

static WendEngine *new_engine(void)
{
    const WendSongOptions song_options = {.size = sizeof song_options, .tempo = "480"};
    const WendEngineOptions options = {.size = sizeof options, .repeats = 1};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_steps("0 4", &song_options, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, &options, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return engine;
}

static void play_live(WendFont *font)
{
    WendEngine *engine = new_engine();
    const WendPlayerOptions options = {.size = sizeof options, .font = font};
    WendPlayer *player = NULL;
    ck_assert_int_eq(wend_player_new(engine, &options, &player, NULL), WEND_OK);
    assert_contains(wend_player_output(player), "JACK, 44100 Hz");
    while (!wend_player_finished(player)) {
        sleep_seconds(0.01);
    }
    wend_player_free(player);
    wend_engine_free(engine);
    listener_settle();
}

// Renders the left side as the listener keeps it, and returns its length.
static size_t play_offline(WendFont *font, float *left)
{
    WendEngine *engine = new_engine();
    ck_assert_int_eq(wend_engine_use_synth(engine, font, SERVER_RATE, NULL), WEND_OK);
    size_t length = 0;
    WendPosition position = {.size = sizeof position};
    while (!position.finished && length < MAX_FRAMES) {
        float frame[2];
        wend_engine_render(engine, frame, 1, 0);
        if (length > 0 || fabsf(frame[0]) > LISTENER_SILENCE) {
            left[length++] = frame[0];
        }
        wend_engine_position(engine, &position);
    }
    wend_engine_free(engine);
    return length;
}

START_TEST(every_sample_from_the_first_to_the_last_is_heard)
{
    static float expected[MAX_FRAMES];
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file("builtin", &font, NULL), WEND_OK);
    play_live(font);
    const size_t length = play_offline(font, expected);
    wend_font_release(font);

    const float *sound = NULL;
    ck_assert_uint_gt(length, 2 * TENTH);
    ck_assert_uint_ge(listener_sound(&sound), length);
    for (size_t i = 0; i < length; i++) {
        if (fabsf(sound[i] - expected[i]) > LISTENER_SILENCE) {
            ck_abort_msg("frame %zu of %zu differs", i, length);
        }
    }
}
END_TEST

START_TEST(a_server_that_dies_mid_note_is_reported)
{
    Process player = hold_a4();
    server_end_with(SIGKILL);
    Outcome outcome = process_wait(&player);
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_uint_eq(count_of(outcome.err, "the JACK server has stopped"), 1);
    ck_assert_uint_eq(count_of(outcome.out, "\"type\":\"note_off\""), 1);
    ck_assert_uint_eq(count_of(outcome.out, "\"type\":\"end\""), 1);
    assert_lacks(outcome.err, "fluidsynth");
    outcome_free(&outcome);
}
END_TEST

// The sound systems of the machine that runs this are put out of reach, and the .jackdrc would
// leave a trace if libjack tried to start a server.
START_TEST(without_a_device_there_is_advice_and_no_server_is_started)
{
    file_write("alsa.conf", "");
    file_write(".jackdrc", "./server\n");
    file_write("server", "#!/bin/sh\n: >started\n");
    ck_assert_int_eq(chmod("server", S_IRWXU), 0);
    setenv("ALSA_CONFIG_PATH", "alsa.conf", 1);
    setenv("PULSE_SERVER", "unix:/dev/null", 1);
    setenv("HOME", ".", 1);
    unsetenv("JACK_NO_START_SERVER");
    Outcome outcome = process_run(ARGS(WEND, "play", "0", "--soundfont", "builtin"));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "no sound device");
    assert_contains(outcome.err, "render");
    assert_lacks(outcome.err, "ALSA lib");
    assert_lacks(outcome.err, "fluidsynth");
    ck_assert(!file_exists("started"));
    outcome_free(&outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("soundcard");
    TCase *tcase = add_live_case(suite, "running");
    tcase_add_test(tcase, it_is_in_tune_at_the_servers_rate);
    tcase_add_test(tcase, every_sample_from_the_first_to_the_last_is_heard);
    tcase_add_test(add_live_case(suite, "killed"), a_server_that_dies_mid_note_is_reported);

    tcase = tcase_create("absent");
    tcase_add_checked_fixture(tcase, server_select, NULL);
    tcase_add_checked_fixture(tcase, scratch_enter, scratch_leave);
    tcase_add_test(tcase, without_a_device_there_is_advice_and_no_server_is_started);
    suite_add_tcase(suite, tcase);
    return suite;
}
