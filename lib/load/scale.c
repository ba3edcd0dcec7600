#include "load/scale.h"

#include "load/file.h"
#include "load/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define MINUS "\u2212"
#define MAX_CENTS 1e6
#define NAME_SEPARATORS SPACES "-_"

enum {
    OPENING_COST = 1024, // bytes that take as long to read as a file takes to open
    MAX_NOTES = 10000,
};

// The steps above the root, in the parser's arena. The last is the period.
typedef struct Tuning {
    const double *cents;
    int32_t count; // at least 1, unless the parser has failed
} Tuning;

// Takes the next line that is not a comment, and is false if there is none.
static bool take_line(Text *file, bool may_be_blank, Text *line)
{
    while (!wend_text_empty(*file)) {
        *line = wend_text_trim(wend_text_take_until(file, "\r\n"));
        wend_text_take(file, "\r");
        wend_text_take(file, "\n");
        if (wend_text_empty(*line) ? may_be_blank : *line->at != '!') {
            return true;
        }
    }
    *line = *file;
    return false;
}

// Takes a whole number of any length and gives its logarithm to base 2, which is -INFINITY for 0
// or for no number. Ratios in published tunings run past 64 bits.
static double take_logarithm(Text *text)
{
    double leading = 0;
    double dropped = 0;
    for (; wend_is_digit(wend_text_peek(*text)); text->at++) {
        if (leading < 1e18) {
            leading = leading * 10 + (*text->at - '0');
        } else {
            dropped++;
        }
    }
    return leading > 0 ? log2(leading) + dropped * log2(10) : -INFINITY;
}

static double parse_ratio(Parser *parser, Text line)
{
    Text rest = line;
    wend_text_take(&rest, "+");
    double octaves = take_logarithm(&rest);
    Text after = rest;
    if (wend_text_take(&after, ",") && wend_is_digit(wend_text_peek(after))) {
        wend_fail(parser, rest, "cents are written with a point, as in 701.955, not a comma");
    }
    wend_text_skip(&rest, BLANKS);
    if (wend_text_take(&rest, "/")) {
        wend_text_skip(&rest, BLANKS);
        octaves -= take_logarithm(&rest);
    }
    if (!isfinite(octaves) || wend_text_peek(rest) == '/') {
        wend_fail(parser, line,
                  "a pitch is cents with a point, as in 701.955, or a ratio above zero, as in 3/2 "
                  "or 2, not '%.*s'",
                  SHOWN(line));
    }
    return 1200 * octaves;
}

// Whatever follows the value is a remark.
static double parse_pitch(Parser *parser, Text line)
{
    Text after_digits = line;
    wend_text_skip(&after_digits, "+-" MINUS);
    wend_text_skip(&after_digits, DIGITS);
    Text rest = line;
    double cents = 0;
    if (wend_text_peek(after_digits) != '.' || !wend_text_take_number(&rest, &cents)) {
        cents = parse_ratio(parser, line);
    }
    if (fabs(cents) > MAX_CENTS) {
        wend_fail(parser, line, "a pitch may be up to a million cents from the root");
    }
    return cents;
}

static int32_t parse_count(Parser *parser, Text line)
{
    Text rest = line;
    double count = -1;
    wend_text_take_number(&rest, &count);
    const bool stands_alone = wend_text_empty(rest) || wend_is_one_of(*rest.at, BLANKS "!");
    if (count < 0 || !stands_alone || memchr(line.at, '.', (size_t)(rest.at - line.at))) {
        wend_fail(parser, line,
                  "the number of notes belongs here: a Scala file has a line of description, "
                  "which may be blank, then that number, then a pitch on each line");
    } else if (count > MAX_NOTES) {
        wend_fail(parser, line, "a tuning has at most %d notes", MAX_NOTES);
    }
    return parser->status ? 0 : (int32_t)count;
}

// Only a Scala file's numbers matter, so the rest may be in any 8-bit encoding.
static Tuning parse_scala(Parser *parser, Text file)
{
    static const double octave = 1200;
    Text line;
    Text count_line;
    take_line(&file, true, &line); // the description
    take_line(&file, false, &count_line);
    const int32_t count = parse_count(parser, count_line);
    if (count == 0) {
        return (Tuning){&octave, 1}; // the root alone
    }
    double *cents = PARSER_NEW(parser, double, (size_t)count);
    for (int32_t i = 0; i < count && cents && parser->status == WEND_OK; i++) {
        if (take_line(&file, false, &line)) {
            cents[i] = parse_pitch(parser, line);
        } else {
            wend_fail(parser, count_line, "the file promises %d notes, but has %d", count, i);
        }
    }
    return (Tuning){cents, count};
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

static void keep_text(Parser *parser, const char *path, Text text)
{
    FileText *kept = PARSER_NEW(parser, FileText, 1);
    if (kept) {
        *kept = (FileText){path, wend_parser_string(parser, text), wend_text_length(text), NULL};
        *(parser->tunings ? &parser->last_tuning->next : &parser->tunings) = kept;
        parser->last_tuning = kept;
    }
}

// Reads the file at `path`, which was asked for at `where`.
static Tuning load_scala(Parser *parser, Text where, WendAssets *assets, const char *path)
{
    Tuning tuning = {0};
    char *bytes = NULL;
    size_t length = 0;
    WendDiagnostics *reason = parser->status ? NULL : wend_diagnostics_new();
    if (!wend_require_memory(parser, reason != NULL)) {
        return tuning;
    }
    const WendStatus status =
        wend_file_read_or_take(&parser->recorded, assets, path, &bytes, &length, reason);
    const WendDiagnostic *why = wend_diagnostics_get(reason, 0);
    if (status == WEND_OK) {
        parser->status = wend_file_check(path, bytes, length, parser->diagnostics);
    } else if (wend_require_memory(parser, status != WEND_ERROR_MEMORY && why) && why) {
        wend_fail(parser, where, "cannot read the tuning %s: %s", path, why->message);
    }
    if (wend_parser_count_bytes(parser, where, length + OPENING_COST)) {
        TextOrigin origin;
        const Text file = wend_text_of_file(&origin, path, bytes, length);
        make_ascii(bytes + (file.at - bytes), file.end);
        tuning = parse_scala(parser, file);
        keep_text(parser, path, file);
    }
    wend_diagnostics_free(reason);
    free(bytes);
    return tuning;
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
    const Tuning tuning = load_scala(parser, text, song ? song->info.assets : NULL, path);
    if (parser->status == WEND_OK) {
        wend_scale_init_tuning(scale, root, tuning.cents, tuning.count, text.at,
                               wend_text_length(text));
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

    if (ends_with(name, ".kbm") || ends_with(name, ".tun")) {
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
