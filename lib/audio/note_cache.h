// Music repeats its notes, and copying one costs far less than synthesizing it. For an export, this
// records each note that keeps coming back and plays copies. It allocates as it plays.
#ifndef WEND_AUDIO_NOTE_CACHE_H
#define WEND_AUDIO_NOTE_CACHE_H

#include "audio/block.h"
#include "audio/synth_note.h"

typedef struct NoteCache NoteCache;

// It records with one of its own FluidSynths, at this gain. Free it before the fonts of its notes.
// Null if there is no memory.
NoteCache *wend_note_cache_new(uint32_t sample_rate, float gain);
void wend_note_cache_free(NoteCache *cache);

// Starts a copy with the next block. False if the synth must play the note.
bool wend_note_cache_start(NoteCache *cache, int channel, const SynthNote *synth_note);
void wend_note_cache_release(NoteCache *cache, int channel, int key);

bool wend_note_cache_is_playing(const NoteCache *cache);

// Adds the next block of each copy to that of its channel.
void wend_note_cache_render(NoteCache *cache, Block *channels);

// Whether a note was cut short for lack of memory.
bool wend_note_cache_failed(const NoteCache *cache);

#endif
