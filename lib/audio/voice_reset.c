#include "audio/voice_reset.h"

#include "audio/block.h"

enum {
    KEY = 60,
    CC_PAN = 10,
    CENTRE = 64,
    SILENCE_FRAMES = 16, // so that it is over within a block
    MAX_WASHES = 64,     // in a block, which leaves FluidSynth's queue room for the notes
};

bool wend_voice_reset_init(VoiceReset *washer, fluid_synth_t *fluid, int channel,
                           uint32_t sample_rate)
{
    static short zeros[SILENCE_FRAMES]; // only ever read
    washer->fluid = fluid;
    washer->channel = channel;
    washer->silence = new_fluid_sample();
    if (!washer->silence) {
        return false;
    }
    fluid_sample_set_sound_data(washer->silence, zeros, NULL, SILENCE_FRAMES, sample_rate, false);
    fluid_sample_set_pitch(washer->silence, KEY, 0);
    wend_voice_reset_all(washer);
    return true;
}

void wend_voice_reset_free(VoiceReset *washer)
{
    delete_fluid_sample(washer->silence);
}

static int free_voices(const VoiceReset *washer)
{
    return fluid_synth_get_polyphony(washer->fluid) -
           fluid_synth_get_active_voice_count(washer->fluid);
}

// There is no choosing: FluidSynth hands out the first voice that is free.
static void wash_next(const VoiceReset *washer)
{
    fluid_voice_t *voice =
        fluid_synth_alloc_voice(washer->fluid, washer->silence, washer->channel, KEY, 127);
    if (voice) {
        fluid_synth_start_voice(washer->fluid, voice);
    }
}

void wend_voice_reset_all(VoiceReset *washer)
{
    for (int count = free_voices(washer); count > 0; count--) {
        wash_next(washer);
    }
    Block block = {0};
    float *outputs[] = {block.left, block.right};
    // At the highest rates, the shortest delay that a voice can have is a block of its own.
    for (int i = 0; i < 2 && fluid_synth_get_active_voice_count(washer->fluid) > 0; i++) {
        fluid_synth_process(washer->fluid, BLOCK_FRAMES, 0, NULL, 2, outputs);
    }
}

static bool is_panned(const VoiceReset *washer, fluid_voice_t *voice)
{
    int pan = CENTRE;
    fluid_synth_get_cc(washer->fluid, fluid_voice_get_channel(voice), CC_PAN, &pan);
    return pan != CENTRE || fluid_voice_gen_get(voice, GEN_PAN) != 0;
}

void wend_voice_reset_watch(VoiceReset *washer, fluid_voice_t *const *voices)
{
    for (; *voices; voices++) {
        int place = 0; // a voice that was stolen is there already
        while (place < washer->panned_count && washer->panned[place] != *voices) {
            place++;
        }
        if (place == washer->panned_count && is_panned(washer, *voices)) {
            washer->panned[washer->panned_count++] = *voices;
        }
    }
}

void wend_voice_reset_ended(VoiceReset *washer)
{
    // Asking also frees the voices that ended in the last block.
    int washes = washer->panned_count ? free_voices(washer) / 2 : 0;
    washes = washes < MAX_WASHES ? washes : MAX_WASHES;
    fluid_voice_t **end = washer->panned + washer->panned_count;
    for (fluid_voice_t **voice = washer->panned; voice < end;) {
        if (fluid_voice_is_playing(*voice)) {
            voice++;
        } else { // to the back, out of the list
            fluid_voice_t *ended = *voice;
            *voice = *--end;
            *end = ended;
        }
    }
    for (fluid_voice_t **ended = end; ended < washer->panned + washer->panned_count; ended++) {
        for (; washes > 0 && !fluid_voice_is_playing(*ended); washes--) {
            wash_next(washer);
        }
    }
    washer->panned_count = (int)(end - washer->panned);
}
