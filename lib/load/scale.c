// Scales as text: a root, then a name, semitones or a Scala file.
#include "load/values.h"

#include "load/scala.h"

#include <stdlib.h>
#include <string.h>

#define NAME_SEPARATORS SPACES "-_"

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

static bool ends_with(Text text, const char *ending)
{
    const size_t length = strlen(ending);
    return wend_text_length(text) > length &&
           wend_text_is((Text){text.end - length, text.end, NULL}, ending);
}

static void parse_tuning(Parser *parser, Text text, const WendSong *song, WendScale *scale)
{
    Pitch root = {0};
    take_root(&text, SPACES, &root); // not at - or _, which the file's name may have
    if (ends_with(text, "\"") && wend_text_take(&text, "\"")) {
        text.end--;
    }
    const char *path =
        song ? wend_parse_file_name(parser, text, song) : wend_parser_string(parser, text);
    const Tuning tuning = wend_load_scala(parser, text, path);
    if (parser->status == WEND_OK) {
        wend_scale_init_tuning(scale, root, tuning.cents, tuning.count, text.at,
                               wend_text_length(text));
    }
}

// In F #minor, all but the F is a comment.
static void warn_of_lost_sharp(Parser *parser, Text root)
{
    Origin whole;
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

    if (ends_with(name, ".kbm") || ends_with(name, ".tun")) {
        wend_fail(parser, name, "a tuning is a Scala scale file, whose name ends in .scl");
    } else if (has_root && wend_is_digit(wend_text_peek(after_root))) {
        wend_fail(parser, name,
                  "a scale's root has no octave: write %.*s, and set the octave by "
                  "itself",
                  SHOWN(root));
    } else if (has_root && wend_text_is(after_root, "m min maj")) {
        const bool major = wend_text_is(after_root, "maj") || wend_text_peek(after_root) == 'M';
        wend_fail(parser, name, "unknown scale '%.*s'; did you mean '%.*s %s'?", SHOWN(name),
                  SHOWN(root), major ? "major" : "minor");
    } else {
        wend_fail_unknown(parser, name, "scale", nearest,
                          "write a root from A to G and a name, as in D dorian (`wend scales` "
                          "lists them), or semitones, as in E 0 3 7");
    }
}

void wend_parse_scale(Parser *parser, Text text, const WendSong *song, WendScale *scale)
{
    Pitch root = {0};
    Text name = wend_text_trim(text);
    const bool has_root = take_root(&name, NAME_SEPARATORS, &root);
    wend_scale_init_named(scale, root, 0); // major
    if (ends_with(name, ".scl") || ends_with(name, ".scl\"")) {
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
typedef struct LoneScale {
    WendScale scale;
    Arena arena;
} LoneScale;

WendStatus wend_scale_new(const char *text, WendScale **scale, WendDiagnostics *diagnostics)
{
    *scale = NULL;
    LoneScale *lone = calloc(1, sizeof *lone);
    if (!lone) {
        return wend_report_no_memory(diagnostics);
    }
    Origin origin;
    Parser parser = {.arena = &lone->arena, .diagnostics = diagnostics};
    wend_parse_scale(&parser, wend_text_of_file(&origin, "<scale>", text, strlen(text)), NULL,
                     &lone->scale);
    if (parser.status) {
        wend_scale_free(&lone->scale);
    } else {
        *scale = &lone->scale;
    }
    return parser.status;
}

void wend_scale_free(WendScale *scale)
{
    if (scale) {
        wend_arena_free(&((LoneScale *)scale)->arena);
    }
    free(scale);
}
