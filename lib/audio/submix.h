// The sum of some channel strips of one bus, with a reverb. The bus's trim and the fade of a pause
// come after the reverb, so that they take the tails with them.
#ifndef WEND_AUDIO_SUBMIX_H
#define WEND_AUDIO_SUBMIX_H

#include "audio/mix_output.h"
#include "audio/reverb.h"
#include "audio/smooth_gain.h"

typedef struct SubmixRoute {
    int output;
    bool dry; // without echoes and reverb
} SubmixRoute;

typedef struct Submix {
    // Strips add to these three, and set `fed`.
    Block dry;
    Block effects;
    float send[BLOCK_FRAMES];
    bool fed;

    const char *bus;
    bool plays_in_pause;
    bool sounding; // in the last block
    Reverb *reverb;
    SmoothGain bus_trim;
    SmoothGain all_trim;
    SubmixRoute *routes;
    int route_count;
} Submix;

// Adds the block to its outputs, under `pause` unless that is null, and clears it for the next.
void wend_submix_process(Submix *submix, const SmoothGain *pause, MixOutput *outputs);

// Lets a block go by in which it stands still. Its trims still move.
void wend_submix_step_trims(Submix *submix);

#endif
