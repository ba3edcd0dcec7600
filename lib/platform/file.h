// Files, folders and paths. A function that returns an int gives 0 or an errno.
#ifndef WEND_PLATFORM_FILE_H
#define WEND_PLATFORM_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Errors of a host's callbacks, which go where an errno does.
enum {
    STREAM_HOST_OPEN_FAILED = -1,
    STREAM_HOST_READ_FAILED = -2,
};

static inline const char *wend_stream_error_text(int error)
{
    return error == STREAM_HOST_OPEN_FAILED   ? "the host's open callback did not find it"
           : error == STREAM_HOST_READ_FAILED ? "the host's read callback failed or gave too little"
                                              : strerror(error);
}

typedef enum FileKind {
    FILE_PLAIN,
    FILE_FOLDER,
    FILE_SPECIAL, // a pipe, a terminal or a device
} FileKind;

// Identifies one version of one file, by whatever path it is reached.
typedef struct FileStamp {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    int64_t changed; // in nanoseconds since 1970; for a host's file, its version
} FileStamp;

static inline bool wend_same_stamp(const FileStamp *a, const FileStamp *b)
{
    return a->inode == b->inode && a->device == b->device && a->size == b->size &&
           a->changed == b->changed;
}

// All that the library reads comes through one of these. All zeros is closed.
typedef struct InputStream {
    // Reads `*count` bytes at `offset`, or fewer at the end, and sets `*count` to how many. A plain
    // file may be read by several threads at once. Anything else must be read in order.
    int (*read)(const struct InputStream *stream, int64_t offset, void *buffer, size_t *count);
    void (*close)(struct InputStream *stream); // or null
    union {
        void *state;
        intptr_t handle;
    };
    FileKind kind;
    FileStamp stamp;
} InputStream;

// Opening a pipe waits for its writer only if `may_wait` is set. After a failure it is closed.
int wend_stream_open(InputStream *stream, const char *path, bool may_wait);

static inline void wend_stream_close(InputStream *stream)
{
    if (stream->close) {
        stream->close(stream);
    }
    *stream = (InputStream){0};
}

// A FILE that writes to memory, or on Windows to a temporary file. It may not be moved while it is
// open.
typedef struct MemoryFile {
    FILE *file;
    char *bytes;
    size_t length;
} MemoryFile;

// Returns its `file`, or null if there is no memory.
FILE *wend_memory_file_open(MemoryFile *memory);

// Returns what was written, with a zero after its `length` bytes, for the caller to free. Null if
// it did not open, or memory ran out.
char *wend_memory_file_close(MemoryFile *memory);

// Whether `path` exists and is of that kind, after any symbolic links.
bool wend_path_is(const char *path, FileKind kind);

// Whether both exist and lead to the same file or folder.
bool wend_path_is_same(const char *a, const char *b);

// Whether `path` exists and, after any symbolic links, lies somewhere under `folder`.
bool wend_path_is_inside(const char *path, const char *folder);

bool wend_path_is_absolute(const char *path);
bool wend_path_is_separator(char character);

// Whether a file of this name, with any ending, would be a device, as `aux` is on Windows.
bool wend_name_is_reserved(const char *name);

// The length of the folder that `path` starts with, its last separator included.
size_t wend_path_folder_length(const char *path);

int wend_folder_make(const char *path);
void wend_folder_remove(const char *path); // if it is empty

#endif
