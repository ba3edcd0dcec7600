#include "arguments.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    OCTAVE = 4,
    NAME_WIDTH = 27,
    NOTES_WIDTH = 26
};

// How far a step is from its key, in cents.
static double detune(const WendScale *scale, int32_t step)
{
    const int32_t key = wend_scale_key(scale, step, OCTAVE, NULL);
    return 1200 * log2(wend_scale_hz(scale, step, OCTAVE) / 440) - 100 * (key - 69);
}

static bool lies_between_keys(const WendScale *scale)
{
    bool between = false;
    for (int32_t step = 0; step <= wend_scale_length(scale); step++) {
        between |= fabs(detune(scale, step)) >= 0.05;
    }
    return between;
}

static Exit show_steps(const char *text, WendDiagnostics *diagnostics)
{
    WendScale *scale = NULL;
    if (report(wend_scale_new(text, &scale, diagnostics), diagnostics) != EXIT_OK) {
        return EXIT_FAILED;
    }
    const bool tuned = lies_between_keys(scale);
    puts(tuned ? "step  note  key    off     cents        hz" : "step  note  key  semitones");
    const int32_t root = wend_scale_key(scale, 0, OCTAVE, NULL);
    for (int32_t step = 0; step <= wend_scale_length(scale); step++) {
        char name[WEND_NOTE_NAME_SIZE];
        const int32_t key = wend_scale_key(scale, step, OCTAVE, name);
        printf("%4d  %-5s %3d  ", step, name, key);
        if (tuned) {
            const double off = detune(scale, step) + 1e-9; // so that none is -0.0
            printf("%+5.1f  %8.2f  %8.2f\n", off, 100 * (key - root) + off,
                   wend_scale_hz(scale, step, OCTAVE));
        } else {
            printf("%9d\n", key - root);
        }
    }
    wend_scale_free(scale);
    return EXIT_OK;
}

static Exit print_entry(const WendName *entry, WendDiagnostics *diagnostics)
{
    StrBuf text = {0};
    strbuf_add(&text, "C %s", entry->name);
    WendScale *scale = NULL;
    const Exit status = report(wend_scale_new(text.bytes, &scale, diagnostics), diagnostics);
    strbuf_drop_front(&text, text.length);
    for (int32_t step = 0; scale && step < wend_scale_length(scale); step++) {
        char name[WEND_NOTE_NAME_SIZE];
        wend_scale_key(scale, step, OCTAVE, name);
        strbuf_add(&text, "%s%.*s", step ? " " : "", (int)strcspn(name, "0123456789"), name);
    }
    const bool has_aliases = *entry->aliases;
    printf("%-*s %-*s%s%s\n", NAME_WIDTH, entry->name, has_aliases ? NOTES_WIDTH : 0, text.bytes,
           has_aliases ? "  " : "", entry->aliases);
    wend_scale_free(scale);
    strbuf_free(&text);
    return status;
}

// "D dorian" asks for one scale, although "altered dorian" holds those letters too.
static bool starts_with_root(const char *text)
{
    if (!*text || !strchr("ABCDEFGabcdefg", *text)) {
        return false;
    }
    const char after = text[1 + strspn(text + 1, "#b")];
    return after == '\0' || after == ' ';
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    const char *filter = arguments->operand_text.bytes;
    if (starts_with_root(filter)) {
        return show_steps(filter, diagnostics);
    }
    bool any = false;
    Exit status = EXIT_OK;
    const WendName *entry = NULL;
    for (size_t i = 0; status == EXIT_OK && (entry = wend_scale_name(i)); i++) {
        if (arguments_match(arguments, entry)) {
            if (!any) {
                printf("%-*s %-*s  also called\n", NAME_WIDTH, "scale", NOTES_WIDTH, "notes on C");
                any = true;
            }
            status = print_entry(entry, diagnostics);
        }
    }
    // What matches no name may be a list of semitones. If not, the library suggests a name.
    return any ? status : show_steps(filter, diagnostics);
}

const Subcommand scales_command = {
    .name = "scales",
    .operands = "[FILTER]",
    .summary = "list the scales, or the steps of one",
    .details = "Lists the built-in scales, or those that match FILTER. With a root in front, it\n"
               "shows the note on each step of that scale. Step 0 is the root. For a Scala\n"
               "file it adds how many cents each step is off its key and above the root.\n",
    .examples = "  wend scales pentatonic\n"
                "  wend scales \"D dorian\"\n"
                "  wend scales \"E 0 3 7\"\n"
                "  wend scales \"D scales/slendro.scl\"\n",
    .run = run,
};
