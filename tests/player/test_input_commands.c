#include "support/suite.h"

#include "base/macros.h"
#include "player/input_commands.h"

#include <wend/engine.h>

#include <string.h>

#define KNOBS                                              \
    "params:\n"                                            \
    "  depth: {start: 0, range: -1..1, cc_in: 1}\n"        \
    "  twin: {start: 1, range: 1..5, cc_in: 1}\n"          \
    "  pedal: {start: false, cc_in: 64}\n"                 \
    "  mode: {choices: [calm, tense, fight], cc_in: 20}\n" \
    "tracks: {a: {steps: 0}}"
#define CHART "tracks: {a: {steps: 0 1 2 3, chart: {preview: 4 beats}}}"

static const struct {
    const char *song;
    MidiMessage message;
    const char *commands;
} cases[] = {
    {KNOBS, {{0xB0, 1, 0}}, "set depth -1\nset twin 1\n"},
    {KNOBS, {{0xB5, 1, 127}}, "set depth 1\nset twin 5\n"},
    {KNOBS, {{0xB0, 1, 32}}, "set depth -0.496063\nset twin 2.007874\n"},
    {KNOBS, {{0xB0, 64, 63}}, "set pedal false\n"},
    {KNOBS, {{0xB0, 64, 64}}, "set pedal true\n"},
    {KNOBS, {{0xB0, 20, 42}}, "set mode calm\n"},
    {KNOBS, {{0xB0, 20, 43}}, "set mode tense\n"},
    {KNOBS, {{0xB0, 20, 127}}, "set mode fight\n"},
    {KNOBS, {{0xB0, 0, 5}}, ""},
    {KNOBS, {{0x90, 61, 1}}, "tap\n"},
    {KNOBS, {{0x90, 61, 0}}, ""},
    {CHART, {{0x90, 60, 90}}, "tap 0\n"},
    {CHART, {{0x90, 65, 90}}, "tap 3\n"},
    {CHART, {{0x90, 59, 90}}, "tap 3\n"},
    {CHART, {{0x90, 62, 0}}, "release 1\n"},
    {CHART, {{0x80, 64, 64}}, "release 2\n"},
    {CHART, {{0x99, 37, 90}}, "tap 1\n"},
};

START_TEST(a_message_becomes_commands_that_the_engine_takes)
{
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert(
        !wend_song_load_text(cases[_i].song, strlen(cases[_i].song), NULL, NULL, &song, NULL));
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));

    char text[128] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    const MidiMessage message = cases[_i].message;
    if (wend_midi_kind(message) == MIDI_CONTROL) {
        wend_input_commands_for_control(wend_song_info(song), message.bytes[1], message.bytes[2],
                                        out);
    } else {
        wend_input_commands_for_key(wend_song_info(song), message, out);
    }
    fclose(out);
    ck_assert_str_eq(text, cases[_i].commands);
    ck_assert(!*text || wend_engine_send(engine, text, NULL) == WEND_OK);
    wend_engine_free(engine);
    wend_song_release(song);
}
END_TEST

START_TEST(a_keyboard_is_passed_on_and_released)
{
    static const struct {
        bool takes_keys;
        MidiMessage message;
    } messages[] = {
        {true, {{0x90, 60, 90}}}, {true, {{0x91, 62, 1}}},   {true, {{0xB0, 1, 5}}},
        {true, {{0xB0, 2, 5}}},   {true, {{0xB0, 101, 0}}},  {true, {{0xE0, 127, 127}}},
        {true, {{0xD0, 7}}},      {false, {{0x90, 64, 90}}}, {false, {{0x80, 64, 0}}},
        {false, {{0x90, 60, 0}}}, {false, {{0xB0, 123, 0}}}, {false, {{0xB0, 123, 0}}},
    };
    WendSong *song = NULL;
    ck_assert(!wend_song_load_text(KNOBS, strlen(KNOBS), NULL, NULL, &song, NULL));
    char text[256] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    InputKeys keys = {0};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        wend_input_commands_for_keyboard(wend_song_info(song), messages[i].takes_keys, &keys,
                                         messages[i].message, out);
    }
    fclose(out);
    ck_assert_str_eq(text, "key 60 90\nkey 62 1\ncontrol 2 5\ncontrol bend 1\ncontrol pressure 7\n"
                           "key 60 off\nkey 62 off\ncontrol bend 0\n");
    wend_song_release(song);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("controls");
    tcase_add_loop_test(tcase, a_message_becomes_commands_that_the_engine_takes, 0,
                        COUNT_OF(cases));
    tcase_add_test(tcase, a_keyboard_is_passed_on_and_released);
    Suite *suite = suite_create("controls");
    suite_add_tcase(suite, tcase);
    return suite;
}
