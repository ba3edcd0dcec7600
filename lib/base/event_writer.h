// Something that turns the events of one whole performance into a file.
#ifndef WEND_BASE_EVENT_WRITER_H
#define WEND_BASE_EVENT_WRITER_H

#include <wend/event.h>

// A writer's own struct starts with this one. It writes to a stream that it does not own, whose
// errors are the owner's to check.
typedef struct EventWriter EventWriter;
struct EventWriter {
    // Takes each event in turn, up to WEND_EVENT_END. The event's `text` lasts only for the call.
    WendStatus (*handle)(EventWriter *writer, const WendEvent *event, WendDiagnostics *diagnostics);
    // Writes whatever is left.
    WendStatus (*finish)(EventWriter *writer, WendDiagnostics *diagnostics);
    void (*free)(EventWriter *writer);
};

#endif
