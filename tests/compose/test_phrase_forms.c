// Forms such as A A B A, and the chords that `chords: auto` composes for one.
#include "playing.h"

#include "base/macros.h"
#include "compose/progression.h"

#include <string.h>

START_TEST(auto_chords_ask_and_answer)
{
    for (uint32_t seed = 0; seed < 1000; seed++) {
        const HarmonicPlan plan =
            wend_progression_auto(seed, 3 + (int32_t)seed % 5, seed % 2 ? 4 : 8);
        Tick until = 0;
        for (Tick at = 0; at < 4 * plan.phrase; at = until) {
            const int32_t numeral = wend_progression_numeral(&plan, at, &until);
            EXPECT(until > at && numeral == wend_progression_numeral(&plan, until - 1, NULL), seed);
            EXPECT(numeral == 0 || (at > 0 && until % (2 * plan.phrase) != 0), seed);
        }
    }
}
END_TEST

START_TEST(the_second_part_is_what_the_second_half_brings)
{
    static const char *const cases[][2] = {
        {"AABA", "..x."}, {"ABCB", "..x."}, {"ABAC", "...x"}, {"ABAB", ".x.x"}, {"A", "."}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const TuneForm form = spec_of(wend_style_at(0), cases[i][0]).form;
        for (int32_t phrase = 0; phrase < form.count; phrase++) {
            ck_assert(wend_form_in_second_part(&form, phrase) == (cases[i][1][phrase] == 'x'));
        }
    }
}
END_TEST

START_TEST(forms_are_read_as_typed)
{
    static const char text[] = "b B', c\xE2\x80\x99'b 2";
    static const FormPhrase phrases[] = {{0, 0}, {0, 1}, {1, 2}, {0, 0}};
    TuneForm form;
    ck_assert_uint_eq(wend_form_read(&form, text, strlen(text)), strlen(text) - 1);
    ck_assert_int_eq(form.count, COUNT_OF(phrases));
    ck_assert_mem_eq(form.phrases, phrases, sizeof(phrases));
    ck_assert_uint_eq(wend_form_read(&form, "'A", 2), 0);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("phrase forms", auto_chords_ask_and_answer,
                    the_second_part_is_what_the_second_half_brings, forms_are_read_as_typed);
}
