// Starting a note on a FluidSynth, in tune.
#ifndef WEND_AUDIO_SYNTH_NOTE_H
#define WEND_AUDIO_SYNTH_NOTE_H

#include <fluidsynth.h>

#include <stdbool.h>

enum {
    MAX_VOICES = 1024,
};

// All that decides how a note sounds, but for its length and its channel's controllers.
typedef struct SynthNote {
    fluid_preset_t *preset;
    int key;
    int velocity;
    int cents; // from its key
} SynthNote;

// Finds the voices that the note has just started, with a null after them, and tunes them.
// FluidSynth's own tuning calls allocate.
void wend_synth_note_tune(const SynthNote *synth_note, fluid_synth_t *fluid, int channel,
                          fluid_voice_t *voices[MAX_VOICES + 1]);

#endif
