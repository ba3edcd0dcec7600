#include "support/suite.h"

#include "player/throttle.h"
#include "player/timeline.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_SENT = 1 << 15,
    LANES = 40,
};

static Throttle throttle;
static TimedMessage sent[MAX_SENT];
static size_t sent_count;

static void keep(void *user, double time, MidiMessage message)
{
    (void)user;
    if (sent_count == MAX_SENT || (sent_count > 0 && time < sent[sent_count - 1].time)) {
        ck_abort_msg("message %zu is out of order, or one too many", sent_count);
    }
    sent[sent_count++] = (TimedMessage){time, message};
}

static void set_up(void)
{
    sent_count = 0;
    wend_throttle_init(&throttle, keep, NULL);
}

static void post(double time, int status, int first, int second, bool can_wait)
{
    wend_throttle_post(&throttle, time, wend_midi_message(status, 0, first, second), can_wait);
}

static void post_nrpn(double time, int number, int value)
{
    const int bytes[][2] = {{99, 0}, {98, number}, {6, value}, {38, value}};
    for (int i = 0; i < 4; i++) {
        post(time, 0xB0, bytes[i][0], bytes[i][1], true);
    }
}

// What leaves before `until`, as "STATUS:FIRST:SECOND@MILLISECONDS".
static const char *released(double until)
{
    static char text[1024];
    sent_count = 0;
    wend_throttle_release(&throttle, until);
    char *end = text;
    *end = '\0';
    for (size_t i = 0; i < sent_count; i++) {
        const uint8_t *bytes = sent[i].message.bytes;
        end += sprintf(end, "%X:%d:%d@%.0f ", bytes[0], bytes[1], bytes[2], sent[i].time * 1000);
    }
    return text;
}

#define assert_released(until, expected)    \
    do {                                    \
        const char *text = released(until); \
        ck_assert_str_eq(text, expected);   \
    } while (0)

START_TEST(an_early_track_overtakes_but_not_on_its_own_channel)
{
    post(0.100, 0x80, 60, 64, false);
    post(0.080, 0x91, 50, 96, false);
    post(0.080, 0x90, 60, 96, false);
    assert_released(0.1, "91:50:96@80 ");
    assert_released(1, "80:60:64@100 90:60:96@100 ");
    ck_assert(wend_throttle_is_empty(&throttle));
}
END_TEST

START_TEST(three_controllers_lead_their_note_and_the_rest_follow)
{
    for (int control = 70; control < 75; control++) {
        post(0.1, 0xB0, control, 1, true);
    }
    post(0.1, 0x90, 60, 96, false);
    post(0.101, 0xB0, 74, 2, true);
    assert_released(1, "B0:70:1@100 B0:71:1@100 B0:72:1@100 90:60:96@100 B0:73:1@104 B0:74:2@105 ");
}
END_TEST

START_TEST(a_bend_that_tunes_a_note_replaces_one_that_waits)
{
    post_nrpn(0.1, 5, 6);
    post(0.1, 0xE0, 0, 10, true);
    post(0.101, 0xE0, 0, 20, false);
    assert_released(1, "B0:99:0@100 B0:98:5@100 B0:6:6@100 B0:38:6@100 E0:0:20@101 ");
}
END_TEST

START_TEST(a_synth_that_returns_gets_its_bank_before_its_program)
{
    post(0, 0xC0, 5, 0, false);
    post(0, 0xB0, 74, 1, true);
    post(0.1, 0xB0, 0, 2, false);
    post(0.1, 0xC0, 7, 0, false);
    post(0.1, 0x90, 60, 96, false);
    post(0.2, 0xB0, 74, 3, true);
    wend_throttle_release(&throttle, 1);
    sent_count = 0;
    wend_throttle_restore(&throttle);
    wend_throttle_release(&throttle, 2);
    ck_assert_uint_eq(sent_count, 3);
    const uint8_t expected[][3] = {{0xB0, 0, 2}, {0xC0, 7, 0}, {0xB0, 74, 3}};
    for (size_t i = 0; i < 3; i++) {
        ck_assert_mem_eq(sent[i].message.bytes, expected[i], 3);
    }
}
END_TEST

START_TEST(more_than_it_holds_is_passed_on_and_not_lost)
{
    for (int i = 0; i < 2 * MAX_GROUPS; i++) {
        post(i * 1e-5, i % 2 ? 0x80 : 0x90, 60, 64, false);
    }
    wend_throttle_release(&throttle, 1);
    ck_assert_uint_eq(sent_count, 2 * MAX_GROUPS);
}
END_TEST

// Ten times what a cable carries, for two seconds, under sixteenths. Half the lanes are NRPNs.
static void flood(int last[LANES])
{
    for (int step = 0; step < 200; step++) {
        const double time = step * 0.01;
        for (int lane = 0; lane < LANES; lane++) {
            last[lane] = (step + lane) % 128;
            if (lane % 2) {
                post_nrpn(time, lane, last[lane]);
            } else {
                post(time, 0xB0, 40 + lane, last[lane], true);
            }
        }
        if (step % 12 == 0) {
            post(time, 0x90, step / 12, 96, false);
        }
        wend_throttle_release(&throttle, time + 0.01);
    }
    wend_throttle_release(&throttle, 3);
}

START_TEST(a_flood_of_controllers_holds_no_note_up_and_every_lane_gets_its_turn)
{
    int last[LANES];
    int heard[LANES] = {0};
    int turns[LANES] = {0};
    flood(last);
    double free_at = 0;
    int notes = 0;
    for (size_t i = 0; i < sent_count; i++) {
        const uint8_t *bytes = sent[i].message.bytes;
        const double leaves = fmax(free_at, sent[i].time);
        free_at = leaves + 3 * CABLE_BYTE_TIME;
        if (bytes[0] == 0x90) {
            ck_assert_double_lt(leaves - 0.12 * notes++, 0.006);
        } else if (bytes[1] == 38 || (bytes[1] >= 40 && bytes[1] < 40 + LANES)) {
            const int lane = bytes[1] == 38 ? sent[i - 2].message.bytes[2] : bytes[1] - 40;
            heard[lane] = bytes[2];
            turns[lane]++;
        }
    }
    ck_assert_int_eq(notes, 17);
    for (int lane = 0; lane < LANES; lane++) {
        ck_assert_int_eq(heard[lane], last[lane]);
        ck_assert_int_ge(turns[lane], 18);
    }
    ck_assert(wend_throttle_is_empty(&throttle));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("throttle");
    tcase_add_checked_fixture(tcase, set_up, NULL);
    tcase_add_test(tcase, an_early_track_overtakes_but_not_on_its_own_channel);
    tcase_add_test(tcase, three_controllers_lead_their_note_and_the_rest_follow);
    tcase_add_test(tcase, a_bend_that_tunes_a_note_replaces_one_that_waits);
    tcase_add_test(tcase, a_synth_that_returns_gets_its_bank_before_its_program);
    tcase_add_test(tcase, more_than_it_holds_is_passed_on_and_not_lost);
    tcase_add_test(tcase, a_flood_of_controllers_holds_no_note_up_and_every_lane_gets_its_turn);
    Suite *suite = suite_create("throttle");
    suite_add_tcase(suite, tcase);
    return suite;
}
