#include "console.h"

#include "platform/system.h"

#include <wend/player.h>

#include <ctype.h>
#include <string.h>

enum {
    MAX_LINE = 1 << 20,
    MAX_TIMED = 16 << 20, // past this, no more is read until the engine has taken some
    READ_SIZE = 1 << 16,
};

static const char *first_line_end(const Console *console)
{
    const StrBuf *unsent = &console->unsent;
    return unsent->length ? memchr(unsent->bytes, '\n', unsent->length) : NULL;
}

// A whole line is left only while the engine's queue is full.
static bool wants_input(const Console *console)
{
    return !console->ended && !first_line_end(console);
}

void console_wait(const Console *console, int milliseconds)
{
    system_wait(milliseconds, wants_input(console));
}

static void read_more(Console *console)
{
    char bytes[READ_SIZE];
    const ptrdiff_t count = wants_input(console) ? system_read_input(bytes, sizeof bytes) : 0;
    if (count == 0) {
        return;
    }
    console->read_at = wend_now();
    if (count > 0) {
        strbuf_add_bytes(&console->unsent, bytes, (size_t)count);
    } else {
        strbuf_add_bytes(&console->unsent, "\n", 1); // the last line may lack its own
        console->ended = true;
    }
}

static unsigned char first_character(const char *line)
{
    return (unsigned char)line[strspn(line, " \t\r")];
}

static bool has_time(const char *line)
{
    return isdigit(first_character(line)) || first_character(line) == '.';
}

// False if the engine has no room for it yet.
static bool send_line(Console *console, const Performance *performance, const char *line)
{
    WendEngine *engine = performance->engine;
    WendDiagnostics *diagnostics = performance->diagnostics;
    const WendStatus status =
        has_time(line) ? wend_engine_schedule(engine, line, strlen(line), "<command>", diagnostics)
                       : wend_engine_send_stamped(engine, line, console->read_at, diagnostics);
    if (status == WEND_ERROR_FULL) {
        wend_diagnostics_clear(diagnostics);
        return false;
    }
    report(status, diagnostics);
    return true;
}

// A line with a time may wait long for room, so it waits aside, and a `stop` behind it need not.
static bool take_line(Console *console, const Performance *performance, const char *line)
{
    const bool skipped = console->skipping;
    console->skipping = false;
    if (skipped || first_character(line) == '\0' || first_character(line) == '#') {
        return true;
    }
    if ((console->timed.length == 0 || !has_time(line)) && send_line(console, performance, line)) {
        return true;
    }
    const bool set_aside = has_time(line) && console->timed.length < MAX_TIMED;
    if (set_aside) {
        strbuf_add(&console->timed, "%s\n", line);
    }
    return set_aside;
}

// Removes whole lines from the front of `lines` for as long as `take` accepts them.
static void take_lines(Console *console, const Performance *performance, StrBuf *lines,
                       bool (*take)(Console *, const Performance *, const char *line))
{
    size_t done = 0;
    while (done < lines->length) {
        char *line = lines->bytes + done;
        char *end = memchr(line, '\n', lines->length - done);
        if (!end) {
            break;
        }
        *end = '\0';
        if (!take(console, performance, line)) {
            *end = '\n';
            break;
        }
        done += (size_t)(end - line) + 1;
    }
    strbuf_drop_front(lines, done);
}

void console_serve(Console *console, const Performance *performance)
{
    read_more(console);
    take_lines(console, performance, &console->timed, send_line);
    take_lines(console, performance, &console->unsent, take_line);
    if (console->unsent.length > MAX_LINE && !first_line_end(console)) {
        if (!console->skipping) {
            say("skipped a command of more than %d bytes", MAX_LINE);
        }
        console->skipping = true;
        strbuf_drop_front(&console->unsent, console->unsent.length);
    }
}

void console_add(Console *console, const char *line)
{
    strbuf_add(&console->unsent, "%s", line);
    console->read_at = wend_now();
}

void console_free(Console *console)
{
    strbuf_free(&console->unsent);
    strbuf_free(&console->timed);
}
