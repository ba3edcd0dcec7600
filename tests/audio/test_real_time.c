// Counts what the mixer, and FluidSynth under it, ask of the C library. The program's own
// definitions of these functions take the place of glibc's in every library that it loads.
#include "core/storm.h"
#include "playing.h"
#include "rig.h"
#include "support/process.h"
#include "support/suite.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static volatile size_t calls; // a compiler assumes that malloc() changes no variable

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-*)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);
void g_mutex_lock(void *mutex);
void g_mutex_unlock(void *mutex);
void g_rec_mutex_lock(void *mutex);
void g_rec_mutex_unlock(void *mutex);

void *malloc(size_t size)
{
    calls++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    calls++;
    return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    calls++;
    return __libc_realloc(memory, size);
}

void *memalign(size_t alignment, size_t size)
{
    calls++;
    return __libc_memalign(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    *memory = memalign(alignment, size);
    return *memory ? 0 : ENOMEM;
}

void free(void *memory)
{
    calls++;
    __libc_free(memory);
}

// With one thread, locks need do nothing. FluidSynth's are GLib's.

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    (void)mutex, calls++;
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    (void)mutex;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-*)

void g_mutex_lock(void *mutex)
{
    (void)mutex, calls++;
}

void g_mutex_unlock(void *mutex)
{
    (void)mutex;
}

void g_rec_mutex_lock(void *mutex)
{
    (void)mutex, calls++;
}

void g_rec_mutex_unlock(void *mutex)
{
    (void)mutex;
}

static Rig *rig_on(const char *font_name)
{
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file(font_name, &font, NULL), WEND_OK);
    return rig_new(font);
}

START_TEST(playing_neither_allocates_nor_locks)
{
    Rig *rig = rig_on(_i ? "builtin" : NULL);
    rig->block = 0;
    rig->track_count = 4;
    rig->tracks[1].instrument = 49;
    rig->tracks[2].drums = true;
    rig_scatter(rig, 5, 1500, 0.5); // more than there are voices
    rig_end(rig, 0.5, true);
    Sound sound = {calloc(rig->rate, 2 * sizeof(float)), rig->rate, rig->rate};

    calls = 0;
    Mixer *mixer = rig_mixer(rig);
    const size_t calls_to_start = calls;
    calls = 0;
    rig_run(rig, mixer, &sound);
    const size_t calls_to_play = calls;

    ck_assert_uint_gt(calls_to_start, 100); // FluidSynth's are being counted
    ck_assert_uint_eq(calls_to_play, 0);
    ck_assert_double_gt(sound_peak(sound, 0, 1), 0.1);
    wend_mixer_free(mixer);
    sound_free(&sound);
    rig_free(rig);
}
END_TEST

static WendEngine *engine_without_synth(const char *text)
{
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_text(text, strlen(text), NULL, NULL, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return engine;
}

#define SONG                                                                 \
    "{tempo: 480, scale: A odd.scl, tracks: {loop: {audio: a.wav, bars: 1}," \
    " lead: {steps: 0 1 2, cc: {74: 0 99, 64: 0 127, 10: 0 9, bend: 0 1}}}," \
    " cues: {shot: {audio: a.wav}}}"

static WendEngine *engine_with_files(const char *script)
{
    file_write("odd.scl", "Odd\n3\n133.3\n3/2\n2/1\n");
    file_write("song.yaml", SONG);
    wave_write("a.wav", wave_tone, 0.8, 44100, 2);
    return engine_with_synth(SONG, script);
}

START_TEST(nor_do_audio_clips_controllers_and_loads)
{
    WendEngine *engine = engine_with_files("1 tempo 300 over 2 bars\n2 cue shot\n3 seek 9\n"
                                           "5 load song.yaml over 2 bars\n9 load song.yaml\n"
                                           "13 load song.yaml over 1 beat\n17 end");
    Sound sound = sound_new(4);
    calls = 0;
    engine_fill(engine, sound, false);
    const size_t calls_to_play = calls;

    ck_assert_uint_eq(calls_to_play, 0);
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert_uint_eq(position.deck, 3);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

START_TEST(nor_do_streams_even_when_they_run_dry)
{
    wave_write("a.ogg", wave_tone, 8, 22050, 2);
    file_write("song.yaml", "tracks: {a: {audio: a.ogg, stream: true},"
                            " b: {audio: a.ogg, stream: true, bpm: none}}");
    const WendEngineOptions options = {.size = sizeof options, .streams = WEND_STREAMS_BY_HOST};
    const char *script = "1s tempo 150\n2s seek 5\n3s load song.yaml now over 1s";
    WendSong *song = NULL;
    WendFont *font = NULL;
    WendEngine *engine = NULL;
    ck_assert(!wend_song_load_file("song.yaml", NULL, &song, NULL) &&
              !wend_font_load_file("builtin", &font, NULL) &&
              !wend_engine_new(song, &options, &engine, NULL) &&
              !wend_engine_use_synth(engine, font, 48000, NULL) &&
              !wend_engine_schedule(engine, script, strlen(script), NULL, NULL));
    Sound sound = sound_new(0.1);
    size_t calls_to_play = 0;
    size_t calls_to_fill = 0;
    int gaps = 0;
    for (int i = 0; i < 100; i++) {
        calls = 0;
        engine_fill(engine, sound, false);
        calls_to_play += calls;
        gaps += sound_peak(sound, 0, 0.1) == 0;
        if (i < 45) {
            wend_engine_fill_streams(engine);
            calls_to_fill += calls;
        }
    }
    ck_assert_uint_eq(calls_to_play, 0);
    ck_assert_uint_gt(calls_to_fill, 100);
    ck_assert_int_gt(gaps, 0);
    wend_engine_free(engine);
    wend_font_release(font);
    wend_song_release(song);
    sound_free(&sound);
}
END_TEST

START_TEST(nor_do_buses_echoes_pauses_params_and_changes_of_rate)
{
    static float buses[3][2 * 2400];
    const char *song =
        "{params: {n: {range: 0..1}}, tracks: {a: {steps: 0+4 2, echo: {}, cc: {1: n, 91: n}},"
        " bed: {audio: a.wav, bpm: none, pauses: false, bus: air, reverb: 1}},"
        " cues: {click: {clips: {a: {steps: 0}, b: {audio: a.wav}}, pauses: false}}}";
    const char *script = "1 trim air 0.5 over 1s\n2 tempo 170\n3 pause\n4 cue click\n5 cue click\n"
                         "7 resume\n8 end now\n12 load song.yaml now";
    wave_write("a.wav", wave_tone, 0.8, 44100, 2);
    file_write("song.yaml", song);
    WendEngine *engine = engine_without_synth(song);
    WendFont *font = NULL;
    ck_assert(!wend_font_load_file("builtin", &font, NULL) &&
              !wend_engine_add_bus(engine, "air", true, NULL) &&
              !wend_engine_add_bus(engine, "music", false, NULL) &&
              !wend_engine_add_bus(engine, NULL, false, NULL) &&
              !wend_engine_use_synth(engine, font, _i ? 192000 : 48000, NULL) &&
              !wend_engine_schedule(engine, script, strlen(script), NULL, NULL));
    calls = 0;
    for (int block = 0; block < 150; block++) {
        wend_engine_set_param(engine, 0, block % 7 / 7.0);
        wend_engine_set_sample_rate(engine, block % 50 < 40 ? 48000 : 44100);
        wend_engine_render_buses(engine, NULL, (float *[]){buses[0], buses[1], buses[2]}, 2400, 0);
    }
    const size_t calls_to_play = calls;
    ck_assert_uint_eq(calls_to_play, 0);
    ck_assert_double_gt(sound_peak((Sound){buses[0], 2400, 48000}, 0, 0.05), 0.05);
    wend_engine_free(engine);
    wend_font_release(font);
}
END_TEST

static void restore_own_save(WendEngine *engine)
{
    char *save = NULL;
    ck_assert_int_eq(wend_engine_save(engine, &save, NULL), WEND_OK);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    if (wend_engine_restore(engine, save, strlen(save), diagnostics)) {
        ck_abort_msg("%s", wend_diagnostics_get(diagnostics, 0)->text);
    }
    wend_diagnostics_free(diagnostics);
    wend_free(save);
}

static void disturb(WendEngine *engine, Rng *rng)
{
    Draft command = {0};
    const int kind = roll(rng, 30);
    if (kind == 0) {
        restore_own_save(engine);
    } else if (kind == 1) {
        add(&command, "resume\nload storm.yaml%s", PICK(rng, "", " over 1 bar"));
    } else {
        add_command(&command, rng);
    }
    ck_assert_int_eq(wend_engine_send(engine, command.text, NULL), WEND_OK);
}

START_TEST(nor_do_storms_of_commands_swaps_and_saves)
{
    static float samples[2 * 2400];
    Rng rng = (Rng)_i;
    Draft song = {0};
    add_song(&song, &rng);
    add(&song, "  loop: {audio: a.wav, bars: 2 beats, bpm: 120, when: on, fade: beat}\n");
    wave_write("a.wav", wave_tone, 1.2, 48000, 2);
    file_write("storm.yaml", song.text);
    WendEngine *engine =
        _i % 2 ? engine_with_synth(song.text, "") : engine_without_synth(song.text);
    size_t forbidden = 0;
    WendPosition position = {.size = sizeof position};
    for (int block = 0; block < 300; block++) {
        disturb(engine, &rng);
        calls = 0;
        wend_engine_render(engine, samples, (uint32_t)roll(&rng, 2400), 0);
        wend_engine_advance(engine, 0.1, 0);
        while (wend_engine_poll(engine)) {
        }
        wend_engine_position(engine, &position);
        forbidden += calls;
    }
    ck_assert_uint_eq(forbidden, 0);
    ck_assert_uint_gt(position.deck, 3);
    calls = 0;
    wend_engine_collect(engine);
    ck_assert_uint_gt(calls, 0); // its lock is counted
    wend_engine_free(engine);
}
END_TEST

static size_t bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(a_song_that_has_rung_out_is_freed)
{
    WendEngine *engine = engine_with_files("");
    Sound sound = sound_new(4); // the reverb's tail too
    engine_fill(engine, sound, true);
    const size_t with_one_song = bytes_in_use();
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(wend_engine_send(engine, "load song.yaml over 1 beat", NULL), WEND_OK);
        ck_assert_uint_gt(bytes_in_use(), with_one_song + 500000);
        engine_fill(engine, sound, true);
        ck_assert_uint_lt(bytes_in_use(), with_one_song + 250000);
    }
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

#define DAY_SONG                                                                             \
    "{tempo: 133, params: {x: false}, mix: {bars: [4, 8]}, sections: {a: {when: x}, b: {}}," \
    " tracks: {m: {clips: {p: {choose: 0 2 4, mutate: 0.2}, q: {steps: 0 1}}}}}"

START_TEST(a_day_of_play_keeps_memory_flat_and_the_beat_exact)
{
    file_write("day.yaml", DAY_SONG);
    WendEngine *engine = engine_without_synth(DAY_SONG);
    size_t after_an_hour = 0;
    int64_t beats = 0;
    for (int second = 0; second < 24 * 3600; second += 2) {
        const char *command = second % 600 == 0 ? "load day.yaml"
                              : second % 20     ? "steps m 2 4"
                                                : "pulse x";
        bool right = wend_engine_send(engine, command, NULL) == WEND_OK;
        wend_engine_advance(engine, 0.7, 0);
        wend_engine_advance(engine, 1.3, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            if (event->type == WEND_EVENT_BEAT) {
                right = right && event->tick == beats * WEND_TICKS_PER_BEAT &&
                        fabs(event->seconds - (double)beats * 60 / 133) < 2e-6;
                beats++;
            }
        }
        if (!right) {
            ck_abort_msg("after %d seconds", second);
        }
        after_an_hour = second == 3598 ? bytes_in_use() : after_an_hour;
    }
    ck_assert_int_eq(beats, 133 * 24 * 60);
    ck_assert_uint_lt(bytes_in_use(), after_an_hour + 20000);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("real time");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, playing_neither_allocates_nor_locks, 0, 2);
    tcase_add_test(tests, nor_do_audio_clips_controllers_and_loads);
    tcase_add_test(tests, nor_do_streams_even_when_they_run_dry);
    tcase_add_loop_test(tests, nor_do_buses_echoes_pauses_params_and_changes_of_rate, 0, 2);
    tcase_add_loop_test(tests, nor_do_storms_of_commands_swaps_and_saves, 0, 4);
    tcase_add_test(tests, a_song_that_has_rung_out_is_freed);
    tcase_add_test(tests, a_day_of_play_keeps_memory_flat_and_the_beat_exact);
    Suite *suite = suite_create("real time");
    suite_add_tcase(suite, tests);
    return suite;
}
