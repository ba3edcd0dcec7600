// Songs that load: their forms, their options, and what they say of themselves.
#include "cases.h"

#include "support/process.h"

START_TEST(yaml_and_json_in_all_their_forms)
{
    static const Case cases[] = {
        {"tracks:\n  m:\n    steps: 0, 1# 2 # a comment\n", "", 3, NAMES, "C4 D#4 E4"},
        {"\uFEFFtempo: 60\r\ntracks:\r\n  m:\r\n    steps: 0 1\r\n", "", 2, NAMES, "C4 D4"},
        {"tracks:\n  m:\n    steps: |\n      0 1 |\n      2 3\n", "", 4, NAMES, "C4 D4 E4 F4"},
        {"tracks:\n  m:\n    steps:\n      - 0\n      - C#4\n      - -1\n", "", 3, NAMES,
         "C4 C#4 B3"},
        {"{\"wend\":1,\"scale\":\"D minor\",\"tracks\":{\"m\":{\"steps\":[0,\".\",2]}}}", "", 3,
         NAMES, "D4 F4"},
        {"{\n\t\"tracks\": {\n\t\t\"m\": {\"steps\": \"3\\u266f\"}\n\t}\n}\n", "", 1, NAMES, "F#4"},
        {"---\n" STEPS("0") "...\n", "", 1, NAMES, "C4"},
        {"tracks: {on: {steps: 0}, 1: {steps: 1}, é: {steps: 2}}\n", "", 1, "note {track}",
         "on 1 é"},
        {"tracks: {a: {steps: &tune 0 1}, b: {steps: *tune, octave: 2}}\n", "", 2, NAMES,
         "C4 C2 D4 D2"},
        {"tracks:\n  a: &a {steps: 0, octave: 2}\n  b: {octave: 3, <<: *a}\n", "", 1, NAMES,
         "C2 C3"},
        {"tracks:\n  a: &a {steps: 0}\n  b: &b {steps: 1, octave: 2}\n  c: {<<: [*a, *b]}\n", "", 1,
         "note/c {name}", "C2"},
    };
    check_cases(ALL(cases));
}
END_TEST

START_TEST(a_song_has_defaults)
{
    WendSong *song = song_of(STEPS("0"));
    const WendSongInfo *info = wend_song_info(song);
    ck_assert_str_eq(info->title, "");
    ck_assert_str_eq(info->scale, "C major");
    ck_assert(!info->soundfont && info->tempo == 120 && info->seed == 0 && !info->seed_was_drawn);
    ck_assert(info->meter_count == 4 && info->meter_unit == 4 && info->track_count == 1);
    const WendTrackInfo *track = info->tracks[0];
    ck_assert(track->channel == 1 && track->instrument == 0 && !track->has_pan);
    ck_assert(!track->drums && !track->walks);
    wend_song_release(song);
}
END_TEST

START_TEST(a_song_describes_itself)
{
    WendSong *song = song_of("title: Night walk\ntempo: 92.5\nmeter: 6/8\nscale: f# dorian\n"
                             "seed: 18446744073709551615\n"
                             "paths: {p: {from: a, to: b, steps: 0}}\n"
                             "tracks:\n"
                             "  lead: {walk: true, instrument: vibraphone, pan: -0.5}\n"
                             "  kit: {drums: {kick: x}}\n"
                             "  bass: {steps: 0, channel: 1, instrument: 39}\n"
                             "  toms: {steps: A2, channel: 10}\n");
    const WendSongInfo *info = wend_song_info(song);
    const WendTrackInfo *const *tracks = info->tracks;
    ck_assert_str_eq(info->title, "Night walk");
    ck_assert_str_eq(info->scale, "F# dorian");
    ck_assert(info->tempo == 92.5 && info->meter_count == 6 && info->meter_unit == 8);
    ck_assert(info->seed == UINT64_MAX && info->place_count == 2 && info->path_count == 1);
    ck_assert_str_eq(tracks[0]->name, "lead");
    ck_assert(tracks[0]->channel == 2 && tracks[0]->instrument == 12 && tracks[0]->walks);
    ck_assert(tracks[0]->has_pan && tracks[0]->pan == -0.5);
    ck_assert(tracks[1]->channel == 10 && tracks[1]->drums);
    ck_assert(tracks[2]->channel == 1 && tracks[2]->instrument == 39);
    ck_assert(tracks[3]->drums);
    wend_song_release(song);
}
END_TEST

START_TEST(free_channels_pass_over_the_drums)
{
    static const Case cases[] = {
        {"tracks: {a: &t {steps: 0}, b: *t, c: *t, d: *t, e: *t, f: *t, g: *t, h: *t, i: *t,\n"
         "         j: *t, k: *t, l: *t, m: *t, n: *t, o: *t, p: *t}\n",
         "", 1, "note {channel}", "1 2 3 4 5 6 7 8 9 11 12 13 14 15 16 1"},
    };
    check_cases(ALL(cases));
}
END_TEST

static Take play_once(WendSong *song)
{
    WendEngine *engine = NULL;
    const WendEngineOptions once = {.size = sizeof once, .repeats = 1};
    ck_assert_int_eq(wend_engine_new(song, &once, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return take_all(engine, 1);
}

START_TEST(options_replace_the_songs_values_but_not_the_drums)
{
    static const char text[] = "tempo: 200\nscale: E minor\n"
                               "tracks: {m: {steps: 0 1, octave: 6}, kit: {drums: {kick: x...}}}";
    const WendSongOptions options = {.size = sizeof options,
                                     .scale = "D dorian",
                                     .tempo = "60",
                                     .seed = "7",
                                     .octave = "3",
                                     .direction = "reverse",
                                     .rate = "1/8",
                                     .instrument = "flute",
                                     .channel = "5"};
    WendSong *song = NULL;
    ck_assert_int_eq(wend_song_load_text(text, strlen(text), NULL, &options, &song, NULL), WEND_OK);
    ck_assert_uint_eq(wend_song_info(song)->seed, 7);
    ck_assert_int_eq(wend_song_info(song)->tracks[0]->instrument, 74);
    Take take = play_once(song);
    ck_assert_str_eq(take_show(&take, "note {seconds}:{name}/{channel}"),
                     "0:E3/5 0:C2/10 0.5:D3/5");
    take_free(&take);
}
END_TEST

START_TEST(bare_steps_are_a_track_named_melody)
{
    // An older caller's struct ends sooner, and what lies beyond it is not read.
    const WendSongOptions options = {
        .size = offsetof(WendSongOptions, tempo), .scale = "F", .tempo = "wrong"};
    WendSong *song = NULL;
    ck_assert_int_eq(wend_song_load_steps("-1, 3", &options, &song, NULL), WEND_OK);
    Take take = play_once(song);
    ck_assert_str_eq(take_show(&take, "note {track}/{clip}:{name}|end {beat}"),
                     "melody/melody:E4 melody/melody:Bb4 2");
    take_free(&take);
}
END_TEST

START_TEST(a_random_seed_is_drawn_anew)
{
    WendSong *songs[3];
    uint64_t seeds[3];
    for (size_t i = 0; i < COUNT_OF(songs); i++) {
        songs[i] = song_of("seed: random\n" STEPS("0"));
        seeds[i] = wend_song_info(songs[i])->seed;
        ck_assert(wend_song_info(songs[i])->seed_was_drawn);
    }
    ck_assert(seeds[0] != seeds[1] || seeds[1] != seeds[2]);
    for (size_t i = 0; i < COUNT_OF(songs); i++) {
        wend_song_release(songs[i]);
    }
}
END_TEST

START_TEST(a_font_is_found_relative_to_the_song)
{
    static const char *const cases[][3] = {
        {"songs/a.yaml", "soundfont: b.sf2\n" STEPS("0"), "songs/b.sf2"},
        {"songs/a.yaml", "soundfont: /fonts/b.sf2\n" STEPS("0"), "/fonts/b.sf2"},
        {"songs/a.yaml", "soundfont: builtin\n" STEPS("0"), "builtin"},
        {NULL, "soundfont: b.sf2\n" STEPS("0"), "b.sf2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendSong *song = NULL;
        const char *text = cases[i][1];
        ck_assert_int_eq(wend_song_load_text(text, strlen(text), cases[i][0], NULL, &song, NULL),
                         WEND_OK);
        ck_assert_str_eq(wend_song_info(song)->soundfont, cases[i][2]);
        wend_song_release(song);
    }
}
END_TEST

START_TEST(the_walking_example_loads_from_its_files_without_a_warning)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert(!wend_song_load_file(SOURCE_ROOT "/examples/walk.yaml", NULL, &song, diagnostics));
    ck_assert(!wend_song_check(song, diagnostics));
    ck_assert(!wend_engine_new(song, NULL, &engine, diagnostics));
    ck_assert(!wend_engine_schedule_file(engine, SOURCE_ROOT "/examples/walk.script", diagnostics));
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, 0));
    Take take = take_all(engine, 1);
    assert_contains(take_show(&take, "note/melody {step}"), "3 2 3 0 1 2");
    take_free(&take);
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
}
END_TEST

START_TEST(a_condition_that_can_only_just_hold_gets_no_warning)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song =
        song_of("tracks: {m: {steps: 0, when: level == 3 and level > 2 and bar < 2 and bar <= 1}, "
                "drone: {steps: 0}}");
    ck_assert_int_eq(wend_song_check(song, diagnostics), WEND_OK);
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, 0));
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
}
END_TEST

START_TEST(what_cannot_play_gets_a_warning)
{
    static const Fault faults[] = {
        {"tracks:\n  m:\n    steps: 1 ^#4 5\n", "4#"},
        {"tracks: {^m: {steps: . .}}", "only rests"},
        {"tracks: {k: {thru: true}, spare: {steps: .}, ^m: {steps: . .}}", "only rests"},
        {"tracks: {k: {thru: true}, ^m: {drums: {kick: .}}}", "only rests"},
        {"tracks: {^m: {steps: 0 70}}", "past keys 0..127"},
        {"tracks: {^m: {steps: 7, octave: 8, octaves: {shifts: 0 1}}}", "past keys 0..127"},
        {"tracks: {^m: {steps: 0, when: level >= 4}}", "can never play"},
        {"params: {n: {range: 1..5}}\ntracks: {^m: {steps: 0, when: n in 6..9}}", "can never play"},
        {"tracks: {^m: {steps: 0, when: not bar >= 1}}", "can never play"},
        {"tracks: {^m: {steps: 0, when: level == 4 or level > 3 or bar < 1 or false}}",
         "can never play"},
        {TRACK("steps: 0, follow: ^chords"), "no chords"},
        {TRACK("drums: {kick: x}, ^octave: 2"), "does nothing"},
        {"tracks: {a: {steps: 0, channel: 1}, ^b: {steps: 0, channel: 1, instrument: 5}}",
         "shares channel 1 with a, so over MIDI the one with no instrument takes the other's"},
        {"tracks: {a: {steps: 0, channel: 1}, ^b: {steps: 0, channel: 1, pan: 1}}",
         "cannot differ in pan"},
        {"paths: {^p: {from: a, to: b, steps: 0}}\n" STEPS("0"), "no track plays the paths"},
        {"paths: {p: {from: a, to: b, steps: 0}, ^q: {from: c, to: d, steps: 0}}\n" TRACK(
             "walk: true"),
         "cannot be reached"},
    };
    check_warnings(ALL(faults));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "song", yaml_and_json_in_all_their_forms, a_song_has_defaults, a_song_describes_itself,
        free_channels_pass_over_the_drums, options_replace_the_songs_values_but_not_the_drums,
        bare_steps_are_a_track_named_melody, a_random_seed_is_drawn_anew,
        a_font_is_found_relative_to_the_song,
        the_walking_example_loads_from_its_files_without_a_warning,
        a_condition_that_can_only_just_hold_gets_no_warning, what_cannot_play_gets_a_warning);
}
