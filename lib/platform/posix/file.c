#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

static FileKind kind_of(const struct stat *info)
{
    return S_ISREG(info->st_mode)   ? FILE_PLAIN
           : S_ISDIR(info->st_mode) ? FILE_FOLDER
                                    : FILE_SPECIAL;
}

static int read_file(const InputStream *stream, int64_t offset, void *buffer, size_t *count)
{
    const int file = (int)stream->handle;
    const size_t wanted = *count;
    for (*count = 0; *count < wanted;) {
        char *to = (char *)buffer + *count;
        const ssize_t got = stream->kind == FILE_PLAIN
                                ? pread(file, to, wanted - *count, offset + (off_t)*count)
                                : read(file, to, wanted - *count);
        if (got > 0) {
            *count += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return got == 0 ? 0 : errno;
        }
    }
    return 0;
}

static void close_file(InputStream *stream)
{
    close((int)stream->handle);
}

int wend_stream_open(InputStream *stream, const char *path, bool may_wait)
{
    *stream = (InputStream){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | (may_wait ? 0 : O_NONBLOCK));
    if (file < 0) {
        return errno;
    }
    struct stat info;
    if (fstat(file, &info) != 0) {
        const int error = errno;
        close(file);
        return error;
    }
    const int64_t changed = info.st_ctim.tv_sec * INT64_C(1000000000) + info.st_ctim.tv_nsec;
    *stream = (InputStream){.read = read_file,
                            .close = close_file,
                            .handle = file,
                            .kind = kind_of(&info),
                            .stamp = {info.st_dev, info.st_ino, info.st_size, changed}};
    return 0;
}

FILE *wend_memory_file_open(MemoryFile *memory)
{
    *memory = (MemoryFile){0};
    memory->file = open_memstream(&memory->bytes, &memory->length);
    return memory->file;
}

char *wend_memory_file_close(MemoryFile *memory)
{
    if (!memory->file) {
        return NULL;
    }
    const off_t end = ftello(memory->file);
    const bool failed = ferror(memory->file) || end < 0;
    if (fclose(memory->file) != 0 || failed) {
        free(memory->bytes);
        return NULL;
    }
    memory->length = (size_t)end; // musl gives where the last write ended, whatever seek followed
    return memory->bytes;
}

bool wend_path_is(const char *path, FileKind kind)
{
    struct stat info;
    return stat(path, &info) == 0 && kind_of(&info) == kind;
}

bool wend_path_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool wend_path_is_inside(const char *path, const char *folder)
{
    char *file = realpath(path, NULL);
    char *root = realpath(*folder ? folder : ".", NULL);
    const size_t length = root && strcmp(root, "/") != 0 ? strlen(root) : 0;
    const bool inside = file && root && strncmp(file, root, length) == 0 && file[length] == '/';
    free(file);
    free(root);
    return inside;
}

bool wend_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool wend_path_is_separator(char character)
{
    return character == '/';
}

bool wend_name_is_reserved(const char *name)
{
    (void)name;
    return false;
}

size_t wend_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

int wend_folder_make(const char *path)
{
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

void wend_folder_remove(const char *path)
{
    rmdir(path);
}
