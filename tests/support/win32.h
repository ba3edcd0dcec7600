// The few POSIX functions that the tests use and MinGW lacks. It is put before each test's source.
#ifndef TESTS_WIN32_H
#define TESTS_WIN32_H

#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define mkdir(path, mode) mkdir(path)

static inline int setenv(const char *name, const char *value, int replace)
{
    return replace || !getenv(name) ? _putenv_s(name, value) : 0;
}

// _mktemp() has only 26 names.
static inline char *mkdtemp(char *pattern)
{
    char *end = pattern + strlen(pattern) - strlen("XXXXXX");
    for (int attempt = 0; attempt < 100000; attempt++) {
        sprintf(end, "%06d", attempt);
        if (mkdir(pattern, 0700) == 0) {
            return pattern;
        }
    }
    return NULL;
}

#endif
