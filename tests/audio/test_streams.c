// Recordings with `stream: true`, and with `bpm: none`.
#include "playing.h"
#include "sine_font.h"
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"
#include "platform/clock.h"

#ifndef _WIN32
#include <glob.h>
#endif
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RATE = 48000,
    BLOCK = 480,
};

static int warnings;
static char last_warning[200];

// No two places in it are alike.
static double wave_sweep(double seconds)
{
    return LEVEL * sin(2 * M_PI * (200 + 40 * seconds) * seconds);
}

static WendEngine *start(const char *keys, bool streamed, const char *script, WendStreamMode mode)
{
    char text[300];
    snprintf(text, sizeof text,
             "{params: {on: true, x: true}, sections: {fast: {when: not on, tempo: 120}, slow: {}},"
             " tracks: {a: {stream: %s, %s}}}",
             streamed ? "true" : "false", keys);
    file_write("song.yaml", text);
    const WendEngineOptions options = {.size = sizeof options, .streams = mode};
    WendDiagnostics *errors = wend_diagnostics_new();
    WendFont *font = sine_font_plain();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    if (wend_song_load_file("song.yaml", NULL, &song, errors) ||
        wend_engine_new(song, &options, &engine, errors) ||
        wend_engine_schedule(engine, script, strlen(script), NULL, errors) ||
        wend_engine_use_synth(engine, font, RATE, errors)) {
        ck_abort_msg("%s", wend_diagnostics_get(errors, 0)->text);
    }
    wend_song_release(song);
    wend_font_release(font);
    wend_diagnostics_free(errors);
    warnings = 0;
    return engine;
}

static void play(WendEngine *engine, Sound sound, double from, double to, bool filling)
{
    for (long frame = lround(from * RATE); frame < lround(to * RATE); frame += BLOCK) {
        wend_engine_render(engine, sound.samples + 2 * frame, BLOCK, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            if (event->type == WEND_EVENT_WARNING) {
                warnings++;
                snprintf(last_warning, sizeof last_warning, "%s", event->text);
            }
        }
        if (filling) {
            wend_engine_fill_streams(engine);
        }
    }
}

static Sound play_whole(WendEngine *engine, double seconds)
{
    const Sound sound = sound_new(seconds);
    play(engine, sound, 0, seconds, true);
    wend_engine_free(engine);
    return sound;
}

static double difference(Sound a, Sound b, double from, double to)
{
    a.samples += 2 * lround(from * RATE);
    b.samples += 2 * lround(from * RATE);
    a.frames = b.frames = (size_t)lround((to - from) * RATE);
    return sound_difference(a, b);
}

static const struct {
    const char *file;
    const char *keys;
    const char *script;
    WendStreamMode mode; // with the host filling, only a jump that was predicted has no gap
} cases[] = {
    {"a.ogg", "", "", WEND_STREAMS_BY_HOST},
    {"a.mp3", "bpm: none", "2s tempo 200", WEND_STREAMS_BY_HOST},
    {"a.flac", "pickup: 1 bar, bars: 1", "", WEND_STREAMS_BY_HOST},
    {"a.ogg", "when: x, fade: 1 beat", "0 set x false\n3.9s set x true", WEND_STREAMS_BY_HOST},
    {"a.mp3", "", "0 mute a\n3.3s unmute a\n4s pause\n5s resume", WEND_STREAMS_BY_HOST},
    {"a.wav", "", "3s load song.yaml now over 2s", WEND_STREAMS_BY_HOST},
    {"a.ogg", "", "1s seek 11.5\n3s seek 5", WEND_STREAMS_IN_RENDER},
    {"a.mp3", "", "1s seek 9\n2s seek 5", WEND_STREAMS_IN_RENDER},
    {"a.flac", "bpm: none", "1s seek 9\n2s seek 5", WEND_STREAMS_IN_RENDER},
};

START_TEST(a_stream_sounds_as_its_file_does_in_memory)
{
    wave_write(cases[_i].file, wave_sweep, 6, 22050, 1 + _i % 2);
    char keys[100];
    snprintf(keys, sizeof keys, "audio: %s, %s", cases[_i].file, cases[_i].keys);
    Sound whole = play_whole(start(keys, false, cases[_i].script, cases[_i].mode), 9);
    Sound streamed = play_whole(start(keys, true, cases[_i].script, cases[_i].mode), 9);
    ck_assert_double_gt(sound_peak(whole, 8, 9), 0.2);
    ck_assert_double_lt(sound_difference(whole, streamed), 1e-4);
    ck_assert_int_eq(warnings, 0);
    sound_free(&whole);
    sound_free(&streamed);
}
END_TEST

START_TEST(a_slow_disk_gives_one_gap_and_one_warning)
{
    wave_write("a.wav", wave_sweep, 6, 44100, 2);
    Sound whole = play_whole(start("audio: a.wav", false, "", WEND_STREAMS_BY_HOST), 5);
    WendEngine *engine = start("audio: a.wav", true, "", WEND_STREAMS_BY_HOST);
    Sound sound = sound_new(5);
    play(engine, sound, 0, 1, true);
    play(engine, sound, 1, 3, false);
    play(engine, sound, 3, 5, true);
    ck_assert_double_lt(difference(whole, sound, 0, 2), 1e-5);
    ck_assert_double_eq(sound_peak(sound, 2.3, 3), 0);
    ck_assert_double_lt(difference(whole, sound, 3.05, 5), 1e-5);
    ck_assert_double_lt(sound_largest_step(sound, 0.1, 5), 0.03);
    ck_assert_int_eq(warnings, 1);
    assert_contains(last_warning, "'a.wav' has a gap: it was not read in time");
    wend_engine_free(engine);
    sound_free(&whole);
    sound_free(&sound);
}
END_TEST

START_TEST(a_part_that_cannot_be_read_is_a_gap_too)
{
    wave_write("a.wav", wave_sweep, 4, RATE, 1);
    WendEngine *engine = start("audio: a.wav", true, "", WEND_STREAMS_BY_HOST);
    ck_assert_int_eq(truncate("a.wav", sizeof(float) * 2 * RATE), 0);
    Sound sound = play_whole(engine, 5);
    ck_assert_double_eq(sound_peak(sound, 2.2, 3.8), 0);
    ck_assert_double_gt(sound_peak(sound, 4.1, 5), 0.2);
    assert_contains(last_warning, "damaged or cannot be read");
    sound_free(&sound);
}
END_TEST

// It renders faster than the thread decodes, so there may be gaps, but never a wrong frame.
START_TEST(the_thread_fills_streams_while_they_play)
{
    wave_write("a.wav", wave_steady, 4, 44100, 2);
    WendEngine *engine = start("audio: a.wav", true, "", WEND_STREAMS_ON_THREAD);
    Sound sound = sound_new(0.5);
    int heard = 0;
    for (int i = 0; i < 2000 && heard < 10; i++) {
        ck_assert(!wend_engine_send(engine, i % 5 ? "seek 5" : "load song.yaml now", NULL));
        play(engine, sound, 0, 0.5, false);
        ck_assert_double_lt(sound_peak(sound, 0.1, 0.5), LEVEL + 0.001);
        heard += i % 5 && sound_rms(sound, LEFT, 0.1, 0.5) > LEVEL - 0.001;
        wend_sleep(0.005);
    }
    ck_assert_int_eq(heard, 10);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

#ifdef __linux__
static size_t count_threads(void)
{
    glob_t found;
    ck_assert_int_eq(glob("/proc/self/task/*", 0, NULL, &found), 0);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

START_TEST(only_a_stream_starts_a_thread)
{
    wave_write("a.wav", wave_steady, 2, 44100, 2);
    WendEngine *by_host = start("audio: a.wav", true, "", WEND_STREAMS_BY_HOST);
    const size_t before = count_threads(); // with any of FluidSynth's
    WendEngine *plain = start("audio: a.wav", false, "", WEND_STREAMS_ON_THREAD);
    ck_assert_uint_eq(count_threads(), before);
    WendEngine *threaded = start("audio: a.wav", true, "0 load song.yaml", WEND_STREAMS_ON_THREAD);
    ck_assert_uint_gt(count_threads(), before);
    wend_engine_free(threaded);
    wend_engine_free(plain);
    wend_engine_free(by_host);
}
END_TEST
#endif

START_TEST(a_stream_follows_the_tempo_at_its_own_pitch)
{
    wave_write("a.wav", wave_tone, 6, RATE, 1);
    Sound sound = play_whole(start("audio: a.wav, bpm: 80", true, "", WEND_STREAMS_BY_HOST), 5);
    ck_assert_double_eq_tol(sound_hz(sound, 0.5, 3.9), 440, 1);
    ck_assert_double_lt(sound_largest_step(sound, 0.5, 3.9), 0.02);
    ck_assert_int_eq(warnings, 0);
    sound_free(&sound);
}
END_TEST

START_TEST(with_bpm_none_a_loop_keeps_its_own_speed_and_length)
{
    wave_write("a.wav", wave_sweep, 1.23, RATE, 1);
    Sound sound =
        play_whole(start("audio: a.wav, bpm: none", _i,
                         "0.5s tempo 50 over 1s\n2s set on false\n2.5s mute a\n3s unmute a",
                         WEND_STREAMS_BY_HOST),
                   8);
    double worst = 0;
    for (size_t i = 3 * RATE + BLOCK; i < sound.frames; i++) {
        const double expected = wave_sweep((double)(i % 59040) / RATE);
        worst = fmax(worst, fabs(sound.samples[2 * i] - expected));
    }
    ck_assert_double_lt(worst, 0.015); // a frame either way
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("streams");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_stream_sounds_as_its_file_does_in_memory, 0, COUNT_OF(cases));
    tcase_add_test(tests, a_slow_disk_gives_one_gap_and_one_warning);
    tcase_add_test(tests, a_part_that_cannot_be_read_is_a_gap_too);
    tcase_add_test(tests, the_thread_fills_streams_while_they_play);
#ifdef __linux__
    tcase_add_test(tests, only_a_stream_starts_a_thread);
#endif
    tcase_add_test(tests, a_stream_follows_the_tempo_at_its_own_pitch);
    tcase_add_loop_test(tests, with_bpm_none_a_loop_keeps_its_own_speed_and_length, 0, 2);
    Suite *suite = suite_create("streams");
    suite_add_tcase(suite, tests);
    return suite;
}
