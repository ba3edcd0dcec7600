// Notes to the dry sound of each track. Every track has a channel and an output of its own,
// whatever its MIDI channel, so that gains and pans can be applied to the samples themselves.
#ifndef WEND_AUDIO_SYNTH_H
#define WEND_AUDIO_SYNTH_H

#include "audio/block.h"

#include <wend/event.h>
#include <wend/font.h>
#include <wend/song.h>

enum {
    SYNTH_CHANNELS = 128, // FluidSynth has no more outputs
    MAX_BLOCKS_AHEAD = 16,
};

typedef struct Synth Synth;

// A synth whose channels are `count` tracks; one may come twice in a row. It holds `font`, and
// warns of each track for which the font has nothing close. Errors: INPUT, MEMORY.
WendStatus wend_synth_new(const WendTrackInfo *const *tracks, int count, WendFont *font,
                          uint32_t sample_rate, Synth **synth, WendDiagnostics *diagnostics);
void wend_synth_free(Synth *synth);

// Lets a channel that gets no controllers use the note cache, which is faster but allocates.
// False if there is no memory.
bool wend_synth_cache_notes(Synth *synth, int channel);

// Makes room for wend_synth_render_ahead(). False if there is no memory.
bool wend_synth_allow_ahead(Synth *synth);

// Whether the note cache has run out of memory.
bool wend_synth_failed(const Synth *synth);

// Otherwise the rest never allocate or lock. Notes start and end with the next block.

void wend_synth_note_on(Synth *synth, int channel, const WendNote *note);
void wend_synth_note_off(Synth *synth, int channel, int key);
void wend_synth_control(Synth *synth, int channel, const WendControl *control);

// Makes the next block of each channel.
void wend_synth_render(Synth *synth);

// Does the work of the next `blocks` calls of that, which must come before any note or controller.
void wend_synth_render_ahead(Synth *synth, int blocks);

// How many voices were synthesized in the last block, as a measure of the work.
int wend_synth_voices(const Synth *synth);

// The present block, or null if it is silent. The caller may change it.
Block *wend_synth_output(Synth *synth, int channel);

#endif
