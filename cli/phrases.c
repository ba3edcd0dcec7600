#include "phrases.h"

#include <stdio.h>
#include <string.h>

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
    list->clip_count += is_wanted(list, phrase);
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

Exit list_phrases(Performance *performance)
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
                    "--steps prints generated phrases, but %s has no `choose` or `like`; try "
                    "`wend notes --choose \"0 2 4 7\" --steps`",
                    list.track ? list.track : "this music");
    }
    performance_report_seed(performance);
    strbuf_add(&list.rate, USUAL_RATE);
    const WendStatus status = wend_song_phrases(song, bars, print_phrase, &list, diagnostics);
    strbuf_free(&list.rate);
    return report(status, diagnostics);
}
