#include "input.h"
#include "performance.h"

static void add_count(StrBuf *text, uint32_t count, const char *noun)
{
    if (count > 0) {
        strbuf_add(text, ", %u %s%s", count, noun, plural(count));
    }
}

static Exit check(Performance *performance)
{
    WendDiagnostics *diagnostics = performance->diagnostics;
    if (report(wend_song_check(performance->song, diagnostics), diagnostics) != EXIT_OK) {
        return EXIT_FAILED;
    }
    const Arguments *arguments = performance->arguments;
    const WendSongInfo *info = performance->info;
    StrBuf text = {0};
    strbuf_add_printable(&text,
                         input_is_file(arguments)       ? arguments->operand_text.bytes
                         : arguments->values[FLAG_TUNE] ? "<tune>"
                                                        : "<steps>",
                         0);
    strbuf_add(&text, ": no errors%s (",
               arguments->values[FLAG_SCRIPT] ? ", nor in its script" : "");
    performance_describe(performance, &text);
    uint32_t cues = 0;
    for (uint32_t i = 0; i < info->track_count; i++) {
        cues += info->tracks[i]->cue;
    }
    add_count(&text, info->track_count - cues, "track");
    add_count(&text, cues, "cue");
    add_count(&text, info->section_count, "section");
    add_count(&text, info->place_count, "place");
    add_count(&text, info->path_count, "path");
    strbuf_add(&text, ")\n");
    strbuf_print(&text);
    strbuf_free(&text);
    return EXIT_OK;
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    return perform(arguments, 0, diagnostics, check);
}

const Subcommand check_command = {
    .name = "check",
    .operands = "INPUT",
    .summary = "find errors, and what can never play",
    .details = "Reads a song, and its script if you give one, without playing. Errors give exit\n"
               "status 1. Warnings, of what cannot play as it is written, leave it at 0.\n",
    .examples = "  wend check examples/walk.yaml\n"
                "  wend check examples/walk.yaml --script examples/walk.script\n",
    .groups = SHARED_GROUPS,
    .run = run,
};
