// Over its first block, a FluidSynth voice glides from the left and right levels of the last note
// that it played, or from silence. So a bass note could start where a hi-hat had been, and no two
// would sound alike. This resets such a voice, by playing a silent note in the centre on it.
#ifndef WEND_AUDIO_VOICE_RESET_H
#define WEND_AUDIO_VOICE_RESET_H

#include "audio/synth_note.h"

#include <stdint.h>

typedef struct VoiceReset {
    fluid_synth_t *fluid;
    int channel; // a spare one
    fluid_sample_t *silence;
    fluid_voice_t *panned[MAX_VOICES];
    int panned_count;
} VoiceReset;

// For a struct that is all zeros. False if there is no memory. Free it after `fluid`.
bool wend_voice_reset_init(VoiceReset *reset, fluid_synth_t *fluid, int channel,
                           uint32_t sample_rate);
void wend_voice_reset_free(VoiceReset *reset);

// The rest never allocate or lock.

// Resets every voice of a synth that is silent.
void wend_voice_reset_all(VoiceReset *reset);

// Remembers the voices of a note that has just started.
void wend_voice_reset_watch(VoiceReset *reset, fluid_voice_t *const *voices);

// Resets those that have ended, during the next block. Call it before that block's notes start.
void wend_voice_reset_ended(VoiceReset *reset);

#endif
