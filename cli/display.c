#include "display.h"

#include "signals.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_BACKLOG = 16 << 20,
    CLOSING_POLL_MS = 50
};

Display display_open(const Performance *performance)
{
    Display display = {.json = performance->arguments->values[FLAG_JSON],
                       .follows_clock = performance->arguments->values[FLAG_CLOCK_IN]};
    if (!display.json) {
        display.table = event_table_begin(performance, true, &display.backlog);
    }
    return display;
}

static bool sets_tempo(const WendEvent *event)
{
    return event->type == WEND_EVENT_COMMAND && strncmp(event->text, "tempo ", 6) == 0;
}

void display_add(Display *display, const WendEvent *event)
{
    if (display->backlog.length > MAX_BACKLOG) {
        display->skipped++;
    } else if (display->json) {
        strbuf_add_event(&display->backlog, event, wend_event_to_json);
    } else if (!display->follows_clock || !sets_tempo(event)) {
        event_table_add(&display->table, event, &display->backlog);
    }
}

static short output_state(int wait_ms)
{
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return (short)(poll(&output, 1, wait_ms) > 0 ? output.revents : 0);
}

// A pipe that polls as writable takes _POSIX_PIPE_BUF bytes without waiting.
void display_flush(Display *display)
{
    StrBuf *backlog = &display->backlog;
    size_t done = 0;
    while (done < backlog->length && !display->error && output_state(0)) {
        const size_t left = backlog->length - done;
        const ssize_t count = write(STDOUT_FILENO, backlog->bytes + done,
                                    left < _POSIX_PIPE_BUF ? left : _POSIX_PIPE_BUF);
        if (count < 0) {
            display->error = errno == EINTR || errno == EAGAIN ? 0 : errno;
            break;
        }
        done += (size_t)count;
    }
    strbuf_drop_front(backlog, done);

    // With nothing to write, as in a long note, a closed pipe shows only by polling.
    if (!display->error && !isatty(STDOUT_FILENO) && output_state(0) & (POLLERR | POLLHUP)) {
        display->error = EPIPE;
    }
    if (display->error == EPIPE) {
        signal_note(SIGPIPE);
    }
}

Exit display_close(Display *display)
{
    while (display->backlog.length > 0 && !display->error) {
        const bool ready = output_state(CLOSING_POLL_MS);
        if (!ready && signal_caught()) {
            break;
        }
        display_flush(display);
    }
    strbuf_free(&display->backlog);
    if (signal_caught()) {
        return EXIT_OK;
    }
    if (display->error) {
        return fail(EXIT_FAILED, "cannot write to standard output: %s", strerror(display->error));
    }
    if (display->skipped) {
        return fail(EXIT_FAILED, "standard output was not read, so %" PRIu64 " events are missing",
                    display->skipped);
    }
    return EXIT_OK;
}
