// Songs whose files come from a host's callbacks, and songs that are decoded ahead.
#include "playing.h"
#include "sine_font.h"
#include "support/process.h"
#include "support/suite.h"

#include "base/assets.h"
#include "base/macros.h"

#include <wend/wend.h>

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#define PREFIX "res://music/"
#define SONG "{scale: A odd.scl, tracks: {a: {audio: ./sub/../a.wav}}}"

// It serves the scratch folder under PREFIX, a path that the disk does not have.
static struct {
    const char *failing; // a file whose reads are short,
    int reads_left;      // after this many
    size_t bytes_read;
    int open_files;
    int releases;
    uint64_t version;
} pack;

typedef struct PackedFile {
    FILE *file;
    bool fails;
} PackedFile;

static WendAssets *assets;
static WendDiagnostics *said;

static bool pack_open(void *user, const char *path, WendAssetFile *file)
{
    (void)user;
    struct stat info;
    const char *name = path + strlen(PREFIX);
    if (strncmp(path, PREFIX, strlen(PREFIX)) != 0 || stat(name, &info) != 0) {
        return false;
    }
    PackedFile *packed = malloc(sizeof *packed);
    *packed = (PackedFile){fopen(name, "rb"), pack.failing && strcmp(name, pack.failing) == 0};
    *file = (WendAssetFile){packed, (size_t)info.st_size, pack.version};
    pack.open_files++;
    return true;
}

static size_t pack_read(void *user, void *handle, size_t offset, void *buffer, size_t count)
{
    (void)user;
    const PackedFile *packed = handle;
    pack.bytes_read += count;
    fseek(packed->file, (long)offset, SEEK_SET);
    return fread(buffer, 1, count - (packed->fails && pack.reads_left-- <= 0), packed->file);
}

static void pack_close(void *user, void *handle)
{
    (void)user;
    fclose(((PackedFile *)handle)->file);
    free(handle);
    pack.open_files--;
}

static void pack_release(void *user)
{
    (void)user;
    pack.releases++;
}

static double wave_quiet(double seconds)
{
    return wave_steady(seconds) / 3;
}

static void setup(void)
{
    scratch_enter();
    memset(&pack, 0, sizeof pack);
    const WendAssetCallbacks callbacks = {sizeof callbacks, pack_open,    pack_read,
                                          pack_close,       pack_release, NULL};
    ck_assert(!wend_assets_new(&callbacks, &assets, NULL));
    said = wend_diagnostics_new();
    file_write("song.yaml", SONG);
    file_write("odd.scl", "Odd\n2\n3/2\n2/1\n");
    file_write("next.yaml",
               "{scale: A odd.scl, tracks: {a: {audio: b.wav}, b: {audio: b.ogg, "
               "volume: 0}, c: {audio: b.mp3, volume: 0}, d: {audio: b.flac, volume: 0}}}");
    wave_write("a.wav", wave_steady, 2, 48000, 1);
    wave_write("b.wav", wave_quiet, 2, 48000, 1);
    wave_write("b.ogg", wave_noise, 2, 16000, 1);
    wave_write("b.mp3", wave_noise, 2, 16000, 1);
    wave_write("b.flac", wave_noise, 2, 16000, 1);
}

static void teardown(void)
{
    ck_assert_int_eq(pack.releases, 0);
    wend_assets_release(assets);
    ck_assert_int_eq(pack.releases, 1);
    ck_assert_int_eq(pack.open_files, 0);
    wend_diagnostics_free(said);
    scratch_leave();
}

static WendSong *load(const char *path)
{
    const WendSongOptions options = {.size = sizeof options, .assets = assets};
    WendSong *song = NULL;
    if (wend_song_load_file(path, &options, &song, said)) {
        ck_abort_msg("%s", wend_diagnostics_get(said, 0)->text);
    }
    return song;
}

static WendEngine *start(WendSong *song)
{
    WendEngine *engine = NULL;
    WendFont *font = sine_font_plain();
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));
    ck_assert(!wend_engine_use_synth(engine, font, 48000, NULL));
    wend_font_release(font);
    wend_song_release(song);
    return engine;
}

// Plays on, and gives the level at the end as a share of that of a.wav.
static double level_after(WendEngine *engine, double seconds)
{
    Sound sound = sound_new(seconds);
    engine_fill(engine, sound, true);
    const double level = sound.samples[2 * sound.frames - 2] / LEVEL;
    sound_free(&sound);
    return level;
}

START_TEST(scripts_loads_and_reloads_come_from_the_pack)
{
    WendEngine *engine = start(load(PREFIX "song.yaml"));
    ck_assert_double_eq_tol(level_after(engine, 0.5), 1, 0.01);
    wave_write("a.wav", wave_quiet, 2, 48000, 1);
    pack.version++;
    ck_assert(!wend_engine_send(engine, "reload", NULL));
    ck_assert_double_eq_tol(level_after(engine, 2), 1.0 / 3, 0.01);
    file_write("script", "0 load " PREFIX "next.yaml now");
    ck_assert(!wend_engine_schedule_file(engine, PREFIX "script", NULL));
    level_after(engine, 0.1);
    ck_assert_str_eq(wend_engine_song(engine)->file, PREFIX "next.yaml");
    wend_engine_free(engine);
}
END_TEST

static const char *const next_files[] = {"next.yaml", "odd.scl", "b.wav",
                                         "b.ogg",     "b.mp3",   "b.flac"};

START_TEST(any_short_read_is_an_error_that_names_the_file)
{
    WendEngine *engine = start(load(PREFIX "song.yaml"));
    pack.failing = next_files[_i];
    for (int good_reads = 0;; good_reads += 1 + good_reads / 8) {
        wend_diagnostics_clear(said);
        pack.reads_left = good_reads;
        if (wend_engine_send(engine, "load next.yaml now", said) == WEND_OK) {
            ck_assert_int_gt(good_reads, 0);
            ck_assert_int_ge(pack.reads_left, 0);
            break;
        }
        assert_contains(wend_diagnostics_get(said, 0)->text, next_files[_i]);
        assert_contains(wend_diagnostics_get(said, 0)->message, "read callback");
        ck_assert_double_eq_tol(level_after(engine, 0.02), 1, 0.01);
    }
    wend_engine_free(engine);
}
END_TEST

START_TEST(a_font_that_cannot_be_read_says_so)
{
    WendFont *font = NULL;
    file_write("a.sf2", "RIFF and a little more");
    pack.failing = "a.sf2";
    ck_assert_int_eq(wend_font_load_asset(assets, PREFIX "a.sf2", &font, said), WEND_ERROR_FILE);
    assert_contains(wend_diagnostics_get(said, 0)->text, "a.sf2: cannot read the SoundFont");
    ck_assert_int_eq(wend_font_load_asset(assets, "a.sf2", &font, said), WEND_ERROR_FILE);
    assert_contains(wend_diagnostics_get(said, 1)->text, "open callback");
}
END_TEST

static const struct {
    const char *given;
    const char *simple;
    bool beside; // a song in PREFIX
} paths[] = {
    {"./a.wav", "a.wav", true},
    {"x//y/../../a.wav", "a.wav", true},
    {"../../x/a.wav", "../../x/a.wav", false},
    {"../music2/a.wav", "../music2/a.wav", false},
    {"res://music/x/../a.wav", "res://music/a.wav", true},
    {"user://a.wav", "user://a.wav", false},
    {"/x/../../a.wav", "/../a.wav", false},
};

START_TEST(paths_are_simplified_and_confined)
{
    char text[100];
    snprintf(text, sizeof text, "%s", paths[_i].given);
    wend_asset_path_simplify(text);
    ck_assert_str_eq(text, paths[_i].simple);
    snprintf(text, sizeof text, "soundfont: '%s'\ntracks: {a: {steps: 0}}", paths[_i].given);
    const WendSongOptions options = {
        .size = sizeof options, .files = WEND_FILES_BESIDE, .assets = assets};
    WendSong *song = NULL;
    wend_song_load_text(text, strlen(text), PREFIX "song.yaml", &options, &song, NULL);
    ck_assert_int_eq(song != NULL, paths[_i].beside);
    wend_song_release(song);
}
END_TEST

static bool follow_progress(void *user, double seconds, double share)
{
    double *shares = user; // the last, and that at which to cancel
    ck_assert(seconds > 0 && share >= shares[0] && share <= 1);
    shares[0] = share;
    return share < shares[1];
}

START_TEST(a_song_that_was_decoded_ahead_takes_over_without_a_read)
{
    WendEngine *engine = start(load(PREFIX "song.yaml"));
    level_after(engine, 0.3);
    WendSong *next = load(PREFIX "next.yaml");
    double cancelled[2] = {0, 0.3};
    ck_assert_int_eq(wend_song_decode(next, 48000, follow_progress, cancelled, NULL),
                     WEND_ERROR_CANCELLED);
    ck_assert_double_lt(cancelled[0], 0.5);
    double whole[2] = {0, 2};
    ck_assert(!wend_song_decode(next, 48000, follow_progress, whole, NULL));
    ck_assert_double_eq(whole[0], 1);

    pack.bytes_read = 0;
    ck_assert(!wend_engine_load(engine, next, "now over 1s", NULL));
    WendEngine *other = start(next);
    ck_assert_uint_eq(pack.bytes_read, 0);
    ck_assert_double_eq_tol(level_after(engine, 0.5), sqrt(0.5) * (1 + 1.0 / 3), 0.03);
    ck_assert_double_eq_tol(level_after(engine, 0.7), 1.0 / 3, 0.01);
    wend_engine_free(other);
    wend_engine_free(engine);
}
END_TEST

static const struct {
    const char *script;
    double beat; // of the load
} syncs[] = {
    {"1.1 load my next.yaml now", 1.1},    {"1.1 load my next.yaml 1/8 over 1s", 1.5},
    {"1.1 load \"my next.yaml\" beat", 2}, {"1.1 load my next.yaml 2 bars", 8},
    {"1.1 load my next.yaml", 4},          {"1 pause\n3 load my next.yaml bar", 3},
};

START_TEST(a_load_waits_for_its_sync_point)
{
    file_write("my next.yaml", SONG);
    WendEngine *engine = NULL;
    WendSong *song = load(PREFIX "song.yaml");
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));
    ck_assert(
        !wend_engine_schedule(engine, syncs[_i].script, strlen(syncs[_i].script), NULL, NULL));
    wend_engine_advance(engine, 5, 0);
    double beat = -1;
    for (const WendEvent *event; (event = wend_engine_poll(engine));) {
        beat = event->type == WEND_EVENT_LOAD ? event->beat : beat;
    }
    ck_assert_double_eq_tol(beat, syncs[_i].beat, 1e-4);
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert_double_eq_tol(position.song_beat, 10 - beat, 1e-4);
    wend_engine_free(engine);
    wend_song_release(song);
}
END_TEST

static const char *const recorded_loads[][3] = {
    {"a/one.yaml", "a/b/two.yaml", "load \"b/two.yaml\" now"},
    {"a/b/one.yaml", "a/boss/two.yaml", "load \"../boss/two.yaml\" now"},
    {"res://a/one.yaml", "res://b/over now.yaml", "load \"res://b/over now.yaml\" now"},
};

START_TEST(a_switch_is_recorded_as_a_load_from_the_song_before)
{
    const char *text = "tracks: {a: {steps: 0}}";
    WendSong *songs[2] = {0};
    for (int i = 0; i < 2; i++) {
        ck_assert(
            !wend_song_load_text(text, strlen(text), recorded_loads[_i][i], NULL, &songs[i], NULL));
    }
    WendEngine *engine = start(songs[0]);
    ck_assert(!wend_engine_load(engine, songs[1], "now", NULL));
    wend_song_release(songs[1]);
    wend_engine_render(engine, (float[2]){0}, 1, 0);
    const WendEvent *event = NULL;
    while ((event = wend_engine_poll(engine)) && event->type != WEND_EVENT_COMMAND) {
    }
    ck_assert_str_eq(event ? event->text : "", recorded_loads[_i][2]);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("assets");
    tcase_add_checked_fixture(tests, setup, teardown);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, scripts_loads_and_reloads_come_from_the_pack);
    tcase_add_loop_test(tests, any_short_read_is_an_error_that_names_the_file, 0,
                        COUNT_OF(next_files));
    tcase_add_test(tests, a_font_that_cannot_be_read_says_so);
    tcase_add_loop_test(tests, paths_are_simplified_and_confined, 0, COUNT_OF(paths));
    tcase_add_test(tests, a_song_that_was_decoded_ahead_takes_over_without_a_read);
    tcase_add_loop_test(tests, a_load_waits_for_its_sync_point, 0, COUNT_OF(syncs));
    tcase_add_loop_test(tests, a_switch_is_recorded_as_a_load_from_the_song_before, 0,
                        COUNT_OF(recorded_loads));
    Suite *suite = suite_create("assets");
    suite_add_tcase(suite, tests);
    return suite;
}
