#include "load/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

WendStatus wend_file_read(const char *path, char **bytes, size_t *length,
                          WendDiagnostics *diagnostics)
{
    *bytes = NULL;
    *length = 0;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return wend_report(diagnostics, WEND_ERROR_FILE, path, "%s", strerror(errno));
    }
    // A pipe has no size to ask for. The pages that are not filled cost nothing.
    *bytes = malloc(MAX_FILE_BYTES + 1);
    WendStatus status = WEND_OK;
    if (*bytes) {
        *length = fread(*bytes, 1, MAX_FILE_BYTES + 1, file);
    } else {
        status = wend_report_no_memory(diagnostics);
    }
    if (ferror(file)) {
        status = wend_report(diagnostics, WEND_ERROR_FILE, path, "%s", strerror(errno));
    }
    fclose(file);
    return status;
}

WendStatus wend_file_check(const char *name, const char *bytes, size_t length,
                           WendDiagnostics *diagnostics)
{
    if (length > MAX_FILE_BYTES) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, name, "larger than the limit of %d MB",
                           MAX_FILE_MEGABYTES);
    }
    if (memchr(bytes, '\0', length)) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, name,
                           "not UTF-8 text; if it was saved as UTF-16, save it as UTF-8");
    }
    return WEND_OK;
}
