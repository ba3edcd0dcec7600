#include "audio/synth_note.h"

void wend_synth_note_tune(const SynthNote *synth_note, fluid_synth_t *fluid, int channel,
                          fluid_voice_t *voices[MAX_VOICES + 1])
{
    fluid_synth_get_voicelist(fluid, voices, MAX_VOICES + 1, -1);
    int count = 0;
    for (fluid_voice_t **voice = voices; *voice; voice++) {
        if (fluid_voice_is_on(*voice) && fluid_voice_get_channel(*voice) == channel &&
            fluid_voice_get_key(*voice) == synth_note->key) {
            voices[count++] = *voice;
        }
    }
    voices[count] = NULL;
    for (int i = 0; i < count && synth_note->cents != 0; i++) {
        fluid_voice_gen_incr(voices[i], GEN_FINETUNE, (float)synth_note->cents);
        fluid_voice_update_param(voices[i], GEN_FINETUNE);
    }
}
