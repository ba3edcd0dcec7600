#include "platform/file.h"

#include "platform/win32/handle.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    MAX_READ = 1 << 30
};

static int describe(HANDLE file, FileKind *kind, FileStamp *stamp)
{
    *kind = FILE_SPECIAL;
    *stamp = (FileStamp){0};
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &info) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        return wend_last_error();
    }
    *kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_PLAIN;
    // FAT keeps no time of change. Windows counts from 1601.
    const uint64_t changed =
        (uint64_t)max(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart) -
        UINT64_C(116444736000000000);
    *stamp = (FileStamp){
        info.dwVolumeSerialNumber, (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
        (int64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow, (int64_t)(changed * 100)};
    return 0;
}

static int read_file(const InputStream *stream, int64_t offset, void *buffer, size_t *count)
{
    const size_t wanted = *count;
    *count = 0;
    if (stream->kind == FILE_FOLDER) {
        return EISDIR;
    }
    for (DWORD got = 1; got > 0 && *count < wanted; *count += got) {
        const uint64_t at = (uint64_t)offset + *count;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        if (!ReadFile(stream->state, (char *)buffer + *count, (DWORD)min(wanted - *count, MAX_READ),
                      &got, stream->kind == FILE_PLAIN ? &place : NULL)) {
            const bool ended =
                GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE;
            return ended ? 0 : wend_last_error();
        }
    }
    return 0;
}

static void close_file(InputStream *stream)
{
    CloseHandle(stream->state);
}

int wend_stream_open(InputStream *stream, const char *path, bool may_wait)
{
    (void)may_wait; // opening a pipe never waits here
    *stream = (InputStream){0};
    HANDLE file = wend_handle_open(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE) {
        return wend_last_error();
    }
    *stream = (InputStream){.read = read_file, .close = close_file, .state = file};
    const int error = describe(file, &stream->kind, &stream->stamp);
    if (error) {
        wend_stream_close(stream);
    }
    return error;
}

// Windows has no FILE that writes to memory.
FILE *wend_memory_file_open(MemoryFile *memory)
{
    *memory = (MemoryFile){0};
    wend_scratch_open(&memory->file);
    return memory->file;
}

char *wend_memory_file_close(MemoryFile *memory)
{
    FILE *file = memory->file;
    if (!file) {
        return NULL;
    }
    const int64_t length = !ferror(file) && fseeko64(file, 0, SEEK_END) == 0 ? ftello64(file) : -1;
    memory->length = length >= 0 ? (size_t)length : 0;
    memory->bytes = length >= 0 ? calloc(memory->length + 1, 1) : NULL;
    rewind(file);
    if (memory->bytes && fread(memory->bytes, 1, memory->length, file) != memory->length) {
        free(memory->bytes);
        memory->bytes = NULL;
    }
    fclose(file);
    return memory->bytes;
}

static bool look_up(const char *path, FileKind *kind, FileStamp *stamp)
{
    HANDLE file = wend_handle_open(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    const int error = describe(file, kind, stamp);
    CloseHandle(file);
    return !error;
}

bool wend_path_is(const char *path, FileKind kind)
{
    FileKind found;
    FileStamp stamp;
    return look_up(path, &found, &stamp) && found == kind;
}

bool wend_path_is_same(const char *a, const char *b)
{
    FileKind kind;
    FileStamp first;
    FileStamp second;
    return look_up(a, &kind, &first) && look_up(b, &kind, &second) && kind != FILE_SPECIAL &&
           first.device == second.device && first.inode == second.inode;
}

static wchar_t *real_path(const char *path)
{
    HANDLE file = wend_handle_open(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    wchar_t *real = wend_handle_path(file);
    CloseHandle(file);
    return real;
}

bool wend_path_is_inside(const char *path, const char *folder)
{
    wchar_t *file = real_path(path);
    wchar_t *root = real_path(*folder ? folder : ".");
    const size_t length = root ? wcslen(root) - (root[wcslen(root) - 1] == L'\\') : 0;
    const bool inside = file && root && _wcsnicmp(file, root, length) == 0 && file[length] == L'\\';
    free(file);
    free(root);
    return inside;
}

static bool has_drive(const char *path)
{
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

// C:song.yaml counts too, since no folder can be put before it.
bool wend_path_is_absolute(const char *path)
{
    return wend_path_is_separator(path[0]) || has_drive(path);
}

bool wend_path_is_separator(char character)
{
    return character == '/' || character == '\\';
}

// Windows goes by what is before the first dot, less its trailing spaces.
bool wend_name_is_reserved(const char *name)
{
    static const char *const devices[] = {"aux", "con", "nul", "prn", "conin$", "conout$"};
    size_t length = strcspn(name, ".");
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        if (length == strlen(devices[i]) && _strnicmp(name, devices[i], length) == 0) {
            return true;
        }
    }
    return length == 4 && name[3] >= '0' && name[3] <= '9' &&
           (_strnicmp(name, "com", 3) == 0 || _strnicmp(name, "lpt", 3) == 0);
}

size_t wend_path_folder_length(const char *path)
{
    const size_t drive = has_drive(path) ? 2 : 0;
    size_t length = strlen(path);
    while (length > drive && !wend_path_is_separator(path[length - 1])) {
        length--;
    }
    return length;
}

int wend_folder_make(const char *path)
{
    wchar_t *wide = wend_wide_path(path);
    const int error = wide && CreateDirectoryW(wide, NULL) ? 0 : wend_last_error();
    free(wide);
    return error;
}

void wend_folder_remove(const char *path)
{
    wchar_t *wide = wend_wide_path(path);
    if (wide) {
        RemoveDirectoryW(wide);
    }
    free(wide);
}
