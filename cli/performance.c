#include "performance.h"

#include "input.h"

#include <wend/export.h>

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Far more than the densest music makes between two polls.
enum {
    EVENT_CAPACITY = 1 << 16
};

static Exit read_numbers(Performance *performance, WendEngineOptions *options)
{
    const Arguments *arguments = performance->arguments;
    const char *const *values = arguments->values;
    if (values[FLAG_LOOP] && values[FLAG_REPEAT]) {
        return fail(EXIT_USAGE, "give --loop or --repeat, not both");
    }
    if (values[FLAG_CLOCK_JOIN] && !values[FLAG_CLOCK_IN]) {
        return fail(EXIT_USAGE, "--clock-join needs a --clock-in to join");
    }
    if (values[FLAG_CLOCK_OUT] && !*values[FLAG_CLOCK_OUT] && !values[FLAG_PORT] &&
        !values[FLAG_VIRTUAL]) {
        return fail(EXIT_USAGE, "--clock-out needs a --port or --virtual to go out on");
    }
    const bool plays_once =
        values[FLAG_TUNE] || (arguments->operand_count > 0 && !input_is_file(arguments));
    if (plays_once && !values[FLAG_LOOP] && !values[FLAG_BARS]) {
        options->repeats = 1;
    }
    const bool failed =
        arguments_number(arguments, FLAG_BARS, 1, WEND_MAX_BARS, &options->bars) ||
        arguments_number(arguments, FLAG_REPEAT, 1, WEND_MAX_REPEATS, &options->repeats) ||
        arguments_number(arguments, FLAG_SAMPLE_RATE, WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE,
                         &performance->sample_rate);
    return failed ? EXIT_FAILED : EXIT_OK;
}

// Adds one word of a command, in quotes if it needs them to be one.
static void add_word(StrBuf *line, const char *word, size_t length)
{
    const bool bare = length > 0 && strcspn(word, " \t") >= length && *word != '#';
    const char *quote = bare || *word == '"' ? "" : "\"";
    strbuf_add(line, " %s%.*s%s", quote, (int)length, word, quote);
}

// Writes the script line that a flag stands for, if it stands for one.
static Exit format_command(FlagUse use, StrBuf *line)
{
    const char *equals = strchr(use.value, '=');
    switch (use.id) {
    case FLAG_SET:
        if (!equals) {
            return fail(EXIT_FAILED, "--set needs NAME=VALUE, not \"%s\"", use.value);
        }
        strbuf_add(line, "0 set");
        add_word(line, use.value, (size_t)(equals - use.value));
        add_word(line, equals + 1, strlen(equals + 1));
        break;
    case FLAG_SOLO:
        strbuf_add(line, "0 solo");
        add_word(line, use.value, strlen(use.value));
        break;
    case FLAG_GO:
        strbuf_add(line, "0 go %s", use.value);
        break;
    case FLAG_AUTO:
        strbuf_add(line, "0 auto on");
        break;
    default:
        return EXIT_OK;
    }
    if (strpbrk(use.value, "\r\n")) {
        return fail(EXIT_FAILED, "--%s cannot have a line break in its value", flags[use.id].name);
    }
    return EXIT_OK;
}

// An error names the flag, since the user never saw the line that was made of it.
static Exit schedule_flag(const Performance *performance, FlagUse use)
{
    WendDiagnostics *diagnostics = performance->diagnostics;
    StrBuf line = {0};
    Exit status = format_command(use, &line);
    if (status == EXIT_OK && line.length > 0) {
        const WendStatus result =
            wend_engine_schedule(performance->engine, line.bytes, line.length, NULL, diagnostics);
        const WendDiagnostic *why = wend_diagnostics_get(diagnostics, 0);
        status = result != WEND_OK && why
                     ? fail(EXIT_FAILED, "--%s: %s", flags[use.id].name, why->message)
                     : report(result, diagnostics);
    }
    strbuf_free(&line);
    return status;
}

// Scripts come last, so that their first commands win over the flags.
static Exit schedule(const Performance *performance)
{
    const Arguments *arguments = performance->arguments;
    WendDiagnostics *diagnostics = performance->diagnostics;
    Exit status = EXIT_OK;
    for (size_t i = 0; status == EXIT_OK && i < arguments->use_count; i++) {
        status = schedule_flag(performance, arguments->uses[i]);
    }
    for (size_t i = 0; status == EXIT_OK && i < arguments->use_count; i++) {
        const FlagUse use = arguments->uses[i];
        if (use.id == FLAG_SCRIPT) {
            status = report(wend_engine_schedule_file(performance->engine, use.value, diagnostics),
                            diagnostics);
        }
    }
    return status;
}

static atomic_bool abandoned;

static bool is_wanted(void *user)
{
    (void)user;
    return !abandoned;
}

void performance_abandon(void)
{
    abandoned = true;
}

// Makes the engine for a loaded song, calls `use`, and frees both.
static Exit perform_song(Performance *performance, WendEngineOptions *options,
                         Exit (*use)(Performance *performance))
{
    WendDiagnostics *diagnostics = performance->diagnostics;
    performance->info = wend_song_info(performance->song);
    options->size = sizeof *options;
    options->event_capacity = EVENT_CAPACITY;
    options->watchdog = is_wanted;
    Exit status =
        report(wend_engine_new(performance->song, options, &performance->engine, diagnostics),
               diagnostics);
    if (status == EXIT_OK) {
        status = schedule(performance);
    }
    if (status == EXIT_OK) {
        status = use(performance);
    }
    wend_engine_free(performance->engine);
    wend_font_release(performance->font);
    wend_song_release(performance->song);
    return status;
}

Exit perform(const Arguments *arguments, uint32_t fallback_bars, WendDiagnostics *diagnostics,
             Exit (*use)(Performance *performance))
{
    Performance performance = {.arguments = arguments, .diagnostics = diagnostics};
    WendEngineOptions options = {.fallback_bars = fallback_bars};
    Exit status = read_numbers(&performance, &options);
    if (status == EXIT_OK) {
        status = input_load(arguments, &performance.song, diagnostics);
    }
    return status == EXIT_OK ? perform_song(&performance, &options, use) : status;
}

Exit perform_text(const char *text, const Arguments *arguments, WendDiagnostics *diagnostics,
                  Exit (*use)(Performance *performance))
{
    Performance performance = {.arguments = arguments, .diagnostics = diagnostics};
    WendEngineOptions options = {0};
    Exit status = read_numbers(&performance, &options);
    if (status == EXIT_OK) {
        status = report(
            wend_song_load_text(text, strlen(text), NULL, NULL, &performance.song, diagnostics),
            diagnostics);
    }
    return status == EXIT_OK ? perform_song(&performance, &options, use) : status;
}

Exit performance_load_font(Performance *performance)
{
    const char *path = performance->arguments->values[FLAG_SOUNDFONT];
    WendDiagnostics *diagnostics = performance->diagnostics;
    return path ? report(wend_font_load_file(path, &performance->font, diagnostics), diagnostics)
                : EXIT_OK;
}

bool performance_uses_ports(const Performance *performance)
{
    const char *const *values = performance->arguments->values;
    return values[FLAG_PORT] || values[FLAG_VIRTUAL] || values[FLAG_IN] || values[FLAG_CLOCK_IN] ||
           values[FLAG_CLOCK_OUT];
}

void performance_report_wait(const Performance *performance, const WendPlayer *player)
{
    const char *const *values = performance->arguments->values;
    if (values[FLAG_CLOCK_IN] &&
        !strstr(wend_player_output(player), "following JACK's transport")) {
        say("waiting for MIDI %s", values[FLAG_CLOCK_JOIN] ? "clock" : "Start");
    }
}

WendStatus performance_open_player(const Performance *performance, WendPlayer **player)
{
    const Arguments *arguments = performance->arguments;
    WendPlayerOptions options = {
        .size = sizeof options,
        .virtual_port = arguments->values[FLAG_VIRTUAL],
        .font = performance->font,
        .sample_rate = performance->sample_rate,
        .soundfont = arguments->values[FLAG_SOUNDFONT],
        .clock_in = arguments->values[FLAG_CLOCK_IN],
        .clock_join = arguments->values[FLAG_CLOCK_JOIN] != NULL,
        .no_synth = arguments->values[FLAG_NO_AUDIO] != NULL,
    };
    for (size_t i = 0; i < arguments->use_count; i++) {
        const FlagUse *use = &arguments->uses[i];
        if (use->id == FLAG_CLOCK_OUT) {
            options.clock_out |= !*use->value;
            options.clock_out_to = *use->value ? use->value : options.clock_out_to;
        }
    }
    const char **ports = arguments_values(arguments, FLAG_PORT, &options.output_count);
    const char **inputs = arguments_values(arguments, FLAG_IN, &options.input_count);
    options.outputs = ports;
    options.inputs = inputs;
    const WendStatus status =
        wend_player_new(performance->engine, &options, player, performance->diagnostics);
    free(inputs);
    free(ports);
    return status;
}

void performance_report_seed(const Performance *performance)
{
    if (performance->info->seed_was_drawn) {
        say("drew a seed; --seed %" PRIu64 " plays the same again", performance->info->seed);
    }
}

void performance_report_fallback(const Performance *performance)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(performance->engine, &position);
    if (position.reached_fallback) {
        say("the music does not end, so it was stopped after %d bars; --bars sets another length",
            WEND_EXPORT_FALLBACK_BARS);
    }
}

uint64_t performance_dropped_events(const Performance *performance)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(performance->engine, &position);
    return position.dropped_events;
}

void performance_report_dropped_events(const Performance *performance)
{
    const uint64_t dropped = performance_dropped_events(performance);
    if (dropped > 0) {
        say("warning: %" PRIu64 " events came too fast to be shown or recorded", dropped);
    }
}

void performance_describe(const Performance *performance, StrBuf *text)
{
    const WendSongInfo *info = performance->info;
    if (*info->title) {
        strbuf_add_printable(text, info->title, 0);
        strbuf_add(text, ": ");
    }
    strbuf_add_printable(text, info->scale, 0);
    strbuf_add(text, ", %g BPM, %d/%d", info->tempo, info->meter_count, info->meter_unit);
}
