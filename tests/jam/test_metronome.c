// Where the screen takes the bar and the song to be, from the events that it hears.
#include "jam/metronome.h"
#include "support/suite.h"

static const WendSongInfo song = {.meter_count = 4, .meter_unit = 4};

static void hear_beat(Metronome *metronome, double beat, int64_t bar, int32_t in_bar)
{
    metronome_update(
        metronome, &(WendEvent){.type = WEND_EVENT_BEAT, .beat = beat, .metronome = {bar, in_bar}});
}

START_TEST(bars_follow_a_new_meter)
{
    Metronome metronome = {.song = &song};
    ck_assert_double_eq(metronome_bar_beats(&metronome), 4);
    metronome_update(&metronome,
                     &(WendEvent){.type = WEND_EVENT_METER, .beat = 8, .meter = {7, 8}});
    hear_beat(&metronome, 12.5, 4, 2);
    ck_assert_double_eq(metronome_bar_beats(&metronome), 3.5);
    ck_assert_double_eq(metronome_in_bar(&metronome, 13), 1.5);
    ck_assert_double_eq(metronome_in_song(&metronome, 13), 13);
}
END_TEST

START_TEST(a_pause_holds_the_song_and_a_seek_moves_it)
{
    Metronome metronome = {.song = &song};
    metronome_update(&metronome,
                     &(WendEvent){.type = WEND_EVENT_COMMAND, .beat = 1, .text = "pause"});
    ck_assert_double_eq(metronome_in_bar(&metronome, 2), 1);
    metronome_update(&metronome,
                     &(WendEvent){.type = WEND_EVENT_COMMAND, .beat = 3, .text = "resume"});
    const WendTransport jump = {.song_tick = (int64_t)17 * WEND_TICKS_PER_BEAT, .jumped = true};
    metronome_update(&metronome,
                     &(WendEvent){.type = WEND_EVENT_TRANSPORT, .beat = 3.25, .transport = jump});
    hear_beat(&metronome, 3.25, 5, 2);
    ck_assert_double_eq(metronome_in_song(&metronome, 4), 17.75);
    ck_assert_double_eq(metronome_in_bar(&metronome, 4), 1.75);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pulse");
    TCase *cases = tcase_create("pulse");
    tcase_add_test(cases, bars_follow_a_new_meter);
    tcase_add_test(cases, a_pause_holds_the_song_and_a_seek_moves_it);
    suite_add_tcase(suite, cases);
    return suite;
}
