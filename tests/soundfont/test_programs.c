#include "base/macros.h"
#include "listen.h"
#include "support/suite.h"

#include <math.h>

// Programs, counted from 0.
enum {
    PIANO = 0,
    SQUARE_LEAD = 80,
    WOODBLOCK = 115, // from here on there are only drums and noises
    PROGRAM_COUNT = 128,
};

START_TEST(every_program_sounds_from_the_lowest_key_to_the_highest)
{
    for (int program = 0; program < PROGRAM_COUNT; program++) {
        for (int step = 0; step <= 16; step++) {
            const int key = MIN(8 * step, 127);
            play(program, key, USUAL_VELOCITY);
            const double db = level_db(listen_for(0.1));
            ck_assert_msg(db > -75, "program %d, key %d: %.0f dB", program, key, db);
        }
    }
}
END_TEST

START_TEST(the_piano_has_no_gap_or_jump_between_keys)
{
    double previous = 0;
    for (int key = 0; key < 128; key++) {
        play(PIANO, key, USUAL_VELOCITY);
        const double db = level_db(listen_for(0.2));
        ck_assert_msg(db > -60 && (key == 0 || fabs(db - previous) < 3.5),
                      "key %d: %.1f dB after %.1f", key, db, previous);
        previous = db;
    }
}
END_TEST

START_TEST(programs_are_about_equally_loud)
{
    for (int program = 0; program < PROGRAM_COUNT; program++) {
        play(program, 60, USUAL_VELOCITY);
        const double db = loudest_db(listen_for(1.5), 0.1);
        ck_assert_msg(db > -34 && db < -20, "program %d: %.1f dB", program, db);
    }
}
END_TEST

START_TEST(pitched_programs_are_within_a_cent)
{
    for (int program = 0; program < WOODBLOCK; program++) {
        // Programs that share a timbre try different samples of it.
        for (int key = 40 + program % 24; key < 112; key += 24) {
            play(program, key, USUAL_VELOCITY);
            const double cents = cents_from(part_of(listen_for(1.5), 0.2, 1.5), key_hz(key));
            ck_assert_msg(fabs(cents) < 1, "program %d, key %d: %.2f cents", program, key, cents);
        }
    }
}
END_TEST

START_TEST(the_fundamental_is_the_strongest_partial)
{
    static const double others[] = {0.5, 2, 3, 4, 5};
    for (int program = 0; program < WOODBLOCK; program++) {
        const int key = 55 + program % 24;
        play(program, key, USUAL_VELOCITY);
        const Sound sound = part_of(listen_for(0.15), 0.03, 0.15);
        const double fundamental = level_db_at(sound, key_hz(key));
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            const double excess = level_db_at(sound, others[i] * key_hz(key)) - fundamental;
            ck_assert_msg(excess < 0, "program %d, key %d: partial %g is %.1f dB stronger", program,
                          key, others[i], excess);
        }
    }
}
END_TEST

// An alias is a harmonic that has folded back from above half the rate.
START_TEST(high_notes_do_not_alias)
{
    for (int key = 84; key < 128; key++) {
        play(SQUARE_LEAD, key, 127);
        const Sound sound = part_of(listen_for(0.15), 0.05, 0.15);
        const double hz = key_hz(key);
        const double fundamental = level_db_at(sound, hz);
        for (int harmonic = (int)ceil(RATE / 2.0 / hz); harmonic * hz < RATE; harmonic++) {
            const double alias_hz = RATE - harmonic * hz;
            if (fabs(remainder(alias_hz, hz)) > 50) {
                const double db = level_db_at(sound, alias_hz) - fundamental;
                ck_assert_msg(db < -45, "key %d: %.0f dB at %.0f Hz", key, db, alias_hz);
            }
        }
    }
}
END_TEST

START_TEST(notes_end_without_a_click)
{
    for (int program = 0; program < PROGRAM_COUNT; program++) {
        play(program, 48, USUAL_VELOCITY);
        const double held = sharpest_corner(part_of(listen_for(1.5), 0.1, 1.5));
        note_off(48);
        const Sound tail = listen_for(4);
        ck_assert_msg(sharpest_corner(tail) < 1.5 * held + 1e-6, "program %d clicks", program);
        ck_assert_msg(level_db(part_of(tail, 3.9, 4)) < -85, "program %d hangs", program);
    }
}
END_TEST

static double brightness_db(Sound sound)
{
    return level_db_at(sound, 6.03 * key_hz(60)) - level_db_at(sound, key_hz(60));
}

START_TEST(the_piano_is_brighter_when_struck_harder_and_darkens_as_it_rings)
{
    play(PIANO, 60, 30);
    const double soft = brightness_db(listen_for(0.1));
    play(PIANO, 60, 120);
    const Sound hard = listen_for(2);
    const double early = brightness_db(part_of(hard, 0, 0.1));
    ck_assert_double_gt(early, soft + 4);
    ck_assert_double_gt(early, brightness_db(part_of(hard, 1.9, 2)) + 6);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("programs");
    tcase_add_checked_fixture(tests, open_synth, close_synth);
    tcase_add_test(tests, every_program_sounds_from_the_lowest_key_to_the_highest);
    tcase_add_test(tests, the_piano_has_no_gap_or_jump_between_keys);
    tcase_add_test(tests, programs_are_about_equally_loud);
    tcase_add_test(tests, pitched_programs_are_within_a_cent);
    tcase_add_test(tests, the_fundamental_is_the_strongest_partial);
    tcase_add_test(tests, high_notes_do_not_alias);
    tcase_add_test(tests, notes_end_without_a_click);
    tcase_add_test(tests, the_piano_is_brighter_when_struck_harder_and_darkens_as_it_rings);
    Suite *suite = suite_create("soundfont programs");
    suite_add_tcase(suite, tests);
    return suite;
}
