// The building blocks under everything else.
#include "cases.h"

#include "base/decimal.h"
#include "base/name_index.h"
#include "base/name_match.h"
#include "base/ring.h"
#include "base/tempo_map.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdio.h>

enum {
    ITEMS_SENT = 20000,
};

START_TEST(a_ring_keeps_order_and_refuses_when_full)
{
    Ring ring = {0};
    ck_assert(wend_ring_init(&ring, 3, sizeof(int)));
    for (int first = 0; first < 15; first += 5) {
        ck_assert_ptr_null(wend_ring_peek(&ring));
        for (int i = 0; i < 5; i++) {
            ck_assert_uint_eq(wend_ring_room(&ring), 4 - i);
            ck_assert_int_eq(wend_ring_push(&ring, &(int){first + i}), i < 4);
        }
        for (int i = 0; i < 4; i++) {
            ck_assert_int_eq(*(const int *)wend_ring_peek(&ring), first + i);
            wend_ring_pop(&ring);
        }
    }
    wend_ring_free(&ring);
}
END_TEST

static void *push_numbers(void *ring)
{
    for (int i = 0; i < ITEMS_SENT; i++) {
        while (!wend_ring_push(ring, &i)) {
            sched_yield();
        }
    }
    return NULL;
}

START_TEST(a_ring_loses_nothing_between_threads)
{
    Ring ring = {0};
    pthread_t writer;
    ck_assert(wend_ring_init(&ring, 256, sizeof(int)));
    ck_assert_int_eq(pthread_create(&writer, NULL, push_numbers, &ring), 0);
    int in_order = 0;
    for (int i = 0; i < ITEMS_SENT; i++) {
        const int *item = NULL;
        while (!(item = wend_ring_peek(&ring))) {
            sched_yield();
        }
        in_order += *item == i;
        wend_ring_pop(&ring);
    }
    pthread_join(writer, NULL);
    ck_assert_int_eq(in_order, ITEMS_SENT);
    wend_ring_free(&ring);
}
END_TEST

START_TEST(times_are_measured_from_the_last_change_of_tempo)
{
    TempoMap map;
    wend_tempo_map_init(&map, 120 * ONE_BPM);
    wend_tempo_map_set(&map, 4 * BEAT, 60 * ONE_BPM);
    wend_tempo_map_set(&map, 6 * BEAT, 70 * ONE_BPM);
    ck_assert_int_eq(wend_tempo_map_micros(&map, -BEAT), -500000);
    ck_assert_int_eq(wend_tempo_map_micros(&map, BEAT), 500000);
    ck_assert_int_eq(wend_tempo_map_micros(&map, 5 * BEAT), 3 * SECOND);
    ck_assert_int_eq(wend_tempo_map_micros(&map, 7 * BEAT), 4857143);
    ck_assert_int_eq(wend_tempo_map_micros(&map, 70000006 * BEAT), 60000004 * SECOND);
    ck_assert_int_eq(wend_tempo_map_tick(&map, 3 * SECOND), 5 * BEAT);
    ck_assert_int_eq(wend_tempo_map_tick(&map, 3 * SECOND + 1), 5 * BEAT + 1);

    // Many more changes than it remembers: each pair of beats takes a second and a half.
    wend_tempo_map_init(&map, 60 * ONE_BPM);
    for (int beat = 1; beat < 1000; beat++) {
        wend_tempo_map_set(&map, beat * BEAT, (beat % 2 ? 120 : 60) * ONE_BPM);
    }
    ck_assert_int_eq(wend_tempo_map_micros(&map, 1000 * BEAT), 750 * SECOND);
    ck_assert_int_eq(wend_tempo_map_tick(&map, 735 * SECOND), 980 * BEAT);
}
END_TEST

START_TEST(a_tick_survives_the_trip_through_microseconds)
{
    static const Tempo tempos[] = {ONE_BPM, 97531, 120 * ONE_BPM, 2000 * ONE_BPM};
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(tempos); i++) {
        for (Tick tick = -500; tick < 100000000 * BEAT; tick += 1 + MAX(tick, 0) / 100) {
            const Micros micros = wend_ticks_to_micros(tick, tempos[i]);
            wrong += wend_micros_to_ticks(micros, tempos[i]) != tick;
            wrong += wend_micros_to_ticks(micros + 1, tempos[i]) != tick + 1;
        }
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(decimals_are_written_short)
{
    static const struct {
        double value;
        int places;
        const char *text;
    } cases[] = {
        {0, 6, "0"},       {100, 2, "100"},       {-0.25, 6, "-0.25"},
        {0.05, 6, "0.05"}, {2.0 / 3, 3, "0.667"}, {9.9999, 3, "10"},
        {-0.0001, 3, "0"}, {1.5, 0, "2"},         {123456789012.5, 9, "123456789012.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Decimal decimal = wend_decimal(cases[i].value, cases[i].places);
        ck_assert_str_eq(decimal.text, cases[i].text);
    }
}
END_TEST

START_TEST(decimals_are_read_up_to_their_end)
{
    static const struct {
        const char *text;
        size_t taken;
        double value; // 42 is what it was before
    } cases[] = {
        {"3", 1, 3},        {"-0.25s", 5, -0.25}, {".5", 2, 0.5}, {"+7", 2, 7},
        {"\u22122", 4, -2}, {"0.1", 3, 0.1},      {"2..4", 1, 2}, {"1,5", 1, 1},
        {"1e3", 3, 1000},   {"25E-2s", 5, 0.25},  {"1e", 1, 1},   {"1e-", 1, 1},
        {"", 0, 42},        {"-", 0, 42},         {".", 0, 42},   {"bar", 0, 42},
        {"nan", 0, 42},
    };
    double value = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        value = 42;
        const size_t taken = wend_decimal_read(cases[i].text, strlen(cases[i].text), &value);
        ck_assert_msg(taken == cases[i].taken && value == cases[i].value, "%s", cases[i].text);
    }
    ck_assert_uint_eq(wend_decimal_read("12.5", 3, &value), 2);
}
END_TEST

static const char *suggestion(const char *typed)
{
    static const char *const names[] = {"tempo",      "meter",  "scale",
                                        "instrument", "octave", "octaves"};
    Nearest nearest = wend_nearest(typed, strlen(typed));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        wend_nearest_offer(&nearest, names[i], strlen(names[i]));
    }
    return nearest.name;
}

START_TEST(names_fold_and_near_ones_are_suggested)
{
    static const char name[] = "Hi-Hat_(Open) ♯1♭";
    const Folded folded = wend_name_fold(name, strlen(name));
    ck_assert_str_eq(folded.text, "hihatopen#1b");
    ck_assert_pstr_eq(suggestion("tmepo"), "tempo");
    ck_assert_pstr_eq(suggestion("metre"), "meter");
    ck_assert_pstr_eq(suggestion("SCALE"), "scale");
    ck_assert_pstr_eq(suggestion("instr"), "instrument");
    ck_assert_pstr_eq(suggestion("octavs"), "octave");
    ck_assert_pstr_eq(suggestion("banana"), NULL);
    ck_assert_pstr_eq(suggestion(""), NULL);
}
END_TEST

START_TEST(an_index_numbers_whole_names)
{
    Arena arena = {0};
    NameIndex index = {0};
    char names[1000][12];
    ck_assert_int_eq(wend_name_index_find(&index, "a", 1), NOT_FOUND);
    ck_assert(wend_name_index_init(&index, &arena, COUNT_OF(names)));
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        snprintf(names[i], sizeof names[i], "n%d", i);
        ck_assert_int_eq(wend_name_index_add(&index, names[i]), i);
    }
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        ck_assert_int_eq(wend_name_index_find(&index, names[i], strlen(names[i])), i);
    }
    ck_assert_int_eq(wend_name_index_find(&index, "n123", 3), 12);
    ck_assert_int_eq(wend_name_index_find(&index, "n", 1), NOT_FOUND);
    ck_assert_int_eq(wend_name_index_find(&index, "n1000", 5), NOT_FOUND);
    wend_arena_free(&arena);
}
END_TEST

START_TEST(an_arena_gives_zeroed_aligned_room)
{
    Arena arena = {0};
    for (size_t size = 1; size < 1000000; size = 3 * size + 1) {
        unsigned char *bytes = wend_arena_alloc(&arena, size, 1);
        ck_assert_uint_eq((uintptr_t)bytes % alignof(max_align_t), 0);
        ck_assert(bytes[0] == 0 && bytes[size - 1] == 0);
        memset(bytes, 0xFF, size);
    }
    ck_assert_ptr_null(wend_arena_alloc(&arena, SIZE_MAX / 2 + 2, 2));
    wend_arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("base", a_ring_keeps_order_and_refuses_when_full,
                    a_ring_loses_nothing_between_threads,
                    times_are_measured_from_the_last_change_of_tempo,
                    a_tick_survives_the_trip_through_microseconds, decimals_are_written_short,
                    decimals_are_read_up_to_their_end, names_fold_and_near_ones_are_suggested,
                    an_index_numbers_whole_names, an_arena_gives_zeroed_aligned_room);
}
