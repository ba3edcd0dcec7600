// Scratch folders, and the text of their files. Whatever goes wrong here fails the test.
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// A fixture: makes an empty folder the working directory, and removes it with all that it holds.
// Use tcase_add_checked_fixture(tcase, scratch_enter, scratch_leave).
void scratch_enter(void);
void scratch_leave(void);

// The same, and it also checks that the test writes nothing to standard error.
void scratch_enter_silent(void);
void scratch_leave_silent(void);

void file_write(const char *path, const char *text);
bool file_exists(const char *path);

// The whole file with a terminator after it, which the caller frees. `length` may be null.
char *file_read(const char *path, size_t *length);

// How often `part` occurs in `text`.
size_t count_of(const char *text, const char *part);

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "no \"%s\" in:\n%.2000s", part, text)
#define assert_lacks(text, part) \
    ck_assert_msg(!strstr(text, part), "\"%s\" in:\n%.2000s", part, text)

#endif
