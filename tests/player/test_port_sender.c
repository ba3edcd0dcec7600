// A sender's thread, with a connection that only notes what it gets.
#include "support/process.h"
#include "support/suite.h"

#include "platform/clock.h"
#include "player/port_sender.h"

static Timeline timeline;
static atomic_int notes;
static _Atomic double sent_at;

static bool count_note(MidiConnection *connection, const TimedMessage *timed)
{
    (void)connection;
    if (wend_midi_kind(timed->message) == MIDI_NOTE_ON) {
        sent_at = wend_now();
        notes++;
    }
    return true;
}

// The driver begins while the sender is asleep, and at once posts a note for `time`.
static void begin_and_send(double ahead, double time)
{
    MidiConnection connection = {.ahead = ahead, .send = count_note};
    PortSender *sender = NULL;
    timeline.origin = 0;
    notes = 0;
    ck_assert_int_eq(wend_port_sender_new(&connection, &timeline, &sender, NULL), WEND_OK);
    sleep_seconds(0.005);
    timeline.origin = wend_now();
    wend_port_sender_post(sender, time, wend_midi_note(MIDI_NOTE_ON, 60, 64));
    while (!wend_port_sender_is_idle(sender)) {
        sleep_seconds(0.001);
    }
    wend_port_sender_stop(sender);
    wend_port_sender_join(sender);
    wend_port_sender_free(sender);
}

START_TEST(a_first_note_is_neither_taken_for_a_stale_one_nor_sent_early)
{
    begin_and_send(0, 0.02);
    ck_assert_int_eq(notes, 1);
    ck_assert_double_ge(sent_at, timeline.origin + 0.0199);
}
END_TEST

START_TEST(a_connection_with_a_queue_gets_a_note_ahead_of_its_time)
{
    begin_and_send(1000, 999);
    ck_assert_int_eq(notes, 1);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("sender");
    tcase_add_loop_test(tcase, a_first_note_is_neither_taken_for_a_stale_one_nor_sent_early, 0, 5);
    tcase_add_test(tcase, a_connection_with_a_queue_gets_a_note_ahead_of_its_time);
    Suite *suite = suite_create("port_sender");
    suite_add_tcase(suite, tcase);
    return suite;
}
