// Songs and scripts as people type them, and as editors and other programs save them.
#include "cases.h"

#include <stdlib.h>

#define BLOCK(lines) "tracks:\n  m:\n    " lines "\n"
#define HEAT "params: {heat: 0}\n"

START_TEST(they_play_as_a_clean_one_would)
{
    static const Case cases[] = {
        {"\uFEFFtracks:\r\n  m:\r\n    steps: 0 1\r\n", "\uFEFF1 scale D\r\n", 2, NAMES, "C4 E4"},
        {"tracks:\r  m:\r    steps: 0 1", "0 tap\r1 scale D", 2, NAMES, "C4 E4"},
        {"tracks:\n\u00A0\u00A0m: {steps:\u00A00\u00A01}", "1\u00A0scale\u00A0D", 2, NAMES,
         "C4 E4"},
        {STEPS("−1 –2 3♯ 2♭ B♭3"), "", 5, "note {key}", "59 57 66 63 58"},
        {"scale: f♯ Harmonic-MINOR\n" STEPS("0 6"), "", 2, NAMES, "F#4 E#5"},
        {TRACK("drums: {KICK: x., Closed Hi-Hat: .x}"), "", 0.5, "note {key}", "36 42"},
        {"tracks: {mélodie: {steps: 0}}", "1 OCTAVE mélodie 2", 2, NAMES, "C4 C2"},
        {BLOCK("steps: |\n      0 1\n      2"), "", 3, NAMES, "C4 D4 E4"},
        {BLOCK("steps: >-\n      0 1\n\n      2"), "", 3, NAMES, "C4 D4 E4"},
        {"tracks: {a: &a {steps: 0}, b: {<<: *a, octave: 2}}", "", 1, NAMES, "C4 C2"},
        {"tracks: {a: {steps: &s 0}, b: {steps: &s 1}, c: {steps: *s}}", "", 1, NAMES, "C4 D4 D4"},
        {"{\"$schema\": \"song.schema.json\", \"title\": \"\", \"tempo\": 6.0E+01, \"seed\": 5.0,\n"
         "\t\"sections\": {\"calm\": null}, \"scale\": null,\n"
         "\t\"tracks\": {\"\\ud83c\\udfb9\": {\"steps\": [0.0, -1.0], \"when\": null}}}",
         "", 2, "section {name}|note {track}:{seconds}:{name}", "calm 🎹:0:C4 🎹:1:B3"},
        {HEAT TRACK("steps: 0, sync: now, when: heat > 0 and heat < 1e-3"),
         "1 set heat 1.5e-05\n2 set heat 2E3", 3, NOTES, "1:C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(only_a_whole_pair_of_escapes_is_joined)
{
    WendSong *song = song_of("title: \"\\\\ud83c\\\\udfb9 \\uD83C\\uDFB9\"\n" STEPS("0"));
    ck_assert_str_eq(wend_song_info(song)->title, "\\ud83c\\udfb9 🎹");
    wend_song_release(song);
}
END_TEST

START_TEST(an_error_names_what_is_hard_to_see)
{
    static const Fault faults[] = {
        {TRACK("steps: ^“0 1”"), "curly"},
        {TRACK("steps: 0, follow: ^ｃｈｏｒｄｓ"), "full-width"},
        {TRACK("steps: 0 ^２"), "full-width"},
        {TRACK("drums: {kick: x^…}"), "turned dots into"},
        {"params: {n: {range: ^0…5}}", "turned dots into"},
        {HEAT TRACK("steps: 0, when: heat ^≥ 1"), "type <=, >="},
        {TRACK("steps: 0, ^\u200Brate: 1/8"), "invisible"},
        {TRACK("steps: ^0\u20091"), "not a plain one"},
        {"^```yaml\n" STEPS("0") "```\n", "delete the lines of ```"},
        {"{\n  ^// Mine\n  \"title\": \"a\"}", "starts with #"},
        {TRACK("steps: ^\"0\\0 1\""), "cannot hold \\0"},
        {TRACK("steps: ^0E4"), "not a step"},
        {TRACK("steps: ^C0E0"), "not a step"},
        {TRACK("steps: 0, gate: 0,^5"), "decimals take a point"},
        {"params: {heat: 0,^5}", "decimals take a point"},
        {TRACK("choose: 0 1, lengths: {1/8: 0,^5}"), "decimals take a point"},
        {BLOCK("steps: 0\n    gate: ^0,5"), "decimals take a point"},
        {TRACK("drums: {kick: x..., ^x...}"), "quotes around text with commas"},
        {TRACK("steps: [0, ^null, 2]"), "a rest is ."},
        {BLOCK("steps: |\n      0 1 ^# verse\n      2"), "inside quotes or block text"},
        {BLOCK("^steps:0 1"), "space after its colon"},
        {BLOCK("steps: 0\n  rate: ^1/8"), "check the indents"},
        {BLOCK("steps: 0\n^rate: 1/8"), "belongs to a track"},
        {TRACK("clips: {a: {steps: 0, ^instrument: 3}}"), "belongs to a track"},
        {"^bpm: 90\n" STEPS("0"), "write tempo"},
    };
    check_refused_songs(ALL(faults));
    static const Fault scripts[] = {
        {"0 mute ^me\u0301lodie", "apart from its letter"},
        {"^\x1B[32m0 stop", "colour code"},
    };
    check_refused_scripts("tracks: {mélodie: {steps: 0}}", ALL(scripts));
}
END_TEST

START_TEST(a_sharp_that_became_a_comment_is_warned_of)
{
    static const Fault faults[] = {
        {BLOCK("steps: 1 ^#4 5"), "4#"},
        {BLOCK("steps: [1, ^#4, 5\n      ]"), "4#"},
        {"scale: F ^#minor\n" STEPS("0"), "without a space: F#"},
        {"scale: C ^#\r\n" STEPS("0"), "without a space: C#"},
    };
    check_warnings(ALL(faults));
    static const char comments[] = "scale: F # as the flute is\n" BLOCK("steps: 1 # 4 times");
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    ck_assert(!wend_song_load_text(comments, sizeof comments - 1, NULL, NULL, &song, diagnostics));
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, 0));
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("typing", they_play_as_a_clean_one_would,
                    only_a_whole_pair_of_escapes_is_joined, an_error_names_what_is_hard_to_see,
                    a_sharp_that_became_a_comment_is_warned_of);
}
