#include "exporting.h"

#include "support/process.h"

#include <check.h>

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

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
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);

    // No assertions in between: Check keeps its records in a file.
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
    const WendStatus status = wend_export(engine, path, &export_options, diagnostics);
    setrlimit(RLIMIT_FSIZE, &usual);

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

void assert_folder_holds(const char *folder, const char *names)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    ck_assert_int_ge(count, 0);
    char found[4096] = "";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            const size_t used = strlen(found);
            snprintf(found + used, sizeof found - used, "%s%s", used ? " " : "", name);
        }
        free(entries[i]);
    }
    free(entries);
    ck_assert_str_eq(found, names);
}

void assert_file_holds(const char *path, const char *text)
{
    char *found = file_read(path, NULL);
    ck_assert_str_eq(found, text);
    free(found);
}
