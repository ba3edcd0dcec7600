#include "performance.h"
#include "platform/system.h"
#include "signals.h"

#include <wend/export.h>
#include <wend/player.h>

#include <stdio.h>

#define QUIET_SECONDS 0.5 // a render that is done by then shows no progress
#define REDRAW_SECONDS 0.1

enum {
    BAR_WIDTH = 30
};

typedef struct Progress {
    bool on_terminal;
    double next_draw;
    int width; // of what has been drawn
} Progress;

static bool on_progress(void *user, double seconds, double share)
{
    static const char filled[BAR_WIDTH + 1] = "==============================";
    Progress *progress = user;
    if (progress->on_terminal && wend_now() >= progress->next_draw) {
        progress->next_draw = wend_now() + REDRAW_SECONDS;
        progress->width = fprintf(stderr, "\r[%-*.*s] %3d%%  %ld:%02ld of music ", BAR_WIDTH,
                                  (int)(share * BAR_WIDTH), filled, (int)(share * 100),
                                  (long)seconds / 60, (long)seconds % 60);
    }
    return !signal_caught();
}

static Exit render(Performance *performance)
{
    const char *path = performance->arguments->values[FLAG_OUTPUT];
    if ((!path || wend_export_is_audio(path)) && performance_load_font(performance) != EXIT_OK) {
        return EXIT_FAILED;
    }
    performance_report_seed(performance);

    Progress progress = {system_is_terminal(stderr), wend_now() + QUIET_SECONDS, 0};
    const WendExportOptions options = {
        .size = sizeof options,
        .font = performance->font,
        .sample_rate = performance->sample_rate,
        .stems = performance->arguments->values[FLAG_STEMS],
        .progress = on_progress,
        .user = &progress,
        .stems_by_bus = performance->arguments->values[FLAG_BUSES] != NULL,
        .seamless = performance->arguments->values[FLAG_SEAMLESS] != NULL,
    };
    signals_defer();
    const WendStatus status =
        wend_export(performance->engine, path, &options, performance->diagnostics);
    if (progress.width > 0) {
        fprintf(stderr, "\r%*s\r", progress.width + 2, ""); // and the ^C that may follow it
    }
    if (status == WEND_ERROR_CANCELLED) {
        return fail(EXIT_FAILED, "cancelled; nothing was written");
    }
    if (status == WEND_OK) {
        performance_report_fallback(performance);
    }
    return report(status, performance->diagnostics);
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    if (!arguments->values[FLAG_OUTPUT] && !arguments->values[FLAG_STEMS]) {
        return fail(EXIT_USAGE, "say where to write: -o out.wav (or .mid, .flac, .ogg, .mp3, "
                                ".svg), or --stems FOLDER");
    }
    if (arguments->values[FLAG_BUSES] && !arguments->values[FLAG_STEMS]) {
        return fail(EXIT_USAGE, "--buses needs a folder to write to: add --stems FOLDER");
    }
    return perform(arguments, WEND_EXPORT_FALLBACK_BARS, diagnostics, render);
}

const Subcommand render_command = {
    .name = "render",
    .operands = "INPUT -o FILE",
    .summary = "write audio, a MIDI file or a piano roll",
    .details = "Writes the music to a file, whose ending chooses the format: .mid, .wav, .flac,\n"
               ".ogg, .mp3 or .svg (a piano roll). A song plays its form once, or else 16 bars,\n"
               "unless --bars or its script says otherwise. If it fails or is cancelled, a file\n"
               "that was there stays as it was.\n",
    .examples = "  wend render \"3 2 3 0 1 2\" --repeat 4 --instrument marimba -o tune.mp3\n"
                "  wend render examples/walk.yaml --script examples/walk.script -o walk.svg\n"
                "  wend render examples/walk.yaml --auto --go \"yard hall loop\" --stems stems\n",
    .groups = SHARED_GROUPS | GROUP_FILES,
    .run = run,
};
