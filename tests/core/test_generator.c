// Generated clips by example: the notes of some seeds, bands of difficulty, and bad input.
#include "cases.h"

#include <string.h>

#define SEED(seed) "seed: " #seed "\n"
#define TUNE "note {step}"
#define TIMED "note {beat}:{step}"

// A seed is how people keep a melody, so a change to these needs a new format version.
START_TEST(a_seed_keeps_its_notes)
{
    static const Case cases[] = {
        {SEED(0) TRACK("choose: 0 2 4 7, repeats: 1"), "", 16, TUNE,
         "4 7 7 0 4 2 0 4 2 2 4 7 2 0 4 7"},
        {SEED(1) TRACK("choose: 0 2 4 7, repeats: 1"), "", 16, TUNE,
         "7 2 4 2 4 0 4 0 4 2 2 2 4 7 0 4"},
        {SEED(4294967297) TRACK("choose: 0 2 4 7, repeats: 1"), "", 16, TUNE,
         "7 2 4 2 2 7 4 7 0 7 0 0 7 4 0 4"},
        {SEED(3) TRACK("choose: 0 1 2 4 5, lengths: {1/8: 2, 1/4: 4, 1/2: 2}"), "", 8, TIMED,
         "0:2 1:1 1.5:5 2:1 4:1 5:1 6:4 6.5:1 7:1"},
        {SEED(4) TRACK("choose: 0 1 2, lengths: 1/12 3/16 1/16"), "", 4, TIMED,
         "0:0 0.25:1 0.5:2 0.75:2 1:2 1.75:2 2:0 2.75:2 3:1 3.333:1 3.667:0"},
        {SEED(5) TRACK("choose: 0 1 2 3 4 5 6, leap: 1, repeats: 2, phrase: 1 bar"), "", 16, TUNE,
         "1 1 0 0 1 1 0 0 1 2 1 1 1 2 1 1"},
        {SEED(6) TRACK("choose: 0 2 4 7, mutate: 0.25, repeats: 1"), "", 24, TUNE,
         "4 7 0 0 0 4 7 7 4 7 0 0 2 2 7 7 4 7 0 0 4 2 7 0"},
        {SEED(7) TRACK("like: 0 1 2 4 2 1, repeats: 1"), "", 16, TUNE,
         "1 0 1 0 1 2 4 2 4 2 1 2 4 2 1 2"},
        {SEED(8) TRACK("like: 0 1 2 0 1 4 2 1 2 4, memory: 2, repeats: 1"), "", 16, TUNE,
         "1 2 4 0 1 2 0 1 4 2 1 2 4 0 1 4"},
        {SEED(9) TRACK("choose: 0 2 4, rhythm: 3 of 8, rate: 1/8"), "", 8, TIMED,
         "0:4 1.5:2 3:2 4:4 5.5:2 7:0"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(lengths_may_be_any_durations)
{
    static const Case cases[] = {
        {TRACK("choose: 0, lengths: 2 beats"), "", 8, "note {beat}", "0 2 4 6"},
        {TRACK("choose: 0, lengths: '1 bar, 1/1 bar 4 beats'"), "", 8, "note {beat}", "0 4"},
        {TRACK("choose: 0, lengths: [1500ms]"), "", 9, "note {beat}", "0 3 6 8"},
    };
    check_cases(ALL(cases));
}
END_TEST

#define EVOLVING "choose: 0 1 2 3 4 5, leap: 2, mutate: 0.5, repeats: 2, lengths: 1/8 1/4"

static const char *tail_of(const char *text, size_t length)
{
    ck_assert_uint_ge(strlen(text), length);
    return text + strlen(text) - length;
}

START_TEST(a_phrase_is_the_same_however_the_track_got_there)
{
    static const struct {
        const char *song;
        const char *script;
        double beats;
    } ways[] = {
        {"tracks: {a: {" EVOLVING "}, m: {" EVOLVING "}}", "", 96},
        {TRACK("when: bar > 20, " EVOLVING), "", 96},
        {TRACK(EVOLVING), "0 mute m\n80 unmute m", 96},
        {TRACK(EVOLVING), "8 seek 80", 24},
        {TRACK(EVOLVING), "200 seek 80", 216},
    };
    Take plain = perform(TRACK(EVOLVING), "", 96);
    const char *expected = tail_of(take_show(&plain, "note/m {step}+{beats}"), 90);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Take take = perform(ways[i].song, ways[i].script, ways[i].beats);
        ck_assert_str_eq(tail_of(take_show(&take, "note/m {step}+{beats}"), 90), expected);
        take_free(&take);
    }
    take_free(&plain);
}
END_TEST

#define BANDS(easy, hard)                                                    \
    "params: {heat: {start: 0, range: 0..9}}\njudge: {levels: [2]}\n" TRACK( \
        "choose: 0, clips: {easy: {when: " easy ", lengths: 1/2}, "          \
        "hard: {when: " hard ", lengths: 1/4}}")
#define CLIPS "clip {clip}|note {beat}"

START_TEST(conditions_choose_a_band_of_lengths)
{
    static const Case cases[] = {
        {BANDS("seconds < 3", "seconds >= 3"), "", 11, CLIPS, "easy 0 2 4 6 hard 8 9 10"},
        {BANDS("level < 1", "level >= 1"), "0 tap\n1 tap\n6.5 tap", 11, CLIPS,
         "easy 0 2 hard 4 5 6 7 easy 8 10"},
        {BANDS("heat in 0..3", "heat in 4..6"), "1 set heat 4\n5 set heat 7", 11, CLIPS,
         "easy 0 2 hard 4 5 6 7 null"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(rules_that_make_no_phrase_are_refused_at_their_place)
{
    static const Fault faults[] = {
        {TRACK("choose: ^[]"), "no steps"},
        {TRACK("^choose: ''"), "no value"},
        {TRACK("choose: ^. ."), "choose takes 1 to 128 steps"},
        {TRACK("like: ^. ."), "like takes 1 to 512 steps"},
        {TRACK("choose: ^0+2 4"), "not chords"},
        {TRACK("choose: ^0 . 4"), "choose lists steps alone"},
        {TRACK("choose: '^0? 4'"), "list a step twice"},
        {TRACK("choose: 0, ^lengths: {1/8: 0, 1/4: 0}"), "a weight above zero"},
        {TRACK("choose: 0, ^lengths: {}"), "a weight above zero"},
        {TRACK("choose: 0, lengths: {1/8: ^-1}"), "a weight"},
        {TRACK("choose: 0, phrase: 2 beats, ^lengths: {1/1: 1}"), "each is longer than it"},
        {TRACK("choose: 0, ^phrase: 1/8"), "each is longer than it"},
        {TRACK("choose: 0, ^lengths: 3/16"), "cannot fill the phrase"},
        {TRACK("choose: 0, phrase: 7/8, ^lengths: 3/16 1/6"), "cannot fill the phrase"},
        {TRACK("choose: 0, lengths: [1/4, ^[1/8]]"), "a length takes one value, not a list"},
        {TRACK("choose: 0, rhythm: x.x, ^lengths: 1/8"), "not both"},
        {TRACK("choose: 0, rhythm: ..x, ^phrase: 2 beats"), "no hit within the phrase"},
        {TRACK("choose: 0, rate: 1/16, ^phrase: 257 bars"), "limit of 4096 notes"},
        {TRACK("choose: 0, leap: ^0"), "leap"},
        {TRACK("choose: 0, repeats: ^0"), "repeats"},
        {TRACK("choose: 0, mutate: ^25"), "mutate"},
        {TRACK("like: 0 1, memory: ^17"), "memory"},
    };
    check_refused_songs(ALL(faults));
    static const Fault warnings[] = {
        {TRACK("choose: 0, phrase: 2 beats, ^lengths: 3/16 1/4"), "never drawn"},
        {TRACK("choose: 0, phrase: 4 beats, ^lengths: 3/16 1/6"), "never drawn"},
    };
    check_warnings(ALL(warnings));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("generator", a_seed_keeps_its_notes, lengths_may_be_any_durations,
                    a_phrase_is_the_same_however_the_track_got_there,
                    conditions_choose_a_band_of_lengths,
                    rules_that_make_no_phrase_are_refused_at_their_place);
}
