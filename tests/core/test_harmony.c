// Chords: their names, how clips follow them, and their events.
#include "base/random.h"
#include "cases.h"
#include "support/process.h"
#include "theory/chord_symbol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHORDS "chord {name}"
#define TIMED_CHORDS "chord {beat}:{name}"
#define OVER(scale, chords, keys) \
    "scale: " scale "\nchords: " chords "\n" TRACK("rate: 1 bar, " keys)
#define TRIAD "steps: 0+2+4, follow: chords"
#define TONES "steps: 0+1+2, follow: tones"

static unsigned classes_of(const ChordSymbol *symbol)
{
    unsigned classes = 1U << (symbol->root.key + symbol->bass.key + 24) % 12;
    for (int tone = 0; tone < 24; tone++) {
        classes |= (symbol->shape >> tone & 1) << (symbol->root.key + tone + 12) % 12;
    }
    return classes;
}

START_TEST(symbols_have_their_tones)
{
    static const char *const cases[][2] = {
        {"C Cmaj CM", "0 4 7"},
        {"Cm Cmin C- Cmi", "0 3 7"},
        {"Cdim C° Co Cm(b5)", "0 3 6"},
        {"Caug C+ C(#5)", "0 4 8"},
        {"C5", "0 7"},
        {"Csus Csus4", "0 5 7"},
        {"Csus2", "0 2 7"},
        {"C6", "0 4 7 9"},
        {"Cm6", "0 3 7 9"},
        {"C6/9 C69 C6add9", "0 4 7 9 14"},
        {"C7 Cdom7", "0 4 7 10"},
        {"Cmaj7 CM7 CΔ CΔ7 Cma7", "0 4 7 11"},
        {"Cm7 C-7 Cmin7", "0 3 7 10"},
        {"CmMaj7 Cm(maj7) CmM7 Cm/maj7", "0 3 7 11"},
        {"Cm7b5 Cø Cø7 Cm7♭5 Cm7-5", "0 3 6 10"},
        {"Cdim7 C°7", "0 3 6 9"},
        {"C7#5 Caug7 C+7 C7+", "0 4 8 10"},
        {"C7sus4 C7sus", "0 5 7 10"},
        {"Cadd9 C(add9) C2", "0 4 7 14"},
        {"Cmadd9 Cm(add9)", "0 3 7 14"},
        {"C9", "0 4 7 10 14"},
        {"Cmaj9", "0 4 7 11 14"},
        {"Cm11", "0 3 7 10 14 17"},
        {"C13", "0 4 7 10 14 21"},
        {"C7b9#11 C7(b9,♯11)", "0 4 7 10 13 18"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (const char *name = cases[i][0]; *name; name += strspn(name, " ")) {
            const size_t length = strcspn(name, " ");
            ChordSymbol symbol;
            char tones[80] = "0";
            ck_assert_msg(wend_chord_symbol_read(&symbol, name, length), "%s", name);
            for (int tone = 1; tone < 24; tone++) {
                if (symbol.shape & CHORD_TONE(tone)) {
                    snprintf(strchr(tones, '\0'), 4, " %d", tone);
                }
            }
            ck_assert_msg(strcmp(tones, cases[i][1]) == 0, "%.*s is %s", (int)length, name, tones);
            name += length;
        }
    }
}
END_TEST

START_TEST(keys_are_named)
{
    static const struct {
        int32_t keys[4];
        size_t count;
        int32_t sharps;
        const char *name;
    } cases[] = {
        {{67, 60, 64}, 3, 0, "C"},        {{64, 67, 72}, 3, 0, "C/E"},
        {{57, 60, 64, 67}, 4, 0, "Am7"},  {{60, 64, 67, 69}, 4, 0, "C6"},
        {{59, 62, 65, 67}, 4, 0, "G7/B"}, {{59, 62, 65, 69}, 4, 0, "Bm7b5"},
        {{62, 67, 69}, 3, 0, "Dsus4"},    {{60, 62, 67}, 3, 0, "Csus2"},
        {{66, 70, 73}, 3, 2, "F#"},       {{66, 70, 73}, 3, -4, "Gb"},
        {{56, 59, 64}, 3, 0, "E/G#"},     {{40, 47, 52}, 3, 0, "E5"},
    };
    char name[WEND_CHORD_NAME_SIZE];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(wend_chord_symbol_of_keys(cases[i].keys, cases[i].count, cases[i].sharps, name));
        ck_assert_str_eq(name, cases[i].name);
    }
    ck_assert(!wend_chord_symbol_of_keys((int32_t[]){48, 60}, 2, 0, name));
}
END_TEST

START_TEST(the_name_of_any_keys_reads_back_as_those_keys)
{
    for (unsigned classes = 1; classes < 1U << 12; classes++) {
        int32_t keys[12];
        size_t count = 0;
        for (int32_t key = 0; key < 12; key++) {
            keys[count] = 60 + key;
            count += classes >> key & 1;
        }
        char name[WEND_CHORD_NAME_SIZE];
        ChordSymbol symbol;
        if (count >= 2 && count <= WEND_MAX_CHORD_TONES) {
            ck_assert(wend_chord_symbol_of_keys(keys, count, (int32_t)classes % 15 - 7, name));
            ck_assert_msg(wend_chord_symbol_read(&symbol, name, strlen(name)), "%s", name);
            ck_assert_msg(classes_of(&symbol) == classes, "%s is not %x", name, classes);
        }
    }
}
END_TEST

START_TEST(slots_hold_and_share)
{
    static const Case cases[] = {
        {OVER("A minor", "Am F _ (C E7)", TRIAD), "", 17, TIMED_CHORDS,
         "0:Am 4:F 12:C 14:E7 16:Am"},
        {OVER("C", "C (_ (F G7(b9))) 5", TRIAD), "", 12, TIMED_CHORDS, "0:C 6:F 7:G7b9 8:Am"},
        {OVER("C", "[C, C, Dm]", TRIAD), "", 12, TIMED_CHORDS, "0:C 8:Dm"},
        {OVER("C", "{steps: C G, every: 3/8}", TRIAD), "", 4, TIMED_CHORDS, "0:C 1.5:G 3:C"},
        {"meter: 7/8\n" OVER("C", "(C G) F", TRIAD), "", 7, TIMED_CHORDS, "0:C 1.75:G 3.5:F"},
        {"swing: 75 at 1/8\nchords: {steps: C G, every: 1/8}\n" TRACK(
             "steps: 0, rate: 1/8, follow: chords"),
         "", 1, TIMED_CHORDS "|" NOTES, "0:C 0:C4 0.75:G 0.75:G4"},
        {"sections: {a: {bars: 1, chords: Dm}, b: {}}\n" STEPS("0"), "", 8, TIMED_CHORDS,
         "0:Dm 4:null"},
        {STEPS("0"), "", 8, CHORDS, ""},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(numerals_count_degrees)
{
    static const Case cases[] = {
        {OVER("C", "I vi ii7 V7 vii° IVmaj7", TRIAD), "", 24, CHORDS, "C Am Dm7 G7 Bdim Fmaj7"},
        {OVER("A minor", "'i VI bVII V #iv iiø'", TRIAD), "", 24, CHORDS, "Am F G E D#m Bm7b5"},
        {OVER("C", "V7/ii V/V iv bII", TRIAD), "", 16, CHORDS, "A7 D Fm Db"},
        {OVER("A blues", "I7 IV7 V7", TRIAD), "", 12, CHORDS, "A7 D7 E7"},
        {OVER("C major pentatonic", "I V vi IV", TONES), "", 16, CHORDS, "C G Am F"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(clips_follow_the_bent_scale)
{
    static const Case cases[] = {
        {OVER("A minor", "E", TRIAD), "", 4, NAMES, "E5 G#5 B5"},
        {OVER("A minor", "E", "steps: -5+1+9, follow: chords"), "", 4, NAMES, "G#4 F5 G#6"},
        {OVER("A minor", "E", "steps: 6"), "", 4, NAMES, "G5"},
        {OVER("C", "Ab C#", TRIAD), "", 8, NAMES, "Ab4 C5 Eb5 C#4 E#4 G#4"},
        {OVER("C", "C7 Cadd9", "steps: -1+3+4, follow: tones"), "", 8, NAMES,
         "Bb3 Bb4 C5 D3 D5 C6"},
        {OVER("C", "C/E D/F# C/Bb G", "steps: 0, follow: bass"), "", 16, NAMES, "E4 F#4 Bb4 G4"},
        {OVER("C major pentatonic", "F 1", TONES), "", 8, NAMES, "F4 A4 C5 D4 G4 A4"},
        {OVER("C whole tone", "C 0", TONES), "", 8, "note {key}", "60 64 67 60 64 68"},
        {OVER("C chromatic", "Ebm", TONES), "", 4, NAMES, "Eb4 Gb4 Bb4"},
        {OVER("C", "-2 9", TRIAD), "", 8, "note {step}", "-2 0 2 9 11 13"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_tuning_keeps_its_own_pitches)
{
    static const Case cases[] = {
        {OVER("A just.scl", "A Am", TONES), "", 8, "note {hz}", "440 550 660 440 519.131 660"},
        {OVER("A just.scl", "IV 4", TONES), "", 8, CHORDS, "D E"},
    };
    scratch_enter();
    file_write("just.scl", "just\n7\n9/8\n5/4\n4/3\n3/2\n5/3\n15/8\n2/1\n");
    check_cases(ALL(cases));
    scratch_leave();
}
END_TEST

START_TEST(chords_follow_a_change_of_scale)
{
    static const Case cases[] = {
        {OVER("C", "C Am F Bb", TRIAD), "0 scale D minor", 16, CHORDS, "Dm Bb Gm C"},
        {OVER("F", "A# C7/E", TRIAD), "0 scale C minor", 8, CHORDS, "Fm Gm7/Bb"},
        {OVER("C", "C Am F G", TRIAD), "0 scale C minor pentatonic", 16, CHORDS, "Cm Ab Fm Gm"},
        {OVER("C", "Am", TRIAD), "1 scale G", 4, TIMED_CHORDS, "0:Am 1:Em"},
        {"chords: C\nsections: {a: {bars: 1, scale: E minor}, b: {scale: G, chords: D}}\n" STEPS(
             "0"),
         "", 8, CHORDS, "Em D"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_close_voicing_moves_least)
{
#define CLOSE ", voicing: close"
    static const Case cases[] = {
        {OVER("C", "C F G C", TRIAD CLOSE), "", 16, NAMES, "C4 E4 G4 C4 F4 A4 B3 D4 G4 C4 E4 G4"},
        {OVER("C", "C F", "steps: (0 1 2 3), follow: tones" CLOSE), "", 8, NAMES,
         "C4 E4 G4 C5 C4 F4 A4 C5"},
        {OVER("C", "C G 700 B", "steps: 0, follow: chords" CLOSE), "", 16, NAMES, "C4 G3 C4 B3"},
        {OVER("C", "C G7", TRIAD CLOSE), "", 8, NAMES, "C4 E4 G4 B3 D4 G4"},
        {OVER("C", "C F", TRIAD CLOSE), "0 steps m 0+4", 8, NAMES, "C4 G4 C4 F4"},
    };
    check_cases(ALL(cases));
}
END_TEST

// Random progressions in all sorts of scale: the right notes, near home, and the same after a seek.
START_TEST(a_voicing_keeps_the_chord_and_follows_from_the_position)
{
    static const char *const scales[] = {"C", "C dorian", "C blues", "C whole tone", "C chromatic"};
    static const char *const chords[] = {"C",   "F#m", "Eb",    "G", "Bdim",
                                         "V/V", "bVI", "Asus4", "E+"};
    for (uint64_t seed = 0; seed < 40; seed++) {
        char song[512];
        int length = snprintf(song, sizeof song, "scale: %s\nchords:", scales[seed % 5]);
        for (uint64_t i = 0; i < 21; i++) {
            length += snprintf(song + length, 9, " %s", chords[wend_hash(seed, i) % 9]);
        }
        snprintf(song + length, 100, "\n" TRACK("rate: 1 bar, " TONES CLOSE));
        Take take = perform(song, "", 200);
        Take sought = perform(song, "0 seek 160", 40);
        unsigned missing = 0;
        for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
            if (event->type == WEND_EVENT_CHORD) {
                ck_assert_uint_eq(missing, 0);
                for (int32_t i = 0; i < 3; i++) {
                    missing |= 1U << event->chord.tones[i];
                }
            } else if (event->type == WEND_EVENT_NOTE) {
                missing &= ~(1U << event->note.key % 12);
                ck_assert_int_le(abs(event->note.key - 64), 11);
            }
        }
        const char *all = take_show(&take, NAMES);
        const char *tail = take_show(&sought, NAMES);
        ck_assert_str_eq(all + strlen(all) - strlen(tail), tail);
        take_free(&take);
        take_free(&sought);
    }
}
END_TEST

START_TEST(composed_chords_cadence_and_differ_by_seed)
{
    static const char *const scales[] = {"C", "C minor", "C minor pentatonic", "C whole tone"};
    static const char *const meters[] = {"4/4", "6/8", "7/8"};
    static const double bars[] = {4, 3, 3.5};
    char last[4][512] = {{0}};
    int repeats = 0;
    for (int seed = 0; seed < 48; seed++) {
        char song[256];
        snprintf(song, sizeof song, "seed: %d\nmeter: %s\n" OVER("%s", "auto", TONES), seed,
                 meters[seed % 3], scales[seed % 4]);
        Take take = perform(song, "", 16 * bars[seed % 3]);
        const char *names = take_show(&take, CHORDS);
        ck_assert_msg(strrchr(names, ' ') && strrchr(names, ' ')[1] == 'C', "%s", names);
        repeats += strcmp(names, last[seed % 4]) == 0;
        snprintf(last[seed % 4], sizeof last[0], "%s", names);
        take_free(&take);
    }
    ck_assert_int_le(repeats, 4);
}
END_TEST

START_TEST(the_command_overrules_the_song)
{
    static const Case cases[] = {
        {OVER("A minor", "Am F", TRIAD), "2 chord E\n9 chord off", 13, TIMED_CHORDS,
         "0:Am 2:E 9:Am 12:F"},
        {OVER("C", "C", TRIAD), "0 chord Am\n1 scale D\n2 seek 40", 4, CHORDS, "Am"},
        {OVER("C", "C", TRIAD), "0 chord V7\n1 scale D\n2 chord 1", 4, CHORDS, "G7 A7 Em"},
        {TRACK(TONES), "1 chord Bb\n2 chord off", 3, CHORDS "|" NAMES,
         "C4 E4 G4 Bb Bb4 D5 F5 null C4 E4 G4"},
        {OVER("C", "C F G", TRIAD), "1 pause\n2 seek 9\n3 chord D", 4, TIMED_CHORDS, "0:C 2:G 3:D"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(mistakes_are_shown_at_their_column)
{
    static const char *const cases[][2] = {
        {"C Gmja7", "1:11: unknown chord 'Gmja7'; did you mean 'Gmaj7'?"},
        {"am", "1:9: unknown chord 'am'; did you mean 'Am'?"},
        {"C/e", "did you mean 'C/E'?"},
        {"H7", "did you mean 'B7'?"},
        {"Iv", "did you mean 'IV'?"},
        {"Dsus3", "did you mean 'Dsus4'?"},
        {"C zebra", "1:11: unknown chord 'zebra'; write a symbol"},
        {"_ C", "1:9: _ holds the chord before it"},
        {"C . G", "1:11: a chord lasts until the next"},
        {"C (F G", "1:11: this ( is never closed"},
        {"C F) G", "1:12: this ) has no ("},
        {"C auto", "1:11: auto stands alone"},
        {"{steps: (C F), every: 1/256}", "shorter than the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        WendSong *song = NULL;
        WendDiagnostics *errors = wend_diagnostics_new();
        snprintf(text, sizeof text, "chords: %s\n" STEPS("0"), cases[i][0]);
        ck_assert(wend_song_load_text(text, strlen(text), "s", NULL, &song, errors) != WEND_OK);
        const char *said = wend_diagnostics_get(errors, 0)->text;
        ck_assert_msg(strstr(said, cases[i][1]), "%s", said);
        wend_diagnostics_free(errors);
    }
}
END_TEST

START_TEST(a_numeral_that_became_a_comment_gets_a_warning)
{
    static const char text[] = "chords: I #iv V\n" STEPS("0");
    WendSong *song = NULL;
    WendDiagnostics *warnings = wend_diagnostics_new();
    ck_assert(wend_song_load_text(text, strlen(text), "s", NULL, &song, warnings) == WEND_OK);
    assert_contains(wend_diagnostics_get(warnings, 0)->text, "# begins a comment");
    wend_diagnostics_free(warnings);
    wend_song_release(song);
}
END_TEST

START_TEST(an_option_moves_the_chords_from_their_written_scale)
{
    static const char text[] = OVER("C", "C Am F Bb", TRIAD);
    const WendSongOptions options = {.size = sizeof options, .scale = "D minor"};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert(wend_song_load_text(text, strlen(text), "s", &options, &song, NULL) == WEND_OK);
    ck_assert(wend_engine_new(song, NULL, &engine, NULL) == WEND_OK);
    wend_song_release(song);
    schedule(engine, "16 stop");
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_show(&take, CHORDS), "Dm Bb Gm C");
    take_free(&take);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "harmony", symbols_have_their_tones, keys_are_named,
        the_name_of_any_keys_reads_back_as_those_keys, slots_hold_and_share, numerals_count_degrees,
        clips_follow_the_bent_scale, a_tuning_keeps_its_own_pitches,
        chords_follow_a_change_of_scale, a_close_voicing_moves_least,
        a_voicing_keeps_the_chord_and_follows_from_the_position,
        composed_chords_cadence_and_differ_by_seed, the_command_overrules_the_song,
        mistakes_are_shown_at_their_column, a_numeral_that_became_a_comment_gets_a_warning,
        an_option_moves_the_chords_from_their_written_scale);
}
