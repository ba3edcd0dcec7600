// What wend_song_check() works out from a song's conditions.
#include "cases.h"

#define PARAMS "params: {x: false, n: {start: 1, range: 1..5}, mode: [calm, fight]}\n"
#define BAND(track) PARAMS "tracks: {drone: {steps: 0}, " track "}\n"

START_TEST(what_can_never_play_is_named)
{
    static const Fault faults[] = {
        {BAND("^a: {steps: 0, when: n > 3 and n < 2}"),
         "a can never play: 'n > 3 and n < 2' never holds"},
        {BAND("a: {steps: 0}") "cues: {c: {steps: 0, clips: {p: {}, ^q: {when: x and not x}}}}",
         "q can never play"},
        {BAND("^a: {steps: 0, when: x and not x}"), "never holds"},
        {BAND("^a: {steps: 0, when: mode != calm and mode != fight}"), "never holds"},
        {BAND("^a: {steps: 0, when: level > 1 and level < 2}"), "never holds"},
        {BAND("a: {when: x, steps: 0, clips: {p: {}, ^q: {when: not x}}}"),
         "while its track's 'x' does"},
        {BAND("a: {steps: 0, clips: {p: {}, ^q: {weight: 0}}}"), "its weight is 0"},
        {BAND("^a: {steps: 0, silence: 1}"), "its silence is 1"},
        {BAND("") "sections: {a: {when: n >= 2}, ^b: {when: n == 4}, c: {}}",
         "a section before it holds"},
        {BAND("") "sections: {a: {}, ^b: {when: x}}", "a section before it holds"},
        {BAND("") "sections: {a: {when: x}, b: {when: not x}, ^c: {}}",
         "a section before it holds"},
        {BAND("") "sections: {^a: {when: n > 5}, b: {}}", "'n > 5' never holds"},
        {BAND("") "cues: {^c: {steps: 0, trigger: n == 7}}", "never holds"},
        {BAND("") "cues: {^c: {steps: 0, trigger: n >= 1}}", "never turns true"},
        {BAND("") "cues: {c: {steps: 0 0 0 0 0}}\nmix: {bars: [1, 8], lead_in: ^c}",
         "lasts 5 beats"},
        {BAND("a: {steps: 0, pick: ^mix}"), "the song has no mix"},
    };
    check_warnings(ALL(faults));
}
END_TEST

START_TEST(a_state_of_silence_is_described)
{
    static const Fault faults[] = {
        {PARAMS "tracks: {^a: {steps: 0, when: not x}}", "the whole song is silent when x is true"},
        {PARAMS "tracks: {^a: {steps: 0, when: x}, b: {steps: 0, when: mode == calm}}",
         "silent when x is false and mode is fight"},
        {PARAMS "tracks: {^a: {steps: 0, clips: {p: {when: n in 1..2}, q: {when: n in 4..5}}}}",
         "silent when n is 3"},
        {PARAMS "sections: {a: {when: x}, b: {}}\ntracks: {^a: {steps: 0, when: section == a}}",
         "silent when section is b and x is false"},
        {"form: a b\nsections: {a: {bars: 1}, b: {bars: 1}}\n"
         "tracks: {^m: {steps: 0 _, rate: 1 bar, when: section == a}}",
         "silent when section is b, once any notes held from before have ended"},
    };
    check_warnings(ALL(faults));
}
END_TEST

START_TEST(a_song_that_plays_as_written_gets_no_warning)
{
    static const char *const songs[] = {
        PARAMS "tracks: {a: {steps: 0, when: n < 3}, b: {steps: 0, when: n >= 3}}",
        "tracks: {a: {steps: 0, channel: 1, instrument: 5}, b: {steps: 2, channel: 1, "
        "instrument: 9}}",
        PARAMS "tracks: {a: {steps: 0, when: level <= 1}, b: {steps: 0, when: level >= 2}}",
        PARAMS "sections: {a: {when: x}, b: {}}\ntracks: {a: {steps: 0, when: x}, b: {steps: 0, "
               "when: section == b}}",
        BAND("a: {steps: 0, when: n > level}") "sections: {intro: {bars: 1}, b: {when: x}, c: "
                                               "{when: n > 9}}",
    };
    for (size_t i = 0; i < COUNT_OF(songs); i++) {
        WendDiagnostics *diagnostics = wend_diagnostics_new();
        WendSong *song = song_of(songs[i]);
        ck_assert_int_eq(wend_song_check(song, diagnostics), WEND_OK);
        const WendDiagnostic *warning = wend_diagnostics_get(diagnostics, 0);
        ck_assert_msg(!warning, "%s", warning ? warning->text : "");
        wend_song_release(song);
        wend_diagnostics_free(diagnostics);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("warnings", what_can_never_play_is_named, a_state_of_silence_is_described,
                    a_song_that_plays_as_written_gets_no_warning);
}
