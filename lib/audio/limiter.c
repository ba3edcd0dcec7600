#include "audio/limiter.h"

// Longer than half a cycle of the lowest bass: a gain that followed the waveform would distort it.
#define HOLD_SECONDS 0.025
#define RECOVERY_SECONDS 0.12

void wend_limiter_init(Limiter *limiter, uint32_t sample_rate)
{
    *limiter = (Limiter){
        .allowed = {1, 1},
        .ceiling = LIMITER_CEILING,
        .gain = 1,
        .recovery = (float)-expm1(-BLOCK_FRAMES / (RECOVERY_SECONDS * sample_rate)),
        .hold_blocks = wend_blocks_in(HOLD_SECONDS, sample_rate),
    };
}

// Where the gain would go if nothing ahead held it down.
static float recovered_gain(const Limiter *limiter)
{
    if (limiter->held < limiter->hold_blocks) {
        return limiter->gain;
    }
    // Aiming a little high makes it arrive at exactly 1, rather than creep up for ever.
    return fminf(1, limiter->gain + (1.01F - limiter->gain) * limiter->recovery);
}

void wend_limiter_process(Limiter *limiter, Block *block)
{
    const float peak = wend_block_peak(block);
    const float allowed = peak > limiter->ceiling ? limiter->ceiling / peak : 1;

    // The gain at the end of the outgoing block must suit that block and the next. It also goes
    // half of the way down to what the incoming one needs, which spreads the attack over two.
    float gain = fminf(recovered_gain(limiter), fminf(limiter->allowed[0], limiter->allowed[1]));
    gain = fminf(gain, (gain + allowed) / 2);
    limiter->held = allowed < gain * 1.01F && allowed < 1 ? 0 : limiter->held + 1;

    const Block incoming = *block;
    *block = limiter->waiting[0];
    wend_block_ramp(block, limiter->gain, gain);

    limiter->gain = gain;
    limiter->waiting[0] = limiter->waiting[1];
    limiter->waiting[1] = incoming;
    limiter->allowed[0] = limiter->allowed[1];
    limiter->allowed[1] = allowed;
}
