// A Scala file, played far into both ends of the keyboard.
#include "trial.h"

#include <string.h>

static const char text[] = "scale: Eb tuning.scl\n"
                           "tracks:\n"
                           "  a: {steps: 0 1 2# -1 9999 -9999 0+1+2 C4}\n"
                           "  b: {steps: 0+3 7b, mpe: true, octave: 9, octaves: 0 -10}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    trial_write("tuning.scl", data, size);
    WendSong *song = trial_song(text, strlen(text));
    if (song) {
        trial_perform(song, "8 stop", strlen("8 stop"));
    }
    wend_song_release(song);
    return 0;
}
