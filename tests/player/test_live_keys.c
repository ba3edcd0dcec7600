// The program, played from a keyboard on a JACK port.
#include "listener.h"
#include "support/process.h"
#include "support/suite.h"

#include <signal.h>
#include <stdlib.h>

enum {
    ON = 0x90,
    OFF = 0x80,
    CONTROL = 0xB0,
    BEND = 0xE0,
};

static void send(uint8_t status, uint8_t first, uint8_t second)
{
    listener_play(listener_frame(), (const uint8_t[]){status, first, second}, 3);
}

static void finish(Process *process)
{
    process_send(process, "stop\n");
    Outcome outcome = process_wait(process);
    ck_assert_int_eq(outcome.status, 0);
    outcome_free(&outcome);
    listener_settle();
    ck_assert_uint_eq(listener_sounding(), 0);
}

START_TEST(keys_pedal_and_wheel_pass_thru_and_replay)
{
    file_write("song.yaml", "tracks: {start: {steps: C2, rate: 64 bars}, lead: {thru: scale}}");
    Process player = process_start(ARGS(WEND, "play", "song.yaml", "--port", SYNTH_PORT, "--in",
                                        KEYS_PORT, "--record", "take.script"));
    listener_await(ON, 1);
    send(CONTROL, 64, 127);
    send(ON, 61, 33);
    send(OFF, 61, 0);
    send(BEND, 0, 96);
    listener_await(BEND, 1);
    send(ON, 67, 99);
    listener_await(ON, 3);
    ck_assert_uint_eq(listener_sounding(), 3);
    send(CONTROL, 64, 0);
    listener_await(OFF, 1);
    finish(&player);
    ck_assert_str_eq(listener_keys(), "36 60 67 ");

    Outcome replay = process_run(ARGS(WEND, "notes", "song.yaml", "--script", "take.script"));
    assert_contains(replay.out, " 60        33");
    assert_contains(replay.out, " 67        99");
    assert_lacks(replay.out, "miss");
    outcome_free(&replay);
}
END_TEST

// The keyboard is another player, which is killed in the middle of a chord.
START_TEST(an_unplugged_keyboard_lets_go)
{
    file_write("song.yaml", "tracks: {start: {steps: C2, rate: 64 bars}, lead: {thru: true}}");
    file_write("keys.yaml", "params: {go: false}\n"
                            "tracks: {a: {steps: 0+2, rate: 64 bars, when: go, sync: now}}");
    Process keyboard =
        process_start(ARGS(WEND, "play", "keys.yaml", "--virtual", "keyboard", "--json"));
    listener_connect("wend:keyboard");
    Process player = process_start(ARGS(WEND, "play", "song.yaml", "--port", SPARE_PORT, "--in",
                                        "wend:keyboard", "--record", "take.script"));
    listener_await_spare_notes(1);
    process_send(&keyboard, "set go true\n");
    listener_await_spare_notes(3);
    kill(keyboard.pid, SIGKILL);
    Outcome outcome = process_wait(&keyboard);
    outcome_free(&outcome);
    for (bool released = false; !released; listener_settle()) {
        char *take = file_read("take.script", NULL);
        released = strstr(take, "key 60 off") && strstr(take, "key 64 off");
        free(take);
    }
    process_send(&player, "stop\n");
    outcome = process_wait(&player);
    assert_contains(outcome.err, "lost the MIDI port");
    outcome_free(&outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("live keys");
    TCase *tcase = add_live_case(suite, "keys");
    tcase_add_test(tcase, keys_pedal_and_wheel_pass_thru_and_replay);
    tcase_add_test(tcase, an_unplugged_keyboard_lets_go);
    return suite;
}
