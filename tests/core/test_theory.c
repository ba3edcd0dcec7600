// Scales, spellings, rhythms and the tables of names.
#include "cases.h"

#include "support/process.h"
#include "theory/euclid.h"
#include "theory/general_midi.h"
#include "theory/scale.h"

#include <stdlib.h>

static WendScale *scale_of(const char *text)
{
    WendScale *scale = NULL;
    ck_assert_msg(wend_scale_new(text, &scale, NULL) == WEND_OK, "%s", text);
    return scale;
}

START_TEST(scales_spell_their_notes)
{
    static const char *const cases[][2] = {
        {"C", "C4 D4 E4 F4 G4 A4 B4 C5"},
        {"minor", "C4 D4 Eb4 F4 G4 Ab4 Bb4 C5"},
        {"F major", "F4 G4 A4 Bb4 C5 D5 E5 F5"},
        {"F# major", "F#4 G#4 A#4 B4 C#5 D#5 E#5 F#5"},
        {"Gb major", "Gb4 Ab4 Bb4 Cb5 Db5 Eb5 F5 Gb5"},
        {"D dorian", "D4 E4 F4 G4 A4 B4 C5 D5"},
        {"dorian", "C4 D4 Eb4 F4 G4 A4 Bb4 C5"},
        {"g♯ Harmonic_Minor", "G#4 A#4 B4 C#5 D#5 E5 F##5 G#5"},
        {"B♭-lydian", "Bb4 C5 D5 E5 F5 G5 A5 Bb5"},
        {"bb MINOR", "Bb4 C5 Db5 Eb5 F5 Gb5 Ab5 Bb5"},
        {"E flat major", "Eb4 F4 G4 Ab4 Bb4 C5 D5 Eb5"},
        {"A minor pentatonic", "A4 C5 D5 E5 G5 A5"},
        {"A blues", "A4 C5 D5 Eb5 E5 G5 A5"},
        {"E 0 3 7", "E4 G4 B4 E5"},
        {"0, 4, 7, 12", "C4 E4 G4 C5"},
        {"F 0 2 4 5 7 9 11", "F4 G4 A4 Bb4 C5 D5 E5 F5"},
        {"C 0 7 14", "C4 G4 D5 C6"},
        {"C 0", "C4 C5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendScale *scale = scale_of(cases[i][0]);
        char names[256];
        char *end = names;
        for (int32_t step = 0; step <= wend_scale_length(scale); step++) {
            *end++ = ' ';
            wend_scale_key(scale, step, 4, end);
            end += strlen(end);
        }
        ck_assert_str_eq(names + 1, cases[i][1]);
        wend_scale_free(scale);
    }
}
END_TEST

START_TEST(steps_wrap_and_fold_onto_the_keys)
{
    static const struct {
        const char *scale;
        int32_t step, octave, key;
        const char *name;
    } cases[] = {
        {"C", 0, 4, 60, "C4"},          {"C", -1, 4, 59, "B3"},
        {"C", -8, 4, 47, "B2"},         {"Cb", 0, 4, 59, "Cb4"},
        {"B#", 0, 4, 72, "B#4"},        {"C", 0, -1, 0, "C-1"},
        {"Cb", 1, -1, 1, "Db-1"},       {"C", -1, -1, 11, "B-1"},
        {"C", 4, 9, 127, "G9"},         {"C", 5, 9, 117, "A8"},
        {"C", INT32_MAX, 4, 122, "D9"}, {"C", INT32_MIN, 4, 9, "A-1"},
        {"C", 0, INT32_MAX, 120, "C9"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendScale *scale = scale_of(cases[i].scale);
        char name[WEND_NOTE_NAME_SIZE];
        ck_assert_int_eq(wend_scale_key(scale, cases[i].step, cases[i].octave, name), cases[i].key);
        ck_assert_str_eq(name, cases[i].name);
        wend_scale_free(scale);
    }
}
END_TEST

static int32_t key_of_name(const char *name)
{
    static const char keys[] = "C D EF G A B";
    int32_t key = (int32_t)(strchr(keys, *name++) - keys);
    for (; *name == '#' || *name == 'b'; name++) {
        key += *name == '#' ? 1 : -1;
    }
    return key + 12 * (1 + (int32_t)strtol(name, NULL, 10));
}

START_TEST(every_scale_rises_and_its_names_are_its_keys)
{
    static const char *const roots[] = {"C", "F#", "Bb", "Cb", "B#", "Fbb", "B##"};
    for (size_t i = 0; wend_scale_name(i / COUNT_OF(roots)); i++) {
        char text[100];
        snprintf(text, sizeof text, "%s %s", roots[i % COUNT_OF(roots)],
                 wend_scale_name(i / COUNT_OF(roots))->name);
        WendScale *scale = scale_of(text);
        const int32_t length = wend_scale_length(scale);
        bool right = strcmp(scale->name, text) == 0;
        for (int32_t step = -length; step < length; step++) {
            char name[WEND_NOTE_NAME_SIZE];
            const int32_t key = wend_scale_key(scale, step, 4, name);
            right &= key == key_of_name(name) && key < wend_scale_key(scale, step + 1, 4, NULL) &&
                     key + 12 == wend_scale_key(scale, step + length, 4, NULL);
        }
        ck_assert_msg(right, "%s", text);
        wend_scale_free(scale);
    }
}
END_TEST

START_TEST(a_scale_has_the_signature_that_fits)
{
    static const struct {
        const char *scale;
        WendSignature signature;
    } cases[] = {
        {"C major", {0, false}},         {"F major", {-1, false}},
        {"C# major", {7, false}},        {"Cb major", {-7, false}},
        {"G# major", {-4, false}},       {"A minor", {0, true}},
        {"Eb minor", {-6, true}},        {"D dorian", {0, true}},
        {"F lydian", {0, false}},        {"D mixolydian", {1, false}},
        {"E harmonic minor", {1, true}}, {"G minor pentatonic", {-2, true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendScale *scale = scale_of(cases[i].scale);
        const WendSignature signature = wend_scale_signature(scale);
        ck_assert_msg(signature.sharps == cases[i].signature.sharps &&
                          signature.minor == cases[i].signature.minor,
                      "%s", cases[i].scale);
        wend_scale_free(scale);
    }
}
END_TEST

START_TEST(bad_scales_say_what_to_write)
{
    static const char *const cases[][2] = {
        {"D dorain", "<scale>:1:3: unknown scale 'dorain'; did you mean 'dorian'?"},
        {"C4 major", "no octave"},
        {"H major", "unknown scale"},
        {"", "missing"},
        {"C 2 4", "start at 0"},
        {"C 0 4 4", "<scale>:1:7:"},
        {"C 0 1.5", "whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendDiagnostics *diagnostics = wend_diagnostics_new();
        WendScale *scale = NULL;
        ck_assert_int_eq(wend_scale_new(cases[i][0], &scale, diagnostics), WEND_ERROR_INPUT);
        ck_assert_ptr_null(scale);
        assert_contains(wend_diagnostics_get(diagnostics, 0)->text, cases[i][1]);
        wend_diagnostics_free(diagnostics);
    }
}
END_TEST

START_TEST(euclid_gives_the_known_rhythms)
{
    static const char *const rhythms[] = {
        "....",
        "xxxx",
        "x...",
        "x.x",
        "x.x..",
        "x.xx",
        "x.x.x",
        "x.x.x..",
        "x..x..x.",
        "x.x.x.x",
        "x.xx.xx",
        "x.xx.xx.",
        "x.xxxxxx",
        "x.x.x.x..",
        "x..x.x..x.x.",
        "x.xx.x.xx.x.",
        "x..x..x..x..x...",
        "x..x.x.x..x.x.x.",
    };
    for (size_t i = 0; i < COUNT_OF(rhythms); i++) {
        char rhythm[32] = {0};
        wend_euclid(count_of(rhythms[i], "x"), strlen(rhythms[i]), rhythm);
        ck_assert_str_eq(rhythm, rhythms[i]);
    }
}
END_TEST

// Any stretch of the loop has its share of the hits, to within one.
START_TEST(euclid_is_always_even)
{
    int uneven = 0;
    for (int slots = 1; slots <= 40; slots++) {
        for (int hits = 0; hits <= slots; hits++) {
            char *rhythm = malloc((size_t)slots);
            wend_euclid((size_t)hits, (size_t)slots, rhythm);
            for (int start = 0; start < slots; start++) {
                for (int length = 1, seen = 0; length <= slots; length++) {
                    seen += rhythm[(start + length - 1) % slots] == 'x';
                    uneven += abs(seen * slots - hits * length) >= slots;
                }
            }
            free(rhythm);
        }
    }
    ck_assert_int_eq(uneven, 0);
}
END_TEST

static int32_t look_up(int32_t (*find)(Nearest *), const char *name, size_t length)
{
    Nearest nearest = wend_nearest(name, length);
    return find(&nearest);
}

static void check_entry(int32_t (*find)(Nearest *), const WendName *entry, int32_t number)
{
    ck_assert_msg(look_up(find, entry->name, strlen(entry->name)) == number, "%s", entry->name);
    for (const char *alias = entry->aliases; *alias; alias += strspn(alias, ", ")) {
        const size_t length = strcspn(alias, ",");
        ck_assert_msg(look_up(find, alias, length) == number, "%.*s", (int)length, alias);
        alias += length;
    }
}

START_TEST(every_name_finds_its_own_entry)
{
    for (int32_t i = 0; wend_scale_name((size_t)i); i++) {
        check_entry(wend_scale_find, wend_scale_name((size_t)i), i);
        wend_scale_free(scale_of(wend_scale_name((size_t)i)->name)); // not taken for a root
    }
    for (int32_t i = 1; i <= 128; i++) {
        check_entry(wend_instrument_find, wend_instrument_name(i), i);
    }
    for (int32_t key = 35; key <= 81; key++) {
        check_entry(wend_drum_find, wend_drum_name(key), key);
    }
    ck_assert(!wend_instrument_name(0) && !wend_instrument_name(129) && !wend_instrument_name(-1));
    ck_assert(!wend_drum_name(34) && !wend_drum_name(82));
}
END_TEST

START_TEST(names_have_their_general_midi_numbers)
{
    static const struct {
        const char *name;
        int32_t number;
    } instruments[] = {{"piano", 1},         {"Vibraphone", 12}, {"muted guitar", 29},
                       {"synth_bass_1", 39}, {"violin", 41},     {"trumpet", 57},
                       {"flute", 74},        {"square", 81},     {"warm pad", 90},
                       {"sitar", 105},       {"gunshot", 128}},
      drums[] = {{"kick", 36},          {"snare", 38},      {"clap", 39},
                 {"closed hi-hat", 42}, {"open hihat", 46}, {"crash", 49},
                 {"ride", 51},          {"cowbell", 56},    {"open triangle", 81}};
    for (size_t i = 0; i < COUNT_OF(instruments); i++) {
        const char *name = instruments[i].name;
        ck_assert_int_eq(look_up(wend_instrument_find, name, strlen(name)), instruments[i].number);
    }
    for (size_t i = 0; i < COUNT_OF(drums); i++) {
        const char *name = drums[i].name;
        ck_assert_int_eq(look_up(wend_drum_find, name, strlen(name)), drums[i].number);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("theory", scales_spell_their_notes, steps_wrap_and_fold_onto_the_keys,
                    every_scale_rises_and_its_names_are_its_keys,
                    a_scale_has_the_signature_that_fits, bad_scales_say_what_to_write,
                    euclid_gives_the_known_rhythms, euclid_is_always_even,
                    every_name_finds_its_own_entry, names_have_their_general_midi_numbers);
}
