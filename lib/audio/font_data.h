// The bytes of a SoundFont, and how FluidSynth gets to read them.
#ifndef WEND_AUDIO_FONT_DATA_H
#define WEND_AUDIO_FONT_DATA_H

#include "platform/file.h"

#include <fluidsynth.h>

#include <stdatomic.h>

// A file stays open, so the font outlives a change of directory or the file's replacement.
typedef struct FontData {
    const unsigned char *bytes; // or null for a file
    InputStream file;
    size_t size;
    atomic_int error; // of the last read that failed, or 0
} FontData;

FontData wend_font_data_builtin(void);

// False if the `count` bytes at `offset` are not all there.
bool wend_font_data_read(FontData *data, size_t offset, void *buffer, size_t count);

// A FluidSynth that takes no locks, has no effects, and gives each of `channels` MIDI channels a
// stereo output of its own. It has at least one channel more. Null if there is no memory.
fluid_synth_t *wend_fluid_new(int channels, int voices, double sample_rate);
void wend_fluid_free(fluid_synth_t *fluid);

// Loads `data`, which must outlive `fluid`. Synths that load the same FontData share one copy of
// its samples. Null if it cannot be played.
fluid_sfont_t *wend_fluid_load(fluid_synth_t *fluid, FontData *data);

#endif
