// Runs the stages of an import, and reports what they could not keep.
#include <wend/import.h>

#include "base/sized_struct.h"
#include "import/bars.h"
#include "import/channels.h"
#include "import/grid.h"
#include "import/key.h"
#include "import/lanes.h"
#include "import/routing.h"
#include "import/smf_reader.h"
#include "import/song_file.h"
#include "import/song_text.h"
#include "import/timing.h"
#include "import/voices.h"
#include "load/file.h"
#include "load/scale.h"
#include "load/values.h"
#include "platform/file.h"

#include <stdlib.h>

static void read_options(ImportState *state, const WendImportOptions *options)
{
    Parser *parser = &state->parser;
    TextOrigin origin;
    if (options->quantize) {
        const Text text =
            wend_text_of_file(&origin, "<quantize>", options->quantize, strlen(options->quantize));
        const Duration grid = wend_parse_duration(parser, text, "quantize");
        state->grid = grid.unit == IN_TICKS ? llround(fmin(grid.amount, 1e9)) : 0;
        if (fabs(grid.amount - (double)state->grid) > 1e-6 || state->grid > WHOLE_NOTE ||
            state->grid < BEAT / 32 || wend_gcd(state->grid, BEAT / 4) < BEAT / 1008) {
            wend_fail(parser, text,
                      "quantize to a note value from 1/128 to 1/1, such as 1/16 or 1/12");
        }
    }
    if (options->scale) {
        const Text text =
            wend_text_of_file(&origin, "<scale>", options->scale, strlen(options->scale));
        wend_parse_scale(parser, text, NULL, &state->scale);
        if (state->scale.cents) {
            wend_fail(parser, text,
                      "a MIDI file's notes lie on keys: import it in a named scale, and then play "
                      "it in the tuning");
        }
    }
}

static void report_losses(ImportState *state)
{
    static const char *const words[LOSS_COUNT] = {
        [LOSS_CONTROL] = "values of controllers or the tempo past a song's limits",
        [LOSS_PARAMETER] = "RPNs past the first three, and fine values of RPNs and NRPNs",
        [LOSS_PRESSURE] = "aftertouch messages for single keys",
        [LOSS_EXCLUSIVE] = "system exclusive messages",
        [LOSS_LYRIC] = "lyrics and texts",
        [LOSS_DOUBLE] = "notes that double another exactly",
        [LOSS_TEMPO_RANGE] = "tempos that are slower or faster than a song can be",
        [LOSS_METER] = "meters that a song cannot have there",
        [LOSS_LOOP] = "loop markers that a song cannot have there",
        [LOSS_AFTER_LOOP] = "notes after the end of the loop",
        [LOSS_LENGTH] = "the ends of notes that are held far past their slots",
        [LOSS_TIMING] = "the exact times of notes that are far from their slots",
        [LOSS_CHANNEL] = "the separate controllers of channels that must share one in MIDI output",
    };
    char list[1024];
    size_t used = 0;
    for (ImportLoss loss = 0; loss < LOSS_COUNT; loss++) {
        if (state->losses[loss] > 0) {
            used += (size_t)snprintf(list + used, sizeof list - used, "%s%s (%zu)",
                                     used ? "; " : "", words[loss], state->losses[loss]);
        }
    }
    if (used > 0) {
        wend_import_report(state, WEND_OK, "left out: %s", list);
    }
}

// On a GS or XG synth these adjust the patch's own filter, and 64 leaves it alone.
static void report_filters(ImportState *state)
{
    int count = 0;
    for (int i = 0; i < PORT_CHANNELS; i++) {
        count += wend_channel_lane(&state->channels[i], CC_CUTOFF) ||
                 wend_channel_lane(&state->channels[i], CC_RESONANCE);
    }
    if (count > 0) {
        wend_import_report(
            state, WEND_OK,
            "channels with controller 71 or 74 (%d) may sound duller on the "
            "built-in synth, whose filter is open only at 127; if so, delete those lanes",
            count);
    }
}

// Only the loader knows all of a song's limits.
static void check_song(ImportState *state, const char *text, size_t length)
{
    WendSong *song = NULL;
    WendDiagnostics *reasons = wend_diagnostics_new();
    const WendStatus status = wend_song_load_text(text, length, NULL, NULL, &song, reasons);
    const WendDiagnostic *reason = wend_diagnostics_get(reasons, 0);
    if (status && wend_require_memory(&state->parser, status != WEND_ERROR_MEMORY && reason) &&
        reason) {
        wend_import_report(state, status, "it cannot be made a song: %s", reason->message);
    }
    wend_song_release(song);
    wend_diagnostics_free(reasons);
}

static char *write_song(ImportState *state)
{
    MemoryFile memory;
    if (wend_memory_file_open(&memory)) {
        wend_import_write(state, memory.file);
    }
    char *text = wend_memory_file_close(&memory);
    wend_require_memory(&state->parser, text != NULL);
    if (state->parser.status == WEND_OK) {
        check_song(state, text, memory.length);
    }
    report_losses(state);
    report_filters(state);
    if (state->parser.status) {
        free(text);
        return NULL;
    }
    return text;
}

WendStatus wend_import_memory(const void *bytes, size_t length, const char *name,
                              const WendImportOptions *options, char **song,
                              WendDiagnostics *diagnostics)
{
    *song = NULL;
    WendImportOptions own;
    if (wend_sized_read(&own, sizeof own, options, diagnostics)) {
        return WEND_ERROR_ARGUMENT;
    }
    Arena arena = {0};
    ImportState state = {.parser = {.arena = &arena, .diagnostics = diagnostics}, .file = name};
    if (length > MAX_FILE_BYTES) {
        wend_import_report(&state, WEND_ERROR_INPUT, "larger than the limit of %d MB",
                           MAX_FILE_MEGABYTES);
    }
    read_options(&state, &own);
    wend_import_read(&state, length ? bytes : "", length);

    void (*const stages[])(ImportState *) = {
        wend_import_channels, wend_import_time,   wend_import_bars,
        wend_import_grid,     wend_import_lanes,  own.scale ? NULL : wend_import_key,
        wend_import_voices,   wend_import_routing};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i] && state.parser.status == WEND_OK) {
            stages[i](&state);
        }
    }
    *song = state.parser.status ? NULL : write_song(&state);
    free(state.notes);
    free(state.changes);
    free(state.controls);
    wend_arena_free(&arena);
    return state.parser.status;
}

static WendStatus check_target(const char *midi_path, const char *song_path, bool replace,
                               WendDiagnostics *diagnostics)
{
    if (wend_path_is(song_path, FILE_PLAIN) && wend_path_is_same(midi_path, song_path)) {
        return wend_report(diagnostics, WEND_ERROR_FILE, song_path,
                           "this is the MIDI file itself: give the song another name");
    }
    return wend_song_file_check(song_path, replace, diagnostics);
}

WendStatus wend_import(const char *midi_path, const char *song_path,
                       const WendImportOptions *options, WendDiagnostics *diagnostics)
{
    WendImportOptions own;
    char *bytes = NULL;
    size_t length = 0;
    char *song = NULL;
    WendStatus status = wend_sized_read(&own, sizeof own, options, diagnostics);
    status = status ? status : check_target(midi_path, song_path, own.replace, diagnostics);
    status = status ? status : wend_file_read(NULL, midi_path, &bytes, &length, diagnostics);
    status =
        status ? status : wend_import_memory(bytes, length, midi_path, options, &song, diagnostics);
    status = status ? status : wend_song_file_write(song_path, song, diagnostics);
    free(bytes);
    free(song);
    return status;
}
