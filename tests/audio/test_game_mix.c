// Buses, trims, reverb sends, echoes, pauses, rates and seamless files, measured in the sound.
#include "core/take.h"
#include "exporting.h"
#include "playing.h"
#include "sine_font.h"
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"

#include <math.h>
#include <stdlib.h>

#define TONE_STEP (LEVEL * 2 * M_PI * 440 / 48000) // the largest in wave_tone()

// 20 ms long, with its peak in the middle.
static double wave_blip(double seconds)
{
    return seconds < 0.02 ? LEVEL * pow(sin(M_PI * seconds / 0.02), 2) : 0;
}

static double wave_rising(double seconds)
{
    return seconds / 10;
}

static void write_files(void)
{
    wave_write("tone.wav", wave_tone, 2, 48000, 1);
    wave_write("steady.wav", wave_steady, 2, 48000, 1);
    wave_write("blip.wav", wave_blip, 0.02, 48000, 1);
    wave_write("rising.wav", wave_rising, 6, 48000, 1);
}

static double level_at(Sound sound, double seconds)
{
    return sound.samples[2 * (size_t)(seconds * sound.rate)];
}

START_TEST(trims_ramp_and_take_the_tails_with_them)
{
    file_write("song.yaml", "tracks: {a: {audio: steady.wav}}");
    Sound sound = song_play("tracks: {a: {audio: steady.wav, volume: 0.5}}",
                            "0 trim all 0.5\n1s trim a 0.5\n2s trim music 0 over 2s\n"
                            "3s load song.yaml now",
                            5);
    static const double levels[][2] = {
        {0.5, 0.25}, {1.5, 0.125}, {2.5, 0.09375}, {3.5, 0.0625}, {4.5, 0}};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        ck_assert_double_eq_tol(level_at(sound, levels[i][0]), LEVEL * levels[i][1], 2e-4);
    }
    ck_assert_double_lt(sound_largest_step(sound, 0.1, 5), TONE_STEP / 10);
    sound_free(&sound);

    sound = song_play("tracks: {a: {steps: 0, reverb: 1, echo: {}}}", "1s trim music 0", 2);
    ck_assert_double_gt(sound_peak(sound, 0.9, 1), 0.01);
    ck_assert_double_eq(sound_peak(sound, 1.01, 2), 0);
    sound_free(&sound);
}
END_TEST

static double reverb_of(const char *keys)
{
    char song[200];
    snprintf(song, sizeof song, "cues: {c: {sync: now, %s}}", keys);
    Sound sound = song_play(song, "0 cue c", 1);
    const double tail = sound_rms(sound, LEFT, 0.7, 1);
    sound_free(&sound);
    return tail;
}

START_TEST(the_send_follows_reverb_and_its_controller)
{
    const double recorded = reverb_of("audio: blip.wav, reverb: 1");
    const double played = reverb_of("steps: 0, rate: 1/16, reverb: 1");
    ck_assert_double_gt(MIN(recorded, played), 1e-5);
    ck_assert_double_eq(reverb_of("audio: blip.wav"), 0);
    ck_assert_double_eq_tol(reverb_of("audio: blip.wav, reverb: -6dB") / recorded, 0.5, 0.01);
    ck_assert_double_eq_tol(reverb_of("audio: blip.wav, cc: {91: 32}") / recorded, 0.25, 0.01);
    ck_assert_double_eq_tol(reverb_of("steps: 0, rate: 1/16") / played, 0.16, 0.01);
    ck_assert_double_eq_tol(reverb_of("steps: 0, rate: 1/16, cc: {91: 0}") / played, 0, 0.001);
}
END_TEST

#define ECHO(time) \
    "cues: {c: {audio: blip.wav, bpm: none, echo: {time: " time ", feedback: 0.5, level: 0.8}}}"

START_TEST(echoes_fall_on_their_beats)
{
    static const struct {
        const char *song;
        const char *script;
        double times[3];
    } cases[] = {
        {ECHO("3/16"), "0 cue c", {0.375, 0.75, 1.125}},
        {ECHO("300ms"), "0 cue c\n0.5 tempo 60", {0.3, 0.6, 0.9}},
        {ECHO("1/4"), "0 cue c\n1.5 tempo 100", {0.5, 1.05, 1.65}},
        {ECHO("1/4"), "0 cue c\n0.5 tempo 140", {0.464, 0.893, 1.321}},
        {ECHO("1/4"), "0 cue c\n0.7s pause\n1.2s resume", {0.5, 1.492, 1.992}},
    };
    Sound sound = song_play(cases[_i].song, cases[_i].script, 2.5);
    for (int i = 0; i < 3; i++) {
        const double level = LEVEL * 0.8 * pow(0.5, i);
        const double at = cases[_i].times[i];
        ck_assert_double_eq_tol(sound_first_above(sound, level / 2, at - 0.2), at + 0.005, 0.006);
        ck_assert_double_eq_tol(sound_peak(sound, at, at + 0.03) / level, 1, 0.15);
    }
    sound_free(&sound);
}
END_TEST

START_TEST(an_echo_does_not_click_or_bend_when_the_tempo_moves)
{
    Sound sound = song_play(
        "tracks: {a: {audio: tone.wav, bpm: none, echo: {time: 1/4, feedback: 0, level: 1}}}",
        "1s tempo 187\n2s tempo 71 over 2s\n4.5s tempo 120", 6);
    ck_assert_double_lt(sound_largest_step(sound, 0.6, 6), 2.1 * TONE_STEP);
    ck_assert_double_eq_tol(sound_hz(sound, 5.2, 6), 440, 0.5);
    sound_free(&sound);
}
END_TEST

START_TEST(an_export_waits_for_the_echoes)
{
    ck_assert_int_eq(export_song("tracks: {a: {steps: . . . 0, reverb: 0, gate: 0.1, echo: {time: "
                                 "1 bar, feedback: 0, level: 1}}}",
                                 1, "a.wav"),
                     WEND_OK);
    Sound sound = sound_read("a.wav");
    ck_assert_double_eq_tol(sound_peak(sound, 3.5, 3.55), sound_peak(sound, 1.5, 1.55), 1e-3);
    ck_assert_double_lt(sound_seconds(sound), 6);
    sound_free(&sound);
}
END_TEST

START_TEST(tails_stand_still_in_a_pause_and_then_go_on)
{
    static const char *const songs[] = {
        "cues: {c: {audio: tone.wav, bars: 1/8}}",
        "cues: {c: {steps: 0, rate: 1/8, reverb: 1, echo: {time: 1/8}}}",
    };
    Sound plain = song_play(songs[_i], "0 cue c", 2);
    Sound paused = song_play(songs[_i], "0 cue c\n0.6s pause\n1.608s resume", 3);
    ck_assert_double_eq(sound_peak(paused, 0.61, 1.607), 0);
    ck_assert_double_gt(sound_peak(plain, 0.62, 0.9), 0.005);
    ck_assert_double_lt(sound_largest_step(paused, 0.5, 2),
                        1.1 * sound_largest_step(plain, 0.5, 1));
    // The fade takes 8 ms of the tail, so all that follows is a second late.
    const Sound before = {plain.samples + (size_t)2 * 30000, 48000, 48000};
    const Sound after = {paused.samples + (size_t)2 * 78000, 48000, 48000};
    ck_assert_double_lt(sound_difference(before, after), 1e-5);
    sound_free(&plain);
    sound_free(&paused);
}
END_TEST

START_TEST(variations_with_different_pickups_reach_the_beat_together)
{
    Sound sound = song_play(
        "cues: {c: {sync: bar, audio: blip.wav, clips: {early: {audio: steady.wav, pickup: 1/4,"
        " bars: 1/8}, late: {}}}}",
        "1 cue c\n9 cue c", 7);
    const double first = sound_first_above(sound, LEVEL / 2, 0);
    const double second = sound_first_above(sound, LEVEL / 2, 4) - 4;
    ck_assert_double_eq_tol(MIN(first, second), 1.5, 0.003);
    ck_assert_double_eq_tol(MAX(first, second), 2.005, 0.003);
    sound_free(&sound);
}
END_TEST

#define BED "tracks: {bed: {audio: rising.wav, bpm: none, pauses: false}, m: {steps: ., reverb: 1}}"

START_TEST(a_bed_plays_through_a_pause_a_save_and_a_restore)
{
    WendEngine *engine = engine_with_synth(BED, "0 pause\n1s resume\n1.5s pause");
    Sound sound = sound_new(2);
    engine_fill(engine, sound, true);
    ck_assert_double_lt(sound_largest_step(sound, 0, 2), 1e-5);
    ck_assert_double_eq_tol(level_at(sound, 1.9), 0.19, 1e-4);
    char *save = NULL;
    ck_assert(!wend_engine_save(engine, &save, NULL) &&
              !wend_engine_restore(engine, save, strlen(save), NULL));
    engine_fill(engine, sound, true);
    ck_assert_double_eq_tol(level_at(sound, 1), 0.3, 1e-3);
    wend_free(save);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

START_TEST(a_song_that_is_left_in_a_pause_is_not_heard_again)
{
    file_write("menu.yaml", "tracks: {a: {steps: .}}");
    Sound sound = song_play("tracks: {a: {steps: 0, reverb: 1, echo: {}}}",
                            "0.7s pause\n1s load menu.yaml now\n1.2s pause\n1.4s resume", 2);
    ck_assert_double_eq(sound_peak(sound, 0.72, 2), 0);
    sound_free(&sound);
}
END_TEST

START_TEST(the_sound_starts_again_after_the_end)
{
    file_write("next.yaml", "tracks: {a: {audio: steady.wav}}");
    WendEngine *engine = engine_with_synth("tracks: {a: {steps: 0}}", "1 end now");
    Sound sound = sound_new(4);
    WendPosition position = {.size = sizeof position};
    engine_fill(engine, sound, true);
    wend_engine_position(engine, &position);
    ck_assert(position.finished);
    ck_assert_int_eq(wend_engine_send(engine, "trim all 0.5\nload next.yaml now", NULL), WEND_OK);
    engine_fill(engine, sound, true);
    wend_engine_position(engine, &position);
    ck_assert(!position.finished);
    ck_assert_double_eq_tol(level_at(sound, 0.05), LEVEL / 2, 1e-4);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

// As when a player has died: the music has ended, and the game goes back to its last save.
START_TEST(a_save_is_restored_right_after_the_load_that_follows_the_end)
{
    static const char *const songs[] = {
        "tracks: {a: {audio: rising.wav, bpm: none}}",
        "tracks: {a: {audio: rising.wav, bpm: none, stream: true}}"};
    wave_write("rising.wav", wave_rising, 4, 48000, 1);
    file_write("level.yaml", songs[_i]);
    WendEngine *engine = engine_with_synth(songs[_i], "");
    Sound sound = sound_new(0.25);
    char *save = NULL;
    engine_fill(engine, sound, true);
    ck_assert(!wend_engine_save(engine, &save, NULL) && !wend_engine_send(engine, "end now", NULL));
    for (int life = 0; life < 2; life++) {
        engine_fill(engine, sound, true);
        ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL),
                         WEND_ERROR_ARGUMENT);
        ck_assert_int_eq(wend_engine_send(engine, "load level.yaml now", NULL), WEND_OK);
        ck_assert_int_eq(wend_engine_restore(engine, save, strlen(save), NULL), WEND_OK);
        engine_fill(engine, sound, true);
        ck_assert_double_eq_tol(sound_peak(sound, 0.199, 0.2), wave_rising(0.45), 1e-5);
        ck_assert_int_eq(wend_engine_send(engine, "end now", NULL), WEND_OK);
    }
    wend_free(save);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

#define GAME                                                                               \
    "tracks: {a: {steps: 0 2, echo: {}}, bed: {audio: tone.wav, bpm: none, pauses: false," \
    " bus: air, volume: 0.2, reverb: 0.5}}\ncues: {c: {steps: 7, pauses: false, echo: {}}}"
#define GAME_SCRIPT \
    "0.3 cue c\n1 trim music 0.5 over 1s\n1.1 tempo 150\n2.2 pause\n3 cue c\n3.7 resume"

static WendEngine *engine_at(const char *song, const char *script, uint32_t rate)
{
    WendEngine *engine = engine_of(song, NULL);
    WendFont *font = sine_font_plain();
    schedule(engine, script);
    ck_assert(!wend_engine_add_bus(engine, "music", false, NULL) &&
              !wend_engine_add_bus(engine, "air", false, NULL) &&
              !wend_engine_add_bus(engine, NULL, false, NULL) &&
              !wend_engine_add_bus(engine, "air", true, NULL) &&
              !wend_engine_use_synth(engine, font, rate, NULL));
    wend_font_release(font);
    return engine;
}

START_TEST(buses_add_up_to_the_mix_at_any_block_size)
{
    static const uint32_t rates[][2] = {{48000, 48000}, {44100, 48000}, {192000, 48000}};
    WendEngine *whole = engine_at(GAME, GAME_SCRIPT, rates[_i][0]);
    WendEngine *split = engine_at(GAME, GAME_SCRIPT, rates[_i][0]);
    ck_assert(!wend_engine_set_sample_rate(whole, rates[_i][1]) &&
              !wend_engine_set_sample_rate(split, rates[_i][1]));
    ck_assert_int_eq(wend_engine_add_bus(whole, "late", false, NULL), WEND_ERROR_ARGUMENT);
    Sound sounds[6];
    float *buses[4];
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        sounds[i] = sound_new(2.5);
    }
    for (size_t i = 0; i < COUNT_OF(buses); i++) {
        buses[i] = sounds[2 + i].samples;
    }
    engine_fill(split, sounds[1], true);
    wend_engine_render_buses(whole, sounds[0].samples, buses, (uint32_t)sounds[0].frames, 0);
    ck_assert_double_eq(sound_difference(sounds[0], sounds[1]), 0);
    for (size_t i = 0; i < 2 * sounds[1].frames; i++) {
        sounds[1].samples[i] = buses[0][i] + buses[1][i] + buses[2][i];
    }
    ck_assert_double_lt(sound_difference(sounds[0], sounds[1]), 1e-6);
    ck_assert_double_eq(sound_peak(sounds[2], 1, 1.5), 0);
    ck_assert_double_gt(sound_peak(sounds[4], 1.3, 1.5), 0.01);
    ck_assert_double_eq_tol(sound_peak(sounds[5], 0.1, 2.5), 0.2 * LEVEL, 1e-3);
    ck_assert_double_gt(sound_difference(sounds[3], sounds[5]), 0.005);
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        sound_free(&sounds[i]);
    }
    wend_engine_free(whole);
    wend_engine_free(split);
}
END_TEST

START_TEST(stems_of_tracks_or_buses_add_up_to_the_mix)
{
    static const char *const files[2][3] = {{"s/a.wav", "s/bed.wav", "s/c.wav"},
                                            {"s/music.wav", "s/air.wav", "s/cues.wav"}};
    WendEngine *engine = engine_for(GAME, 2);
    schedule(engine, GAME_SCRIPT);
    export_options.stems = "s";
    export_options.stems_by_bus = _i % 2;
    export_options.seamless = _i / 2;
    ck_assert_int_eq(wend_export(engine, "mix.wav", &export_options, NULL), WEND_OK);
    Sound rest = sound_read("mix.wav");
    for (int i = 0; i < 3; i++) {
        Sound stem = sound_read(files[_i % 2][i]);
        ck_assert_uint_eq(stem.frames, rest.frames);
        ck_assert_double_gt(sound_peak(stem, 0, 2), 0.01);
        for (size_t k = 0; k < 2 * rest.frames; k++) {
            rest.samples[k] -= stem.samples[k];
        }
        sound_free(&stem);
    }
    ck_assert_double_lt(sound_peak(rest, 0, sound_seconds(rest)), 2e-4);
    sound_free(&rest);
    wend_engine_free(engine);
}
END_TEST

#define HELD "tracks: {a: {steps: A4, rate: 4 bars, reverb: 0}}"

START_TEST(the_rate_can_change_while_a_note_sounds)
{
    static const uint32_t rates[] = {48000, 44100, 192000, 8000, 176400};
    WendEngine *engine = engine_at(HELD, "", rates[_i]);
    double level = 0;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const uint32_t rate = rates[(i + (size_t)_i) % COUNT_OF(rates)];
        Sound sound = {calloc(rate, sizeof(float)), rate / 2, rate};
        ck_assert_int_eq(wend_engine_set_sample_rate(engine, rate), WEND_OK);
        wend_engine_render(engine, sound.samples, rate / 2, 0);
        level = i == 0 ? sound_rms(sound, LEFT, 0.1, 0.5) : level;
        ck_assert_double_eq_tol(sound_hz(sound, 0.1, 0.5), 440, 0.5);
        ck_assert_double_eq_tol(sound_rms(sound, LEFT, 0.1, 0.5) / level, 1, 0.01);
        ck_assert_double_lt(sound_roughness(sound, 440, i ? 0.001 : 0.1, 0.5), level / 50);
        sound_free(&sound);
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert_double_eq_tol(position.seconds, 2.5, 2e-4);
    ck_assert_double_gt(level, 0.01);
    ck_assert_int_eq(wend_engine_set_sample_rate(engine, 192001), WEND_ERROR_ARGUMENT);
    wend_engine_free(engine);
}
END_TEST

START_TEST(a_seamless_file_is_what_a_later_pass_sounds_like)
{
    // The second is loud enough for the limiter to work across the join.
    static const char *const songs[] = {
        "tracks: {a: {steps: 0 2 4 7, reverb: 0.5, echo: {}}, b: {audio: tone.wav}}",
        "tracks: {a: {audio: tone.wav, echo: {time: 1/4, level: 1, feedback: 0.5}},"
        " b: {audio: tone.wav}}",
    };
    ck_assert_int_eq(export_song(songs[_i], 8, "long.wav"), WEND_OK);
    export_options.seamless = true;
    ck_assert_int_eq(export_song(songs[_i], 1, "loop.wav"), WEND_OK);
    Sound whole = sound_read("long.wav");
    Sound loop = sound_read("loop.wav");
    ck_assert_uint_eq(loop.frames, 96000);
    const Sound later = {whole.samples + (size_t)2 * 6 * 96000, 96000, 48000};
    ck_assert_double_lt(sound_difference(loop, later), 2e-3);
    ck_assert_double_lt(sound_peak(loop, 0, 2), 0.9);
    ck_assert_int_eq(export_song(songs[_i], 1, "loop.mid"), WEND_ERROR_ARGUMENT);
    ck_assert_int_eq(export_song(songs[_i], 2000, "loop.flac"), WEND_ERROR_INPUT);
    sound_free(&whole);
    sound_free(&loop);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("game mix");
    tcase_add_checked_fixture(tests, export_setup, export_teardown);
    tcase_add_checked_fixture(tests, write_files, NULL);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, trims_ramp_and_take_the_tails_with_them);
    tcase_add_test(tests, the_send_follows_reverb_and_its_controller);
    tcase_add_loop_test(tests, echoes_fall_on_their_beats, 0, 5);
    tcase_add_test(tests, an_echo_does_not_click_or_bend_when_the_tempo_moves);
    tcase_add_test(tests, an_export_waits_for_the_echoes);
    tcase_add_loop_test(tests, tails_stand_still_in_a_pause_and_then_go_on, 0, 2);
    tcase_add_test(tests, variations_with_different_pickups_reach_the_beat_together);
    tcase_add_test(tests, a_bed_plays_through_a_pause_a_save_and_a_restore);
    tcase_add_test(tests, a_song_that_is_left_in_a_pause_is_not_heard_again);
    tcase_add_test(tests, the_sound_starts_again_after_the_end);
    tcase_add_loop_test(tests, a_save_is_restored_right_after_the_load_that_follows_the_end, 0, 2);
    tcase_add_loop_test(tests, buses_add_up_to_the_mix_at_any_block_size, 0, 3);
    tcase_add_loop_test(tests, stems_of_tracks_or_buses_add_up_to_the_mix, 0, 4);
    tcase_add_loop_test(tests, the_rate_can_change_while_a_note_sounds, 0, 5);
    tcase_add_loop_test(tests, a_seamless_file_is_what_a_later_pass_sounds_like, 0, 2);
    Suite *suite = suite_create("game mix");
    suite_add_tcase(suite, tests);
    return suite;
}
