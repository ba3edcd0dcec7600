#include "notes.h"

#include "event_table.h"
#include "phrases.h"

#include <wend/export.h>

#include <stdio.h>

// Short enough that the events of one step fit in the engine's queue.
#define STEP_SECONDS 0.02

bool event_is_listed_in_json(const WendEvent *event)
{
    switch (event->type) {
    case WEND_EVENT_NOTE:
    case WEND_EVENT_AUDIO:
    case WEND_EVENT_SECTION:
    case WEND_EVENT_CUE:
    case WEND_EVENT_CLIP:
    case WEND_EVENT_MIX:
    case WEND_EVENT_LOAD:
    case WEND_EVENT_ARRIVE:
    case WEND_EVENT_JUDGE:
    case WEND_EVENT_CHART:
    case WEND_EVENT_END:
        return true;
    default:
        return false;
    }
}

static Exit list_events(Performance *performance)
{
    performance_report_seed(performance);
    const bool json = performance->arguments->values[FLAG_JSON];
    StrBuf text = {0};
    EventTable table = json ? (EventTable){0} : event_table_begin(performance, false, &text);

    bool ended = false;
    bool lost = false;
    while (!ended && !lost && !ferror(stdout)) {
        wend_engine_advance(performance->engine, STEP_SECONDS, 0);
        lost = performance_dropped_events(performance) > 0;
        const WendEvent *event = NULL;
        while (!lost && (event = wend_engine_poll(performance->engine))) {
            report_warning(event);
            if (!json) {
                event_table_add(&table, event, &text);
            } else if (event_is_listed_in_json(event)) {
                strbuf_add_event(&text, event, wend_event_to_json);
            }
            ended |= event->type == WEND_EVENT_END;
        }
        strbuf_print(&text);
    }
    strbuf_free(&text);
    return lost ? fail(EXIT_FAILED, "too many events at one moment to list them all") : EXIT_OK;
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    const bool steps = arguments->values[FLAG_STEPS];
    if (steps && arguments->values[FLAG_JSON]) {
        return fail(EXIT_USAGE, "give --steps or --json, not both");
    }
    return perform(arguments, WEND_EXPORT_FALLBACK_BARS, diagnostics,
                   steps ? list_phrases : list_events);
}

const Subcommand notes_command = {
    .name = "notes",
    .operands = "INPUT",
    .summary = "list what plays, and why",
    .details = "Lists each note with the commands, grades and layers that led to it. It makes no\n"
               "sound. A song stops after 16 bars unless --bars or its script says otherwise.\n",
    .examples = "  wend notes \"3 2 3 0 1 2\" --scale \"F major\"\n"
                "  wend notes -3 0 -1 --octave 2 --json\n"
                "  wend notes --choose \"0 2 4 7\" --seed 3 --steps\n"
                "  wend notes examples/walk.yaml --auto --go \"yard tower hall loop\" --bars 4\n",
    .groups = SHARED_GROUPS | GROUP_JSON | GROUP_STEPS,
    .run = run,
};
