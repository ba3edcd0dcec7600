#include "audio/voice_reset.h"

#include "audio/block.h"

enum {
    KEY = 60,
    CC_PAN = 10,
    CENTRE = 64,
    SILENCE_FRAMES = 16, // so that it is over within a block
    MAX_RESETS = 64,     // in a block, which leaves FluidSynth's queue room for the notes
};

bool wend_voice_reset_init(VoiceReset *reset, fluid_synth_t *fluid, int channel,
                           uint32_t sample_rate)
{
    static short zeros[SILENCE_FRAMES]; // only ever read
    reset->fluid = fluid;
    reset->channel = channel;
    reset->silence = new_fluid_sample();
    if (!reset->silence) {
        return false;
    }
    fluid_sample_set_sound_data(reset->silence, zeros, NULL, SILENCE_FRAMES, sample_rate, false);
    fluid_sample_set_pitch(reset->silence, KEY, 0);
    wend_voice_reset_all(reset);
    return true;
}

void wend_voice_reset_free(VoiceReset *reset)
{
    delete_fluid_sample(reset->silence);
}

static int free_voices(const VoiceReset *reset)
{
    return fluid_synth_get_polyphony(reset->fluid) -
           fluid_synth_get_active_voice_count(reset->fluid);
}

// The voice cannot be chosen: FluidSynth hands out the first voice that is free.
static void reset_next(const VoiceReset *reset)
{
    fluid_voice_t *voice =
        fluid_synth_alloc_voice(reset->fluid, reset->silence, reset->channel, KEY, 127);
    if (voice) {
        fluid_synth_start_voice(reset->fluid, voice);
    }
}

void wend_voice_reset_all(VoiceReset *reset)
{
    for (int count = free_voices(reset); count > 0; count--) {
        reset_next(reset);
    }
    Block block = {0};
    float *outputs[] = {block.left, block.right};
    // At the highest rates, the shortest delay that a voice can have is a block of its own.
    for (int i = 0; i < 2 && fluid_synth_get_active_voice_count(reset->fluid) > 0; i++) {
        fluid_synth_process(reset->fluid, BLOCK_FRAMES, 0, NULL, 2, outputs);
    }
}

static bool is_panned(const VoiceReset *reset, fluid_voice_t *voice)
{
    int pan = CENTRE;
    fluid_synth_get_cc(reset->fluid, fluid_voice_get_channel(voice), CC_PAN, &pan);
    return pan != CENTRE || fluid_voice_gen_get(voice, GEN_PAN) != 0;
}

void wend_voice_reset_watch(VoiceReset *reset, fluid_voice_t *const *voices)
{
    for (; *voices; voices++) {
        int place = 0; // a voice that was stolen is there already
        while (place < reset->panned_count && reset->panned[place] != *voices) {
            place++;
        }
        if (place == reset->panned_count && is_panned(reset, *voices)) {
            reset->panned[reset->panned_count++] = *voices;
        }
    }
}

void wend_voice_reset_ended(VoiceReset *reset)
{
    // Counting the voices also frees those that ended in the last block.
    int resets = reset->panned_count ? free_voices(reset) / 2 : 0;
    resets = resets < MAX_RESETS ? resets : MAX_RESETS;
    fluid_voice_t **end = reset->panned + reset->panned_count;
    for (fluid_voice_t **voice = reset->panned; voice < end;) {
        if (fluid_voice_is_playing(*voice)) {
            voice++;
        } else { // to the back, out of the list
            fluid_voice_t *ended = *voice;
            *voice = *--end;
            *end = ended;
        }
    }
    for (fluid_voice_t **ended = end; ended < reset->panned + reset->panned_count; ended++) {
        for (; resets > 0 && !fluid_voice_is_playing(*ended); resets--) {
            reset_next(reset);
        }
    }
    reset->panned_count = (int)(end - reset->panned);
}
