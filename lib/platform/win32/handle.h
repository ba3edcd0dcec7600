// From UTF-8 paths to Windows's handles, and from its errors to errno values.
#ifndef WEND_PLATFORM_WIN32_HANDLE_H
#define WEND_PLATFORM_WIN32_HANDLE_H

#include <stdio.h>
#include <windows.h>

// GetLastError() as an errno.
int wend_last_error(void);

// The absolute path in UTF-16, for the caller to free. Null sets the last error.
wchar_t *wend_wide_path(const char *path);

// An existing file or folder, which others may still write, rename or delete. A failure gives
// INVALID_HANDLE_VALUE, and sets the last error.
HANDLE wend_handle_open(const char *path, DWORD access);

// Where a handle's file is, after any links, for the caller to free; or null.
wchar_t *wend_handle_path(HANDLE handle);

// Makes a new file in the folder that is the first `length` characters of `folder`. `*path` is for
// the caller to free. It returns 0 or an errno.
int wend_temporary_open(const wchar_t *folder, size_t length, DWORD flags, FILE **file,
                        wchar_t **path);

// A file for reading and writing that stays in the system's cache, and goes when it is closed.
int wend_scratch_open(FILE **file);

#endif
