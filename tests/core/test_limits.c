// Past a limit a song or script is refused, and the message names the limit.
#include "cases.h"

#include "platform/file.h"
#include "support/process.h"

#include <stdlib.h>

// The song is refused or, if there is a script, that is.
static void check_refusal(const char *text, const char *script, const char *part)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    WendStatus status = wend_song_load_text(text, strlen(text), NULL, NULL, &song, diagnostics);
    if (script) {
        ck_assert(status == WEND_OK && wend_engine_new(song, NULL, &engine, NULL) == WEND_OK);
        status = wend_engine_schedule(engine, script, strlen(script), NULL, diagnostics);
    }
    ck_assert_msg(status == WEND_ERROR_INPUT, "no refusal with \"%s\"", part);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, part);
    wend_engine_free(engine);
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
}

// `count` copies of `format`, each with its number, between a head and a tail.
static char *repeated(const char *head, const char *format, int count, const char *tail)
{
    MemoryFile memory;
    FILE *out = wend_memory_file_open(&memory);
    fputs(head, out);
    for (int i = 0; i < count; i++) {
        fprintf(out, format, i + 1, i, i);
    }
    fputs(tail, out);
    return wend_memory_file_close(&memory);
}

START_TEST(past_a_limit_a_song_is_refused)
{
    static const struct {
        const char *head, *format;
        int count;
        const char *tail, *message;
    } cases[] = {
        {"tracks:\n", "  t%d: {steps: 0}\n", WEND_MAX_TRACKS + 1, "", "128 tracks"},
        {"tracks: ", "[", 50000, "", "deep"},
        {"tracks: {m: {steps: 0, when: ", "(", 50000, "}}", "1000 characters"},
        {"tracks: {m: {steps: ", "0+", 100, "0}}", "a chord has at most"},
        {"tracks: {m: {steps: 0", "*256", 8, "}}", "at most 256"},
        {"tracks: {m: {rate: 1/64, steps: 0", "*32", 1, "}}", "1/1024"},
        {"tracks: {", "n", 201, ": {steps: 0}}", "200 bytes"},
        {"tracks: {m: {steps: ", "0*256 ", 4000, "}}", "limit of 1000000"},
        {"title: ", "n", 1001, "", "1000 bytes"},
        {"title: [", "&a%d 0, ", 10001, "]", "10000 anchors"},
        {"params:\n", "  p%d: 0\n", 1001, "", "1000 params"},
        {"params: {mode: [", "c%d, ", 1001, "]}", "1 to 1000 words"},
        {"judge: {levels: ", "%d ", 33, "}", "32 levels"},
        {"", "%1000000d", 17, "", "16 MB"},
        {"tracks: {m: {steps: 0", ">", 17, "}}", "16 marks"},
        {"sections:\n", "  s%d:\n", 1001, "", "1000 sections"},
        {"tracks: {m: {steps: 0, clips: {", "c%d: {}, ", 4097, "}}}", "1 to 4096"},
        {"tempo: 130\ntracks:\n", "  t%d: {rate: 1/256, steps: 0+1}\n", 73, "", "limit of 20000"},
        {"sections: {a: {tempo: 2000}}\ntracks:\n", "  t%d: {rate: 1/256, choose: 0}\n", 10, "",
         "21334 notes a second"},
        // Each list holds the one before it twice.
        {STEPS("0") "$schema: [&a0 [0], ", "&a%d [*a%d, *a%d], ", 60, "]", "aliases written out"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = repeated(cases[i].head, cases[i].format, cases[i].count, cases[i].tail);
        check_refusal(text, NULL, cases[i].message);
        free(text);
    }
    char *most = repeated("tracks:\n", "  t%d: {steps: 0}\n", WEND_MAX_TRACKS, "");
    Take take = perform(most, "", 1);
    ck_assert_uint_eq(count_of(take_show(&take, NAMES), "C4"), WEND_MAX_TRACKS);
    take_free(&take);
    free(most);
}
END_TEST

START_TEST(a_text_counts_each_time_that_it_is_used)
{
    static const struct {
        const char *head, *middle, *use, *tail;
    } cases[] = {
        {"tracks: {m: {steps: '0", "', clips: {", "c%d: {}, ", "}}}"},
        {"tracks: {m: {drums: {? 'kick", "' : x}, clips: {", "c%d: {}, ", "}}}"},
        {"tracks:\n  m: {steps: &s ['0", "']}\n", "  t%d: {steps: *s}\n", ""},
        {"title: [&key '", "', ", "{*key : %d}, ", "]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *head = repeated(cases[i].head, " ", 200000, cases[i].middle);
        char *text = repeated(head, cases[i].use, 100, cases[i].tail);
        check_refusal(text, NULL, "16 MB of text");
        free(text);
        free(head);
    }
    char *head = repeated("tracks:\n  m: &m {steps: 0, clips: {", "c%d: {}, ", 4000, "}}\n");
    char *text = repeated(head, "  t%d: *m\n", 12, "");
    check_refusal(text, NULL, "50000 clips");
    free(text);
    free(head);
}
END_TEST

START_TEST(past_a_limit_a_script_is_refused)
{
    static const struct {
        const char *line;
        int count;
        const char *message;
    } cases[] = {
        {"0 tap\n", 1000001, "1000000 commands"},
        {"%d load small.yaml\n", 257, "256 loads"},
        {"%d load notes.yaml\n", 11, "1000000 notes"},
        {"%d load long.yaml\n", 17, "16 MB of text"},
        {"%d load aliases.yaml\n", 5, "1000000 values"},
        {"%d scale long.scl\n", 17, "16 MB of text"},
        {"0 tempo 2000\n", 1, "notes a second"},
        {"0 steps m 0*4 (0+1+2+3+4+5+6+7+8+9+10+11+12+13+14+15+16+17+18+19)*4\n", 1,
         "notes a second"},
    };
    static const char song[] = "tempo: 500\n" TRACK("rate: 1/256, steps: 0+1+2+3+4+5+6+7+8+9");
    char *files[] = {repeated("tracks: {m: {rate: bar, steps: ", "0*100 ", 1000, "}}"),
                     repeated(STEPS("0"), "#%1000d\n", 1000, ""),
                     repeated("\n1\n2/1\n", "!%1000d\n", 1000, ""),
                     repeated(STEPS("0") "$schema: [&a0 [0], ", "&a%d [*a%d, *a%d], ", 16, "]")};
    scratch_enter();
    file_write("small.yaml", STEPS("0"));
    file_write("notes.yaml", files[0]);
    file_write("long.yaml", files[1]);
    file_write("long.scl", files[2]);
    file_write("aliases.yaml", files[3]);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *script = repeated("", cases[i].line, cases[i].count, "");
        check_refusal(song, script, cases[i].message);
        free(script);
    }
    scratch_leave();
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        free(files[i]);
    }
}
END_TEST

// Release 0.1.0 took 60 loads of this song, which is the kind that has grown most since.
START_TEST(the_largest_released_script_is_still_accepted)
{
    char *charts =
        repeated("tracks: {m: {steps: 0, chart: true, clips: {", "c%d: {}, ", 4000, "}}}");
    char *script = repeated("", "%d load charts.yaml\n", 60, "");
    scratch_enter();
    file_write("charts.yaml", charts);
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    ck_assert_int_eq(wend_engine_schedule(engine, script, strlen(script), NULL, NULL), WEND_OK);
    wend_engine_free(engine);
    scratch_leave();
    free(script);
    free(charts);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("limits", past_a_limit_a_song_is_refused,
                    a_text_counts_each_time_that_it_is_used, past_a_limit_a_script_is_refused,
                    the_largest_released_script_is_still_accepted);
}
