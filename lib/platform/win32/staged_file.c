#include "platform/staged_file.h"

#include "platform/file.h"
#include "platform/win32/handle.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

// A virus scanner or an indexer may hold a new file for a moment.
enum {
    RENAME_ATTEMPTS = 20,
    RENAME_WAIT_MS = 25,
};

// Opening it for writing refuses a file that is read-only, or that another program holds.
static int find_target(StagedFile *file, bool *is_special)
{
    HANDLE old = wend_handle_open(file->path, GENERIC_WRITE);
    if (old != INVALID_HANDLE_VALUE) {
        *is_special = GetFileType(old) != FILE_TYPE_DISK;
        file->target = *is_special ? NULL : wend_handle_path(old);
        CloseHandle(old);
    } else if (GetLastError() != ERROR_FILE_NOT_FOUND) {
        return wend_last_error();
    }
    if (!file->target && !*is_special) {
        file->target = wend_wide_path(file->path);
    }
    return file->target || *is_special ? 0 : wend_last_error();
}

int wend_staged_file_open(StagedFile *file, const char *path)
{
    *file = (StagedFile){.path = path};
    bool is_special = false;
    int error = wend_path_is(path, FILE_FOLDER) ? EISDIR : find_target(file, &is_special);
    if (error || is_special) {
        return error ? error : wend_scratch_open(&file->stream);
    }
    const wchar_t *target = file->target;
    wchar_t *temporary = NULL;
    error = wend_temporary_open(target, (size_t)(wcsrchr(target, L'\\') + 1 - target),
                                FILE_ATTRIBUTE_NORMAL, &file->stream, &temporary);
    file->temporary = temporary;
    return error;
}

static int copy_to_special_file(FILE *from, const char *path)
{
    HANDLE to = wend_handle_open(path, GENERIC_WRITE);
    if (to == INVALID_HANDLE_VALUE) {
        return wend_last_error();
    }
    rewind(from);
    int error = 0;
    char buffer[16384];
    for (DWORD count; !error && (count = (DWORD)fread(buffer, 1, sizeof buffer, from)) > 0;) {
        DWORD written = 0;
        error = WriteFile(to, buffer, count, &written, NULL) ? 0 : wend_last_error();
    }
    CloseHandle(to);
    return !error && ferror(from) ? EIO : error;
}

int wend_staged_file_close(StagedFile *file)
{
    int error = fflush(file->stream) != 0 ? errno : ferror(file->stream) ? EIO : 0;
    if (!error && !file->target) {
        error = copy_to_special_file(file->stream, file->path);
    }
    if (fclose(file->stream) != 0 && !error) {
        error = errno;
    }
    file->stream = NULL;
    return error;
}

int wend_staged_file_publish(StagedFile *file)
{
    for (int attempt = 1;
         file->temporary && !MoveFileExW(file->temporary, file->target, MOVEFILE_REPLACE_EXISTING);
         attempt++) {
        const int error = wend_last_error();
        if ((error != EACCES && error != EBUSY) || attempt == RENAME_ATTEMPTS) {
            return error;
        }
        Sleep(RENAME_WAIT_MS);
    }
    free(file->temporary);
    file->temporary = NULL;
    return 0;
}

void wend_staged_file_free(StagedFile *file)
{
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->temporary) {
        DeleteFileW(file->temporary);
    }
    free(file->temporary);
    free(file->target);
    *file = (StagedFile){0};
}
