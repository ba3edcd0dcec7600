#include "scratch.h"

#include <check.h>

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch[PATH_MAX];
static int real_stderr;

void scratch_enter(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/wend-test-XXXXXX", parent ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    ck_assert_int_eq(chdir(scratch), 0);
}

static void remove_all(const char *path)
{
    if (unlink(path) == 0) {
        return;
    }
    DIR *folder = opendir(path);
    ck_assert_msg(folder, "cannot remove %s", path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            char inner[PATH_MAX];
            ck_assert(snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name) < PATH_MAX);
            remove_all(inner);
        }
    }
    closedir(folder);
    ck_assert_int_eq(rmdir(path), 0);
}

void scratch_leave(void)
{
    ck_assert_int_eq(chdir("/"), 0);
    remove_all(scratch);
}

void scratch_enter_silent(void)
{
    scratch_enter();
    real_stderr = dup(STDERR_FILENO);
    ck_assert_ptr_nonnull(freopen("stderr", "w", stderr));
}

void scratch_leave_silent(void)
{
    fflush(stderr);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    char *printed = file_read("stderr", NULL);
    ck_assert_str_eq(printed, "");
    free(printed);
    scratch_leave();
}

void file_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "%s: %s", path, strerror(errno));
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

char *file_read(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && fseek(file, 0, SEEK_END) == 0, "%s: %s", path, strerror(errno));
    const size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    rewind(file);
    ck_assert(text && fread(text, 1, size, file) == size);
    fclose(file);
    if (length) {
        *length = size;
    }
    return text;
}

// Not by strstr(), which under AddressSanitizer measures all the rest of the text at each call.
size_t count_of(const char *text, const char *part)
{
    const size_t length = strlen(part);
    size_t count = 0;
    while (*text) {
        const bool found = *text == *part && strncmp(text, part, length) == 0;
        count += found;
        text += found ? length : 1;
    }
    return count;
}
