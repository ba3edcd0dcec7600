#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"
#include "player/port_names.h"

static const char *const PORTS[] = {"minilogue:minilogue KBD/KNOB 24:0", "synth:in 2", "synth:in",
                                    "Synth:In", "100%s"};

static PortNames names;
static WendDiagnostics *diagnostics;

static void set_up(void)
{
    diagnostics = wend_diagnostics_new();
    for (size_t i = 0; i < COUNT_OF(PORTS); i++) {
        ck_assert(wend_port_names_add(&names, PORTS[i], 0));
    }
}

static void tear_down(void)
{
    wend_port_names_free(&names);
    wend_diagnostics_free(diagnostics);
}

static const char *match(const char *part)
{
    const PortName *found = NULL;
    ck_assert_int_eq(wend_port_names_find(&names, part, &found, NULL), WEND_OK);
    return found->text;
}

static const char *refusal(const char *part, WendStatus status)
{
    const PortName *found = NULL;
    ck_assert_int_eq(wend_port_names_find(&names, part, &found, diagnostics), status);
    return wend_diagnostics_get(diagnostics, 0)->text;
}

START_TEST(any_part_in_any_case_matches)
{
    ck_assert_str_eq(match("Minilogue"), PORTS[0]);
    ck_assert_str_eq(match("kbd/knob"), PORTS[0]);
    ck_assert_str_eq(match("N 2"), "synth:in 2");
}
END_TEST

START_TEST(a_whole_name_wins)
{
    ck_assert_str_eq(match("synth:in"), "synth:in");
    ck_assert_str_eq(match("Synth:In"), "Synth:In");
    ck_assert_str_eq(match("SYNTH:IN"), "synth:in");
}
END_TEST

START_TEST(an_ambiguous_name_lists_only_its_matches)
{
    const char *text = refusal("synth", WEND_ERROR_DEVICE);
    assert_contains(text, "\n  synth:in 2\n  synth:in\n  Synth:In");
    assert_lacks(text, "minilogue");
}
END_TEST

START_TEST(no_match_lists_every_port)
{
    const char *text = refusal("%n", WEND_ERROR_DEVICE);
    assert_contains(text, "\"%n\"");
    assert_contains(text, "render");
    for (size_t i = 0; i < COUNT_OF(PORTS); i++) {
        assert_contains(text, PORTS[i]);
    }
}
END_TEST

START_TEST(having_no_ports_is_reported)
{
    wend_port_names_free(&names);
    assert_contains(refusal("synth", WEND_ERROR_DEVICE), "there are no ports");
}
END_TEST

START_TEST(an_empty_name_matches_nothing)
{
    assert_contains(refusal("", WEND_ERROR_ARGUMENT), "empty");
}
END_TEST

static const char *const MIRRORS[] = {"Midi-Bridge:minilogue:(playback_0) minilogue KBD/KNOB",
                                      "a2j:minilogue [24] (playback): minilogue KBD/KNOB"};

START_TEST(a_mirror_is_found_only_by_what_its_original_lacks)
{
    ck_assert(wend_port_names_add(&names, MIRRORS[_i], MIDI_API_JACK));
    ck_assert_str_eq(match("Minilogue"), PORTS[0]);
    ck_assert_str_eq(match("playback"), MIRRORS[_i]);
    assert_lacks(refusal("i", WEND_ERROR_DEVICE), "playback");
}
END_TEST

START_TEST(without_alsa_a_bridges_port_is_no_mirror)
{
    wend_port_names_free(&names);
    ck_assert(wend_port_names_add(&names, MIRRORS[_i], MIDI_API_JACK));
    ck_assert(!wend_port_names_is_mirror(&names, names.first));
}
END_TEST

// Names in the forms that RtMidi's source gives them.
static const struct {
    const char *lost;
    const char *found;
    int api;
    bool is_same;
} reconnections[] = {
    {"UM-4:UM-4 MIDI 1 24:0", "UM-4:UM-4 MIDI 1 128:0", MIDI_API_ALSA, true},
    {"UM-4:UM-4 MIDI 1 24:0", "UM-4:UM-4 MIDI 2 28:1", MIDI_API_ALSA, false},
    {"Digitakt 2:In 24:0", "Digitakt 1:In 28:0", MIDI_API_ALSA, false},
    {"TR-8 2", "TR-8 1", MIDI_API_WINDOWS, true},
    {"Port 1 2", "Port 2 2", MIDI_API_WINDOWS, false},
    {"IAC Driver Bus 1", "IAC Driver Bus 2", MIDI_API_OTHER, false},
    {"a2j:TR-8 [24] (playback): In", "a2j:TR-8 [28] (playback): In", MIDI_API_JACK, true},
    {"system:midi_playback_1", "system:midi_playback_2", MIDI_API_JACK, false},
    {"FLUID Synth (812):Synth input port (812:0) 128:0",
     "FLUID Synth (9044):Synth input port (9044:0) 129:0", MIDI_API_ALSA, true},
    {"FLUID Synth (812):Synth input port (812:0) 128:0",
     "FLUID Synth (9044):Synth input port (9044:1) 128:0", MIDI_API_ALSA, false},
    {"Midi-Bridge:FLUID Synth (812):(playback_0) Synth input port (812:0)",
     "Midi-Bridge:FLUID Synth (90):(playback_0) Synth input port (90:0)", MIDI_API_JACK, true},
    {"Client-128:in 128:0", "Client-130:in 130:0", MIDI_API_ALSA, true},
    {"TR-808:In 24:0", "TR-909:In 24:0", MIDI_API_ALSA, false},
    {"Synth (1)", "Synth (2)", MIDI_API_OTHER, false},
};

START_TEST(a_port_is_recognised_under_a_new_number_but_a_second_device_is_not)
{
    const PortName lost = {.text = reconnections[_i].lost, .api = reconnections[_i].api};
    PortNames now = {0};
    ck_assert(wend_port_names_add(&now, reconnections[_i].found, lost.api));
    ck_assert_int_eq(wend_port_names_recognise(&now, &names, &lost) != NULL,
                     reconnections[_i].is_same);
    ck_assert_ptr_null(wend_port_names_recognise(&now, &now, &lost));
    wend_port_names_free(&now);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("names");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_loop_test(tcase, a_port_is_recognised_under_a_new_number_but_a_second_device_is_not,
                        0, COUNT_OF(reconnections));
    tcase_add_test(tcase, any_part_in_any_case_matches);
    tcase_add_test(tcase, a_whole_name_wins);
    tcase_add_loop_test(tcase, a_mirror_is_found_only_by_what_its_original_lacks, 0,
                        COUNT_OF(MIRRORS));
    tcase_add_loop_test(tcase, without_alsa_a_bridges_port_is_no_mirror, 0, COUNT_OF(MIRRORS));
    tcase_add_test(tcase, an_ambiguous_name_lists_only_its_matches);
    tcase_add_test(tcase, no_match_lists_every_port);
    tcase_add_test(tcase, having_no_ports_is_reported);
    tcase_add_test(tcase, an_empty_name_matches_nothing);
    Suite *suite = suite_create("names");
    suite_add_tcase(suite, tcase);
    return suite;
}
