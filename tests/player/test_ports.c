// The program, playing on MIDI ports.
#include "listener.h"
#include "server.h"
#include "support/process.h"
#include "support/suite.h"

#include <wend/player.h>

#include <signal.h>
#include <stdlib.h>

#define TUNE "3 2 3 0 1 2"
#define TUNE_KEYS "65 64 65 60 62 64 "

enum {
    ON = 0x90,
    OFF = 0x80,
};

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static const int SERVER_ENDS[] = {SIGTERM, SIGKILL};

static void expect_quiet_success(Outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "status %d: %s", outcome.status, outcome.err);
    assert_lacks(outcome.err, "ALSA");
    assert_lacks(outcome.err, "Jack");
    outcome_free(&outcome);
    listener_settle();
    ck_assert_uint_eq(listener_sounding(), 0);
}

static Process hold_chord(void)
{
    const Process player = process_start(
        ARGS(WEND, "play", "0+2+4", "--rate", "64 bars", "--json", "--port", SYNTH_PORT));
    listener_await(ON, 3);
    return player;
}

START_TEST(the_melody_arrives_and_nothing_else)
{
    expect_quiet_success(process_run(
        ARGS(WEND, "play", TUNE, "--tempo", "600", "--channel", "3", "--port", "synth:IN")));
    ck_assert_str_eq(listener_keys(), TUNE_KEYS);
    const Heard *messages = NULL;
    ck_assert_uint_eq(listener_messages(&messages), 12);
    for (int i = 0; i < 12; i++) {
        ck_assert_int_eq(messages[i].bytes[0], i % 2 ? OFF | 2 : ON | 2);
    }
}
END_TEST

START_TEST(what_the_song_gives_comes_before_the_first_note)
{
    file_write("song.yaml", "tempo: 600\n"
                            "tracks: {a: {steps: 0, instrument: 12, pan: -1, volume: 0.5}}\n");
    expect_quiet_success(
        process_run(ARGS(WEND, "play", "song.yaml", "--bars", "1", "--port", SYNTH_PORT)));
    const uint8_t expected[][3] = {{0xC0, 11, 0}, {0xB0, 10, 0}, {0xB0, 7, 71}, {ON, 60, 96}};
    const Heard *messages = NULL;
    ck_assert_uint_eq(listener_messages(&messages), 3 + 8);
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(memcmp(messages[i].bytes, expected[i], 3), 0);
    }
}
END_TEST

START_TEST(a_virtual_port_can_be_connected_to)
{
    Process player =
        process_start(ARGS(WEND, "play", TUNE, "--tempo", "900", "--loop", "--virtual", "tune"));
    listener_connect("wend:tune");
    listener_await(ON, 12);
    process_send(&player, "stop\n");
    Outcome outcome = process_wait(&player);
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(listener_keys(), TUNE_KEYS);
    outcome_free(&outcome);
}
END_TEST

START_TEST(a_signal_leaves_nothing_sounding)
{
    Process player = hold_chord();
    process_signal(&player, SIGNALS[_i]);
    Outcome outcome = process_wait(&player);
    outcome_free(&outcome);
    listener_settle();
    ck_assert_uint_eq(listener_count(OFF), 3);
    ck_assert_uint_eq(listener_sounding(), 0);
}
END_TEST

START_TEST(stop_leaves_nothing_sounding)
{
    Process player = hold_chord();
    process_send(&player, "stop\n");
    expect_quiet_success(process_wait(&player));
}
END_TEST

START_TEST(mute_ends_the_notes_while_the_song_goes_on)
{
    Process player = hold_chord();
    process_send(&player, "mute melody\n");
    listener_await(OFF, 3);
    process_send(&player, "stop\n");
    expect_quiet_success(process_wait(&player));
}
END_TEST

// The seconds of the performance at which the recording has `stop`, at 600 beats a minute.
static double recorded_stop(void)
{
    char *script = file_read("take.script", NULL);
    const char *line = strstr(script, " stop");
    ck_assert_ptr_nonnull(line);
    while (line > script && line[-1] != '\n') {
        line--;
    }
    const double beats = strtod(line, NULL);
    free(script);
    return beats / 10;
}

START_TEST(time_spent_suspended_is_not_made_up_for)
{
    const double pause = 1;
    const double start = wend_now();
    Process player = process_start(ARGS(WEND, "play", TUNE, "--tempo", "600", "--loop", "--port",
                                        SYNTH_PORT, "--record", "take.script"));
    listener_await(ON, 1);
    process_signal(&player, SIGSTOP);
    sleep_seconds(pause);
    process_signal(&player, SIGCONT);
    listener_await(ON, listener_count(ON) + 3);
    process_send(&player, "stop\n");
    expect_quiet_success(process_wait(&player));
    // A player that caught up would be short of the time taken only by its own start and end.
    ck_assert_double_lt(recorded_stop(), wend_now() - start - 0.9 * pause);
}
END_TEST

START_TEST(a_recording_ends_even_if_there_is_no_room_for_a_stop)
{
    Process player = process_start(ARGS(WEND, "play", TUNE, "--tempo", "600", "--loop", "--port",
                                        SYNTH_PORT, "--record", "take.script"));
    for (int i = 0; i < 1100; i++) {
        process_send(&player, "9999 tempo 90\n");
    }
    listener_await(ON, listener_count(ON) + 3);
    process_signal(&player, SIGTERM);
    Outcome outcome = process_wait(&player);
    outcome_free(&outcome);
    ck_assert_double_gt(recorded_stop(), 0.1);
}
END_TEST

START_TEST(a_stop_passes_timed_lines_that_wait_for_room)
{
    Process player = process_start(ARGS(WEND, "play", TUNE, "--loop", "--port", SYNTH_PORT));
    for (int i = 0; i < 1100; i++) {
        process_send(&player, "9999 tempo 90\n");
    }
    process_send(&player, "stop\n");
    Outcome outcome = process_wait(&player);
    ck_assert_int_eq(outcome.status, 0);
    outcome_free(&outcome);
}
END_TEST

// The keys in the output of `wend notes --json`, as listener_keys() gives them.
static void list_keys(const char *json, char *keys)
{
    const char *const field = "\"key\":";
    *keys = '\0';
    for (const char *at = strstr(json, field); at; at = strstr(at + 1, field)) {
        keys += sprintf(keys, "%ld ", strtol(at + strlen(field), NULL, 10));
    }
}

START_TEST(a_recording_replays_to_the_same_notes)
{
    file_write("song.yaml", "tempo: 900\ntracks: {a: {steps: 0 1? 2 3? 4}}\n");
    Process player = process_start(
        ARGS(WEND, "play", "song.yaml", "--port", SYNTH_PORT, "--record", "take.script"));
    const char *const *commands = ARGS("scale E minor\n", "octave a 2\ntempo 777\n",
                                       "direction a reverse\n", "steps a 7 9 11\n", "stop\n");
    for (; *commands; commands++) {
        listener_await(ON, listener_count(ON) + 3);
        process_send(&player, *commands);
    }
    expect_quiet_success(process_wait(&player));

    Outcome replay =
        process_run(ARGS(WEND, "notes", "song.yaml", "--script", "take.script", "--json"));
    char *keys = malloc(strlen(replay.out) + 1);
    list_keys(replay.out, keys);
    const char *played = listener_keys();
    ck_assert_str_eq(played, keys);
    free(keys);
    outcome_free(&replay);
}
END_TEST

START_TEST(ports_are_listed)
{
    Outcome outcome = process_run(ARGS(WEND, "ports"));
    assert_contains(outcome.out, SYNTH_PORT "\n");
    assert_contains(outcome.out, SPARE_PORT "\n");
    assert_lacks(outcome.out, "left");
    ck_assert_str_eq(outcome.err, "");
    expect_quiet_success(outcome);
}
END_TEST

START_TEST(a_wrong_or_ambiguous_name_gets_the_choices)
{
    const char *name = _i ? "test synth" : "No Such Synth";
    Outcome outcome = process_run(ARGS(WEND, "play", TUNE, "--port", name));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, name);
    assert_contains(outcome.err, SYNTH_PORT);
    assert_contains(outcome.err, SPARE_PORT);
    outcome_free(&outcome);
}
END_TEST

START_TEST(a_server_that_dies_mid_note_is_reported)
{
    Process player = hold_chord();
    server_end_with(SERVER_ENDS[_i]);
    Outcome outcome = process_wait(&player);
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_uint_eq(count_of(outcome.err, "the JACK server has stopped"), 1);
    ck_assert_uint_eq(count_of(outcome.out, "\"type\":\"note_off\""), 3);
    ck_assert_uint_eq(count_of(outcome.out, "\"type\":\"end\""), 1);
    assert_lacks(outcome.err, "Jack");
    outcome_free(&outcome);
}
END_TEST

START_TEST(without_a_server_there_is_advice_and_no_noise)
{
    Outcome outcome = process_run(ARGS(WEND, "play", TUNE, "--port", SYNTH_PORT));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "render");
    assert_lacks(outcome.err, "ALSA lib");
    assert_lacks(outcome.err, "MidiOut");
    assert_lacks(outcome.err, "Jack");
    outcome_free(&outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ports");
    TCase *tcase = add_live_case(suite, "running");
    tcase_add_test(tcase, the_melody_arrives_and_nothing_else);
    tcase_add_test(tcase, what_the_song_gives_comes_before_the_first_note);
    tcase_add_test(tcase, a_virtual_port_can_be_connected_to);
    tcase_add_loop_test(tcase, a_signal_leaves_nothing_sounding, 0, 3);
    tcase_add_test(tcase, stop_leaves_nothing_sounding);
    tcase_add_test(tcase, mute_ends_the_notes_while_the_song_goes_on);
    tcase_add_test(tcase, time_spent_suspended_is_not_made_up_for);
    tcase_add_test(tcase, a_recording_ends_even_if_there_is_no_room_for_a_stop);
    tcase_add_test(tcase, a_stop_passes_timed_lines_that_wait_for_room);
    tcase_add_test(tcase, a_recording_replays_to_the_same_notes);
    tcase_add_test(tcase, ports_are_listed);
    tcase_add_loop_test(tcase, a_wrong_or_ambiguous_name_gets_the_choices, 0, 2);

    tcase = add_live_case(suite, "stopped");
    tcase_add_loop_test(tcase, a_server_that_dies_mid_note_is_reported, 0, 1);
    tcase = add_live_case(suite, "killed");
    tcase_add_loop_test(tcase, a_server_that_dies_mid_note_is_reported, 1, 2);

    tcase = tcase_create("absent");
    tcase_add_checked_fixture(tcase, server_select, NULL);
    tcase_add_test(tcase, without_a_server_there_is_advice_and_no_noise);
    suite_add_tcase(suite, tcase);
    return suite;
}
