// Prints the table of song keys for generate.py: a line for each row, with tabs between its fields.
#include "base/macros.h"
#include "load/keys.h"
#include "song/song.h"

#include <stdio.h>

static const char *const ids[SONG_KEY_COUNT] = {
    "",
#define KEY(id, ...) #id,
#include "load/keys.def"
};

static void print_text(const char *field, const char *text)
{
    if (text && *text) {
        printf("\t%s=%s", field, text);
    }
}

static void print_row(SongKey key)
{
    static const char *const forms[] = {"integer", "number", "flag", "duration", "word",
                                        "string",  "text",   "list", "map"}; // by bit
    const KeySpec *spec = &wend_keys[key];
    printf("id=%s\tname=%s\thelp=%s\tlow=%.10g\thigh=%.10g\tfewest=%d\tmost=%d", ids[key],
           spec->name, spec->help, spec->low, spec->high, spec->fewest, spec->most);
    print_text("default", spec->default_help ? spec->default_help : spec->fallback);
    print_text("required", spec->required ? "yes" : NULL);
    print_text("entry", ids[spec->entry]);
    print_text("pattern", spec->pattern);
    if (spec->sources && !(spec->sources & 1U << SOURCE_STEPS)) {
        print_text("topic", spec->sources == 1U << SOURCE_AUDIO  ? "audio"
                            : spec->sources == 1U << SOURCE_TUNE ? "tune"
                                                                 : "phrase");
    }
    for (size_t i = 0; i < COUNT_OF(spec->parents); i++) {
        print_text("parents", ids[spec->parents[i]]);
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        print_text("forms", spec->forms >> i & 1 ? forms[i] : NULL);
    }
    for (const char *const *word = spec->words; word && *word; word++) {
        print_text("words", *word);
    }
    putchar('\n');
}

int main(void)
{
    for (SongKey key = KEY_NONE + 1; key < SONG_KEY_COUNT; key++) {
        print_row(key);
    }
    return fflush(stdout) != 0;
}
