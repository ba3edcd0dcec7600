// Audio files as other programs write them: with loop points, odd lengths and many channels.
#include "playing.h"
#include "support/process.h"
#include "support/suite.h"

#include "song/song.h"

#include <math.h>

enum {
    RATE = 44100,
};

static struct {
    unsigned char bytes[1 << 21];
    size_t length;
} file;

static char message[300];

static void read_in(const char *path)
{
    FILE *stream = fopen(path, "rb");
    file.length = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
}

// A file of two bars, in memory too.
static void write_and_read(const char *path, Waveform wave)
{
    wave_write(path, wave, 4, RATE, 1);
    read_in(path);
}

static void insert(size_t at, const void *bytes, size_t count)
{
    memmove(file.bytes + at + count, file.bytes + at, file.length - at);
    memcpy(file.bytes + at, bytes, count);
    file.length += count;
}

static void write_back(const char *path)
{
    FILE *stream = fopen(path, "wb");
    fwrite(file.bytes, 1, file.length, stream);
    fclose(stream);
}

static void add_wav_chunk(const void *chunk, size_t count)
{
    insert(file.length, chunk, count);
    const uint32_t length = (uint32_t)file.length - 8;
    memcpy(file.bytes + 4, &length, sizeof length);
    write_back("a.wav");
}

// All zeros if it is refused.
static AudioFile load(const char *group, const char *keys)
{
    char text[200];
    snprintf(text, sizeof text, "{%s: {a: {audio: %s}}}", group, keys);
    WendDiagnostics *said = wend_diagnostics_new();
    WendSong *song = NULL;
    wend_song_load_text(text, strlen(text), NULL, NULL, &song, said);
    const WendDiagnostic *first = wend_diagnostics_get(said, 0);
    snprintf(message, sizeof message, "%s", first ? first->message : "");
    const AudioFile audio =
        song ? *song->tracks[song->info.track_count - 1].clips->audio : (AudioFile){0};
    wend_song_release(song);
    wend_diagnostics_free(said);
    return audio;
}

static double wave_intro_then_tone(double seconds)
{
    return seconds < 1 || seconds >= 3.5 ? 0 : wave_tone(seconds);
}

START_TEST(an_intro_plays_once_and_its_loop_has_no_seam)
{
    static const char *const keys[] = {"", "bpm: none"};
    write_and_read("a.wav", wave_intro_then_tone);
    uint32_t smpl[17] = {[1] = 60, [9] = 1, [13] = 3 * RATE / 2, [14] = 5 * RATE / 2 - 1};
    memcpy(smpl, "smpl", 4);
    add_wav_chunk(smpl, sizeof smpl);
    char song[100];
    snprintf(song, sizeof song, "tracks: {a: {audio: a.wav, %s}}", keys[_i]);
    Sound sound = song_play(song, "", 7);
    ck_assert_double_lt(sound_peak(sound, 0, 0.9), 1e-4);
    ck_assert_double_gt(sound_rms(sound, LEFT, 1.2, 7), 0.21);
    ck_assert_double_lt(sound_roughness(sound, 440, 1.2, 7), 1e-4);
    sound_free(&sound);
    ck_assert_int_eq(load("tracks", "a.wav").loop_start, 3 * BEAT);
    ck_assert(!load("tracks", "a.wav, bars: 2").has_loop_points);
}
END_TEST

START_TEST(an_acid_chunk_gives_the_tempo_unless_the_clip_does)
{
    write_and_read("a.wav", wave_tone);
    uint32_t acid[8] = {[1] = 24, [5] = 4, [6] = 0x40004};
    memcpy(acid, "acid", 4);
    memcpy(&acid[7], &(float){180}, 4);
    add_wav_chunk(acid, sizeof acid);
    ck_assert_int_eq(load("tracks", "a.wav").length, 12 * BEAT);
    ck_assert_int_eq(load("tracks", "a.wav, bpm: 60").length, 4 * BEAT);
}
END_TEST

static const struct {
    const char *tags[2];
    double start; // in beats
    double end;
    const char *message;
} tagged[] = {
    {{"LOOPSTART=22050", "LOOPLENGTH=88200"}, 1, 5, ""},
    {{"LoopEnd=0:03.0", "loop_start=44100"}, 2, 6, ""},
    {{"LOOPSTART=88200", "TITLE=x"}, 4, 8, ""},
    {{"LOOPSTART=0", "LOOPLENGTH=33075"}, 0, 1.5, "drifts from the beat"},
    {{"LOOPSTART=0", "LOOPEND=999999"}, 0, 8, "not within it"},
    {{"LOOPSTART=99", "LOOPEND=100"}, 0, 8, "less than 1/16 apart"},
};

START_TEST(tags_give_loop_points)
{
    write_and_read("a.flac", wave_tone);
    unsigned char block[100] = {4, [8] = 2}; // of comments: no vendor, and two of them
    size_t length = 12;
    for (int i = 0; i < 2; i++) {
        block[length] = (unsigned char)strlen(tagged[_i].tags[i]);
        memcpy(block + length + 4, tagged[_i].tags[i], block[length]);
        length += 4 + block[length];
    }
    block[3] = (unsigned char)(length - 4);
    insert(42, block, length); // behind the first block
    write_back("a.flac");
    const AudioFile audio = load("tracks", "a.flac");
    ck_assert_double_eq((double)audio.loop_start / BEAT, tagged[_i].start);
    ck_assert_double_eq((double)audio.length / BEAT, tagged[_i].end);
    assert_contains(message, tagged[_i].message);
}
END_TEST

static double wave_noise_then_tone(double seconds)
{
    return seconds < 1 ? wave_noise(seconds) : wave_tone(seconds);
}

START_TEST(a_file_that_hides_its_length_plays_whole)
{
    static const char *const names[] = {"a.mp3", "a.flac", "a.ogg"};
    write_and_read(names[_i], wave_noise_then_tone);
    if (_i == 0) {
        ck_assert_mem_eq(file.bytes + 21, "Xing", 4);
        memset(file.bytes + 21, 0, 4);
    } else if (_i == 1) {
        memset(file.bytes + 22, 0, 4); // its count of frames, as when it is written to a pipe
    } else {
        insert(file.length, (char[128]){"TAG"}, 128);
    }
    write_back(names[_i]);
    char song[100];
    snprintf(song, sizeof song, "tracks: {a: {audio: %s, bars: 2}}", names[_i]);
    Sound sound = song_play(song, "", 4);
    ck_assert_double_eq_tol(sound_hz(sound, 3.7, 3.95), 440, 1);
    sound_free(&sound);
}
END_TEST

// A picture in front and padding behind, so that the length in its Xing header is far off.
START_TEST(an_mp3_with_large_tags_plays_whole)
{
    write_and_read("a.mp3", wave_tone);
    static const char padding[20000];
    insert(file.length, padding, sizeof padding);
    for (int tags = 0; tags < _i; tags++) {
        insert(0, padding, 1 << 14);
        insert(0, "ID3\3\0\0\0\1\0\0", 10);
    }
    write_back("a.mp3");
    ck_assert_int_eq(load("tracks", "a.mp3").info.frames, 4 * RATE);
    ck_assert_str_eq(message, "");
}
END_TEST

static size_t find(const char *text, size_t from)
{
    while (memcmp(file.bytes + from, text, strlen(text)) != 0) {
        ck_assert_uint_lt(++from, file.length);
    }
    return from;
}

static void mend_ogg_checksum(size_t page)
{
    const size_t end = find("OggS", page + 1);
    uint32_t sum = 0;
    memset(file.bytes + page + 22, 0, sizeof sum);
    for (size_t i = page; i < end; i++) {
        sum ^= (uint32_t)file.bytes[i] << 24;
        for (int bit = 0; bit < 8; bit++) {
            sum = sum << 1 ^ (sum >> 31) * 0x04C11DB7U;
        }
    }
    memcpy(file.bytes + page + 22, &sum, sizeof sum);
}

START_TEST(opus_loop_tags_count_at_48000_whatever_the_files_rate)
{
    static const char comments[] = "OpusTags\0\0\0\0\1\0\0\0\17\0\0\0LOOPSTART=48000";
    wave_write("a.opus", wave_tone, 4, _i ? 16000 : 48000, 1);
    read_in("a.opus");
    memcpy(file.bytes + find("OpusTags", 0), comments, sizeof comments); // its page has room
    mend_ogg_checksum(find("OggS", 1));
    write_back("a.opus");
    const AudioFile audio = load("tracks", "a.opus");
    ck_assert_int_eq(audio.loop_start, 2 * BEAT);
    ck_assert_int_eq(audio.length, 8 * BEAT);
}
END_TEST

START_TEST(a_file_that_is_cut_short_says_so_as_a_cue_too)
{
    static const char *const names[] = {"a.wav", "a.mp3", "a.flac", "a.ogg"};
    write_and_read(names[_i], wave_noise);
    file.length = file.length * 2 / 3;
    write_back(names[_i]);
    const AudioFile audio = load("tracks: {b: {steps: 0}}, cues", names[_i]);
    assert_contains(message, "damaged or cut short");
    // An Ogg is refused with libsndfile 1.2.0, and played as far as it goes with 1.2.2.
    if (_i != 3) {
        ck_assert_int_eq(audio.info.cut_short, _i == 0);
    }
}
END_TEST

START_TEST(surround_sound_is_mixed_down)
{
    wave_write("a.wav", wave_steady, 2, 48000, 6); // channel N at 1/N of the level
    Sound sound = song_play("tracks: {a: {audio: a.wav}}", "", 1);
    ck_assert_double_eq_tol(sound_rms(sound, LEFT, 0.5, 1) / LEVEL,
                            1 + sqrt(0.5) * (1.0 / 3 + 1.0 / 5), 1e-3);
    ck_assert_double_eq_tol(sound_rms(sound, RIGHT, 0.5, 1) / LEVEL,
                            0.5 + sqrt(0.5) * (1.0 / 3 + 1.0 / 6), 1e-3);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("delivered files");
    tcase_add_checked_fixture(tests, scratch_enter_silent, scratch_leave_silent);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, an_intro_plays_once_and_its_loop_has_no_seam, 0, 2);
    tcase_add_test(tests, an_acid_chunk_gives_the_tempo_unless_the_clip_does);
    tcase_add_loop_test(tests, tags_give_loop_points, 0, COUNT_OF(tagged));
    tcase_add_loop_test(tests, a_file_that_hides_its_length_plays_whole, 0, 3);
    tcase_add_loop_test(tests, an_mp3_with_large_tags_plays_whole, 0, 3);
    tcase_add_loop_test(tests, opus_loop_tags_count_at_48000_whatever_the_files_rate, 0, 2);
    tcase_add_loop_test(tests, a_file_that_is_cut_short_says_so_as_a_cue_too, 0, 4);
    tcase_add_test(tests, surround_sound_is_mixed_down);
    Suite *suite = suite_create("delivered files");
    suite_add_tcase(suite, tests);
    return suite;
}
