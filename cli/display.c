#include "display.h"

#include "platform/system.h"
#include "signals.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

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

void display_flush(Display *display)
{
    if (!display->error) {
        size_t count = display->backlog.length;
        display->error = system_write_output(display->backlog.bytes, &count);
        strbuf_drop_front(&display->backlog, count);
    }
    if (display->error == EPIPE) {
        signal_note(system_broken_pipe_signal);
    }
}

Exit display_close(Display *display)
{
    while (display->backlog.length > 0 && !display->error) {
        const bool ready = system_wait_for_output(CLOSING_POLL_MS);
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
