// How audio clips sound.
#include "playing.h"
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"

#include <math.h>

#define FRAME (1.0 / 48000)
#define TONE_STEP (LEVEL * 2 * M_PI * 440 * FRAME) // the largest that the tone itself takes
#define LOOP "tracks: {a: {audio: a.wav, bars: 1}}"

static double left_at(Sound sound, double seconds)
{
    return sound.samples[2 * lround(seconds * sound.rate)];
}

// A hit on each beat at 120, over a quiet hum.
static double wave_hits(double seconds)
{
    const double since = fmod(seconds + 1e-9, 0.5);
    return 0.6 * exp(-since / 0.01) * cos(2 * M_PI * 900 * since) + wave_tone(seconds) / 10;
}

// At 121 beats a minute, which puts them between whole milliseconds.
static double wave_odd_hits(double seconds)
{
    return wave_hits(seconds * 121 / 120);
}

static double wave_impulse(double seconds)
{
    return seconds == 0 ? LEVEL : 0;
}

START_TEST(a_loop_is_its_file_over_and_over)
{
    wave_write("a.wav", wave_noise, 2, 48000, 1 + _i);
    Sound sound = song_play(LOOP, "", 7);
    double error = 0;
    for (size_t i = 0; i < sound.frames; i++) {
        const double wanted = wave_noise((double)(i % 96000) * FRAME);
        error = fmax(error, fabs(sound.samples[2 * i] - wanted));
        error = fmax(error, fabs(sound.samples[2 * i + 1] - wanted / (1 + _i)));
    }
    ck_assert_double_lt(error, 1e-6);
    sound_free(&sound);
}
END_TEST

START_TEST(passes_start_on_their_frame_and_do_not_drift)
{
    const double pass = 60.0 / 317;
    wave_write("a.wav", wave_impulse, pass, 48000, 1);
    Sound sound = song_play("{tempo: 317, tracks: {a: {audio: a.wav, bars: 1 beat}}}", "", 60);
    for (int i = 1; i < 317; i++) {
        const double heard = sound_first_above(sound, 0, (i - 0.5) * pass);
        ck_assert_double_eq_tol(heard, i * pass, 0.55 * FRAME);
    }
    sound_free(&sound);
}
END_TEST

START_TEST(a_bar_that_is_not_whole_frames_leaves_no_gap)
{
    wave_write("a.wav", wave_steady, 240.0 / 330, 48000, 1);
    Sound sound = song_play("{tempo: 330, " LOOP "}", "", 12);
    ck_assert_double_lt(sound_largest_step(sound, 0.1, 12), 1e-6);
    sound_free(&sound);
}
END_TEST

START_TEST(a_tail_rings_over_the_next_pass_and_a_pickup_under_the_last)
{
    wave_write("a.wav", wave_steady, 3.5, 48000, 1);
    Sound sound = song_play("tracks: {a: {audio: a.wav, bars: 1, pickup: 1 beat}}", "7.9 end", 6);
    static const double layers[][2] = {{0.1, 1}, {1.4, 1}, {1.6, 2}, {2.9, 2}, {3.1, 1}, {4.9, 1}};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        ck_assert_double_eq_tol(left_at(sound, layers[i][0]), LEVEL * layers[i][1], 1e-5);
    }
    ck_assert_double_eq(sound_peak(sound, 5.1, 6), 0);
    ck_assert_double_lt(sound_largest_step(sound, 0, 6), LEVEL / 50);
    sound_free(&sound);
}
END_TEST

static const char *const upsets[] = {
    "",
    "1.0006s set up false\n1.7003s set up true",
    "0.7001s seek 2.3\n1.3s seek 97.77\n1.301s seek 0",
    "0.6001s pause\n0.9s resume\n0.9001s pause\n0.9002s resume",
    "0.5003s mute a\n1.1s unmute a\n1.5s volume a 0.1",
    "0.1 set up false\n1.9987s set up true",
    "1.0006s stop",
    "1 end 1/8",
    "0.3 tempo 171\n3 tempo 64 over 1 bar",
    "0.3 tempo 480\n12 tempo 30",
};

START_TEST(nothing_clicks)
{
    // The longer file ends in the middle of a wave, so it does not join its own start.
    wave_write("a.wav", wave_tone, _i % 2 ? 2.0006 : 2, 48000, 1);
    Sound sound = song_play("{params: {up: true}, "
                            "tracks: {a: {audio: a.wav, bars: 1, when: up, sync: now}}}",
                            upsets[_i / 2], 5);
    ck_assert_double_gt(sound_peak(sound, 0, 5), 0.9 * LEVEL);
    ck_assert_double_lt(sound_largest_step(sound, 0, 5), 1.5 * TONE_STEP);
    sound_free(&sound);
}
END_TEST

static double wave_ramp(double seconds)
{
    return seconds / 4;
}

START_TEST(a_late_entry_and_a_seek_are_where_the_loop_would_have_been)
{
    wave_write("a.wav", wave_ramp, 2, 48000, 1);
    Sound sound = song_play("{params: {up: false}, "
                            "tracks: {a: {audio: a.wav, bars: 1, when: up, sync: beat}}}",
                            "4.5 set up true\n6 seek 41", 4);
    ck_assert_double_eq(sound_peak(sound, 0, 2.5), 0);
    ck_assert_double_eq_tol(left_at(sound, 2.75), wave_ramp(0.75), 1e-6);
    ck_assert_double_eq_tol(left_at(sound, 3.25), wave_ramp(0.75), 1e-6);
    sound_free(&sound);
}
END_TEST

static const struct {
    const char *file;
    int rate;
    int bpm;
} sources[] = {
    {"a.flac", 44100, 120}, {"a.wav", 8000, 120}, {"a.wav", 192000, 120}, {"a.ogg", 44100, 120},
    {"a.mp3", 48000, 120},  {"a.wav", 48000, 96}, {"a.wav", 44100, 160},  {"a.wav", 22050, 60},
};

START_TEST(any_format_rate_and_tempo_keeps_its_pitch_and_joins)
{
    wave_write(sources[_i].file, wave_tone, 240.0 / sources[_i].bpm, sources[_i].rate, 2);
    char song[100];
    snprintf(song, sizeof song, "tracks: {a: {audio: %s, bpm: %d}}", sources[_i].file,
             sources[_i].bpm);
    Sound sound = song_play(song, "", 4.5);
    ck_assert_double_eq_tol(sound_hz(sound, 0.1, 1.9), 440, 0.3);
    ck_assert_double_eq_tol(sound_rms(sound, LEFT, 0.1, 4.5), LEVEL / M_SQRT2, 0.015);
    ck_assert_double_eq_tol(sound_rms(sound, RIGHT, 0.1, 4.5), LEVEL / M_SQRT2 / 2, 0.01);
    if (!strstr(song, "mp3")) { // whose encoder blurs the file's two ends
        ck_assert_double_lt(sound_largest_step(sound, 0.1, 4.5), 1.6 * TONE_STEP);
    }
    if (_i < 3) {
        ck_assert_double_lt(sound_roughness(sound, 440, 0.1, 4.5), 1e-4);
    }
    sound_free(&sound);
}
END_TEST

static const struct {
    const char *song;
    const char *script;
} tempos[] = {
    {"{tempo: 120, tracks: {a: {audio: a.wav}}}", "0.5 tempo 150"},
    {"{tempo: 120, tracks: {a: {audio: a.wav}}}", "0.5 tempo 70\n5.5 tempo 120"},
    {"{tempo: 120, tracks: {a: {audio: a.wav}}}", "1 tempo 180 over 10 beats"},
    {"{tempo: {between: 120..100, every: 2 bars}, tracks: {a: {audio: a.wav}}}", ""},
    {"{tempo: 100, tracks: {a: {audio: a.wav, bpm: 120}}}", ""},
    {"{tempo: 150, tracks: {a: {audio: a.wav, bpm: 120}}}", ""},
    {"{tempo: 60, tracks: {a: {audio: a.wav, bpm: 120}}}", "2 tempo 77"},
    {"{tempo: 90, sections: {s: {tempo: 120}}, tracks: {a: {audio: a.wav, bpm: 120}}}", ""},
    {"{tempo: 121, tracks: {a: {audio: odd.wav, bars: 2}}}", "0.5 tempo 40"},
};

START_TEST(hits_stay_on_the_beat_at_any_tempo)
{
    wave_write("a.wav", wave_hits, 4, 48000, 2);
    wave_write("odd.wav", wave_odd_hits, 4.0 * 120 / 121, 48000, 1);
    WendEngine *engine = engine_with_synth(tempos[_i].song, tempos[_i].script);
    Sound sound = sound_new(8);
    wend_engine_render(engine, sound.samples, (uint32_t)sound.frames, 0);
    double last = -1;
    for (const WendEvent *event; (event = wend_engine_poll(engine)) && event->seconds < 7.9;) {
        if (event->type == WEND_EVENT_BEAT) {
            // From well after the last hit, so that one which is played twice fails too.
            const double heard = sound_first_above(sound, 0.2, fmax(last + 0.03, 0));
            ck_assert_double_eq_tol(heard, event->seconds, 64 * FRAME);
            last = heard;
        }
    }
    ck_assert_double_gt(last, 6.9);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

START_TEST(a_tone_keeps_its_pitch_and_level_through_a_ramp)
{
    wave_write("a.wav", wave_tone, 8, 48000, 1);
    Sound sound = song_play("tracks: {a: {audio: a.wav}}",
                            _i ? "0 tempo 60 over 2 bars" : "0 tempo 200 over 2 bars", 4);
    ck_assert_double_eq_tol(sound_hz(sound, 0.1, 4), 440, 0.5);
    for (int i = 10; i < 399; i++) {
        ck_assert_double_gt(sound_peak(sound, i * 0.01, i * 0.01 + 0.003), 0.97 * LEVEL);
    }
    sound_free(&sound);
}
END_TEST

START_TEST(audio_and_notes_line_up)
{
    wave_write("a.wav", wave_impulse, 60.0 / 113, 48000, 1);
    Sound audio = song_play("{tempo: 113, tracks: {a: {audio: a.wav, bars: 1/4}}}", "", 4);
    for (int beat = 1; beat < 7; beat++) {
        char song[100];
        snprintf(song, sizeof song, "{tempo: 113, tracks: {a: {steps: %.*s5}}}", 2 * beat,
                 ". . . . . . ");
        Sound notes = song_play(song, "", 4);
        ck_assert_double_eq_tol(sound_first_above(audio, 0, (beat - 0.5) * 60 / 113),
                                sound_onset(notes), 40 * FRAME);
        sound_free(&notes);
    }
    sound_free(&audio);
}
END_TEST

START_TEST(a_crossfade_keeps_the_power)
{
    wave_write("a.wav", wave_tone, 2, 48000, 1);
    wave_write("b.wav", wave_noise, 2, 48000, 1);
    Sound sound = song_play("{params: {up: false}, tracks: {t: {fade: 1 bar, clips: {"
                            "a: {audio: a.wav, when: not up, volume: 0.8165},"
                            "b: {audio: b.wav, when: up}}}}}",
                            "3 set up true", 5);
    for (int i = 15; i < 45; i++) {
        ck_assert_double_eq_tol(sound_rms(sound, LEFT, i * 0.1, i * 0.1 + 0.1), LEVEL / sqrt(3),
                                0.008);
    }
    ck_assert_double_eq_tol(left_at(sound, 4.5), wave_noise(0.5), 1e-5);
    sound_free(&sound);
}
END_TEST

START_TEST(a_cue_plays_whole_where_it_is_panned_and_ducks_the_rest)
{
    wave_write("a.wav", wave_steady, 2, 48000, 1);
    wave_write("shot.wav", wave_steady, 0.7, 48000, 1);
    Sound sound = song_play("{tracks: {a: {audio: a.wav, pan: 1}},"
                            " cues: {shot: {audio: shot.wav, pan: -1, duck: 0.5}}}",
                            "0.7 cue shot", 2);
    ck_assert_double_lt(sound_rms(sound, LEFT, 0, 0.5), 1e-6);
    ck_assert_double_eq_tol(sound_rms(sound, LEFT, 0.52, 1.2), LEVEL * M_SQRT2, 1e-3);
    ck_assert_double_lt(sound_rms(sound, LEFT, 1.25, 2), 1e-6);
    ck_assert_double_eq_tol(sound_rms(sound, RIGHT, 0.8, 1.1), LEVEL * M_SQRT2 / 2, 1e-3);
    sound_free(&sound);
}
END_TEST

START_TEST(a_pile_of_tails_gives_way_without_a_click)
{
    wave_write("a.wav", wave_steady, 9, 48000, 1);
    Sound sound = song_play("tracks: {a: {audio: a.wav, bars: 1/16, volume: 0.05}}", "", 8);
    ck_assert_double_eq_tol(left_at(sound, 7.05), 24 * 0.05 * LEVEL, 0.05 * LEVEL * 1.01);
    ck_assert_double_lt(sound_largest_step(sound, 0, 8), 0.05 * LEVEL / 20);
    sound_free(&sound);
}
END_TEST

START_TEST(the_filter_works_on_audio)
{
    wave_write("a.wav", wave_tone, 2, 48000, 1);
    Sound sound = song_play("{params: {air: {start: 1, range: 0..1}},"
                            " tracks: {a: {audio: a.wav, cc: {74: air}}}}",
                            "1.01 set air 0", 2);
    ck_assert_double_eq_tol(sound_peak(sound, 0.1, 0.5), LEVEL, 1e-3);
    ck_assert_double_eq_tol(sound_peak(sound, 1, 2), LEVEL * pow(160.0 / 440, 2), 2e-3);
    ck_assert_double_lt(sound_roughness(sound, 440, 0.1, 2), TONE_STEP / 4);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("loops");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_loop_is_its_file_over_and_over, 0, 2);
    tcase_add_test(tests, passes_start_on_their_frame_and_do_not_drift);
    tcase_add_test(tests, a_bar_that_is_not_whole_frames_leaves_no_gap);
    tcase_add_test(tests, a_tail_rings_over_the_next_pass_and_a_pickup_under_the_last);
    tcase_add_loop_test(tests, nothing_clicks, 0, 2 * COUNT_OF(upsets));
    tcase_add_test(tests, a_late_entry_and_a_seek_are_where_the_loop_would_have_been);
    tcase_add_loop_test(tests, any_format_rate_and_tempo_keeps_its_pitch_and_joins, 0,
                        COUNT_OF(sources));
    tcase_add_loop_test(tests, hits_stay_on_the_beat_at_any_tempo, 0, COUNT_OF(tempos));
    tcase_add_loop_test(tests, a_tone_keeps_its_pitch_and_level_through_a_ramp, 0, 2);
    tcase_add_test(tests, audio_and_notes_line_up);
    tcase_add_test(tests, a_crossfade_keeps_the_power);
    tcase_add_test(tests, a_cue_plays_whole_where_it_is_panned_and_ducks_the_rest);
    tcase_add_test(tests, a_pile_of_tails_gives_way_without_a_click);
    tcase_add_test(tests, the_filter_works_on_audio);
    Suite *suite = suite_create("loops");
    suite_add_tcase(suite, tests);
    return suite;
}
