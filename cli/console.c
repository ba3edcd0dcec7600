#include "console.h"

#include <wend/player.h>

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LINE = 1 << 20,
    READ_SIZE = 1 << 16
};

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static const char *first_line_end(const Console *console)
{
    const StrBuf *unsent = &console->unsent;
    return unsent->length ? memchr(unsent->bytes, '\n', unsent->length) : NULL;
}

// A whole line is left only while the engine's queue is full. What is typed at the terminal of a
// background job is for the shell.
int console_descriptor(const Console *console)
{
    return console->ended || first_line_end(console) || in_background() ? -1 : STDIN_FILENO;
}

static void read_more(Console *console)
{
    struct pollfd input = {.fd = console_descriptor(console), .events = POLLIN};
    if (poll(&input, 1, 0) <= 0) {
        return;
    }
    char bytes[READ_SIZE];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    console->read_at = wend_now();
    if (count > 0) {
        strbuf_add_bytes(&console->unsent, bytes, (size_t)count);
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN && !in_background())) {
        strbuf_add_bytes(&console->unsent, "\n", 1); // the last line may lack its own
        console->ended = true;
    }
}

// False if the engine has no room for it yet.
static bool send_line(const Console *console, const Performance *performance, const char *line)
{
    WendEngine *engine = performance->engine;
    WendDiagnostics *diagnostics = performance->diagnostics;
    const unsigned char first = (unsigned char)line[strspn(line, " \t\r")];
    if (first == '\0' || first == '#') {
        return true;
    }
    const WendStatus status =
        isdigit(first) || first == '.'
            ? wend_engine_schedule(engine, line, strlen(line), "<command>", diagnostics)
            : wend_engine_send_stamped(engine, line, console->read_at, diagnostics);
    if (status == WEND_ERROR_FULL) {
        wend_diagnostics_clear(diagnostics);
        return false;
    }
    report(status, diagnostics);
    return true;
}

static void send_lines(Console *console, const Performance *performance)
{
    StrBuf *unsent = &console->unsent;
    size_t done = 0;
    while (done < unsent->length) {
        char *line = unsent->bytes + done;
        char *end = memchr(line, '\n', unsent->length - done);
        if (!end) {
            break;
        }
        *end = '\0';
        if (!console->skipping && !send_line(console, performance, line)) {
            *end = '\n';
            break;
        }
        console->skipping = false;
        done += (size_t)(end - line) + 1;
    }
    strbuf_drop_front(unsent, done);
}

void console_serve(Console *console, const Performance *performance)
{
    read_more(console);
    send_lines(console, performance);
    if (console->unsent.length > MAX_LINE && !first_line_end(console)) {
        if (!console->skipping) {
            say("skipped a command of more than %d bytes", MAX_LINE);
        }
        console->skipping = true;
        strbuf_drop_front(&console->unsent, console->unsent.length);
    }
}

void console_free(Console *console)
{
    strbuf_free(&console->unsent);
}
