#include "phrases.h"

#include <stdio.h>
#include <string.h>

#define USUAL_RATE "1/4"

typedef struct Listing {
    const char *track; // the only one to list, or null
    size_t clip_count;
    StrBuf rate; // of the last bare line
} Listing;

static bool is_wanted(const Listing *listing, const WendPhrase *phrase)
{
    return !listing->track || strcmp(phrase->track, listing->track) == 0;
}

static bool count_clip(void *user, const WendPhrase *phrase)
{
    Listing *listing = user;
    listing->clip_count += is_wanted(listing, phrase);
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
    Listing *listing = user;
    if (!is_wanted(listing, phrase)) {
        return true;
    }
    StrBuf line = {0};
    if (listing->clip_count > 1) {
        add_label(phrase, &line);
    } else if (strcmp(phrase->rate, listing->rate.bytes) != 0) {
        fflush(stdout);
        say("each slot lasts %s: play these steps with --rate \"%s\", or keep them with `rate: %s`",
            phrase->rate, phrase->rate, phrase->rate);
        strbuf_drop_front(&listing->rate, listing->rate.length);
        strbuf_add(&listing->rate, "%s", phrase->rate);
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

Exit phrases_print(Performance *performance)
{
    WendDiagnostics *diagnostics = performance->diagnostics;
    const WendSong *song = performance->song;
    Listing listing = {.track = solo_track(performance)};
    uint32_t bars = 0;
    if (arguments_number(performance->arguments, FLAG_BARS, 1, WEND_MAX_BARS, &bars) != EXIT_OK ||
        report(wend_song_phrases(song, 0, count_clip, &listing, diagnostics), diagnostics)) {
        return EXIT_FAILED;
    }
    if (listing.clip_count == 0) {
        return fail(EXIT_FAILED,
                    "--steps prints generated phrases, but %s has no `choose` or `like`; try "
                    "`wend notes --choose \"0 2 4 7\" --steps`",
                    listing.track ? listing.track : "this music");
    }
    performance_tell_seed(performance);
    strbuf_add(&listing.rate, USUAL_RATE);
    const WendStatus status = wend_song_phrases(song, bars, print_phrase, &listing, diagnostics);
    strbuf_free(&listing.rate);
    return report(status, diagnostics);
}
