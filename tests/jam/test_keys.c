#include "jam/key_repeat.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

// Each key as its character or <code>, with ^ for Control, * for a repeat and / for a release.
static const char *decode(KeyDecoder *decoder, const char *bytes)
{
    static char text[256];
    size_t length = 0;
    text[0] = '\0';
    for (KeyEvent key; *bytes; bytes++) {
        if (keys_decode(decoder, (unsigned char)*bytes, 1, &key)) {
            const bool printable = key.code >= ' ' && key.code < CODE_BACKSPACE;
            length += (size_t)sprintf(text + length, printable ? "%s%c%s" : "%s<%d>%s",
                                      key.control ? "^" : "", key.code,
                                      (const char *[]){"", "*", "/"}[key.action]);
        }
    }
    return text;
}

static const struct {
    const char *bytes;
    const char *keys;
} examples[] = {
    {"qW 1[", "qw 1["},
    {"\r\n\t\x7f\b\x03", "<13><13><9><127><127>^c"},
    {"\033[A\033OB\033[1;2C\033[D", "<256><257><258><259>"},
    {"\033qw", "w"},                   // Alt
    {"\033[15~\033OP\033[200~e", "e"}, // function keys
    {"\xc3\xa9r", "r"},
    {"\033\033[A", "<27><256>"},
    {"\033[113u\033[113;1:2u\033[113;1:3u", "qq*q/"},
    {"\033[113;65u\033[113;193:3u", "qq/"},     // Caps Lock and Num Lock
    {"\033[59u\033[59:58;2:3u", ";;/"},         // Shift pressed meanwhile
    {"\033[113;3u\033[113;3:3u", "q/"},         // Alt
    {"\033[99;5u\033[122;69u", "^c^z"},         // with Caps Lock too
    {"\033[1081::113u\033[1089::99;5u", "q^c"}, // Cyrillic
    {"\033[38:49:49;2u", "1"},                  // AZERTY
    {"\033[57401u\033[57414u\033[57413u", "2<13>+"},
    {"\033[57441;2u\033[57358u", ""}, // Shift and Caps Lock themselves
    {"\033[27u\033[32;1:3u\033[1;1:3A", "<27> /<256>/"},
    {"\033[?15u\033[?62;4cq", "q"}, // replies
    {"\033[99999999999999999999999999999999999999999999999999999999999999uq", "q"},
};

START_TEST(bytes_become_keys)
{
    KeyDecoder decoder = {0};
    ck_assert_str_eq(decode(&decoder, examples[_i].bytes), examples[_i].keys);
}
END_TEST

START_TEST(releases_are_expected_once_the_terminal_shows_them)
{
    KeyDecoder decoder = {0};
    decode(&decoder, "q\033[A\033[?1u\033[113u");
    ck_assert(!decoder.has_releases);
    decode(&decoder, "\033[?15u");
    ck_assert(decoder.has_releases);
}
END_TEST

START_TEST(a_split_sequence_has_the_time_of_its_first_byte)
{
    KeyDecoder decoder = {0};
    KeyEvent key;
    decode(&decoder, "\033[11");
    ck_assert(!keys_expire(&decoder, 2, &key));
    ck_assert(!keys_decode(&decoder, '3', 2, &key));
    ck_assert(keys_decode(&decoder, 'u', 2, &key));
    ck_assert_int_eq(key.code, 'q');
    ck_assert_double_eq(key.at, 1);
}
END_TEST

START_TEST(an_escape_alone_is_the_key_after_a_moment)
{
    KeyDecoder decoder = {0};
    KeyEvent key;
    decode(&decoder, "\033");
    ck_assert(!keys_expire(&decoder, 1.01, &key));
    ck_assert(keys_expire(&decoder, 1.1, &key));
    ck_assert_int_eq(key.code, CODE_ESCAPE);
    ck_assert_str_eq(decode(&decoder, "["), "[");
}
END_TEST

// How many keys come out, when this one goes in.
static int pass(KeyRepeat *key_repeat, int code, double at, bool expected)
{
    KeyEvent key;
    const int released = key_repeat_release(key_repeat, code, at, &key);
    return released + key_repeat_admit(key_repeat, (KeyEvent){.code = code, .at = at}, expected);
}

START_TEST(a_held_key_is_one_press)
{
    static const double delays[] = {0.25, 0.5, 0.66};
    static const double gaps[] = {0.03, 0.09, 0.04};
    KeyRepeat key_repeat = {0};
    int count = pass(&key_repeat, 'q', 1, true);
    for (int i = 0; i < 40; i++) {
        count += pass(&key_repeat, 'q', 1 + delays[_i] + i * gaps[_i], i > 20);
    }
    ck_assert_int_eq(count + pass(&key_repeat, 'w', 9, true), 2);
}
END_TEST

START_TEST(quick_playing_is_never_held_back)
{
    KeyRepeat key_repeat = {0};
    for (int i = 0; i < 8; i++) {
        ck_assert_int_eq(pass(&key_repeat, 'q', 1 + i * 0.117, true), 1);
    }
    for (int i = 0; i < 8; i++) {
        ck_assert_int_eq(pass(&key_repeat, i % 2 ? 'q' : 'w', 2 + i * 0.01, false), 1);
    }
}
END_TEST

START_TEST(a_real_stray_tap_still_counts_with_its_own_time)
{
    KeyRepeat key_repeat = {0};
    KeyEvent key;
    pass(&key_repeat, 'q', 1, true);
    ck_assert_int_eq(pass(&key_repeat, 'q', 1.4, false), 0);
    ck_assert(!key_repeat_release(&key_repeat, 0, 1.45, &key));
    ck_assert(key_repeat_release(&key_repeat, 0, 1.5, &key));
    ck_assert_double_eq(key.at, 1.4);
    ck_assert_int_eq(pass(&key_repeat, 'q', 1.8, false), 0);
    ck_assert_int_eq(pass(&key_repeat, 'w', 1.81, true), 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("keys");
    TCase *cases = tcase_create("keys");
    tcase_add_loop_test(cases, bytes_become_keys, 0, sizeof examples / sizeof *examples);
    tcase_add_test(cases, releases_are_expected_once_the_terminal_shows_them);
    tcase_add_test(cases, a_split_sequence_has_the_time_of_its_first_byte);
    tcase_add_test(cases, an_escape_alone_is_the_key_after_a_moment);
    tcase_add_loop_test(cases, a_held_key_is_one_press, 0, 3);
    tcase_add_test(cases, quick_playing_is_never_held_back);
    tcase_add_test(cases, a_real_stray_tap_still_counts_with_its_own_time);
    suite_add_tcase(suite, cases);
    return suite;
}
