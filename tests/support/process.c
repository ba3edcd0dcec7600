#include "process.h"

#include <check.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

// Long enough for a sanitized program on a busy machine, and shorter than a test's own time limit.
#define PATIENCE_SECONDS 40.0
#define POLL_SECONDS 0.002

void sleep_seconds(double seconds)
{
    const time_t whole = (time_t)seconds;
    struct timespec left = {whole, (long)((seconds - (double)whole) * 1e9)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static FILE *new_capture(void)
{
    FILE *file = tmpfile();
    ck_assert_ptr_nonnull(file);
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    return file;
}

// The child's signals start at their defaults, whatever the test runner was told to ignore.
static pid_t spawn(const char *const *arguments, const posix_spawn_file_actions_t *actions)
{
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t pid = 0;
    const int error =
        posix_spawnp(&pid, arguments[0], actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    ck_assert_msg(error == 0, "cannot run %s: %s", arguments[0], strerror(error));
    return pid;
}

Process process_start_into(const char *const *arguments, int out_fd)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    Process process = {.input = ends[1], .out = new_capture(), .err = new_capture()};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out_fd < 0 ? fileno(process.out) : out_fd,
                                     STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(process.err), STDERR_FILENO);
    process.pid = spawn(arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    return process;
}

Process process_start(const char *const *arguments)
{
    return process_start_into(arguments, -1);
}

void process_send(const Process *process, const char *text)
{
    ck_assert_int_eq(write(process->input, text, strlen(text)), (ssize_t)strlen(text));
}

void process_close_input(Process *process)
{
    if (process->input >= 0) {
        close(process->input);
        process->input = -1;
    }
}

void process_signal(const Process *process, int signal_number)
{
    ck_assert_int_eq(kill(process->pid, signal_number), 0);
}

// It reads by position, because the child shares the file's offset and may be writing.
char *process_output(FILE *stream)
{
    struct stat info;
    ck_assert_int_eq(fstat(fileno(stream), &info), 0);
    char *text = calloc((size_t)info.st_size + 1, 1);
    ck_assert_ptr_nonnull(text);
    ck_assert_int_eq(pread(fileno(stream), text, (size_t)info.st_size, 0), info.st_size);
    return text;
}

void process_await(FILE *stream, const char *part, size_t count)
{
    for (int polls = 0;; polls++) {
        char *text = process_output(stream);
        const bool found = count_of(text, part) >= count;
        ck_assert_msg(found || polls * POLL_SECONDS < PATIENCE_SECONDS,
                      "waited in vain for %zu of \"%s\" in:\n%.2000s", count, part, text);
        free(text);
        if (found) {
            return;
        }
        sleep_seconds(POLL_SECONDS);
    }
}

Outcome process_wait(Process *process)
{
    process_close_input(process);
    int status = 0;
    for (int polls = 0; waitpid(process->pid, &status, WNOHANG) == 0; polls++) {
        if (polls * POLL_SECONDS > PATIENCE_SECONDS) {
            kill(process->pid, SIGKILL);
            ck_abort_msg("the program did not end:\n%.2000s", process_output(process->err));
        }
        sleep_seconds(POLL_SECONDS);
    }
    const Outcome outcome = {
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .out = process_output(process->out),
        .err = process_output(process->err),
    };
    fclose(process->out);
    fclose(process->err);
    return outcome;
}

Outcome process_run(const char *const *arguments)
{
    Process process = process_start(arguments);
    return process_wait(&process);
}

void outcome_free(Outcome *outcome)
{
    free(outcome->out);
    free(outcome->err);
}
