#include "platform/staged_file.h"

#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    MAX_ATTEMPTS = 10000,
};

// `name` in the folder that `path` is in, or `name` itself if it is absolute. The caller frees it.
static char *path_beside(const char *path, const char *name)
{
    const int folder_length = wend_path_is_absolute(name) ? 0 : (int)wend_path_folder_length(path);
    const size_t size = (size_t)folder_length + strlen(name) + 1;
    char *result = malloc(size);
    if (result) {
        snprintf(result, size, "%.*s%s", folder_length, path, name);
    }
    return result;
}

// realpath() would not do: a link may lead to a file that does not exist yet.
static int follow_links(StagedFile *file)
{
    file->target = strdup(file->path);
    for (int i = 0; file->target && i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(file->target, link, sizeof link - 1);
        if (length < 0) {
            return 0;
        }
        link[length] = '\0';
        char *next = path_beside(file->target, link);
        free(file->target);
        file->target = next;
    }
    return file->target ? ELOOP : ENOMEM;
}

// mkstemp() would not do: its files ignore the umask and are private.
static int create_temporary(StagedFile *file)
{
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MAX_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".wend-%ld-%d.tmp", (long)getpid(), attempt);
        char *path = path_beside(file->target, name);
        if (!path) {
            return ENOMEM;
        }
        file->stream = fopen(path, "wbxe"); // only if it is new, and closed on exec
        if (file->stream) {
            file->temporary = path;
            return 0;
        }
        error = errno;
        free(path);
    }
    return error;
}

int wend_staged_file_open(StagedFile *file, const char *path)
{
    *file = (StagedFile){.path = path};
    struct stat old;
    const bool exists = stat(file->path, &old) == 0;
    if (!exists && errno != ENOENT) {
        return errno;
    }
    if (exists && S_ISDIR(old.st_mode)) {
        return EISDIR;
    }
    // Renaming would replace even a file that its owner has made read-only.
    if (exists && faccessat(AT_FDCWD, file->path, W_OK, AT_EACCESS) != 0) {
        return errno;
    }
    if (exists && !S_ISREG(old.st_mode)) {
        file->stream = tmpfile();
        return file->stream ? 0 : errno;
    }
    int error = follow_links(file);
    error = error ? error : create_temporary(file);
    if (!error && exists) {
        fchmod(fileno(file->stream), old.st_mode & 0777); // some file systems have no modes
    }
    return error;
}

static int flush(FILE *stream)
{
    if (fflush(stream) != 0) {
        return errno;
    }
    return ferror(stream) ? EIO : 0;
}

static int copy_to_special_file(FILE *from, const char *path)
{
    FILE *to = fopen(path, "wbe");
    if (!to) {
        return errno;
    }
    rewind(from);
    int error = 0;
    char buffer[16384];
    for (size_t count; !error && (count = fread(buffer, 1, sizeof buffer, from)) > 0;) {
        error = fwrite(buffer, 1, count, to) == count ? 0 : errno;
    }
    if (fclose(to) != 0 && !error) {
        error = errno;
    }
    return !error && ferror(from) ? EIO : error;
}

int wend_staged_file_close(StagedFile *file)
{
    int error = flush(file->stream);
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
    if (file->temporary && rename(file->temporary, file->target) != 0) {
        return errno;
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
        unlink(file->temporary);
    }
    free(file->temporary);
    free(file->target);
    *file = (StagedFile){0};
}
