// styles.def is written as its head says. The composer trusts it, so a slip is caught here.
#include "playing.h"

#include "base/macros.h"
#include "base/random.h"
#include "theory/general_midi.h"

#include <regex.h>
#include <string.h>

#define NUMERAL "(I|ii|iii|IV|V|vi|VII)"
#define BAR NUMERAL "( " NUMERAL ")?"

static void expect_match(const char *text, const char *expression)
{
    regex_t regex;
    ck_assert_int_eq(regcomp(&regex, expression, REG_EXTENDED | REG_NOSUB), 0);
    ck_assert_msg(regexec(&regex, text, 0, NULL, 0) == 0, "'%s' is not %s", text, expression);
    regfree(&regex);
}

static void expect_options(const StyleOption *options, const char *expression)
{
    ck_assert_int_gt(options->weight, 0);
    ck_assert_int_eq(options[MAX_STYLE_OPTIONS].weight, 0);
    for (; options->weight; options++) {
        expect_match(options->text, expression);
    }
}

// A word for each pulse, of 1, 2, 3, 4 or 6 marks.
static void expect_pattern(const TuneStyle *style, const char *text, const char *marks)
{
    const PulseMeter meter =
        wend_pulse_meter(style->meter[0], style->meter[1], wend_style_is_compound(style));
    int32_t words = 0;
    for (const char *word = text; *word; words++) {
        const size_t length = strspn(word, marks);
        ck_assert_msg(length >= 1 && length <= 6 && length != 5, "%s: '%s'", style->name, text);
        word += length + (word[length] == ' ');
    }
    ck_assert_msg(words == meter.count, "%s: '%s'", style->name, text);
}

static void expect_patterns(const TuneStyle *style, const StyleOption *options, const char *marks)
{
    expect_options(options, ".");
    for (; options->weight; options++) {
        expect_pattern(style, options->text, marks);
    }
}

START_TEST(the_styles_are_well_formed)
{
    for (const TuneStyle *style = wend_style_at(0); style; style = next_style(style)) {
        expect_options(style->forms, "^[A-D]'?( [A-D]'?){3}$");
        expect_options(style->schemes, "^a( [a-d]['=+^/~]?){3}$");
        expect_options(style->compasses, "^-?[0-9]+ [0-9]+$");
        expect_options(style->progressions, "^" BAR "( \\| " BAR "){3}$");
        expect_options(style->bridges, "^" BAR "( \\| " BAR "){3}$");
        expect_options(style->cadences, "^" BAR " \\| (" NUMERAL " )?I$");
        expect_patterns(style, style->rhythms, "x_.");
        expect_patterns(style, style->replies, "x_.");
        expect_patterns(style, style->half_closes, "x_.");
        expect_patterns(style, style->full_closes, "x_.");
        expect_patterns(style, style->pickups, "x_.");
        expect_patterns(style, style->basses, "1358>_.");
        expect_patterns(style, style->busy_basses, "1358>_.");
        expect_patterns(style, style->comps, "x9123456_.");
        expect_patterns(style, style->busy_comps, "x9123456_.");
        for (const StyleDrum *drum = style->drums; drum->key; drum++) {
            expect_pattern(style, drum->plain, "xXo.");
            expect_pattern(style, drum->busy, "xXo.");
            expect_pattern(style, drum->fill, "xXo.");
        }
    }
}
END_TEST

START_TEST(their_instruments_and_scales_exist)
{
    for (const TuneStyle *style = wend_style_at(0); style; style = next_style(style)) {
        for (size_t part = 0; part < COUNT_OF(style->players); part++) {
            const char *instrument = style->players[part].instrument;
            Nearest name = wend_nearest(instrument, strlen(instrument));
            ck_assert_msg(wend_instrument_find(&name) > 0, "%s", instrument);
        }
        WendScale *scale = NULL;
        ck_assert_int_eq(wend_scale_new(style->scale, &scale, NULL), WEND_OK);
        wend_scale_free(scale);
    }
}
END_TEST

START_TEST(a_style_is_found_by_name_or_suggested)
{
    ck_assert_str_eq(style_named("Waltz")->name, "waltz");
    Nearest name = wend_nearest("lulaby", strlen("lulaby"));
    ck_assert_ptr_null(wend_style_find(&name));
    ck_assert_str_eq(name.name, "lullaby");
}
END_TEST

START_TEST(each_seed_of_a_style_opens_in_its_own_way)
{
    static Playing playing;
    for (const TuneStyle *style = wend_style_at(0); style; style = next_style(style)) {
        const TuneSpec spec = spec_of(style, NULL);
        uint64_t openings[100] = {0};
        int32_t fresh = 0;
        for (uint32_t seed = 0; seed < COUNT_OF(openings); seed++) {
            const Tune *tune = tune_of(&spec, seed);
            play(&playing, tune, TUNE_MELODY, USUAL_ENERGY);
            for (const TuneNote *note = playing.notes; note->at < tune->spec.phrase; note++) {
                openings[seed] = wend_hash(openings[seed], (uint64_t)(note->at * 64 + note->step));
            }
            uint32_t earlier = 0;
            while (openings[earlier] != openings[seed]) {
                earlier++;
            }
            fresh += earlier == seed;
        }
        ck_assert_int_ge(fresh, 98);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("styles", the_styles_are_well_formed, their_instruments_and_scales_exist,
                    a_style_is_found_by_name_or_suggested,
                    each_seed_of_a_style_opens_in_its_own_way);
}
