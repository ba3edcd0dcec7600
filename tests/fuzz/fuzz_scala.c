// A Scala scale, and after an @ a keyboard map, played far into both ends of the keyboard.
#include "trial.h"

#include <string.h>

#define TRACKS                                      \
    "tracks:\n"                                     \
    "  a: {steps: 0 1 2# -1 9999 -9999 0+1+2 C4}\n" \
    "  b: {steps: 0+3 7b, mpe: true, octave: 9, octaves: 0 -10}\n"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *mark = size ? memchr(data, '@', size) : NULL;
    const size_t scale_size = mark ? (size_t)(mark - data) : size;
    trial_write("tuning.scl", data, scale_size);
    if (mark) {
        trial_write("map.kbm", mark + 1, size - scale_size - 1);
    }
    const char *text =
        mark ? "scale: tuning.scl map.kbm\n" TRACKS : "scale: Eb tuning.scl\n" TRACKS;
    WendSong *song = trial_song(text, strlen(text));
    if (song) {
        trial_perform(song, "8 stop", strlen("8 stop"));
    }
    wend_song_release(song);
    return 0;
}
