// A MIDI file. The song that it becomes must load and play.
#include "trial.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const WendImportOptions options = {.size = sizeof options,
                                       .scale = size % 5 ? NULL : "F# 0 3 7",
                                       .quantize = size % 3 ? NULL : "1/16"};
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    char *text = NULL;
    if (trial_accepted(wend_import_memory(data, size, NULL, &options, &text, diagnostics),
                       diagnostics)) {
        WendSong *song = trial_song(text, strlen(text));
        REQUIRE(song);
        trial_play(trial_engine(song, "", 0), 0.5, NULL);
        wend_song_release(song);
    }
    wend_free(text);
    wend_diagnostics_free(diagnostics);
    return 0;
}
