// `tune` clips in songs: their chords, their band, their energy, and the songs written from them.
// The composer's own rules are tested in tests/compose.
#include "cases.h"
#include "load/keys.h"

#include <wend/compose.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENERGY "params: {e: {start: 0.5, range: 0..1}}\n"
#define BAND(style)                                                                       \
    "tracks:\n  bass: {tune: " style ", part: bass}\n  m: {tune: " style ", energy: e}\n" \
    "  keys: {tune: " style ", part: chords}\n  kit: {tune: " style ", part: drums}\n"

// The notes of a track, or with null of all, that start from one beat up to another.
static char *notes_between(const Take *take, const char *track, double from, double to)
{
    const size_t size = 64 * take->count + 1;
    char *text = calloc(size, 1);
    size_t length = 0;
    for (const WendEvent *event = take->events; event < take->events + take->count; event++) {
        if (event->type == WEND_EVENT_NOTE && event->beat >= from && event->beat < to &&
            (!track || strcmp(event->track_name, track) == 0)) {
            length +=
                (size_t)snprintf(text + length, size - length, "%s%g:%d+%.3f ", event->track_name,
                                 event->beat - from, event->note.key, event->note.beats);
        }
    }
    return text;
}

static bool same_and_free(char *a, char *b)
{
    ck_assert(*a || *b);
    const bool same = strcmp(a, b) == 0;
    free(a);
    free(b);
    return same;
}

static bool same_between(const Take *a, const Take *b, const char *track, double from, double to)
{
    return same_and_free(notes_between(a, track, from, to), notes_between(b, track, from, to));
}

// The share of a track's notes on multiples of `every` beats that are tones of the last chord
// event.
static double share_in_chord(const Take *take, const char *track, int every)
{
    WendChord chord = {0};
    int notes = 0;
    int tones = 0;
    for (const WendEvent *event = take->events; event < take->events + take->count; event++) {
        chord = event->type == WEND_EVENT_CHORD ? event->chord : chord;
        if (event->type == WEND_EVENT_NOTE && strcmp(event->track_name, track) == 0 &&
            event->tick % ((int64_t)every * WEND_TICKS_PER_BEAT) == 0) {
            notes++;
            for (int i = 0; i < (int)chord.tone_count; i++) {
                tones += chord.tones[i] == event->note.key % 12;
            }
        }
    }
    ck_assert_int_gt(notes, 15);
    return (double)tones / notes;
}

START_TEST(every_part_fits_the_chords_that_are_reported)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"chords: auto\n", ""},
        {"scale: A minor\nchords: Am F Dm E\n", ""},
        {"", "8 chord Ab\n40 chord E7\n90 chord off\n100 scale F# dorian"},
        {"sections: {a: {bars: 6, chords: I bVI iv}, b: {bars: 8, scale: D minor}}\n"
         "form: a b loop\n",
         ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char song[1024];
        snprintf(song, sizeof song,
                 "%s" ENERGY BAND("march") "  other: {tune: folk}\n"
                                           "  pad: {steps: 0+1+2, follow: tones}\n",
                 cases[i][0]);
        Take take = perform(song, cases[i][1], 256);
        check_well_formed(&take);
        ck_assert_double_gt(share_in_chord(&take, "m", 4), 0.75);
        ck_assert_double_gt(share_in_chord(&take, "other", 4), 0.75);
        ck_assert_double_eq(share_in_chord(&take, "bass", 4), 1);
        ck_assert_double_eq(share_in_chord(&take, "keys", 1), 1);
        ck_assert_double_eq(share_in_chord(&take, "pad", 1), 1);
        take_free(&take);
    }
}
END_TEST

START_TEST(a_tune_comes_back_as_often_as_it_repeats)
{
    static const struct {
        const char *song;
        bool second, third; // is the first again
    } cases[] = {
        {TRACK("tune: folk"), false, false},
        {TRACK("tune: folk, repeats: 2"), true, false},
        {TRACK("tune: folk, repeats: forever"), true, true},
        {"sections: {a: {bars: 16}}\nform: a a a\n" TRACK("tune: folk"), false, false},
        {"sections: {a: {bars: 16}}\nform: a a a\n" TRACK("tune: folk, repeats: forever"), true,
         true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Take take = perform(cases[i].song, "", 200);
        for (int pass = 1; pass <= 2; pass++) {
            const bool same = same_and_free(notes_between(&take, "m", 0, 64),
                                            notes_between(&take, "m", 64 * pass, 64 * pass + 64));
            ck_assert_msg(same == (pass == 1 ? cases[i].second : cases[i].third), "%s",
                          cases[i].song);
        }
        take_free(&take);
    }
}
END_TEST

START_TEST(energy_changes_at_the_next_bar_for_the_whole_band)
{
    static const char song[] = ENERGY BAND("pop");
    Take usual = perform(song, "", 32);
    Take wild = perform(song, "0 set e 1", 32);
    Take changed = perform(song, "4.5 set e 1\n5 chord off\n6 tempo 120", 32);
    ck_assert(same_between(&changed, &usual, NULL, 0, 8));
    ck_assert(same_between(&changed, &wild, NULL, 8, 32));
    ck_assert(!same_between(&usual, &wild, "m", 4, 8));
    ck_assert(!same_between(&usual, &wild, "kit", 8, 16));
    take_free(&usual);
    take_free(&wild);
    take_free(&changed);
}
END_TEST

START_TEST(a_chord_command_keeps_the_rhythm_and_off_brings_the_tune_back)
{
    Take plain = perform(TRACK("tune: reel"), "", 64);
    Take overruled = perform(TRACK("tune: reel"), "5 chord Dm\n32 chord off", 64);
    ck_assert_str_eq(take_show(&plain, "note {beat}"), take_show(&overruled, "note {beat}"));
    ck_assert(!same_between(&plain, &overruled, "m", 5, 32));
    ck_assert(same_between(&plain, &overruled, "m", 32, 64));
    take_free(&plain);
    take_free(&overruled);
}
END_TEST

START_TEST(a_seek_finds_the_same_notes)
{
    Take played = perform(ENERGY BAND("chip"), "", 340);
    Take sought = perform(ENERGY BAND("chip"), "1 seek 301", 40);
    ck_assert(same_and_free(notes_between(&played, NULL, 301.5, 330),
                            notes_between(&sought, NULL, 1.5, 30)));
    take_free(&played);
    take_free(&sought);
}
END_TEST

START_TEST(themes_cues_charts_and_paths)
{
    static const Case cases[] = {
        {TRACK("tune: jig, theme: 0 4# . (2 5)"), "", 4, NOTES, "0:C4 1:G#4 3:E4 3.5:A4"},
        {"chords: E\nscale: A minor\n" TRACK("tune: folk, theme: 6 6# 4 _"), "", 4, NAMES,
         "G#5 G#5 E5"},
        {TRACK("tune: folk, theme: 0 1 2 3"), "0 transpose m 2", 4, NAMES, "E4 F4 G4 A4"},
        {TRACK("tune: folk, theme: 0 1 2 3"), "2 steps m 7", 4, NAMES, "C4 D4 C5 C5"},
        {"cues: {c: {tune: march, phrase: 1 bar, form: A, theme: 0 2 4 7}}\n" STEPS("."), "1 cue c",
         16, NOTES, "1:C4 2:E4 3:G4 4:C5"},
        {TRACK("tune: folk, theme: 0 8 -1 3, chart: {preview: 1 beat}"), "", 3, "chart {lane}",
         "1 6 3"},
        {TRACK("tune: folk, theme: 0 8 -1 3, range: -1..8, chart: {preview: 1 beat}"), "", 3,
         "chart {lane}", "9 0 4"},
    };
    check_cases(ALL(cases));

    Take one =
        perform("paths: {p: {from: a, to: b, length: 8}}\n" TRACK("walk: true"), "0 go b", 9);
    Take two =
        perform("paths: {q: {from: a, to: c, length: 3}, p: {from: a, to: b, length: 8}}\n" TRACK(
                    "walk: true"),
                "0 go b", 9);
    ck_assert_uint_eq(check_well_formed(&one), 8);
    ck_assert(same_between(&one, &two, "m", 0, 9));
    take_free(&one);
    take_free(&two);
}
END_TEST

static Take perform_song(WendSong *song, uint32_t repeats)
{
    WendEngine *engine = NULL;
    const WendEngineOptions options = {.size = sizeof options, .repeats = repeats};
    ck_assert_int_eq(wend_engine_new(song, &options, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return take_all(engine, 0.5);
}

START_TEST(a_composed_song_plays_the_notes_of_its_tune)
{
    static const char *const scales[] = {NULL,         "F# minor",    "Eb minor pentatonic",
                                         "D phrygian", "C chromatic", "A 0 1 6"};
    for (size_t i = 0; wend_style_name(i / COUNT_OF(scales)); i++) {
        const char *style = wend_style_name(i / COUNT_OF(scales));
        char seed[24];
        snprintf(seed, sizeof seed, "%zu", i);
        const WendSongOptions options = {.size = sizeof options,
                                         .scale = scales[i % COUNT_OF(scales)],
                                         .seed = seed,
                                         .theme = i % 4 ? NULL : "4 (2 3b) . 1 _ _"};
        WendSong *tune = NULL;
        char *text = NULL;
        ck_assert_int_eq(wend_song_load_tune(style, &options, &tune, NULL), WEND_OK);
        ck_assert_int_eq(wend_compose_memory(style, &options, &text, NULL), WEND_OK);
        Take played = perform_song(tune, 1);
        Take written = perform_song(song_of(text), 0);
        const char *const views[] = {"note/melody {beat}:{key}", "note/bass {beat}:{key}",
                                     "note/chords {beat}:{key}", "end {beat}"};
        for (size_t view = 0; view < COUNT_OF(views); view++) {
            ck_assert_msg(
                !strcmp(take_show(&played, views[view]), take_show(&written, views[view])),
                "%s %s: %s", style, seed, views[view]);
        }
        ck_assert_uint_eq(check_well_formed(&played), check_well_formed(&written));
        take_free(&played);
        take_free(&written);
        wend_free(text);
    }
}
END_TEST

START_TEST(an_editor_is_offered_every_style)
{
    for (size_t i = 0; wend_style_name(i) || wend_keys[KEY_TUNE].words[i]; i++) {
        ck_assert_pstr_eq(wend_keys[KEY_TUNE].words[i], wend_style_name(i));
        ck_assert_ptr_nonnull(wend_style_summary(i));
    }
}
END_TEST

START_TEST(mistakes_are_shown_at_their_column)
{
    static const Fault faults[] = {
        {TRACK("tune: ^walz"), "waltz"},
        {TRACK("tune: jig, part: ^base"), "bass"},
        {TRACK("tune: jig, range: ^0..1"), "at least three steps"},
        {TRACK("tune: jig, range: ^9..0"), "at least three steps"},
        {TRACK("tune: jig, range: ^7"), "as in -3..9"},
        {TRACK("tune: jig, phrase: 1 bar, theme: ^0 1 2 3 4"),
         "lasts 5 beats, and its phrase only 4"},
        {TRACK("tune: jig, theme: ^0+2"), "not chords"},
        {TRACK("tune: jig, theme: ^C4 D4"), "not note names"},
        {TRACK("tune: jig, theme: ^. ."), "needs a note"},
        {TRACK("tune: jig, form: A B ^2"), "a letter for each phrase"},
        {TRACK("tune: jig, phrase: 64 bars, form: ^A B A"), "bars or"},
        {TRACK("tune: jig, phrase: ^1/16"), "at least a beat"},
        {TRACK("tune: jig, energy: ^2"), "energy"},
        {TRACK("tune: jig, ^energy: {between: 0..1}"), "follows a param"},
        {TRACK("choose: 0 1, repeats: ^forever"), "mutate: 0"},
        {TRACK("clips: {a: {tune: pop}, ^b: {tune: pop, part: drums}}"), "a track each"},
        {"paths: {^p: {from: a, to: b}}\n" TRACK("walk: true"), "length: 8"},
        {"paths: {p: {from: a, to: b, steps: 0, ^length: 2}}\n" TRACK("walk: true"), "not both"},
    };
    check_refused_songs(ALL(faults));
    static const Fault warnings[] = {
        {TRACK("tune: jig, ^follow: chords"), "does nothing with tune"},
        {TRACK("tune: lullaby, part: ^drums"), "has no drums"},
        {TRACK("tune: pop, part: bass, ^range: 0..4"), "shapes the melody"},
        {TRACK("steps: 0, ^theme: 0 1"), "does nothing with steps"},
    };
    check_warnings(ALL(warnings));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "tune_clips", every_part_fits_the_chords_that_are_reported,
        a_tune_comes_back_as_often_as_it_repeats, energy_changes_at_the_next_bar_for_the_whole_band,
        a_chord_command_keeps_the_rhythm_and_off_brings_the_tune_back, a_seek_finds_the_same_notes,
        an_editor_is_offered_every_style, themes_cues_charts_and_paths,
        a_composed_song_plays_the_notes_of_its_tune, mistakes_are_shown_at_their_column);
}
