#include "platform/win32/handle.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdint.h>
#include <stdlib.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

enum {
    MAX_ATTEMPTS = 10000,
    NAME_ROOM = 40,                  // for a temporary file's
    PREFIX_ROOM = 8,                 // for \\?\UNC
    LONG_PATH = MAX_PATH - NAME_ROOM // from here on a path needs that prefix
};

int wend_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
        return EINVAL;
    default:
        return EIO;
    }
}

static wchar_t *allocate(size_t count)
{
    wchar_t *text = malloc(count * sizeof *text);
    if (!text) {
        SetLastError(ERROR_OUTOFMEMORY);
    }
    return text;
}

// What is not UTF-8 comes from getenv() or a host's argv, and is in the process's code page.
static wchar_t *widen(const char *text)
{
    const UINT page =
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) ? CP_UTF8 : CP_ACP;
    const int count = MultiByteToWideChar(page, 0, text, -1, NULL, 0);
    wchar_t *wide = allocate((size_t)count);
    if (wide) {
        MultiByteToWideChar(page, 0, text, -1, wide, count);
    }
    return wide;
}

static void add_long_prefix(wchar_t *path, size_t length)
{
    const size_t skipped = path[0] == L'\\'; // \\server becomes \\?\UNC\server
    const wchar_t *prefix = skipped ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(path + wcslen(prefix), path + skipped, length + 1 - skipped);
    wmemcpy(path, prefix, wcslen(prefix));
}

wchar_t *wend_wide_path(const char *path)
{
    if (!*path) {
        SetLastError(ERROR_PATH_NOT_FOUND);
        return NULL;
    }
    wchar_t *given = widen(path);
    const DWORD room = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = room ? allocate(room + PREFIX_ROOM) : NULL;
    const DWORD length = full ? GetFullPathNameW(given, room, full, NULL) : 0;
    free(given);
    if (length == 0 || length >= room) {
        free(full);
        return NULL;
    }
    if (length >= LONG_PATH && full[2] != L'?' && full[2] != L'.') {
        add_long_prefix(full, length);
    }
    return full;
}

HANDLE wend_handle_open(const char *path, DWORD access)
{
    wchar_t *wide = wend_wide_path(path);
    HANDLE handle = wide ? CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING,
                                       FILE_FLAG_BACKUP_SEMANTICS, NULL)
                         : INVALID_HANDLE_VALUE;
    const DWORD error = GetLastError();
    free(wide);
    SetLastError(error);
    return handle;
}

wchar_t *wend_handle_path(HANDLE handle)
{
    const DWORD room = GetFinalPathNameByHandleW(handle, NULL, 0, 0) + 1;
    wchar_t *path = room > 1 ? allocate(room) : NULL;
    const DWORD length = path ? GetFinalPathNameByHandleW(handle, path, room, 0) : 0;
    if (length == 0 || length >= room) {
        free(path);
        return NULL;
    }
    return path;
}

static int open_new(const wchar_t *path, DWORD flags, FILE **file)
{
    HANDLE handle =
        CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW, flags, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        return wend_last_error();
    }
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    *file = descriptor >= 0 ? _fdopen(descriptor, "w+b") : NULL;
    if (*file) {
        return 0;
    }
    if (descriptor >= 0) {
        _close(descriptor);
    } else {
        CloseHandle(handle);
    }
    DeleteFileW(path);
    return EMFILE;
}

// No name is used twice, since that of a file that is being deleted is refused for a while.
int wend_temporary_open(const wchar_t *folder, size_t length, DWORD flags, FILE **file,
                        wchar_t **path)
{
    static LONG made;
    *file = NULL;
    *path = allocate(length + NAME_ROOM);
    int error = *path ? EEXIST : ENOMEM;
    for (int attempt = 0; error == EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        wmemcpy(*path, folder, length);
        _snwprintf(*path + length, NAME_ROOM, L".wend-%lu-%ld.tmp", GetCurrentProcessId(),
                   InterlockedIncrement(&made));
        error = open_new(*path, flags, file);
    }
    if (error) {
        free(*path);
        *path = NULL;
    }
    return error;
}

// tmpfile() would not do: it uses the root of the drive, where few users may write.
int wend_scratch_open(FILE **file)
{
    wchar_t folder[MAX_PATH + 1];
    const DWORD length = GetTempPathW(MAX_PATH + 1, folder);
    wchar_t *path = NULL;
    const int error =
        wend_temporary_open(folder, length <= MAX_PATH ? length : 0,
                            FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, file, &path);
    free(path);
    return error;
}
