// What a song may say of an audio file, and what it is told when that is wrong.
#include "exporting.h"
#include "playing.h"
#include "sine_font.h"
#include "support/process.h"
#include "support/suite.h"

#include "audio/sample.h"
#include "song/song.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static double wave_not_a_number(double seconds)
{
    return seconds == 1 ? NAN : 0;
}

static void cut_in_half(const char *path)
{
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    ck_assert_int_eq(truncate(path, file.st_size / 2), 0);
}

static void setup(void)
{
    export_setup();
    wave_write("two.wav", wave_steady, 4, 8000, 1); // bars, at 120
    wave_write("tail.wav", wave_steady, 4.6, 8000, 1);
    wave_write("empty.wav", wave_steady, 0, 8000, 1);
    wave_write("surround.wav", wave_steady, 0.1, 8000, 9);
    wave_write("cut.flac", wave_noise, 4, 8000, 1);
    cut_in_half("cut.flac");
    file_write("words.wav", "This is no sound at all, whatever its name may say.");
#ifndef _WIN32
    ck_assert_int_eq(mkfifo("pipe.wav", 0600), 0);
#endif
}

static const struct {
    const char *clip;
    double beats; // 0 if it is refused
    const char *message;
} clips[] = {
    {"audio: two.wav", 8, NULL},
    {"audio: two.wav, bars: 1.5", 6, NULL},
    {"audio: two.wav, bars: 7 beats", 7, NULL},
    {"audio: two.wav, bpm: 60", 4, NULL},
    {"audio: two.wav, pickup: 2s", 4, NULL},
    {"audio: tail.wav, bars: 2", 8, NULL},
    {"audio: tail.wav", 8, "2:14: warning: 'tail.wav' lasts 2.30 bars at 120 bpm, and will loop"},
    {"audio: two.wav, bars: 2.5", 10, "leaves a gap; it would fill them with bpm: 150"},
    {"audio: two.wav, bars: 4", 0, "2:29: 'two.wav' lasts 2.00 bars at 120 bpm, much shorter"},
    {"audio: two.wav, cc: {74: 0 127, 71: 90}", 8, NULL},
    {"audio: two.wav, cc: {11: 0 127}", 8, "2:28: warning: this lane does nothing with audio"},
    {"audio: gone.wav", 0, "2:14: cannot play 'gone.wav': No such file"},
    {"audio: words.wav", 0, "2:14: cannot play 'words.wav': it is damaged, or not in a format"},
    {"audio: cut.flac", 0, "2:14: cannot play 'cut.flac': it is damaged or cut short"},
    {"audio: empty.wav", 0, "it is empty"},
    {"audio: surround.wav", 0, "more than the limit of 8 channels"},
#ifdef _WIN32
    {"audio: NUL", 0, "not a plain file"},
#else
    {"audio: pipe.wav", 0, "not a plain file"},
#endif
    {"audio: ''", 0, "audio has no value"},
    {"audio: two.wav, bars: 0", 0, "2:29: an audio clip lasts at least 1/16"},
    {"audio: two.wav, bars: many", 0, "2:29: bars, if it is not a number, is a duration"},
    {"audio: two.wav, bpm: 12", 0, "2:28: bpm must be within 4 times"},
    {"audio: two.wav, pickup: 2 bars", 0, "2:31: the pickup is as long as all of 'two.wav'"},
    {"audio: two.wav, bars: 1/4, pickup: 1 bar", 0, "pickup cannot be longer than its bars"},
};

START_TEST(a_clip_gets_its_length_or_a_message_at_its_line)
{
    char text[200];
    snprintf(text, sizeof text, "tracks:\n  a: {%s}", clips[_i].clip);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    wend_song_load_text(text, strlen(text), "song", NULL, &song, diagnostics);
    const WendDiagnostic *said = wend_diagnostics_get(diagnostics, 0);
    if (clips[_i].message) {
        ck_assert_ptr_nonnull(said);
        assert_contains(said->text, clips[_i].message);
    } else {
        ck_assert_msg(!said, "%s", said->text);
    }
    ck_assert_double_eq(song ? (double)song->tracks->clips->audio->length / BEAT : 0,
                        clips[_i].beats);
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
}
END_TEST

static WendSong *load(const char *text, const char *tempo)
{
    WendSong *song = NULL;
    const WendSongOptions options = {.size = sizeof options, .tempo = tempo};
    ck_assert_int_eq(wend_song_load_text(text, strlen(text), NULL, &options, &song, NULL), WEND_OK);
    return song;
}

START_TEST(a_file_was_made_at_the_tempo_that_the_song_is_written_in)
{
    WendSong *song = load("{tempo: 60, tracks: {a: {audio: two.wav}}}", "200");
    ck_assert_int_eq(song->tracks->clips->audio->tempo, 60 * ONE_BPM);
    ck_assert_int_eq(song->tracks->clips->audio->length, 4 * BEAT);
    wend_song_release(song);
}
END_TEST

START_TEST(damage_in_the_middle_is_found_before_any_sound)
{
    wave_write("a.wav", wave_not_a_number, 2, 8000, 1);
    wave_write("a.flac", wave_noise, 2, 48000, 1);
    FILE *file = fopen("a.flac", "r+b");
    ck_assert_int_eq(fseek(file, 40000, SEEK_SET), 0);
    fputs("a scratch across the disc", file);
    fclose(file);
    export_options.font = sine_font_plain();
    const char *song = _i ? "tracks:\n  a: {audio: a.flac}" : "tracks:\n  a: {audio: a.wav}";
    ck_assert_int_eq(export_song(song, 1, "out.wav"), WEND_ERROR_INPUT);
    assert_contains(export_error(), ":2:14: cannot play 'a.");
    ck_assert(!file_exists("out.wav"));
}
END_TEST

static SampleSet samples_of(const WendSong *song, uint32_t rate)
{
    SampleSet set;
    ck_assert(!wend_sample_set_load(&set, &song->info, &wend_song_audio_queries, rate, NULL, NULL));
    return set;
}

START_TEST(a_file_is_decoded_once_until_it_changes)
{
    WendSong *song = load("tracks: {a: {audio: two.wav}, b: {audio: ./two.wav, bars: 1},"
                          " c: {audio: two.wav, bpm: 60}}",
                          NULL);
    SampleSet sets[4] = {samples_of(song, 8000), samples_of(song, 8000), samples_of(song, 16000)};
    ck_assert_ptr_eq(sets[0].samples[1], sets[0].samples[0]);
    ck_assert_ptr_ne(sets[0].samples[2], sets[0].samples[0]);
    ck_assert_ptr_eq(sets[1].samples[0], sets[0].samples[0]);
    ck_assert_ptr_ne(sets[2].samples[0], sets[0].samples[0]);

    wave_write("two.wav", wave_tone, 4.5, 8000, 1);
    sets[3] = samples_of(song, 32000);
    ck_assert_int_eq(sets[3].samples[0]->frames, 144000);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        wend_sample_set_free(&sets[i]);
    }
    wend_song_release(song);
}
END_TEST

START_TEST(too_much_audio_is_refused_before_any_is_decoded)
{
    wave_write("long.flac", wave_steady, 28 * 60, 1000, 2);
    export_options.font = sine_font_plain();
    ck_assert_int_eq(export_song("tracks: {a: {audio: long.flac, bpm: 480}}", 1, "out.wav"),
                     WEND_ERROR_INPUT);
    assert_contains(export_error(), "past the limit of 2048 MB");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("audio files");
    tcase_add_checked_fixture(tests, setup, export_teardown);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_clip_gets_its_length_or_a_message_at_its_line, 0, COUNT_OF(clips));
    tcase_add_test(tests, a_file_was_made_at_the_tempo_that_the_song_is_written_in);
    tcase_add_loop_test(tests, damage_in_the_middle_is_found_before_any_sound, 0, 2);
    tcase_add_test(tests, a_file_is_decoded_once_until_it_changes);
    tcase_add_test(tests, too_much_audio_is_refused_before_any_is_decoded);
    Suite *suite = suite_create("audio files");
    suite_add_tcase(suite, tests);
    return suite;
}
