// Reads the samples straight from the file, where no envelope or filter can hide a flaw.
#include "support/suite.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZE_LIMIT = 2000000,
    SAMPLE_HEADER_SIZE = 46,
};

typedef struct Sample {
    const char *name;
    size_t start, end, loop_start, loop_end;
} Sample;

static unsigned char font[SIZE_LIMIT];
static size_t font_size;
static const unsigned char *points;
static const unsigned char *headers;
static size_t sample_count;

static size_t u32_at(const unsigned char *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static const unsigned char *find_chunk(const char *id)
{
    size_t at = 12;
    while (at + 8 <= font_size && memcmp(font + at, id, 4) != 0) {
        at += memcmp(font + at, "LIST", 4) == 0 ? 12 : 8 + u32_at(font + at + 4);
    }
    ck_assert_msg(at + 8 <= font_size, "no %s chunk in the first %d bytes", id, SIZE_LIMIT);
    return font + at + 8;
}

static void read_font(void)
{
    FILE *file = fopen(FONT_PATH, "rb");
    ck_assert_ptr_nonnull(file);
    font_size = fread(font, 1, sizeof font, file);
    fclose(file);
    points = find_chunk("smpl");
    headers = find_chunk("shdr");
    sample_count = u32_at(headers - 4) / SAMPLE_HEADER_SIZE - 1;
    ck_assert_uint_gt(sample_count, 100);
}

static Sample sample_at(size_t index)
{
    const unsigned char *header = headers + index * SAMPLE_HEADER_SIZE;
    return (Sample){(const char *)header, u32_at(header + 20), u32_at(header + 24),
                    u32_at(header + 28), u32_at(header + 32)};
}

static int point_at(size_t index)
{
    return (int16_t)(points[2 * index] | points[2 * index + 1] << 8);
}

// The fourth difference from a point on, going round the loop as a synth does.
static int roughness_at(const Sample *sample, size_t index)
{
    static const int weights[] = {1, -4, 6, -4, 1};
    int sum = 0;
    for (int i = 0; i < 5; i++) {
        sum += weights[i] * point_at(index);
        index = index + 1 == sample->loop_end ? sample->loop_start : index + 1;
    }
    return abs(sum);
}

static int roughest(const Sample *sample, size_t from, size_t to)
{
    int worst = 0;
    for (size_t i = from; i < to; i++) {
        const int roughness = roughness_at(sample, i);
        worst = roughness > worst ? roughness : worst;
    }
    return worst;
}

START_TEST(the_font_is_under_two_megabytes)
{
    ck_assert_uint_lt(font_size, SIZE_LIMIT);
    ck_assert_uint_eq(u32_at(font + 4) + 8, font_size);
}
END_TEST

// Up to the loop's start the sample was computed in one piece, so that is what a join should be.
START_TEST(loops_join_as_smoothly_as_they_begin)
{
    for (size_t i = 0; i < sample_count; i++) {
        const Sample sample = sample_at(i);
        if (sample.loop_end > sample.loop_start) {
            const int join = roughest(&sample, sample.loop_end - 4, sample.loop_end);
            const int entry = roughest(&sample, sample.loop_start - 4, sample.loop_start);
            const int inside = roughest(&sample, sample.loop_start, sample.loop_end - 4);
            ck_assert_msg(abs(join - entry) <= 16, "%s: %d, not %d", sample.name, join, entry);
            ck_assert_msg(join <= 2 * inside + 16, "%s: %d against %d", sample.name, join, inside);
        }
    }
}
END_TEST

START_TEST(samples_have_no_offset_and_drums_fade_to_nothing)
{
    for (size_t i = 0; i < sample_count; i++) {
        const Sample sample = sample_at(i);
        const int looped = sample.loop_end > sample.loop_start;
        const size_t from = looped ? sample.loop_start : sample.start;
        const size_t to = looped ? sample.loop_end : sample.end;
        double mean = 0;
        for (size_t at = from; at < to; at++) {
            mean += point_at(at) / (double)(to - from);
        }
        ck_assert_msg(fabs(mean) < INT16_MAX / 1000.0, "%s is off by %.0f", sample.name, mean);
        ck_assert_msg(looped || abs(point_at(to - 2)) <= 16, "%s is cut off", sample.name);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("file");
    tcase_add_checked_fixture(tests, read_font, NULL);
    tcase_add_test(tests, the_font_is_under_two_megabytes);
    tcase_add_test(tests, loops_join_as_smoothly_as_they_begin);
    tcase_add_test(tests, samples_have_no_offset_and_drums_fade_to_nothing);
    Suite *suite = suite_create("soundfont file");
    suite_add_tcase(suite, tests);
    return suite;
}
