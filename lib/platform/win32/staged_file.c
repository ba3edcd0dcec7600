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

// Where `path` leads through any links, or null for a device. Opening it for writing refuses a file
// that is read-only, or that another program holds.
static int find_target(const char *path, wchar_t **target)
{
    HANDLE old = wend_handle_open(path, GENERIC_WRITE);
    if (old != INVALID_HANDLE_VALUE) {
        const bool is_special = GetFileType(old) != FILE_TYPE_DISK;
        *target = is_special ? NULL : wend_handle_path(old);
        CloseHandle(old);
        if (is_special || *target) {
            return 0;
        }
    } else if (GetLastError() != ERROR_FILE_NOT_FOUND) {
        return wend_last_error();
    }
    *target = wend_wide_path(path);
    return *target ? 0 : wend_last_error();
}

static char *to_utf8(const wchar_t *wide)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text) {
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    }
    return text;
}

int wend_staged_file_open(StagedFile *file, const char *path)
{
    *file = (StagedFile){.path = path};
    wchar_t *target = NULL;
    int error = wend_path_is(path, FILE_FOLDER) ? EISDIR : find_target(path, &target);
    if (!target) {
        return error ? error : wend_scratch_open(&file->stream);
    }
    const size_t folder_length = (size_t)(wcsrchr(target, L'\\') + 1 - target);
    wchar_t *temporary = NULL;
    file->target = to_utf8(target);
    error = file->target ? wend_temporary_open(target, folder_length, FILE_ATTRIBUTE_NORMAL,
                                               &file->stream, &temporary)
                         : ENOMEM;
    file->temporary = temporary;
    free(target);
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

static int replace(const wchar_t *from, const wchar_t *to)
{
    for (int attempt = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); attempt++) {
        const int error = wend_last_error();
        if ((error != EACCES && error != EBUSY) || attempt == RENAME_ATTEMPTS) {
            return error;
        }
        Sleep(RENAME_WAIT_MS);
    }
    return 0;
}

int wend_staged_file_publish(StagedFile *file)
{
    if (!file->temporary) {
        return 0;
    }
    wchar_t *target = wend_wide_path(file->target);
    const int error = target ? replace(file->temporary, target) : wend_last_error();
    free(target);
    if (!error) {
        free(file->temporary);
        file->temporary = NULL;
    }
    return error;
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
