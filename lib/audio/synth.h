// Notes to the dry sound of each track. Every track has a channel and an output of its own,
// whatever its MIDI channel, so that gains and pans can be applied to the samples themselves.
#ifndef WEND_AUDIO_SYNTH_H
#define WEND_AUDIO_SYNTH_H

#include "audio/block.h"

#include <wend/font.h>
#include <wend/song.h>

typedef struct Synth Synth;

// A synth whose channels are `count` tracks, which may be 0. It holds `font`, and warns of each
// track for which the font has nothing close. Errors: INPUT, MEMORY.
WendStatus wend_synth_new(const WendTrackInfo *const *tracks, int count, WendFont *font,
                          uint32_t sample_rate, Synth **synth, WendDiagnostics *diagnostics);
void wend_synth_free(Synth *synth);

// The rest never allocate or lock. Notes start and end with the next block.

void wend_synth_note_on(Synth *synth, int channel, int key, int velocity);
void wend_synth_note_off(Synth *synth, int channel, int key);

// The next block of each channel. The caller may change them; they last until the next call.
Block *wend_synth_render(Synth *synth);

#endif
