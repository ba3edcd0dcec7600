// A song and then, after a line of %%, a script for it.
#include "trial.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = trial_string(data, size);
    const char *divider = strstr(text, "\n%%\n");
    const char *script = divider ? divider + strlen("\n%%\n") : "";
    WendSong *song = trial_song((const char *)data, divider ? (size_t)(divider - text) : size);
    if (song) {
        trial_perform(song, script, strlen(script));
    }
    wend_song_release(song);
    free(text);
    return 0;
}
