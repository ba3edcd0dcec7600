#include "exporting.h"

#include "support/process.h"

#include <check.h>

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

WendExportOptions export_options;
static WendDiagnostics *diagnostics;

void export_setup(void)
{
    scratch_enter();
    export_options = (WendExportOptions){.size = sizeof export_options};
    diagnostics = wend_diagnostics_new();
}

void export_teardown(void)
{
    wend_font_release(export_options.font);
    wend_diagnostics_free(diagnostics);
    scratch_leave();
}

WendEngine *engine_for(const char *text, uint32_t bars)
{
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    wend_diagnostics_clear(diagnostics);
    if (wend_song_load_text(text, strlen(text), NULL, NULL, &song, diagnostics)) {
        ck_abort_msg("%s", wend_diagnostics_get(diagnostics, 0)->text);
    }
    const WendEngineOptions options = {.size = sizeof options, .bars = bars};
    ck_assert_int_eq(wend_engine_new(song, &options, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return engine;
}

WendStatus export_song_within(size_t bytes, const char *text, uint32_t bars, const char *path)
{
    WendEngine *engine = engine_for(text, bars);
    wend_diagnostics_clear(diagnostics);
#ifdef _WIN32
    (void)bytes;
    const WendStatus status = wend_export(engine, path, &export_options, diagnostics);
#else
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);

    // No assertions in between: Check keeps its records in a file.
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
    const WendStatus status = wend_export(engine, path, &export_options, diagnostics);
    setrlimit(RLIMIT_FSIZE, &usual);
#endif
    wend_engine_free(engine);
    return status;
}

WendStatus export_song(const char *text, uint32_t bars, const char *path)
{
    return export_song_within(10000000, text, bars, path);
}

const char *export_error(void)
{
    ck_assert_ptr_nonnull(wend_diagnostics_get(diagnostics, 0));
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, 1));
    return wend_diagnostics_get(diagnostics, 0)->text;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

void assert_folder_holds(const char *folder, const char *names)
{
    static char entries[64][256];
    size_t count = 0;
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            ck_assert_uint_lt(count, sizeof entries / sizeof *entries);
            snprintf(entries[count++], sizeof *entries, "%.255s", entry->d_name);
        }
    }
    closedir(listing);
    qsort(entries, count, sizeof *entries, compare_names);
    char found[sizeof entries] = "";
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(found);
        snprintf(found + used, sizeof found - used, "%s%.255s", used ? " " : "", entries[i]);
    }
    ck_assert_str_eq(found, names);
}

void assert_file_holds(const char *path, const char *text)
{
    char *found = file_read(path, NULL);
    ck_assert_str_eq(found, text);
    free(found);
}
