#include "input.h"

#include "platform/system.h"

#include <wend/compose.h>

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct InputFlag {
    FlagId id;
    const char *example;
    WendStatus (*load)(const char *text, const WendSongOptions *options, WendSong **song,
                       WendDiagnostics *diagnostics);
} InputFlag;

static const InputFlag input_flags[] = {
    {FLAG_TUNE, "--tune jig --theme \"0 4 2 5\"", wend_song_load_tune},
    {FLAG_CHOOSE, "--choose \"0 2 4 7\"", wend_song_load_choose},
    {FLAG_LIKE, "--like \"0 2 4 2 1\"", wend_song_load_like},
    {0},
};

// The first from `flag` on that was given, or null.
static const InputFlag *given_from(const Arguments *arguments, const InputFlag *flag)
{
    while (flag->load && !arguments->values[flag->id]) {
        flag++;
    }
    return flag->load ? flag : NULL;
}

bool input_is_given(const Arguments *arguments)
{
    return arguments->operand_count > 0 || given_from(arguments, input_flags);
}

static bool only_of(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

// It has an ending or a folder, as no steps have. 0/2 and x..x are mistaken steps, not paths.
static bool looks_like_path(const char *word)
{
    const char *dot = strrchr(word, '.');
    const bool has_ending = dot && dot[1] && only_of(dot + 1, LETTERS) && !only_of(dot + 1, "xX");
    return has_ending || (strpbrk(word, "/\\") && strpbrk(word, LETTERS));
}

// The form of the name decides before the file system does, so that a mistyped one is reported as a
// missing file, and a stray file called 0 does not change what `wend play 0` does.
bool input_is_file(const Arguments *arguments)
{
    const char *word = arguments->operand_text.bytes;
    if (arguments->operand_count != 1 || only_of(word, "0123456789 -_")) {
        return false;
    }
    const bool is_word =
        strspn(word, LETTERS) >= 3 && only_of(word, LETTERS "-_") && !only_of(word, "xX-_");
    FileVersion file;
    return looks_like_path(word) || is_word ||
           (!only_of(word, ".") && system_file_version(word, &file));
}

static Exit check_operands(const Arguments *arguments)
{
    const char *command = arguments->command->name;
    const InputFlag *flag = given_from(arguments, input_flags);
    const InputFlag *other = flag ? given_from(arguments, flag + 1) : NULL;
    if (other) {
        return fail(EXIT_USAGE, "give --%s or --%s, not both%s", flags[flag->id].name,
                    flags[other->id].name,
                    flag->id == FLAG_TUNE ? "; --theme builds a tune on your steps" : "");
    }
    if (flag) {
        return arguments->operand_count == 0
                   ? EXIT_OK
                   : fail(EXIT_USAGE,
                          "--%s takes the place of INPUT, but there is also \"%s\"; put "
                          "quotes round its steps, as in %s",
                          flags[flag->id].name, arguments->operand_text.bytes, flag->example);
    }
    if (arguments->operand_count == 0 && arguments->values[FLAG_THEME]) {
        return fail(EXIT_USAGE,
                    "a theme needs a style: add --tune folk, or another from `wend help styles`");
    }
    if (arguments->operand_count == 0) {
        return fail(EXIT_USAGE, "give a song file or steps, as in `wend %s \"3 2 3 0 1 2\"`",
                    command);
    }
    for (size_t i = 0; arguments->operand_count > 1 && i < arguments->operand_count; i++) {
        if (looks_like_path(arguments->operands[i])) {
            return fail(EXIT_USAGE,
                        "`wend %s` takes one song file or steps, not \"%s\"; a script goes after "
                        "--script, and quotes keep the shell away from spaces and *",
                        command, arguments->operand_text.bytes);
        }
    }
    return EXIT_OK;
}

// A recording may hold the song as it was then. A script in a pipe can be read only once, later.
static WendStatus load_file(const Arguments *arguments, const WendSongOptions *options,
                            WendSong **song, WendDiagnostics *diagnostics)
{
    const char *path = arguments->operand_text.bytes;
    for (size_t i = 0; i < arguments->use_count; i++) {
        const FlagUse *use = &arguments->uses[i];
        FileVersion file;
        if (use->id == FLAG_SCRIPT && system_file_version(use->value, &file) && file.is_plain) {
            const WendStatus status =
                wend_song_load_recorded(path, use->value, options, song, diagnostics);
            if (status || *song) {
                return status;
            }
        }
    }
    return wend_song_load_file(path, options, song, diagnostics);
}

WendSongOptions input_options(const Arguments *arguments)
{
    const char *const *values = arguments->values;
    return (WendSongOptions){
        .size = sizeof(WendSongOptions),
        .scale = values[FLAG_SCALE],
        .tempo = values[FLAG_TEMPO],
        .seed = values[FLAG_SEED],
        .octave = values[FLAG_OCTAVE],
        .direction = values[FLAG_DIRECTION],
        .rate = values[FLAG_RATE],
        .instrument = values[FLAG_INSTRUMENT],
        .channel = values[FLAG_CHANNEL],
        .files = arguments->command->files,
        .gate = values[FLAG_GATE],
        .swing = values[FLAG_SWING],
        .theme = values[FLAG_THEME],
        .leap = values[FLAG_LEAP],
    };
}

Exit input_load(const Arguments *arguments, WendSong **song, WendDiagnostics *diagnostics)
{
    const Exit status = check_operands(arguments);
    if (status != EXIT_OK) {
        return status;
    }
    const WendSongOptions options = input_options(arguments);
    const InputFlag *flag = given_from(arguments, input_flags);
    if (flag) {
        return report(flag->load(arguments->values[flag->id], &options, song, diagnostics),
                      diagnostics);
    }
    const char *input = arguments->operand_text.bytes;
    return report(input_is_file(arguments)
                      ? load_file(arguments, &options, song, diagnostics)
                      : wend_song_load_steps(input, &options, song, diagnostics),
                  diagnostics);
}
