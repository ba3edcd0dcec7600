// `wend render`: which files appear, and which stay as they were.
#include "wend.h"

#include <wend/common.h>

#include <glob.h>
#include <signal.h>
#include <stdlib.h>

static void assert_starts_with(const char *path, const char *magic)
{
    char *bytes = file_read(path, NULL);
    ck_assert_msg(strncmp(bytes, magic, strlen(magic)) == 0, "%s is no %s file", path, magic);
    free(bytes);
}

static const Example formats[] = {
    {"out.mid", "MThd"},  {"out.svg", "<svg"}, {"out.wav", "RIFF"},
    {"out.flac", "fLaC"}, {"out.ogg", "OggS"}, {"out.mp3", "\xFF"},
};
enum {
    SILENT_FORMATS = 2
};

START_TEST(the_ending_chooses_the_format)
{
    char line[64];
    snprintf(line, sizeof line, "wend render -3 0 --tempo 400 -o %s", formats[_i].line);
    const Outcome *run = shell(0, line);
    ck_assert_str_eq(run->out, "");
    ck_assert_str_eq(run->err, "");
    assert_starts_with(formats[_i].line, formats[_i].expected);
}
END_TEST

START_TEST(the_roll_has_the_notes_that_are_listed)
{
    const size_t notes = count_of(
        shell(0, "wend notes song.yaml --auto --go 'yard hall loop' --json")->out, "\"key\"");
    const char *svg =
        shell(0, "wend render song.yaml --auto --go 'yard hall loop' -o a.svg && cat a.svg")->out;
    ck_assert_uint_gt(notes, 64);
    ck_assert_uint_eq(count_of(svg, "class=\"note\""), notes);
    assert_contains(svg, "16 bars");
    assert_contains(svg, ">yard</text>");
}
END_TEST

START_TEST(a_songs_text_is_escaped_in_the_roll)
{
    file_write("a.yaml", "title: <script>R&B</script>\ntracks: {<i>: {steps: 0}}\n");
    const char *svg = shell(0, "wend render a.yaml --bars 1 -o a.svg && cat a.svg")->out;
    assert_contains(svg, "&lt;script&gt;R&amp;B");
    assert_lacks(svg, "<script");
    assert_lacks(svg, "<i>");
}
END_TEST

START_TEST(formats_without_sound_load_no_font)
{
    shell(0, "wend render 0 --soundfont none.sf2 -o a.mid");
    shell(0, "WEND_SOUNDFONT=none.sf2 wend render 0 -o a.svg");
}
END_TEST

START_TEST(stems_are_a_file_for_each_track)
{
    shell(0, "wend render song.yaml --bars 1 --tempo 400 --stems parts");
    assert_starts_with("parts/tune.wav", "RIFF");
    ck_assert_uint_eq(count_of(shell(0, "ls -A parts")->out, ".wav\n"), 4);
}
END_TEST

START_TEST(the_sample_rate_is_the_one_given)
{
    shell(0, "wend render 0 --tempo 400 --sample-rate 22050 -o a.wav");
    unsigned char *header = (unsigned char *)file_read("a.wav", NULL);
    ck_assert_int_eq(header[24] | header[25] << 8 | header[26] << 16, 22050);
    free(header);
}
END_TEST

static const Example failures[] = {
    {"wend render 0 -o old.txt", ".mid"},
    {"wend render 0 -o none/a.mid", "none/a.mid: "},
    {"wend render 0 b3 -o old.svg", "3b"},
    {"wend render 0 --bars 1001 -o old.svg", "at most 1000 bars"},
    {"ulimit -f 1; wend render 0 --bars 100 -o old.svg", "old.svg"},
    {"wend render 0 --soundfont song.yaml -o old.wav", "song.yaml"},
    {"ulimit -f 1; wend render 0 -o old.wav --stems new/parts", "too large"},
    {"mkfifo p.wav; : <p.wav & wend render 0 -o p.wav --stems new; s=$?; rm p.wav; exit $s",
     "Broken pipe"},
};
enum {
    AUDIO_FAILURES = 3 // the last ones
};

static void make_old_files(void)
{
    shell(0, "echo old | tee old.svg old.txt old.wav");
}

static void assert_old_files_alone(void)
{
    ck_assert_str_eq(shell(0, "cat old.*; ls -A")->out,
                     "old\nold\nold\nold.svg\nold.txt\nold.wav\nsong.yaml\n");
}

START_TEST(a_failure_changes_no_file)
{
    make_old_files();
    assert_contains(shell(1, failures[_i].line)->err, failures[_i].expected);
    assert_old_files_alone();
}
END_TEST

static size_t count_files(void)
{
    glob_t found = {0};
    glob("*", 0, NULL, &found);
    glob(".[!.]*", GLOB_APPEND, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

START_TEST(a_signal_cancels_it_and_changes_no_file)
{
    make_old_files();
    const size_t before = count_files();
    Process process = process_start(ARGS(wend_program, "render", "0", "--bars", "5000", "-o",
                                         "old.wav", "--stems", "new/parts"));
    while (count_files() == before) {
        sleep_seconds(0.002);
    }
    process_signal(&process, signals[_i]);
    Outcome outcome = process_wait(&process);
    ck_assert_int_eq(outcome.status, 128 + signals[_i]);
    assert_contains(outcome.err, "cancelled");
    outcome_free(&outcome);
    assert_old_files_alone();
}
END_TEST

START_TEST(chords_are_named_in_each_output)
{
    file_write("c.yaml", "chords: C F#m7b5/A\ntracks: {a: {steps: 0, follow: bass}}");
    assert_contains(shell(0, "wend notes c.yaml")->out, "chord F#m7b5/A\n");
    assert_contains(shell(0, "wend notes c.yaml --json")->out,
                    "\"name\":\"F#m7b5/A\",\"tones\":[6,9,0,4],\"bass\":9}");
    assert_contains(shell(0, "wend render c.yaml -o c.svg && cat c.svg")->out, ">F#m7b5/A</text>");
    shell(0, "wend render c.yaml -o c.mid && grep -q F#m7b5/A c.mid");
    assert_lacks(shell(0, "wend import c.mid -o back.yaml 2>&1")->out, "lyric");
}
END_TEST

Suite *test_suite(void)
{
    const bool audio = wend_features() & WEND_FEATURE_AUDIO;
    Suite *suite = NULL;
    TCase *cases = cli_case("render", &suite);
    tcase_add_loop_test(cases, the_ending_chooses_the_format, 0,
                        audio ? COUNT(formats) : SILENT_FORMATS);
    tcase_add_test(cases, the_roll_has_the_notes_that_are_listed);
    tcase_add_test(cases, chords_are_named_in_each_output);
    tcase_add_test(cases, a_songs_text_is_escaped_in_the_roll);
    tcase_add_test(cases, formats_without_sound_load_no_font);
    tcase_add_loop_test(cases, a_failure_changes_no_file, 0,
                        COUNT(failures) - (audio ? 0 : AUDIO_FAILURES));
    if (audio) {
        tcase_add_test(cases, stems_are_a_file_for_each_track);
        tcase_add_test(cases, the_sample_rate_is_the_one_given);
        tcase_add_loop_test(cases, a_signal_cancels_it_and_changes_no_file, 0, COUNT(signals));
    }
    return suite;
}
