// A player on a real PulseAudio server that is private to the test. Its sound card is a pipe, which
// the test reads at the card's pace: a sample is heard when it is read.
#include "server.h"
#include "support/process.h"
#include "support/suite.h"

#include <wend/wend.h>

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RATE = 48000,
    BLOCK = 240,
    NOTES = 5,
};

#define BEAT_SECONDS 0.75

static Process server;
static WendEngine *engine;
static WendPlayer *player;

static void set_up(void)
{
    scratch_enter();
    char folder[256];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    static const char *const folders[] = {"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME",
                                          "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        setenv(folders[i], folder, 1);
    }
    char address[300];
    snprintf(address, sizeof address, "unix:%s/native", folder);
    setenv("PULSE_SERVER", address, 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
    server_select(); // a JACK server that does not run
    server = process_start(ARGS("pulseaudio", "-n", "-v", "--exit-idle-time=-1", "-L",
                                "module-pipe-sink file=card format=s16ne rate=48000 channels=2",
                                "-L", "module-native-protocol-unix"));
    process_await(server.err, "Daemon startup complete", 1);

    const char *text = "tempo: 80\ntracks: {a: {drums: {rim: x}, rate: 1/4}}";
    WendSong *song = NULL;
    ck_assert(!wend_song_load_text(text, strlen(text), "song.yaml", NULL, &song, NULL));
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));
    wend_song_release(song);
    const WendPlayerOptions options = {.size = sizeof options, .soundfont = "builtin"};
    ck_assert(!wend_player_new(engine, &options, &player, NULL));
}

static void tear_down(void)
{
    process_signal(&server, SIGKILL);
    Outcome outcome = process_wait(&server);
    outcome_free(&outcome);
    wend_player_free(player);
    wend_engine_free(engine);
    scratch_leave();
}

// The pipe holds a third of a second, so a player that guessed the latency would be that far off.
// The best note counts, since a busy machine holds up this card too.
START_TEST(a_note_is_heard_when_the_player_says_and_sends_to_its_ports)
{
    const int card = open("card", O_RDONLY);
    double nearest = INFINITY;
    double due = wend_now();
    int64_t quiet = RATE;
    for (int notes = 0; notes < NOTES && nearest > 0.03;) {
        int16_t samples[2 * BLOCK];
        const ssize_t frames = read(card, samples, sizeof samples) / (ssize_t)(2 * sizeof *samples);
        ck_assert_int_gt(frames, 0);
        for (ssize_t i = 0; i < frames; i++) {
            const bool loud = abs(samples[2 * i]) > 100;
            if (loud && quiet > RATE / 4) {
                WendPosition position = {.size = sizeof position};
                wend_engine_position(engine, &position);
                const double said = position.heard_at - position.seconds + notes++ * BEAT_SECONDS;
                nearest = fmin(nearest, fabs(wend_now() + (double)i / RATE - said));
            }
            quiet = loud ? 0 : quiet + 1;
        }
        due += (double)frames / RATE;
        sleep_seconds(fmax(due - wend_now(), 0));
    }
    close(card);
    ck_assert_double_le(nearest, 0.03);
}
END_TEST

START_TEST(a_mixer_shows_wend_and_a_server_that_dies_is_reported)
{
    assert_contains(wend_player_output(player), "PulseAudio");
    Outcome mixer = process_run(ARGS("pactl", "list", "sink-inputs"));
    assert_contains(mixer.out, "application.name = \"Wend\"");
    outcome_free(&mixer);
    process_signal(&server, SIGKILL);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    while (wend_player_update(player, diagnostics) == WEND_OK) {
        sleep_seconds(0.01);
    }
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, "PulseAudio server has stopped");
    wend_diagnostics_free(diagnostics);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("pulseaudio");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_set_timeout(tcase, 60);
    tcase_add_test(tcase, a_note_is_heard_when_the_player_says_and_sends_to_its_ports);
    tcase_add_test(tcase, a_mixer_shows_wend_and_a_server_that_dies_is_reported);
    Suite *suite = suite_create("pulseaudio");
    suite_add_tcase(suite, tcase);
    return suite;
}
