#include "support/suite.h"

#include "player/midi_queue.h"

#include <string.h>

enum {
    MOVES = 100000,
};

static MidiQueue queue;
static bool written[MIDI_VOICES]; // sounding, as the writer sees it
static bool heard[MIDI_VOICES];   // and as the reader does
static int ons_written;
static int ons_heard;

static void set_up(void)
{
    ck_assert(wend_midi_queue_init(&queue));
    ons_written = 0;
    ons_heard = 0;
}

static void tear_down(void)
{
    wend_midi_queue_free(&queue);
}

static void toggle(int voice)
{
    written[voice] = !written[voice];
    ons_written += written[voice];
    wend_midi_queue_push(&queue, 0,
                         wend_midi_note(written[voice] ? MIDI_NOTE_ON : MIDI_NOTE_OFF, voice, 64));
}

static bool read_one(void)
{
    const TimedMessage *next = wend_ring_peek(&queue.ring);
    if (!next) {
        return false;
    }
    const int kind = wend_midi_kind(next->message);
    if (kind != MIDI_CONTROL) {
        bool *sounding = &heard[wend_midi_voice(next->message)];
        if (*sounding == (kind == MIDI_NOTE_ON)) {
            ck_abort_msg("ons and offs do not alternate");
        }
        *sounding = !*sounding;
        ons_heard += *sounding;
    }
    wend_ring_pop(&queue.ring);
    return true;
}

// Writes notes and controllers, reading once for every `lag` of them, and then ends every note.
static void flood(uint64_t seed, int lag)
{
    for (int move = 0; move < MOVES; move++) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        if ((seed >> 60) < 4) {
            wend_midi_queue_push(&queue, 0, wend_midi_message(MIDI_CONTROL, 0, 7, 100));
        } else {
            toggle((int)((seed >> 33) % MIDI_VOICES));
        }
        if (move % lag == 0) {
            read_one();
        }
    }
    for (int voice = 0; voice < MIDI_VOICES; voice++) {
        if (written[voice]) {
            toggle(voice);
        }
    }
    while (read_one()) {
    }
    ck_assert_ptr_null(memchr(heard, true, sizeof heard));
}

START_TEST(a_reader_that_keeps_up_gets_every_note)
{
    flood(1, 1);
    ck_assert_int_eq(ons_heard, ons_written);
}
END_TEST

START_TEST(a_slow_reader_loses_notes_but_never_an_off)
{
    flood((uint64_t)_i, 1 << _i);
    ck_assert_int_gt(ons_heard, 0);
    ck_assert_int_lt(ons_heard, ons_written);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("queue");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, a_reader_that_keeps_up_gets_every_note);
    tcase_add_loop_test(tcase, a_slow_reader_loses_notes_but_never_an_off, 1, 18);
    Suite *suite = suite_create("queue");
    suite_add_tcase(suite, tcase);
    return suite;
}
