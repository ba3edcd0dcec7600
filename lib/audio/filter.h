// The resonant low-pass that controllers 74 and 71 move. It works on a track's samples, not inside
// the synth, so it sounds the same with every font, and on audio clips too.
#ifndef WEND_AUDIO_FILTER_H
#define WEND_AUDIO_FILTER_H

#include "audio/block.h"

#include <stdbool.h>

// Controller values, as shares of their range.
typedef struct FilterSetting {
    float cutoff;
    float resonance;
} FilterSetting;

#define OPEN_FILTER ((FilterSetting){1, 0})

typedef struct Filter {
    float sample_rate;
    float glide; // the share of the way to a new setting that it covers in a block
    FilterSetting setting;
    bool engaged;  // it has been anything but open
    bool ringing;  // its last block had sound
    float band[2]; // for each channel
    float low[2];
} Filter;

void wend_filter_init(Filter *filter, uint32_t sample_rate);

// Filters `block`, gliding towards `setting`. Unless it `has_sound`, the block is taken as silence
// and may be left unwritten. Returns whether it has sound afterwards.
bool wend_filter_process(Filter *filter, FilterSetting setting, Block *block, bool has_sound);

#endif
