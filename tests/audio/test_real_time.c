// Counts what the mixer, and FluidSynth under it, ask of the C library. The program's own
// definitions of these functions take the place of glibc's in every library that it loads.
#include "playing.h"
#include "rig.h"
#include "support/process.h"
#include "support/suite.h"

#include <errno.h>
#include <malloc.h>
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
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-*)

// FluidSynth's locks are GLib's. With one thread, they need do nothing.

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

static size_t bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(a_song_that_has_rung_out_is_freed)
{
    WendEngine *engine = engine_with_files("");
    Sound sound = sound_new(1.5);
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

Suite *test_suite(void)
{
    TCase *tests = tcase_create("real time");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, playing_neither_allocates_nor_locks, 0, 2);
    tcase_add_test(tests, nor_do_audio_clips_controllers_and_loads);
    tcase_add_test(tests, a_song_that_has_rung_out_is_freed);
    Suite *suite = suite_create("real time");
    suite_add_tcase(suite, tests);
    return suite;
}
