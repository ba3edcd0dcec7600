#include "load/scale.h"

#include "load/file.h"
#include "load/scala.h"
#include "load/values.h"

#include <stdlib.h>
#include <string.h>

#define NAME_SEPARATORS SPACES "-_"

enum {
    OPENING_COST = 1024, // bytes that take as long to read as a file takes to open
    MIDDLE_C = 60,
};

static bool ends_with(Text text, const char *ending)
{
    const size_t length = strlen(ending);
    return wend_text_length(text) > length &&
           wend_text_is((Text){text.end - length, text.end, NULL}, ending);
}

// A message may quote a line, and must be UTF-8 whatever the file is.
static void make_ascii(char *at, const char *end)
{
    for (; at < end; at++) {
        if (wend_text_take(&(Text){at, end, NULL}, MINUS)) {
            at += strlen(MINUS) - 1;
        } else if (*at & 0x80) {
            *at = '?';
        }
    }
}

// The song keeps the text, for recordings.
static Text keep_text(Parser *parser, const char *path, Text text, TextOrigin *origin)
{
    FileText *kept = PARSER_NEW(parser, FileText, 1);
    if (kept) {
        *kept = (FileText){path, wend_parser_string(parser, text), wend_text_length(text), NULL};
        *(parser->tunings ? &parser->last_tuning->next : &parser->tunings) = kept;
        parser->last_tuning = kept;
    }
    const bool whole = kept && parser->status == WEND_OK;
    return wend_text_of_file(origin, path, whole ? kept->bytes : "", whole ? kept->length : 0);
}

// Reads the Scala file of that name. The text refers to `origin`, and is empty after a failure.
static Text read_tuning_file(Parser *parser, Text name, const WendSong *song, TextOrigin *origin)
{
    name.end -= ends_with(name, "\"");
    wend_text_take(&name, "\"");
    const char *path =
        song ? wend_parse_file_name(parser, name, song) : wend_parser_string(parser, name);
    Text file = wend_text_of_file(origin, path, "", 0);
    WendDiagnostics *reason = parser->status ? NULL : wend_diagnostics_new();
    if (!wend_require_memory(parser, reason != NULL)) {
        return file;
    }
    char *bytes = NULL;
    size_t length = 0;
    const WendStatus status = wend_file_read_or_take(
        &parser->recorded, song ? song->info.assets : NULL, path, &bytes, &length, reason);
    const WendDiagnostic *why = wend_diagnostics_get(reason, 0);
    if (status == WEND_OK) {
        parser->status = wend_file_check(path, bytes, length, parser->diagnostics);
    } else if (wend_require_memory(parser, status != WEND_ERROR_MEMORY && why) && why) {
        wend_fail(parser, name, "cannot read the tuning %s: %s", path, why->message);
    }
    if (wend_parser_count_bytes(parser, name, length + OPENING_COST)) {
        file = wend_text_of_file(origin, path, bytes, length);
        make_ascii(bytes + (file.at - bytes), file.end);
        file = keep_text(parser, path, file, origin);
    }
    wend_diagnostics_free(reason);
    free(bytes);
    return file;
}

// Takes a root such as C, f# or E flat, if the text starts with one.
static bool take_root(Text *text, const char *separators, Pitch *root)
{
    static const char letters[] = "CDEFGABcdefgab";
    Text rest = *text;
    Text word = wend_text_take_until(&rest, separators);
    if (!wend_is_one_of(wend_text_peek(word), letters)) {
        return false;
    }
    Pitch pitch = wend_pitch_natural((int32_t)(strchr(letters, *word.at++) - letters) % LETTERS);
    int32_t sharps = wend_text_take(&word, "B") ? -1 : wend_text_take_accidentals(&word);
    if (!wend_text_empty(word)) {
        return false;
    }
    wend_text_skip(&rest, separators);
    *text = rest;

    // "E flat major" has a root of two words, but "E flat six pentatonic" does not.
    Nearest whole = wend_nearest(rest.at, wend_text_length(rest));
    word = wend_text_take_until(&rest, separators);
    if (sharps == 0 && wend_text_is(word, "flat sharp") && wend_scale_find(&whole) == NOT_FOUND) {
        sharps = wend_text_is(word, "sharp") ? 1 : -1;
        wend_text_skip(&rest, separators);
        *text = rest;
    }
    pitch.key += sharps;
    *root = pitch;
    return true;
}

static void parse_semitones(Parser *parser, Text text, Pitch root, WendScale *scale)
{
    int32_t semitones[MAX_SCALE_SEMITONE + 1];
    int32_t count = 0;
    for (Text item; item = wend_text_take_item(&text), !wend_text_empty(item);) {
        const int32_t semitone =
            wend_parse_integer(parser, item, "a semitone", 0, MAX_SCALE_SEMITONE);
        if (count ? semitone <= semitones[count - 1] : semitone != 0) {
            wend_fail(parser, item,
                      "a scale's semitones count from its root: they start at 0 and "
                      "rise, as in E 0 3 7");
        }
        if (parser->status) {
            return;
        }
        semitones[count++] = semitone;
    }
    wend_scale_init_semitones(scale, root, semitones, count);
}

static bool names_file(Text text, const char *ending)
{
    text.end -= ends_with(text, "\"");
    return ends_with(text, ending);
}

// The name of the scale file at the start of "A.scl" or "A.scl B.kbm", or else empty text.
// Either name may have spaces in it.
static Text find_scale_file(Text text)
{
    if (names_file(text, ".scl")) {
        return text;
    }
    for (Text rest = text; names_file(text, ".kbm") && !wend_text_empty(rest);) {
        wend_text_skip(&rest, SPACES);
        wend_text_take_until(&rest, SPACES);
        if (names_file(wend_text_taken(text, rest), ".scl")) {
            return wend_text_taken(text, rest);
        }
    }
    return wend_text_taken(text, text);
}

static void parse_tuning(Parser *parser, Text text, const WendSong *song, WendScale *scale)
{
    Pitch root = {0};
    const Text whole = text;
    const bool has_root = take_root(&text, SPACES, &root); // not at - or _, as in a file's name
    const Text scale_file = find_scale_file(text);
    const Text map_file = wend_text_trim((Text){scale_file.end, text.end, text.origin});
    TextOrigin origin;
    Tuning tuning = wend_parse_scala(parser, read_tuning_file(parser, scale_file, song, &origin));
    double root_pitch = MIDDLE_C + root.key;
    if (!wend_text_empty(map_file)) {
        const KeyboardMap map =
            wend_parse_keyboard_map(parser, read_tuning_file(parser, map_file, song, &origin));
        const int32_t key = has_root ? MIDDLE_C + root.key : map.middle_key;
        root = has_root ? root : wend_pitch_of_key((int32_t)wend_floor_mod(key, SEMITONES));
        if (parser->status == WEND_OK) {
            tuning = wend_keyboard_map_apply(parser, whole, &map, &tuning, key, &root_pitch);
        }
    } else if (ends_with(text, "\"") && wend_text_take(&text, "\"")) {
        text.end--;
    }
    if (parser->status == WEND_OK) {
        wend_scale_init_tuning(scale, root, tuning.cents, tuning.count, text.at,
                               wend_text_length(text));
        scale->root_detune = root_pitch - (MIDDLE_C + root.key);
    }
}

// In F #minor, all but the F is a comment.
static void warn_of_lost_sharp(Parser *parser, Text root)
{
    TextOrigin whole;
    Text rest = wend_text_after(root, &whole);
    wend_text_skip(&rest, " \t");
    const Text comment = rest;
    if (wend_text_length(root) != 1 || !wend_text_take(&rest, "#")) {
        return;
    }
    const Text name = wend_text_trim(wend_text_take_until(&rest, "\r\n"));
    Nearest nearest = wend_nearest(name.at, wend_text_length(name));
    if (wend_text_empty(name) || wend_scale_find(&nearest) != NOT_FOUND) {
        wend_warn(parser, comment,
                  "# begins a comment here, so the scale is %c major; a sharp follows its letter "
                  "without a space: %c#",
                  *root.at, *root.at);
    }
}

static void refuse_name(Parser *parser, Text name, const Nearest *nearest)
{
    Text rest = name;
    Text word = wend_text_take_until(&rest, NAME_SEPARATORS);
    Text after_root = word;
    const bool has_root = wend_is_one_of(wend_text_peek(word), "CDEFGABcdefgab");
    after_root.at += has_root;
    wend_text_take_accidentals(&after_root);
    const Text root = wend_text_taken(word, after_root);

    if (names_file(name, ".kbm")) {
        wend_fail(parser, name,
                  "a keyboard map comes after a Scala scale file, as in C just.scl a432.kbm");
    } else if (names_file(name, ".tun")) {
        wend_fail(parser, name, "a tuning is a Scala scale file, whose name ends in .scl");
    } else if (has_root && wend_is_digit(wend_text_peek(after_root))) {
        wend_fail(parser, name,
                  "a scale's root has no octave: write %.*s, and set the octave by "
                  "itself",
                  SHOWN(root));
    } else {
        wend_fail_unknown(parser, name, "scale", nearest,
                          "write a root from A to G and a name, as in D dorian (`wend scales` "
                          "lists them), or semitones, as in E 0 3 7");
    }
}

// Am, F#min or Cmaj, as a key is written on a chart. False if it is something else.
static bool parse_short_key(Parser *parser, Text text, WendScale *scale)
{
    Text quality = text;
    Text root_text = wend_text_take_until(&quality, "mM");
    Pitch root = {0};
    if (!wend_text_is(quality, "m min maj") || !take_root(&root_text, "", &root)) {
        return false;
    }
    if (wend_text_is(quality, "m") && *quality.at == 'M') {
        wend_fail(parser, text, "'%.*s' could be major or minor; write it out, as in A minor",
                  SHOWN(text));
    }
    const bool major = wend_text_is(quality, "maj");
    Nearest name = wend_nearest(major ? "major" : "minor", strlen("major"));
    wend_scale_init_named(scale, root, wend_scale_find(&name));
    return true;
}

void wend_parse_scale(Parser *parser, Text text, const WendSong *song, WendScale *scale)
{
    Pitch root = {0};
    Text name = wend_text_trim(text);
    if (parse_short_key(parser, name, scale)) {
        return;
    }
    const bool has_root = take_root(&name, NAME_SEPARATORS, &root);
    wend_scale_init_named(scale, root, 0); // major
    if (!wend_text_empty(find_scale_file(name))) {
        parse_tuning(parser, wend_text_trim(text), song, scale);
    } else if (wend_is_digit(wend_text_peek(name))) {
        parse_semitones(parser, name, root, scale);
    } else if (!has_root || !wend_text_empty(name)) {
        Nearest nearest = wend_nearest(name.at, wend_text_length(name));
        const int32_t number = wend_scale_find(&nearest);
        if (number == NOT_FOUND) {
            refuse_name(parser, name, &nearest);
        } else {
            wend_scale_init_named(scale, root, number);
        }
    } else {
        warn_of_lost_sharp(parser, wend_text_trim(text));
    }
}

// A scale that no song holds.
typedef struct OwnedScale {
    WendScale scale;
    Arena arena;
} OwnedScale;

WendStatus wend_scale_new(const char *text, WendScale **scale, WendDiagnostics *diagnostics)
{
    *scale = NULL;
    OwnedScale *owned = calloc(1, sizeof *owned);
    if (!owned) {
        return wend_report_no_memory(diagnostics);
    }
    TextOrigin origin;
    Parser parser = {.arena = &owned->arena, .diagnostics = diagnostics};
    wend_parse_scale(&parser, wend_text_of_file(&origin, "<scale>", text, strlen(text)), NULL,
                     &owned->scale);
    if (parser.status) {
        wend_scale_free(&owned->scale);
    } else {
        *scale = &owned->scale;
    }
    return parser.status;
}

void wend_scale_free(WendScale *scale)
{
    if (scale) {
        wend_arena_free(&((OwnedScale *)scale)->arena);
    }
    free(scale);
}
