// Step notation. A second and a third line are the scale and the direction.
#include "trial.h"

#include <stdlib.h>
#include <string.h>

static char *next_line(char *text)
{
    char *end = text ? strchr(text, '\n') : NULL;
    if (end) {
        *end++ = '\0';
    }
    return end;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *steps = trial_string(data, size);
    char *scale = next_line(steps);
    const WendSongOptions options = {.size = sizeof options,
                                     .scale = scale,
                                     .direction = next_line(scale),
                                     .files = WEND_FILES_NONE};
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    const WendStatus status = (size % 8 ? wend_song_load_steps : wend_song_load_choose)(
        steps, &options, &song, diagnostics);
    if (trial_accepted(status, diagnostics)) {
        trial_perform(song, "", 0);
    }
    wend_song_release(song);
    wend_diagnostics_free(diagnostics);
    free(steps);
    return 0;
}
