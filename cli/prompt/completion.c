#include "completion.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

// Where a line has got to, in its last command.
typedef struct CommandPlace {
    const WendVerb *verb; // or null
    int arguments;        // whole words after the verb
    const char *first;    // of those
    const char *previous; // the last of them
    const char *word;     // the one that is being typed
} CommandPlace;

static bool is_word(const char *text, const char *word)
{
    const size_t length = strcspn(text, " ");
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

static const WendVerb *find_verb(const char *word)
{
    size_t i = 0;
    while (wend_verb(i) && !is_word(word, wend_verb(i)->name)) {
        i++;
    }
    return wend_verb(i);
}

static bool takes_command(const WendVerb *verb)
{
    return verb->arguments[0] && verb->arguments[1] &&
           verb->arguments[1]->kind == WEND_ARGUMENT_COMMAND;
}

// The space after a word, which may be in quotes; or null.
static const char *word_end(const char *word)
{
    const char *closing = *word == '"' ? strchr(word + 1, '"') : word;
    return closing ? strchr(closing, ' ') : NULL;
}

static CommandPlace find_place(const char *line)
{
    CommandPlace place = {.word = line + strspn(line, " ")};
    for (const char *end; (end = word_end(place.word)); place.word = end + strspn(end, " ")) {
        const WendVerb *verb = find_verb(place.word);
        if (verb && (!place.verb || takes_command(place.verb))) {
            place = (CommandPlace){.verb = verb, .word = place.word};
        } else if (place.verb) {
            place.first = place.arguments++ ? place.first : place.word;
            place.previous = place.word;
        }
    }
    return place;
}

const WendVerb *completion_verb(const char *line)
{
    const CommandPlace place = find_place(line);
    return place.verb ? place.verb : find_verb(place.word);
}

typedef struct Candidates {
    const char *word;
    StrBuf *list;
    size_t common; // the length of the start that they share
    int count;
} Candidates;

static void offer(Candidates *candidates, const char *name)
{
    if (!name || strncmp(name, candidates->word, strlen(candidates->word)) != 0) {
        return;
    }
    size_t common = candidates->count ? 0 : strlen(name);
    while (common < candidates->common && candidates->list->bytes[common] == name[common]) {
        common++;
    }
    candidates->common = common;
    strbuf_add(candidates->list, "%s%s", candidates->count++ ? "  " : "", name);
}

// A name of several words goes in quotes.
static void offer_name(Candidates *candidates, const char *name)
{
    StrBuf quoted = {0};
    strbuf_add(&quoted, strchr(name, ' ') ? "\"%s\"" : "%s", name);
    offer(candidates, quoted.bytes);
    strbuf_free(&quoted);
}

static void offer_all(Candidates *candidates, const char *const *names)
{
    for (; *names; names++) {
        offer(candidates, *names);
    }
}

#define OFFER(candidates, ...) offer_all(candidates, (const char *const[]){__VA_ARGS__, NULL})

static void offer_files(Candidates *candidates, const WendSongInfo *song)
{
    const char *slash = strrchr(song->file, '/');
    const size_t folder = slash && *candidates->word != '/' ? (size_t)(slash + 1 - song->file) : 0;
    StrBuf pattern = {0};
    glob_t found = {0};
    strbuf_add(&pattern, "%.*s%s*", (int)folder, song->file, candidates->word);
    const size_t count = glob(pattern.bytes, GLOB_MARK, NULL, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = found.gl_pathv[i];
        offer(candidates, strlen(path) >= folder ? path + folder : NULL);
    }
    globfree(&found);
    strbuf_free(&pattern);
}

static void offer_params(Candidates *candidates, const WendSongInfo *song, WendArgumentKind kind,
                         const CommandPlace *place)
{
    for (uint32_t i = 0; i < song->param_count; i++) {
        const WendParamInfo *param = song->params[i];
        const bool is_flag = param->kind == WEND_PARAM_FLAG;
        if (kind != WEND_ARGUMENT_VALUE) {
            offer(candidates, kind == WEND_ARGUMENT_PARAM || is_flag ? param->name : NULL);
        } else if (is_word(place->first, param->name) && is_flag) {
            OFFER(candidates, "true", "false");
        } else if (is_word(place->first, param->name)) {
            for (uint32_t choice = 0; choice < param->choice_count; choice++) {
                offer(candidates, param->choices[choice]);
            }
        }
    }
}

static void offer_names(Candidates *candidates, const WendSongInfo *song, WendArgumentKind kind)
{
    for (uint32_t i = 0; i < song->track_count; i++) {
        if (kind == WEND_ARGUMENT_TRACK || (kind == WEND_ARGUMENT_CUE && song->tracks[i]->cue)) {
            offer_name(candidates, song->tracks[i]->name);
        }
    }
    for (uint32_t i = 0; kind == WEND_ARGUMENT_PLACE && i < song->place_count; i++) {
        offer_name(candidates, song->places[i]);
    }
    const bool paths = kind == WEND_ARGUMENT_PLACE || kind == WEND_ARGUMENT_PATH;
    for (uint32_t i = 0; paths && i < song->path_count; i++) {
        offer_name(candidates, song->paths[i]->name);
    }
    for (uint32_t i = 0; kind == WEND_ARGUMENT_TIME && i < song->section_count; i++) {
        offer_name(candidates, song->sections[i]->name);
    }
}

static void offer_verbs(Candidates *candidates)
{
    for (size_t i = 0; wend_verb(i); i++) {
        offer(candidates, wend_verb(i)->name);
    }
}

static void offer_argument(Candidates *candidates, const WendSongInfo *song,
                           const WendArgument *argument, const CommandPlace *place)
{
    const WendArgumentKind kind = argument->kind;
    offer(candidates, argument->word);
    offer_names(candidates, song, kind);
    if (kind == WEND_ARGUMENT_PARAM || kind == WEND_ARGUMENT_FLAG || kind == WEND_ARGUMENT_VALUE) {
        offer_params(candidates, song, kind, place);
    } else if (kind == WEND_ARGUMENT_SWITCH) {
        OFFER(candidates, "on", "off");
    } else if (kind == WEND_ARGUMENT_DIRECTION) {
        OFFER(candidates, "forward", "reverse", "pingpong", "random");
    } else if (kind == WEND_ARGUMENT_DURATION) {
        OFFER(candidates, "bar", "beat");
    } else if (kind == WEND_ARGUMENT_FILE) {
        offer_files(candidates, song);
    } else if (kind == WEND_ARGUMENT_COMMAND) {
        offer_verbs(candidates);
    }
    for (size_t i = 0; kind == WEND_ARGUMENT_SCALE && place->arguments > 0 && wend_scale_name(i);
         i++) {
        offer(candidates, wend_scale_name(i)->name);
    }
}

// A list, a scale, or the duration before a command may take several words.
static void offer_arguments(Candidates *candidates, const WendSongInfo *song,
                            const CommandPlace *place)
{
    const WendArgument *const *arguments = place->verb->arguments;
    int required = 0;
    for (int i = 0; arguments[i]; i++) {
        const WendArgument *argument = arguments[i];
        const bool runs_on = argument->repeats || argument->kind == WEND_ARGUMENT_SCALE ||
                             argument->kind == WEND_ARGUMENT_COMMAND;
        const bool is_next = argument->keyword
                                 ? place->previous && is_word(place->previous, argument->keyword)
                                 : i == place->arguments || (runs_on && i < place->arguments);
        if (is_next) {
            offer_argument(candidates, song, argument, place);
        } else if (argument->keyword) {
            offer(candidates, place->arguments >= required ? argument->keyword : NULL);
        } else if (argument->kind == WEND_ARGUMENT_DURATION && i + 1 == place->arguments &&
                   place->previous && isdigit((unsigned char)*place->previous) &&
                   *place->word == 'b') {
            OFFER(candidates, "bars", "beats");
        }
        required += argument->required;
    }
}

void complete_command(const WendSongInfo *song, const char *before, StrBuf *insertion,
                      StrBuf *choices)
{
    const CommandPlace place = find_place(before);
    Candidates candidates = {place.word, choices, 0, 0};
    if (place.verb) {
        offer_arguments(&candidates, song, &place);
    } else {
        offer_verbs(&candidates);
        offer(&candidates, "help");
    }
    if (candidates.count == 0) {
        return;
    }
    while (((unsigned char)choices->bytes[candidates.common] & 0xC0) == 0x80) {
        candidates.common--; // back to a whole character
    }
    const size_t typed = strlen(place.word);
    strbuf_add_bytes(insertion, choices->bytes + typed, candidates.common - typed);
    if (candidates.count == 1) {
        strbuf_add(insertion, choices->bytes[choices->length - 1] == '/' ? "" : " ");
        strbuf_drop_front(choices, choices->length);
    }
}
