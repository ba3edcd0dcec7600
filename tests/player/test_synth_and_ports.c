// The program, with MIDI devices around it. Times are the server's frames, which a busy machine
// does not disturb.
#include "listener.h"
#include "server.h"
#include "support/process.h"
#include "support/suite.h"

#include <stdlib.h>

#define PULSE (SERVER_RATE / 100) // at 250 beats a minute
#define BEAT (24 * PULSE)

enum {
    ON = 0x90,
    OFF = 0x80,
    CONTROL = 0xB0,
    PROGRAM = 0xC0,
    POSITION = 0xF2,
    CLOCK = 0xF8,
    START = 0xFA,
    STOP = 0xFC,
};

static const char *const BACKENDS[] = {"", "rtmidi"};

// The message with this status that came to SYNTH_PORT after `skip` others, or null.
static const Heard *find(int status, size_t skip)
{
    const Heard *messages = NULL;
    const size_t count = listener_messages(&messages);
    for (size_t i = 0; i < count; i++) {
        if (messages[i].bytes[0] == status && skip-- == 0) {
            return &messages[i];
        }
    }
    return NULL;
}

static int64_t frame_of(int status, size_t skip)
{
    const Heard *message = find(status, skip);
    ck_assert_msg(message, "there is no %X number %zu", status, skip);
    return message->frame;
}

static void expect_success(Outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "status %d: %s", outcome.status, outcome.err);
    outcome_free(&outcome);
    listener_settle();
}

START_TEST(ports_clock_and_sound_agree_to_the_frame)
{
    file_write("song.yaml", "tempo: 250\ntracks:\n"
                            "  a: {steps: 0, port: one, channel: 1}\n"
                            "  b: {steps: 1, port: one, channel: 2, latency: 40ms}\n"
                            "  c: {steps: 2, port: two, channel: 1}\n"
                            "  d: {steps: . 3, instrument: square}\n");
    file_write("script", "2 stop\n");
    expect_success(
        process_run(ARGS(WEND, "play", "song.yaml", "--script", "script", "--port", "one=synth:in",
                         "--port", "two=spare", "--clock-out", "--soundfont", "builtin")));
    ck_assert_str_eq(listener_keys(), "62 60 62 60 ");
    ck_assert_uint_eq(listener_spare_notes(), 2);
    const int64_t start = frame_of(CLOCK, 0);
    for (size_t i = 0; i < 48; i++) {
        ck_assert_int_eq(frame_of(CLOCK, i) - start, PULSE * (int64_t)i);
    }
    ck_assert_int_eq(start - frame_of(START, 0), SERVER_RATE / 1000);
    ck_assert_int_eq(frame_of(STOP, 0) - start, 2 * BEAT);
    ck_assert_int_eq(frame_of(ON, 1) - start, BEAT);
    ck_assert_int_eq(frame_of(ON | 1, 1) - start, BEAT - 4 * PULSE);
    // The synth starts notes on blocks of 64 frames. Had it played the other tracks, it would have
    // been heard a beat sooner.
    ck_assert_int_le(llabs(listener_sound_start() - start - BEAT), 64);
}
END_TEST

START_TEST(a_loaded_song_keeps_the_routes_and_is_early_from_its_first_note)
{
    file_write("song.yaml",
               "tempo: 250\nmeter: 2/4\ntracks: {a: {steps: 0, port: one, channel: 1}}");
    file_write("next.yaml", "tempo: 250\ntracks:\n"
                            "  a: {steps: 1, port: two, channel: 1}\n"
                            "  b: {steps: 2, port: one, channel: 2, latency: 100ms}\n");
    file_write("script", "1 load next.yaml\n3 stop\n");
    Outcome outcome =
        process_run(ARGS(WEND, "play", "song.yaml", "--script", "script", "--port", "one=synth:in",
                         "--port", "two=spare", "--soundfont", "builtin"));
    assert_contains(outcome.err, "no track of this song has `port: two`");
    expect_success(outcome);
    ck_assert_str_eq(listener_keys(), "60 60 64 ");
    ck_assert_uint_eq(listener_spare_notes(), 1);
    ck_assert_int_eq(frame_of(ON | 1, 0) - frame_of(ON, 0), 2 * BEAT - 10 * PULSE);
}
END_TEST

START_TEST(a_port_that_vanishes_is_reported_once_and_comes_back_without_stuck_notes)
{
    setenv("WEND_MIDI_BACKEND", BACKENDS[_i], 1);
    file_write("song.yaml",
               "tempo: 600\ntracks:\n"
               "  a: {steps: 0+2, rate: 999 bars, port: one, channel: 1, instrument: 5}\n"
               "  b: {steps: 0, port: two, channel: 1}\n");
    Process player =
        process_start(ARGS(WEND, "play", "song.yaml", "--port", "one=synth:in", "--port",
                           "two=spare", "--clock-out", "--soundfont", "builtin"));
    listener_await(ON, 2);
    listener_unplug();
    process_await(player.err, "lost the MIDI port \"" SYNTH_PORT, 1);
    process_send(&player, "mute a\n");
    listener_await_spare_notes(listener_spare_notes() + 3);
    listener_plug();
    listener_await(PROGRAM, 2);
    ck_assert_uint_eq(listener_sounding(), 0);
    process_send(&player, "unmute a\nseek 0\n");
    listener_await(ON, 4);
    ck_assert_ptr_nonnull(find(POSITION, 0));
    process_send(&player, "stop\n");
    Outcome outcome = process_wait(&player);
    ck_assert_uint_eq(count_of(outcome.err, "lost"), 1);
    ck_assert_uint_eq(count_of(outcome.err, "is back"), 1);
    expect_success(outcome);
    ck_assert_uint_eq(listener_sounding(), 0);
}
END_TEST

START_TEST(a_knob_and_a_key_are_obeyed_and_recorded)
{
    setenv("WEND_MIDI_BACKEND", BACKENDS[_i], 1);
    file_write("song.yaml", "params: {cut: {start: 0, range: 0..1, cc_in: 1}}\n"
                            "tracks: {a: {steps: 0, cc: {74: cut}}}\n");
    Process player = process_start(ARGS(WEND, "play", "song.yaml", "--port", SYNTH_PORT, "--in",
                                        KEYS_PORT, "--record", "take.script"));
    listener_await(ON, 1);
    listener_play(0, (uint8_t[]){0xFE}, 1);
    listener_play(0, (uint8_t[]){ON, 60, 100}, 3);
    listener_play(0, (uint8_t[]){CONTROL | 4, 1, 127}, 3);
    for (size_t count = 1; !find(CONTROL, count - 1) || find(CONTROL, count - 1)->bytes[2] < 127;) {
        listener_await(CONTROL, ++count); // the lane glides there
    }
    process_send(&player, "stop\n");
    expect_success(process_wait(&player));
    char *script = file_read("take.script", NULL);
    assert_contains(script, " tap ago ");
    assert_contains(script, " set cut 1\n");
    free(script);
}
END_TEST

static void await_key(const char *key)
{
    while (!strstr(listener_keys(), key)) {
        listener_await(ON, listener_count(ON) + 1);
    }
}

#define WATCHED(keys) "tempo: 900\nparams: {up: false}\ntracks: {a: {when: up, " keys "}}\n"

START_TEST(a_watched_song_follows_its_saves_and_outlasts_a_bad_one)
{
    file_write("song.yaml", WATCHED("steps: 0"));
    Process player = process_start(
        ARGS(WEND, "play", "song.yaml", "--watch", "--port", SYNTH_PORT, "--set", "up=true"));
    await_key("60");
    file_write("song.yaml", WATCHED("steps: 1"));
    await_key("62");

    file_write("song.yaml", WATCHED("stps: 2"));
    process_await(player.err, "song.yaml:3:24: ", 1);
    process_await(player.err, "plays on", 1);
    listener_await(ON, listener_count(ON) + 5); // past a bar line

    file_write("song.new", WATCHED("steps: 4"));
    ck_assert_int_eq(rename("song.new", "song.yaml"), 0); // as many editors save
    await_key("67");
    process_send(&player, "stop\n");
    expect_success(process_wait(&player));
    assert_contains(listener_keys(), "60 62 62 62 62 62 ");
    assert_contains(listener_keys(), "62 67 ");
    ck_assert_uint_eq(listener_sounding(), 0);
}
END_TEST

static Process follow(void)
{
    Process player = process_start(ARGS(WEND, "play", "0 1 2 3 4", "--tempo", "200", "--port",
                                        SYNTH_PORT, "--clock-in", KEYS_PORT));
    process_await(player.err, "waiting for MIDI Start", 1);
    listener_settle();
    return player;
}

START_TEST(it_waits_for_a_clock_follows_it_and_pauses_when_it_stops_coming)
{
    Process player = follow();
    ck_assert_uint_eq(listener_count(ON), 0);
    const int64_t start = listener_frame() + BEAT;
    listener_play(start, (uint8_t[]){START}, 1);
    for (int64_t pulse = 0; pulse < 3 * 24 + 2; pulse++) {
        listener_play(start + pulse * PULSE, (uint8_t[]){CLOCK}, 1);
    }
    listener_await(ON, 4);
    // How closely it locks is tested on a simulated clock. This is nearer than its own tempo gets.
    ck_assert_int_lt(llabs(frame_of(ON, 3) - start - 3 * BEAT), BEAT / 2);
    process_await(player.out, "pause", 1);
    process_send(&player, "stop\n");
    expect_success(process_wait(&player));
    ck_assert_uint_eq(listener_sounding(), 0);
}
END_TEST

START_TEST(it_can_be_stopped_while_it_waits_for_a_clock)
{
    Process player = follow();
    process_send(&player, "stop\n");
    expect_success(process_wait(&player));
    ck_assert_uint_eq(listener_count(ON), 0);
}
END_TEST

START_TEST(panic_ends_every_key_of_every_channel)
{
    expect_success(process_run(ARGS(WEND, "panic", "--port", "one=synth:in")));
    ck_assert_uint_eq(listener_count(OFF), 16 * 128);
    ck_assert_uint_eq(listener_count(CONTROL), 16 * 5);
    ck_assert_mem_eq(find(CONTROL | 15, 1)->bytes, ((uint8_t[]){CONTROL | 15, 66, 0}), 3);
    ck_assert_mem_eq(find(CONTROL | 15, 3)->bytes, ((uint8_t[]){CONTROL | 15, 123, 0}), 3);
}
END_TEST

static const struct {
    const char *flag;
    const char *value;
    int status;
    const char *message;
} mistakes[] = {
    {"--in", "nothing", 1, "no MIDI input matches \"nothing\"; choose one of these:\n  " KEYS_PORT},
    {"--port", "=spare", 1, "lacks the alias"},
    {"--port", "one=", 1, "is empty"},
    {"--clock-out", NULL, 2, "needs a --port"},
    {"--clock-join", NULL, 2, "needs a --clock-in"},
};

START_TEST(a_mistake_is_explained)
{
    Outcome outcome = process_run(ARGS(WEND, "play", "0", mistakes[_i].flag, mistakes[_i].value));
    ck_assert_int_eq(outcome.status, mistakes[_i].status);
    assert_contains(outcome.err, mistakes[_i].message);
    outcome_free(&outcome);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("synth_and_ports");
    TCase *tcase = add_live_case(suite, "running");
    tcase_add_test(tcase, ports_clock_and_sound_agree_to_the_frame);
    tcase_add_test(tcase, a_loaded_song_keeps_the_routes_and_is_early_from_its_first_note);
    tcase_add_loop_test(
        tcase, a_port_that_vanishes_is_reported_once_and_comes_back_without_stuck_notes, 0, 2);
    tcase_add_loop_test(tcase, a_knob_and_a_key_are_obeyed_and_recorded, 0, 2);
    tcase_add_test(tcase, a_watched_song_follows_its_saves_and_outlasts_a_bad_one);
    tcase_add_test(tcase, it_waits_for_a_clock_follows_it_and_pauses_when_it_stops_coming);
    tcase_add_test(tcase, it_can_be_stopped_while_it_waits_for_a_clock);
    tcase_add_test(tcase, panic_ends_every_key_of_every_channel);
    tcase_add_loop_test(tcase, a_mistake_is_explained, 0, 4);
    return suite;
}
