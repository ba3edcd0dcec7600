// A script or, if it starts with a letter, commands that are sent while the song plays.
#include "trial.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0 && data[0] >= 'a') {
        char *lines = trial_string(data, size);
        trial_play(trial_engine(trial_band(), "", 0), 0.25, lines);
        free(lines);
        return 0;
    }
    // Most scripts are refused, and the song by itself is soon known.
    WendEngine *engine = trial_engine(trial_band(), "", 0);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const char *script = (const char *)data;
    if (trial_accepted(wend_engine_schedule(engine, script, size, NULL, diagnostics),
                       diagnostics)) {
        trial_perform(trial_band(), script, size);
    }
    wend_diagnostics_free(diagnostics);
    wend_engine_free(engine);
    return 0;
}
