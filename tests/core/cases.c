#include "cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_cases(const Case *cases, size_t count)
{
    int failures = 0;
    for (const Case *row = cases; row < cases + count; row++) {
        Take take = perform(row->song, row->script, row->beats);
        const char *played = take_show(&take, row->view);
        if (strcmp(played, row->expected) != 0) {
            fprintf(stderr, "%s%s\n  expected: %s\n    played: %s\n\n", row->song, row->script,
                    row->expected, played);
            failures++;
        }
        take_free(&take);
    }
    ck_assert_int_eq(failures, 0);
}

static WendStatus read_song(const char *text, WendDiagnostics *diagnostics)
{
    WendSong *song = NULL;
    WendStatus status = wend_song_load_text(text, strlen(text), NULL, NULL, &song, diagnostics);
    ck_assert((status == WEND_OK) == (song != NULL));
    if (song) {
        status = wend_song_check(song, diagnostics);
    }
    wend_song_release(song);
    return status;
}

static WendStatus read_script(const char *song, const char *text, WendDiagnostics *diagnostics)
{
    WendEngine *engine = engine_of(song, NULL);
    const WendStatus status = wend_engine_schedule(engine, text, strlen(text), NULL, diagnostics);
    wend_engine_free(engine);
    return status;
}

static bool points_to(const WendDiagnostic *entry, const char *text, const char *mark)
{
    uint32_t line = 1;
    uint32_t column = 1;
    for (const char *at = text; at < mark; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return entry->line == line && entry->column == column;
}

// With a `song`, the fault is in a script for it.
static bool is_reported(const char *song, const Fault *fault, WendStatus expected)
{
    const char *mark = strchr(fault->text, '^');
    ck_assert_msg(mark, "no ^ in %s", fault->text);
    char *text = strdup(fault->text);
    memcpy(text + (mark - fault->text), mark + 1, strlen(mark + 1) + 1);

    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const WendStatus status =
        song ? read_script(song, text, diagnostics) : read_song(text, diagnostics);
    const WendDiagnostic *entry = wend_diagnostics_get(diagnostics, 0);
    const bool reported = status == expected && entry && entry->status == expected &&
                          !wend_diagnostics_get(diagnostics, 1) &&
                          points_to(entry, fault->text, mark) &&
                          strstr(entry->message, fault->message);
    if (!reported) {
        fprintf(stderr, "%s\n  expected: %s\n", fault->text, fault->message);
        for (size_t i = 0; (entry = wend_diagnostics_get(diagnostics, i)); i++) {
            fprintf(stderr, "%s\n", entry->text);
        }
        fputs("\n", stderr);
    }
    wend_diagnostics_free(diagnostics);
    free(text);
    return reported;
}

static void check_faults(const char *song, const Fault *faults, size_t count, WendStatus expected)
{
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        failures += !is_reported(song, &faults[i], expected);
    }
    ck_assert_int_eq(failures, 0);
}

void check_refused_songs(const Fault *faults, size_t count)
{
    check_faults(NULL, faults, count, WEND_ERROR_INPUT);
}

void check_refused_scripts(const char *song, const Fault *faults, size_t count)
{
    check_faults(song, faults, count, WEND_ERROR_INPUT);
}

void check_warnings(const Fault *faults, size_t count)
{
    check_faults(NULL, faults, count, WEND_OK);
}

Suite *suite_of(const char *name, const TTest *const *tests)
{
    TCase *all = tcase_create(name);
    for (; *tests; tests++) {
        tcase_add_test(all, *tests);
    }
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    return suite;
}
