// `?` and `direction: random`.
#include "cases.h"

#include "base/random.h"
#include "support/process.h"

#include <stdlib.h>

#define SEED(seed) "seed: " #seed "\n"
#define COINS STEPS("0? 1? 2?25 3?75")
#define SHUFFLE TRACK("steps: 0 1 2 3 4, direction: random")
#define PLAYED "note {step}"

// These values alone were taken from the code. Songs rely on them: they must never change.
START_TEST(a_seed_always_gives_the_same_notes)
{
    static const Case cases[] = {
        {COINS, "", 16, "note {beat}", "0 3 4 7 8 11 13 14 15"},
        {SEED(1) COINS, "", 16, "note {beat}", "0 7 9 12 13 14 15"},
        {SEED(18446744073709551615) STEPS("(0? 1?)*2"), "", 4, "note {beat}",
         "0 0.25 0.75 1.25 1.5 1.75 2 2.75 3 3.5 3.75"},
        {SHUFFLE, "", 15, PLAYED, "3 4 0 2 1 1 0 3 2 4 3 1 2 4 0"},
        {SEED(42) SHUFFLE, "", 15, PLAYED, "2 1 0 4 3 2 1 3 4 0 4 1 3 2 0"},
        {SEED(7) TRACK("steps: 0 _ 1 2 _ _ ., direction: random"), "", 21, "note {beat}:{step}",
         "1:2 4:0 6:1 8:2 11:1 12:0 14:1 15:2 18:0"},
        {SEED(7) TRACK("drums: {kick: xx.., snare: x...}, direction: random"), "", 2,
         "note {beat}:{key}", "0.5:36 0.75:36 0.75:38 1.5:36 1.5:38 1.75:36"},
        {"paths: {p: {from: a, to: b, steps: '0? 1? 2?'}}\n" TRACK("walk: true"), "0 go b a loop",
         16, "note {beat}", "0 4 5 7 8 10 14 15"},
    };
    check_cases(ALL(cases));
}
END_TEST

// The bounds are four standard deviations.
START_TEST(chances_come_up_as_often_as_they_say)
{
    Take take = perform(STEPS("0? 1?25 2?90 3+4? 5?*2"), "", 5 * 1000);
    const char *names = take_show(&take, NAMES);
    ck_assert_int_lt(labs((long)count_of(names, "C4") - 500), 64);
    ck_assert_int_lt(labs((long)count_of(names, "D4") - 250), 55);
    ck_assert_int_lt(labs((long)count_of(names, "E4") - 900), 38);
    // A chord has one toss, and each repeat has its own.
    ck_assert_uint_eq(count_of(names, "F4"), count_of(names, "F4 G4"));
    ck_assert_uint_eq(count_of(names, "G4"), count_of(names, "F4 G4"));
    ck_assert_int_lt(labs((long)count_of(names, "A4 A4") - 250), 55);
    take_free(&take);
}
END_TEST

START_TEST(each_track_has_its_own_chances)
{
    Take take = perform("tracks: {a: &t {steps: '0?'}, b: *t}", "", 64);
    ck_assert_str_ne(take_show(&take, "note/a {beat}"), take_show(&take, "note/b {beat}"));
    take_free(&take);
}
END_TEST

START_TEST(a_shuffle_is_a_permutation)
{
    for (uint32_t count = 1; count <= 64; count++) {
        uint64_t seen = 0;
        for (uint32_t place = 0; place < count; place++) {
            seen |= (uint64_t)1 << wend_shuffled(wend_hash(1, count), place, count);
        }
        ck_assert_uint_eq(seen, UINT64_MAX >> (64 - count));
    }
}
END_TEST

START_TEST(every_order_is_as_likely)
{
    int counts[256] = {0};
    for (uint64_t i = 0; i < 24000; i++) {
        uint32_t order = 0;
        for (uint32_t place = 0; place < 4; place++) {
            order = 4 * order + wend_shuffled(wend_hash(2, i), place, 4);
        }
        counts[order]++;
    }
    int near_their_share = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        near_their_share += abs(counts[i] - 1000) < 124;
    }
    ck_assert_int_eq(near_their_share, 24);
}
END_TEST

START_TEST(each_pass_plays_every_note_with_its_holds)
{
    static const double lengths[] = {1, 3, 1, 2};
    Take take = perform(TRACK("steps: 0 1 _ _ . 2 3 _, gate: 1, direction: random"), "", 8 * 50);
    unsigned seen[50] = {0};
    double free_from = 0;
    for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
        if (event->type == WEND_EVENT_NOTE) {
            ck_assert(event->beat >= free_from && event->note.beats == lengths[event->note.step]);
            free_from = event->beat + event->note.beats;
            seen[(int)event->beat / 8] += 1U << 4 * event->note.step;
        }
    }
    for (size_t pass = 0; pass < COUNT_OF(seen); pass++) {
        ck_assert_uint_eq(seen[pass], 0x1111);
    }
    take_free(&take);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("chance", a_seed_always_gives_the_same_notes,
                    chances_come_up_as_often_as_they_say, each_track_has_its_own_chances,
                    a_shuffle_is_a_permutation, every_order_is_as_likely,
                    each_pass_plays_every_note_with_its_holds);
}
