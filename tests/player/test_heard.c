// What a host needs in order to show the music as it is heard.
#include "support/suite.h"

#include <wend/engine.h>

#include <math.h>
#include <string.h>

// A note each second.
static const char SONG[] = "tempo: 60\nscale: D dorian\nmeter: 3/4\n"
                           "sections: {a: {bars: 1}, b: {bars: 1, meter: 7/8, scale: F lydian}}\n"
                           "tracks: {m: {steps: 0, rate: 1/4}}\n";

static WendEngine *engine;

static void set_up(void)
{
    WendSong *song = NULL;
    ck_assert_int_eq(wend_song_load_text(SONG, strlen(SONG), NULL, NULL, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    wend_song_release(song);
}

static void tear_down(void)
{
    wend_engine_free(engine);
}

static int notes_heard(double now)
{
    int count = 0;
    for (const WendEvent *event; (event = wend_engine_poll_heard(engine, now));) {
        count += event->type == WEND_EVENT_NOTE;
    }
    return count;
}

static int notes_previewed(void)
{
    int count = 0;
    for (const WendEvent *event; (event = wend_engine_preview(engine));) {
        count += event->type == WEND_EVENT_NOTE;
    }
    return count;
}

START_TEST(an_event_waits_until_it_is_heard)
{
    wend_engine_advance(engine, 2.5, 100);
    ck_assert_ptr_null(wend_engine_poll_heard(engine, 99.99));
    ck_assert_int_eq(notes_heard(100), 1);
    ck_assert_int_eq(notes_heard(100.99), 0);
    ck_assert_int_eq(notes_heard(101), 1);
    ck_assert_int_eq(notes_heard(INFINITY), 1);
}
END_TEST

START_TEST(nothing_waits_if_the_host_gives_no_time)
{
    wend_engine_advance(engine, 2.5, 0);
    ck_assert_int_eq(notes_heard(0), 3);
}
END_TEST

START_TEST(previews_and_polls_each_see_every_event)
{
    wend_engine_advance(engine, 1.5, 100);
    ck_assert_int_eq(notes_previewed(), 2);
    wend_engine_advance(engine, 1, 101.5); // as the audio thread might, between the two loops
    ck_assert_int_eq(notes_heard(INFINITY), 2);
    ck_assert_int_eq(notes_previewed(), 1);
    ck_assert_int_eq(notes_heard(INFINITY), 1);

    wend_engine_advance(engine, 0.75, 102.5);
    ck_assert_int_eq(notes_heard(INFINITY), 1);
    ck_assert_int_eq(notes_previewed(), 0);
}
END_TEST

static void expect_position(const char *scale, int count, int unit)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert_str_eq(position.scale, scale);
    ck_assert_int_eq(position.meter.count, count);
    ck_assert_int_eq(position.meter.unit, unit);
}

START_TEST(the_position_has_the_present_scale_and_meter)
{
    expect_position("D dorian", 3, 4);
    wend_engine_advance(engine, 3.5, 0);
    expect_position("F lydian", 7, 8);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("heard");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, an_event_waits_until_it_is_heard);
    tcase_add_test(tcase, nothing_waits_if_the_host_gives_no_time);
    tcase_add_test(tcase, previews_and_polls_each_see_every_event);
    tcase_add_test(tcase, the_position_has_the_present_scale_and_meter);
    Suite *suite = suite_create("heard");
    suite_add_tcase(suite, tcase);
    return suite;
}
