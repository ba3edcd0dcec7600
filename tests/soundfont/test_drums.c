#include "listen.h"
#include "support/suite.h"

enum {
    FIRST_DRUM = 35,
    KICK = 36,
    CLOSED_HAT = 42,
    PEDAL_HAT = 44,
    OPEN_HAT = 46,
    LAST_DRUM = 81,
};

START_TEST(every_drum_sounds_and_ends_by_itself)
{
    for (int key = FIRST_DRUM; key <= LAST_DRUM; key++) {
        play(DRUM_KIT, key, USUAL_VELOCITY);
        const Sound sound = listen_for(3);
        const double db = loudest_db(sound, 0.05);
        ck_assert_msg(db > -42 && db < -15, "key %d: %.1f dB", key, db);
        ck_assert_msg(level_db(part_of(sound, 2.9, 3)) < -100, "key %d hangs", key);
    }
}
END_TEST

START_TEST(a_note_off_does_not_cut_a_drum_short)
{
    for (int key = FIRST_DRUM; key <= LAST_DRUM; key++) {
        play(DRUM_KIT, key, USUAL_VELOCITY);
        listen_for(0.02);
        const double held = level_db(listen_for(0.3));
        play(DRUM_KIT, key, USUAL_VELOCITY);
        listen_for(0.02);
        note_off(key);
        const double released = level_db(listen_for(0.3));
        ck_assert_msg(released > held - 2, "key %d: %.1f dB, not %.1f", key, released, held);
    }
}
END_TEST

static double open_hat_db_after(int key)
{
    play(DRUM_KIT, OPEN_HAT, 127);
    listen_for(0.05);
    note_on(key, 1);
    return level_db(part_of(listen_for(0.15), 0.08, 0.15));
}

START_TEST(only_another_hi_hat_chokes_the_open_one)
{
    const double ringing = open_hat_db_after(KICK);
    ck_assert_double_gt(ringing, -50);
    ck_assert_double_lt(open_hat_db_after(CLOSED_HAT), ringing - 40);
    ck_assert_double_lt(open_hat_db_after(PEDAL_HAT), ringing - 40);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("drums");
    tcase_add_checked_fixture(tests, open_synth, close_synth);
    tcase_add_test(tests, every_drum_sounds_and_ends_by_itself);
    tcase_add_test(tests, a_note_off_does_not_cut_a_drum_short);
    tcase_add_test(tests, only_another_hi_hat_chokes_the_open_one);
    Suite *suite = suite_create("soundfont drums");
    suite_add_tcase(suite, tests);
    return suite;
}
