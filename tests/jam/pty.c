#include "pty.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_SECONDS 30.0

enum {
    MAX_OUTPUT = 16 << 20,
    MAX_ARGUMENTS = 16
};

static Pty the_pty;
static char output[MAX_OUTPUT];

// This type has an alternate screen and colours, and few ways to move the cursor.
static void set_up(void)
{
    char folder[PATH_MAX];
    char config[PATH_MAX + 8];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    snprintf(config, sizeof config, "%s/config", folder);
    setenv("XDG_CONFIG_HOME", config, 1);
    setenv("TERM", "screen", 1);
    setenv("LC_ALL", "C", 1);
    unsetenv("NO_COLOR");
    unsetenv("LINES");
    unsetenv("COLUMNS");
}

TCase *pty_case(const char *name, Suite **suite)
{
    TCase *cases = cli_case(name, suite);
    tcase_add_checked_fixture(cases, set_up, NULL);
    return cases;
}

double pty_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// As a job of its own in the foreground, since the stop signals of an orphan are thrown away.
static void become_program(int slave, const char *const *arguments)
{
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(slave, getpid());
    for (int number = 1; number < 32; number++) {
        signal(number, SIG_DFL);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(slave, stream);
    }
    const char *line[MAX_ARGUMENTS] = {wend_program};
    for (int i = 0; arguments[i] && i + 2 < MAX_ARGUMENTS; i++) {
        line[i + 1] = arguments[i];
    }
    execv(wend_program, (char *const *)line);
    _exit(127);
}

// If the test dies, the terminal hangs up, which ends both this and the program.
static void become_shell(const Pty *pty, const char *const *arguments, int report)
{
    for (int number = 1; number < 32; number++) {
        signal(number, SIG_DFL);
    }
    close(pty->master);
    setsid();
    ioctl(pty->slave, TIOCSCTTY, 0);
    const pid_t pid = fork();
    if (pid == 0) {
        become_program(pty->slave, arguments);
    }
    int status = 0;
    if (write(report, &pid, sizeof pid) < 0 || waitpid(pid, &status, 0) < 0) {
        _exit(126);
    }
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

static void blank(Pty *pty, int row, int from, int to)
{
    memset(pty->screen[row] + from, ' ', (size_t)(to - from));
}

Pty *pty_start(const char *const *arguments)
{
    Pty *pty = &the_pty;
    *pty = (Pty){.master = posix_openpt(O_RDWR | O_NOCTTY), .output = output};
    output[0] = '\0';
    ck_assert(pty->master >= 0 && grantpt(pty->master) == 0 && unlockpt(pty->master) == 0);
    pty->slave = open(ptsname(pty->master), O_RDWR | O_NOCTTY);
    ck_assert_int_eq(tcgetattr(pty->slave, &pty->modes), 0);
    pty_resize(pty, 80, 24);

    int report[2];
    ck_assert_int_eq(pipe(report), 0);
    pty->shell = fork();
    if (pty->shell == 0) {
        become_shell(pty, arguments, report[1]);
    }
    ck_assert_int_eq(read(report[0], &pty->pid, sizeof pty->pid), sizeof pty->pid);
    close(report[0]);
    close(report[1]);
    return pty;
}

void pty_type(Pty *pty, const char *keys)
{
    ck_assert_int_eq(write(pty->master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

void pty_resize(Pty *pty, int columns, int rows)
{
    const struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    ck_assert_int_eq(ioctl(pty->master, TIOCSWINSZ, &size), 0);
}

static int within(long value, int count)
{
    return value < 0 ? 0 : value >= count ? count - 1 : (int)value;
}

static void obey(Pty *pty, const char *parameters, char final)
{
    char *end = NULL;
    const long first = strtol(parameters, &end, 10);
    const long count = first ? first : 1;
    char *line = pty->screen[pty->row];
    const int shift = within(count, MAX_COLUMNS - pty->column);
    const size_t rest = (size_t)(MAX_COLUMNS - pty->column - shift);
    if (final == 'H') {
        pty->row = within(count - 1, MAX_ROWS);
        pty->column = within(*end == ';' ? strtol(end + 1, NULL, 10) - 1 : 0, MAX_COLUMNS);
    } else if (final == 'A' || final == 'B' || final == 'd') {
        const long row = final == 'd' ? count - 1 : pty->row + (final == 'A' ? -count : count);
        pty->row = within(row, MAX_ROWS);
    } else if (final == 'C' || final == 'D' || final == 'G') {
        const long column =
            final == 'G' ? count - 1 : pty->column + (final == 'D' ? -count : count);
        pty->column = within(column, MAX_COLUMNS);
    } else if (final == 'K' || final == 'J') {
        blank(pty, pty->row, first ? 0 : pty->column, first ? pty->column + 1 : MAX_COLUMNS);
        for (int row = pty->row + 1; final == 'J' && row < MAX_ROWS; row++) {
            blank(pty, row, 0, MAX_COLUMNS);
        }
    } else if (final == 'P') {
        memmove(line + pty->column, line + pty->column + shift, rest);
    } else if (final == '@') {
        memmove(line + pty->column + shift, line + pty->column, rest);
        blank(pty, pty->row, pty->column, pty->column + shift);
    }
}

// Returns the bytes that it took, or 0 if they have not all come.
static size_t show(Pty *pty, const char *text)
{
    if (text[0] == '\033' && text[1] == '[') {
        const size_t final = 2 + strspn(text + 2, "0123456789;<>?");
        obey(pty, text + 2, text[final]);
        return text[final] ? final + 1 : 0;
    }
    if (text[0] == '\033') {
        const size_t length = text[1] == '(' || text[1] == ')' ? 3 : 2;
        pty->row = within(pty->row - (text[1] == 'M'), MAX_ROWS);
        return strnlen(text, length) == length ? length : 0;
    }
    const unsigned char byte = (unsigned char)*text;
    if (byte >= ' ' && (byte & 0xC0) != 0x80) {
        pty->screen[pty->row][pty->column++] = (char)(byte < 0x80 ? byte : '?');
    }
    pty->row = within(pty->row + (byte == '\n'), MAX_ROWS);
    pty->column = byte == '\r' ? 0 : byte == '\t' ? (pty->column | 7) + 1 : pty->column;
    pty->column = within(pty->column - (byte == '\b'), MAX_COLUMNS);
    return 1;
}

static bool read_some(Pty *pty, int wait_ms)
{
    struct pollfd master = {.fd = pty->master, .events = POLLIN};
    if (poll(&master, 1, wait_ms) <= 0) {
        return false;
    }
    const ssize_t count = read(pty->master, output + pty->length, MAX_OUTPUT - 1 - pty->length);
    ck_assert_int_gt(count, 0);
    pty->length += (size_t)count;
    output[pty->length] = '\0';
    for (size_t taken = 1; taken > 0 && pty->shown < pty->length; pty->shown += taken) {
        taken = show(pty, output + pty->shown);
    }
    return true;
}

void pty_run_until(Pty *pty, double time)
{
    while (pty_now() < time) {
        read_some(pty, 1);
    }
}

int pty_find(const Pty *pty, const char *text)
{
    for (int row = 0; row < MAX_ROWS; row++) {
        if (strstr(pty->screen[row], text)) {
            return row;
        }
    }
    return -1;
}

static void keep_waiting(Pty *pty, double since, const char *what)
{
    if (pty_now() > since + PATIENCE_SECONDS) {
        for (int row = 0; row < MAX_ROWS; row++) {
            fprintf(stderr, "%.100s\n", pty->screen[row]);
        }
        ck_abort_msg("waited in vain for \"%s\"", what);
    }
    read_some(pty, 2);
}

void pty_await(Pty *pty, const char *text)
{
    for (const double since = pty_now(); pty_find(pty, text) < 0;) {
        keep_waiting(pty, since, text);
    }
}

void pty_await_output(Pty *pty, const char *text, size_t count)
{
    for (const double since = pty_now(); count_of(output, text) < count;) {
        keep_waiting(pty, since, text);
    }
}

void pty_await_file(Pty *pty, const char *path, const char *text, size_t count)
{
    for (const double since = pty_now();; keep_waiting(pty, since, text)) {
        char *whole = file_exists(path) ? file_read(path, NULL) : NULL;
        const bool found = whole && count_of(whole, text) >= count;
        free(whole);
        if (found) {
            return;
        }
    }
}

static bool has_first_modes(const Pty *pty)
{
    struct termios now;
    const struct termios *first = &pty->modes;
    return tcgetattr(pty->master, &now) == 0 && now.c_iflag == first->c_iflag &&
           now.c_oflag == first->c_oflag && now.c_lflag == first->c_lflag &&
           memcmp(now.c_cc, first->c_cc, sizeof now.c_cc) == 0;
}

void pty_await_modes(Pty *pty)
{
    for (const double since = pty_now(); !has_first_modes(pty);) {
        keep_waiting(pty, since, "the terminal's first modes");
    }
}

// Each `set` is undone before the next, and the last is undone too.
static void assert_undone(const char *set, const char *unset)
{
    for (const char *at = strstr(output, set); at;) {
        const char *undone = strstr(at, unset);
        at = strstr(at + 1, set);
        ck_assert_msg(undone && (!at || undone < at), "ESC%s was left set", set + 1);
    }
}

int pty_finish(Pty *pty)
{
    int status = 0;
    for (const double since = pty_now(); waitpid(pty->shell, &status, WNOHANG) == 0;) {
        keep_waiting(pty, since, "the end");
    }
    while (read_some(pty, 20)) {
    }
    ck_assert_msg(has_first_modes(pty), "the terminal's modes were not restored");
    assert_undone("\033[?1049h", "\033[?1049l");
    assert_undone("\033[>15u", "\033[<u");
    assert_undone("\033[>15u", "\033[?1049l");
    assert_undone("\033[>15u", "\033[?25h");
    close(pty->master);
    close(pty->slave);
    return WEXITSTATUS(status);
}
