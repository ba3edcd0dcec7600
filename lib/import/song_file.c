#include "import/song_file.h"

#include "platform/file.h"
#include "platform/staged_file.h"

#include <errno.h>

// A terminal or a pipe has nothing to lose.
WendStatus wend_song_file_check(const char *path, bool replace, WendDiagnostics *diagnostics)
{
    return replace || !wend_path_is(path, FILE_PLAIN)
               ? WEND_OK
               : wend_report(diagnostics, WEND_ERROR_FILE, path,
                             "it exists already; --force overwrites it");
}

WendStatus wend_song_file_write(const char *path, const char *song, WendDiagnostics *diagnostics)
{
    StagedFile file = {0};
    int error = wend_staged_file_open(&file, path);
    if (!error) {
        error = fputs(song, file.stream) < 0 ? errno : wend_staged_file_close(&file);
    }
    error = error ? error : wend_staged_file_publish(&file);
    wend_staged_file_free(&file);
    return wend_report_write_error(diagnostics, path, error);
}
