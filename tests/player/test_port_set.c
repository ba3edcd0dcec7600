// Ports under more than a song would ask of them.
#include "listener.h"
#include "server.h"
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"
#include "player/port_set.h"

#include <signal.h>
#include <stdlib.h>

static PortSet set;

static void pump(void *user, float *samples, uint32_t frames, double heard_at)
{
    (void)user;
    (void)heard_at;
    memset(samples, 0, 2 * frames * sizeof *samples);
    wend_port_sender_end_block(set.outputs.list[0].sender);
}

// Messages for second 0 are due at once.
static void open_ports(bool native, const char *const *ports, uint32_t count)
{
    setenv("WEND_MIDI_BACKEND", native ? "" : "rtmidi", 1);
    const WendPlayerOptions options = {.outputs = ports, .output_count = count};
    ck_assert_int_eq(wend_port_set_open(&set, &options, NULL), WEND_OK);
    set.timeline.origin = wend_now();
    Driver *jack = &set.systems.jack->driver;
    jack->start(jack, pump, NULL);
}

static void post_all(int kind, double due)
{
    for (int voice = 0; voice < MIDI_VOICES; voice++) {
        wend_port_sender_post(set.outputs.list[0].sender, due, wend_midi_note(kind, voice, 64));
    }
}

static void await_idle(void)
{
    while (!wend_port_set_is_idle(&set)) {
        sleep_seconds(0.002);
    }
}

START_TEST(closing_ends_every_key_of_every_channel)
{
    open_ports(_i, ARGS(SYNTH_PORT), 1);
    post_all(MIDI_NOTE_ON, 0);
    await_idle();
    post_all(MIDI_NOTE_OFF, 1000);
    post_all(MIDI_NOTE_ON, 1000);
    wend_port_set_close(&set);
    listener_settle();
    ck_assert_uint_eq(listener_count(MIDI_NOTE_ON), MIDI_VOICES);
    ck_assert_uint_eq(listener_sounding(), 0);
}
END_TEST

START_TEST(closing_lifts_each_pedal_that_is_down_and_centres_a_bend)
{
    static const MidiMessage played[] = {
        {{0xB2, 64, 127}}, {{0xB2, 66, 127}}, {{0xB2, 69, 127}}, {{0xE2, 1, 64}}, {{0xB2, 74, 9}},
        {{0xB3, 66, 127}}, {{0xB3, 66, 0}},   {{0xE3, 0, 70}},   {{0xE3, 0, 64}},
    };
    static const uint8_t owed[][3] = {{0xB2, 64, 0}, {0xB2, 66, 0}, {0xB2, 69, 0}, {0xE2, 0, 64}};
    open_ports(_i, ARGS(SYNTH_PORT), 1);
    for (size_t i = 0; i < COUNT_OF(played); i++) {
        wend_port_sender_post(set.outputs.list[0].sender, 0, played[i]);
    }
    await_idle();
    wend_port_set_close(&set);
    listener_settle();
    const Heard *messages = NULL;
    ck_assert_uint_eq(listener_messages(&messages), COUNT_OF(played) + COUNT_OF(owed));
    for (size_t i = 0; i < COUNT_OF(owed); i++) {
        ck_assert_mem_eq(messages[COUNT_OF(played) + i].bytes, owed[i], 3);
    }
}
END_TEST

START_TEST(stale_notes_are_left_out_but_offs_are_not)
{
    open_ports(false, ARGS(SYNTH_PORT), 1);
    PortSender *port = set.outputs.list[0].sender;
    wend_port_sender_post(port, 0, wend_midi_note(MIDI_NOTE_ON, 60, 64));
    wend_port_sender_post(port, -5, wend_midi_note(MIDI_NOTE_ON, 62, 64));
    wend_port_sender_post(port, -5, wend_midi_note(MIDI_NOTE_OFF, 62, 64));
    wend_port_sender_post(port, -5, wend_midi_note(MIDI_NOTE_OFF, 60, 64));
    listener_await(MIDI_NOTE_OFF, 1);
    ck_assert_str_eq(listener_keys(), "60 ");
    ck_assert_uint_eq(listener_sounding(), 0);
    wend_port_set_close(&set);
}
END_TEST

START_TEST(a_port_named_twice_is_opened_once)
{
    open_ports(false, ARGS("test synth:i", SPARE_PORT, SYNTH_PORT), 3);
    ck_assert_uint_eq(set.outputs.count, 2);
    wend_port_set_close(&set);
}
END_TEST

// More is sent than RtMidi's queue holds, which is when it would spin.
START_TEST(a_flood_into_a_killed_server_does_not_hang)
{
    open_ports(false, ARGS(SYNTH_PORT), 1);
    server_end_with(SIGKILL);
    post_all(MIDI_NOTE_ON, 0);
    post_all(MIDI_NOTE_OFF, 0);
    await_idle();
    ck_assert(set.systems.jack->driver.lost);
    wend_port_set_close(&set);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("port_set");
    TCase *tcase = add_live_case(suite, "running");
    tcase_add_loop_test(tcase, closing_ends_every_key_of_every_channel, 0, 2);
    tcase_add_loop_test(tcase, closing_lifts_each_pedal_that_is_down_and_centres_a_bend, 0, 2);
    tcase_add_test(tcase, stale_notes_are_left_out_but_offs_are_not);
    tcase_add_test(tcase, a_port_named_twice_is_opened_once);
    tcase_add_test(add_live_case(suite, "killed"), a_flood_into_a_killed_server_does_not_hang);
    return suite;
}
