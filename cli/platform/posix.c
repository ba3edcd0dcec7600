#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

const int system_broken_pipe_signal = SIGPIPE;

void system_start(void)
{
    // A file opened later must not take the place of a closed standard stream, and get its output.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
    signal(SIGXFSZ, SIG_IGN); // a file size limit is then an ordinary error of the write
}

void system_catch_signals(void (*note)(int number))
{
    struct sigaction action = {.sa_handler = note};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);

    // Under nohup a hangup stays ignored.
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
}

void system_end_by_signal(int number)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL); // JACK leaves SIGPIPE blocked
    signal(number, SIG_DFL);
    raise(number);
}

bool system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool system_terminal_has_colour(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

int system_terminal_width(void)
{
    struct winsize window;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static bool poll_input(int milliseconds, bool wanted)
{
    struct pollfd input = {.fd = wanted && !in_background() ? STDIN_FILENO : -1, .events = POLLIN};
    return poll(&input, 1, milliseconds) > 0;
}

void system_wait(int milliseconds, bool for_input)
{
    poll_input(milliseconds, for_input);
}

ptrdiff_t system_read_input(char *bytes, size_t size)
{
    if (!poll_input(0, true)) {
        return 0;
    }
    signal(SIGTTIN, SIG_IGN); // a job sent to the background just before the read plays on
    const ssize_t count = read(STDIN_FILENO, bytes, size);
    if (count < 0 && (errno == EINTR || errno == EAGAIN || in_background())) {
        return 0;
    }
    return count > 0 ? count : -1;
}

static short output_state(int milliseconds)
{
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return (short)(poll(&output, 1, milliseconds) > 0 ? output.revents : 0);
}

bool system_wait_for_output(int milliseconds)
{
    return output_state(milliseconds);
}

// A pipe that polls as writable takes _POSIX_PIPE_BUF bytes without waiting.
int system_write_output(const char *bytes, size_t *count)
{
    const size_t wanted = *count;
    for (*count = 0; *count < wanted && output_state(0);) {
        const size_t left = wanted - *count;
        const ssize_t written =
            write(STDOUT_FILENO, bytes + *count, left < _POSIX_PIPE_BUF ? left : _POSIX_PIPE_BUF);
        if (written < 0) {
            return errno == EINTR || errno == EAGAIN ? 0 : errno;
        }
        *count += (size_t)written;
    }
    return !isatty(STDOUT_FILENO) && output_state(0) & (POLLERR | POLLHUP) ? EPIPE : 0;
}

bool system_file_version(const char *path, FileVersion *version)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return false;
    }
    *version = (FileVersion){info.st_dev, info.st_ino, info.st_size,
                             info.st_ctim.tv_sec * INT64_C(1000000000) + info.st_ctim.tv_nsec,
                             S_ISREG(info.st_mode)};
    return true;
}

bool system_truncate(FILE *file, size_t length)
{
    return ftruncate(fileno(file), (off_t)length) == 0 || errno == EINVAL;
}
