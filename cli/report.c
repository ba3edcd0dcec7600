#include "report.h"

#include <stdio.h>

static struct {
    void (*clear)(void *user);
    void *user;
} before_message;

void report_call_first(void (*clear)(void *user), void *user)
{
    before_message.clear = clear;
    before_message.user = user;
}

static void print_message(const char *prefix, const char *text)
{
    if (before_message.clear) {
        before_message.clear(before_message.user);
    }
    fprintf(stderr, "%s%s\n", prefix, text);
}

static void say_list(const char *format, va_list arguments)
{
    StrBuf message = {0};
    StrBuf line = {0};
    strbuf_add_list(&message, format, arguments);
    strbuf_add_printable(&line, message.bytes, 0);
    print_message("wend: ", line.bytes);
    strbuf_free(&line);
    strbuf_free(&message);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

Exit fail(Exit status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    return status;
}

Exit report(WendStatus status, WendDiagnostics *diagnostics)
{
    bool explained = false;
    const WendDiagnostic *entry = NULL;
    for (size_t i = 0; (entry = wend_diagnostics_get(diagnostics, i)); i++) {
        print_message(*entry->file ? "" : "wend: ", entry->text);
        explained |= entry->status != WEND_OK;
    }
    wend_diagnostics_clear(diagnostics);
    if (status != WEND_OK && !explained) {
        say("%s", wend_status_text(status));
    }
    return status == WEND_OK ? EXIT_OK : EXIT_FAILED;
}

void report_warning(const WendEvent *event)
{
    if (event->type == WEND_EVENT_WARNING) {
        say("warning: %s", event->text);
    }
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
