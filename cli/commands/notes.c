#include "event_table.h"

#include <wend/export.h>

#include <stdio.h>
#include <string.h>

// Short enough that the events of one step fit in the engine's queue.
#define STEP_SECONDS 0.02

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
            } else if (wend_event_is_listed(event)) {
                strbuf_add_event(&text, event, wend_event_to_json);
            }
            ended |= event->type == WEND_EVENT_END;
        }
        strbuf_print(&text);
    }
    strbuf_free(&text);
    fflush(stdout);
    performance_report_fallback(performance);
    return lost ? fail(EXIT_FAILED, "too many events at one moment to list them all") : EXIT_OK;
}

// --steps prints a phrase a line, behind the name of its clip if several clips generate them.
#define USUAL_RATE "1/4"

typedef struct PhraseList {
    const char *track; // the only one to list, or null
    size_t clip_count;
    StrBuf rate; // of the last bare line
} PhraseList;

static bool is_wanted(const PhraseList *list, const WendPhrase *phrase)
{
    return !list->track || strcmp(phrase->track, list->track) == 0;
}

static bool count_clip(void *user, const WendPhrase *phrase)
{
    PhraseList *list = user;
    list->clip_count += is_wanted(list, phrase) && phrase->beat == 0;
    return true;
}

static void add_label(const WendPhrase *phrase, StrBuf *line)
{
    strbuf_add_printable(line, phrase->track, 0);
    if (strcmp(phrase->clip, phrase->track) != 0) {
        strbuf_add(line, "/");
        strbuf_add_printable(line, phrase->clip, 0);
    }
    strbuf_add(line, strcmp(phrase->rate, USUAL_RATE) != 0 ? " at rate %s: " : ": ", phrase->rate);
}

static bool print_phrase(void *user, const WendPhrase *phrase)
{
    PhraseList *list = user;
    if (!is_wanted(list, phrase)) {
        return true;
    }
    StrBuf line = {0};
    if (list->clip_count > 1) {
        add_label(phrase, &line);
    } else if (strcmp(phrase->rate, list->rate.bytes) != 0) {
        fflush(stdout);
        say("each slot lasts %s: play these steps with --rate \"%s\", or keep them with `rate: %s`",
            phrase->rate, phrase->rate, phrase->rate);
        strbuf_drop_front(&list->rate, list->rate.length);
        strbuf_add(&list->rate, "%s", phrase->rate);
    }
    strbuf_add(&line, "%s\n", phrase->steps);
    strbuf_print(&line);
    strbuf_free(&line);
    return !ferror(stdout);
}

// --solo may also say `off`.
static const char *solo_track(const Performance *performance)
{
    const char *name = performance->arguments->values[FLAG_SOLO];
    for (uint32_t i = 0; name && i < performance->info->track_count; i++) {
        if (strcmp(performance->info->tracks[i]->name, name) == 0) {
            return name;
        }
    }
    return NULL;
}

static Exit list_phrases(Performance *performance)
{
    WendDiagnostics *diagnostics = performance->diagnostics;
    const WendSong *song = performance->song;
    PhraseList list = {.track = solo_track(performance)};
    uint32_t bars = 0;
    if (arguments_number(performance->arguments, FLAG_BARS, 1, WEND_MAX_BARS, &bars) != EXIT_OK ||
        report(wend_song_phrases(song, 0, count_clip, &list, diagnostics), diagnostics)) {
        return EXIT_FAILED;
    }
    if (list.clip_count == 0) {
        return fail(EXIT_FAILED,
                    "--steps prints generated phrases, but %s has no `choose` or `like`, nor the "
                    "melody of a `tune`; try "
                    "`wend notes --choose \"0 2 4 7\" --steps`",
                    list.track ? list.track : "this music");
    }
    performance_report_seed(performance);
    strbuf_add(&list.rate, USUAL_RATE);
    const WendStatus status = wend_song_phrases(song, bars, print_phrase, &list, diagnostics);
    strbuf_free(&list.rate);
    return report(status, diagnostics);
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
               "sound. A song plays its form once, or else 16 bars, unless --bars or its script\n"
               "says otherwise.\n",
    .examples = "  wend notes \"3 2 3 0 1 2\" --scale \"F major\"\n"
                "  wend notes -3 0 -1 --octave 2 --json\n"
                "  wend notes --tune waltz --steps\n"
                "  wend notes --choose \"0 2 4 7\" --seed 3 --steps\n"
                "  wend notes examples/walk.yaml --auto --go \"yard tower hall loop\" --bars 4\n",
    .groups = SHARED_GROUPS | GROUP_JSON | GROUP_STEPS,
    .run = run,
};
