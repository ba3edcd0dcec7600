// The manifest makes UTF-8 the program's code page, and so that of argv, getenv() and fopen().
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    TRANSFER_BYTES = 1 << 16,
    FIRST_READ_MS = 50, // so that what is piped in already counts from the start
    WRITE_MS = 1,
};

// Windows cannot poll a console or a pipe, so a thread makes each call that may wait.
typedef struct Transfer {
    void (*call)(struct Transfer *transfer);
    HANDLE asked;
    HANDLE done;
    bool pending; // its result has not been taken; the rest is the thread's until it is done
    char bytes[TRANSFER_BYTES];
    DWORD count;
    DWORD error;
} Transfer;

const int system_broken_pipe_signal = 13; // as on POSIX

static void (*note_signal)(int number);
static UINT old_code_page;

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(old_code_page);
}

void system_start(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    old_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
}

static BOOL WINAPI on_console_event(DWORD event)
{
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    note_signal(is_key ? SIGINT : SIGTERM);
    if (!is_key) {
        Sleep(INFINITE); // returning would end the program before its notes
    }
    return TRUE;
}

void system_catch_signals(void (*note)(int number))
{
    note_signal = note;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void system_end_by_signal(int number)
{
    exit(number == SIGINT ? (int)STATUS_CONTROL_C_EXIT : 128 + number);
}

// _isatty() would say so of NUL too.
bool system_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool system_terminal_has_colour(void)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stdout), &mode) &&
           SetConsoleMode(handle_of(stdout), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int system_terminal_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(stdout), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

static DWORD WINAPI serve(void *user)
{
    Transfer *transfer = user;
    while (WaitForSingleObject(transfer->asked, INFINITE) == WAIT_OBJECT_0) {
        transfer->call(transfer);
        SetEvent(transfer->done);
    }
    return 0;
}

static void begin(Transfer *transfer)
{
    if (!transfer->asked) {
        transfer->asked = CreateEventW(NULL, FALSE, FALSE, NULL);
        transfer->done = CreateEventW(NULL, TRUE, FALSE, NULL);
        CloseHandle(CreateThread(NULL, 0, serve, transfer, 0, NULL));
    }
    transfer->pending = true;
    ResetEvent(transfer->done);
    SetEvent(transfer->asked);
}

static bool is_done(const Transfer *transfer, int milliseconds)
{
    return WaitForSingleObject(transfer->done, (DWORD)milliseconds) == WAIT_OBJECT_0;
}

// A console gives UTF-8 wrongly, so it is read in UTF-16. There Ctrl-C gives nothing, and Ctrl-Z is
// the end.
static void read_input(Transfer *transfer)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD count = 0;
    if (!GetConsoleMode(input, &count)) {
        const bool read = ReadFile(input, transfer->bytes, TRANSFER_BYTES, &transfer->count, NULL);
        transfer->error = read && transfer->count > 0 ? 0 : ERROR_HANDLE_EOF;
        return;
    }
    wchar_t line[4096];
    const bool read = ReadConsoleW(input, line, ARRAYSIZE(line), &count, NULL);
    transfer->error = read && (count == 0 || line[0] != 0x1A) ? 0 : ERROR_HANDLE_EOF;
    transfer->count = (DWORD)WideCharToMultiByte(CP_UTF8, 0, line, read ? (int)count : 0,
                                                 transfer->bytes, TRANSFER_BYTES, NULL, NULL);
}

static void write_output(Transfer *transfer)
{
    const bool written = WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), transfer->bytes,
                                   transfer->count, &transfer->count, NULL);
    transfer->error = written ? 0 : GetLastError();
}

static Transfer reading = {.call = read_input};
static Transfer writing = {.call = write_output};

void system_wait(int milliseconds, bool for_input)
{
    if (for_input && reading.pending) {
        is_done(&reading, milliseconds);
    } else {
        Sleep((DWORD)milliseconds);
    }
}

ptrdiff_t system_read_input(char *bytes, size_t size)
{
    const bool is_first = !reading.asked;
    if (is_first) {
        begin(&reading);
    }
    if (!is_done(&reading, is_first && !system_is_terminal(stdin) ? FIRST_READ_MS : 0)) {
        return 0;
    }
    if (reading.error) {
        return -1;
    }
    const DWORD count = (DWORD)min(size, reading.count);
    memcpy(bytes, reading.bytes, count);
    reading.count -= count;
    memmove(reading.bytes, reading.bytes + count, reading.count);
    if (reading.count == 0) {
        begin(&reading);
    }
    return count;
}

bool system_wait_for_output(int milliseconds)
{
    return !writing.pending || is_done(&writing, milliseconds);
}

// Bytes count as written only when the thread has finished with them.
int system_write_output(const char *bytes, size_t *count)
{
    if (!writing.pending && *count > 0) {
        writing.count = (DWORD)min(*count, TRANSFER_BYTES);
        memcpy(writing.bytes, bytes, writing.count);
        begin(&writing);
    }
    *count = 0;
    if (!writing.pending || !is_done(&writing, WRITE_MS)) {
        return 0;
    }
    writing.pending = false;
    *count = writing.error ? 0 : writing.count;
    return writing.error == 0                                                     ? 0
           : writing.error == ERROR_BROKEN_PIPE || writing.error == ERROR_NO_DATA ? EPIPE
           : writing.error == ERROR_DISK_FULL                                     ? ENOSPC
                                                                                  : EIO;
}

// stat() knows no inode here, and only whole seconds.
bool system_file_version(const char *path, FileVersion *version)
{
    HANDLE file = CreateFileA(path, FILE_READ_ATTRIBUTES,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION info = {0};
    FILE_BASIC_INFO times = {0};
    const bool on_disk = GetFileType(file) == FILE_TYPE_DISK &&
                         GetFileInformationByHandle(file, &info) &&
                         GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    *version = (FileVersion){info.dwVolumeSerialNumber,
                             (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                             (int64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
                             max(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart),
                             on_disk && !(info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)};
    return true;
}

bool system_truncate(FILE *file, size_t length)
{
    return GetFileType(handle_of(file)) != FILE_TYPE_DISK ||
           _chsize(_fileno(file), (long)length) == 0;
}
