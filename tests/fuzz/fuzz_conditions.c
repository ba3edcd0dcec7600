// A condition, as a host asks it and in each place that a song has one.
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char form[] = "params:\n"
                           "  paused: false\n"
                           "  seen: {start: false, hold: 1s}\n"
                           "  mode: [explore, combat]\n"
                           "  heat: {start: 1, range: 0..5}\n"
                           "sections: {chase: {when: &it '%s', sync: now}, calm: {}}\n"
                           "tracks:\n"
                           "  a: {when: *it, sync: now, rate: bar, steps: 0}\n"
                           "  b: {rate: bar, clips: {on: {when: *it, steps: 1}, off: {steps: 2}}}\n"
                           "cues: {hit: {trigger: *it, steps: 3}}\n";

static const char script[] = "1 set heat 3\n2 pulse seen\n3 tap\n5 set mode combat\n"
                             "6 set paused on\n9 seek 1\n12 stop\n";

// Asks the condition and its opposite, which must differ.
static bool is_condition(const char *condition)
{
    static WendEngine *engine;
    engine = engine ? engine : trial_engine(trial_band(), "", 0);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    char opposite[2048];
    snprintf(opposite, sizeof opposite, "not (%s)", condition);
    bool holds = false;
    bool fails = false;
    const bool accepted =
        trial_accepted(wend_engine_test(engine, condition, &holds, diagnostics), diagnostics);
    if (accepted && wend_engine_test(engine, opposite, &fails, NULL) == WEND_OK) {
        REQUIRE(holds != fails);
    }
    wend_diagnostics_free(diagnostics);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *condition = trial_string(data, size);
    if (is_condition(condition)) {
        char text[4096];
        snprintf(text, sizeof text, form, condition);
        WendSong *song = trial_song(text, strlen(text));
        if (song) {
            trial_perform(song, script, strlen(script));
        }
        wend_song_release(song);
    }
    free(condition);
    return 0;
}
