// All that the program does differently on each system, beyond what the library does for it. `jam`
// and `serve` are for POSIX alone, and call it directly.
#ifndef CLI_PLATFORM_SYSTEM_H
#define CLI_PLATFORM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// Makes the standard streams carry UTF-8, byte for byte. Call it first.
void system_start(void);

// Signals

extern const int system_broken_pipe_signal;

// From now on Ctrl-C, a request to end and a closed terminal only call `note`, on any thread, and
// interrupt a call that waits. A write to a closed pipe fails with EPIPE.
void system_catch_signals(void (*note)(int number));

// Ends the program with the status that the signal would have given it.
void system_end_by_signal(int number);

// The terminal

bool system_is_terminal(FILE *stream);
bool system_terminal_has_colour(void); // that of standard output
int system_terminal_width(void);       // in columns; 0 if standard output is no terminal

// Standard input and output, for a caller that must never wait for the other end

// Sleeps, and with `for_input` may wake early when there is some.
void system_wait(int milliseconds, bool for_input);

// How many bytes have come, up to `size`, or -1 at the end. What is typed at the terminal of a
// background job is left for the shell.
ptrdiff_t system_read_input(char *bytes, size_t size);

// Whether the reader is ready for more within that time.
bool system_wait_for_output(int milliseconds);

// Writes what the reader takes at once, and sets `*count` to how much. The next call must start
// with the bytes that were left. It returns 0 or an errno, and with a count of 0 still finds EPIPE,
// if the system can tell.
int system_write_output(const char *bytes, size_t *count);

// Files

// Identifies one version of one file, by whatever path it is reached.
typedef struct FileVersion {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    int64_t changed; // unlike the time of modification, a tool that copies files cannot set it back
    bool is_plain;
} FileVersion;

// False if there is no such file.
bool system_file_version(const char *path, FileVersion *version);

// False sets errno. A pipe or a device has no length, which is no failure.
bool system_truncate(FILE *file, size_t length);

#endif
