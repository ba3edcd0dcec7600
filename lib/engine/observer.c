// Attaching an observer to a running engine, sending its commands, and detaching it. render.c fills
// its queue, queries.c answers its questions, and control.c keeps alive what its events point into.
#include "engine/state.h"

#include "command/script.h"
#include "platform/clock.h"

#include <stdlib.h>
#include <string.h>

WendStatus wend_observer_new(WendEngine *engine, WendObserver **result,
                             WendDiagnostics *diagnostics)
{
    *result = NULL;
    WendObserver *observer = calloc(1, sizeof *observer);
    if (!observer || !wend_event_queue_init(&observer->events, engine->events.ring.capacity)) {
        free(observer);
        return wend_report_no_memory(diagnostics);
    }
    observer->engine = engine;
    wend_mutex_lock(&engine->control);
    if (!atomic_load(&engine->observer)) {
        atomic_store(&engine->observer, *result = observer);
    }
    wend_mutex_unlock(&engine->control);
    if (*result) {
        return WEND_OK;
    }
    wend_event_queue_free(&observer->events);
    free(observer);
    return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                       "an engine takes one observer or service at a time");
}

void wend_observer_free(WendObserver *observer)
{
    if (!observer) {
        return;
    }
    WendEngine *engine = observer->engine;
    wend_mutex_lock(&engine->control);
    atomic_store(&engine->observer, NULL);
    while (atomic_load(&engine->feeding_observer)) { // for one event at most
        wend_sleep(MILLISECOND);
    }
    for (Batch *batch = engine->batches; batch; batch = batch->next_alive) {
        batch->events_until[READER_OBSERVER] = 0;
    }
    Batch *held = observer->described ? observer->described->batch : NULL;
    wend_batch_use(&held, NULL);
    wend_mutex_unlock(&engine->control);
    wend_event_queue_free(&observer->events);
    free(observer);
}

const WendEvent *wend_observer_poll(WendObserver *observer)
{
    return wend_event_queue_next(&observer->events, INFINITY);
}

uint64_t wend_observer_dropped_events(const WendObserver *observer)
{
    return atomic_load(&observer->dropped);
}

static WendStatus send_confined(WendEngine *engine, const char *text, bool is_script,
                                double happened_at, WendDiagnostics *diagnostics)
{
    CommandContext context;
    WendStatus status = wend_engine_begin_batch(engine, &context, diagnostics);
    if (status == WEND_OK) {
        context.confined = true;
        context.batch->is_script = is_script;
        context.batch->happened_at = happened_at;
        status = wend_script_parse(&context, "<command>", text, strlen(text), diagnostics);
    }
    return wend_engine_end_batch(engine, &context, status, diagnostics);
}

WendStatus wend_observer_send(WendObserver *observer, const char *commands, double happened_at,
                              WendDiagnostics *diagnostics)
{
    return send_confined(observer->engine, commands, false, happened_at, diagnostics);
}

WendStatus wend_observer_schedule(WendObserver *observer, const char *script,
                                  WendDiagnostics *diagnostics)
{
    return send_confined(observer->engine, script, true, 0, diagnostics);
}
