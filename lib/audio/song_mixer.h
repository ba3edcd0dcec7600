// The sources of one song's sound, each with its strip. Each side of a track has a synth channel
// for its notes, a sampler for its audio clips, or both.
#ifndef WEND_AUDIO_SONG_MIXER_H
#define WEND_AUDIO_SONG_MIXER_H

#include "audio/channel_strip.h"
#include "audio/mixer.h"
#include "audio/sampler.h"
#include "audio/synth.h"

#define NO_STEM (-1)

enum {
    MAX_SYNTHS = 2 * WEND_MAX_TRACKS / SYNTH_CHANNELS,
};

typedef struct Source {
    Strip strip;
    int side;
    Sampler *sampler; // or else:
    Synth *synth;
    int channel;
} Source;

// A track or a cue.
typedef struct Member {
    Source *sources;
    int source_count;
    Sample *samples; // one for each clip, if any is audio
    uint32_t sample_count;
    int stem; // or NO_STEM
} Member;

struct Ensemble {
    Arena arena;
    Member members[WEND_MAX_TRACKS];
    int member_count;
    Synth *synths[MAX_SYNTHS];
    int synth_count;
    uint32_t sample_rate;

    // The mixer's.
    atomic_int holds;
    Ensemble *next_made;
    Ensemble *next_playing;
    uint32_t deck;
    bool dismissed; // it gets no more events, and leaves once its tails have rung out
};

// For an ensemble that is all zeros. Clear it even if this fails. Errors: INPUT, MEMORY.
WendStatus wend_ensemble_init(Ensemble *ensemble, const WendSongInfo *song, WendFont *font,
                              uint32_t sample_rate, Shelf *shelf, WendDiagnostics *diagnostics);
void wend_ensemble_clear(Ensemble *ensemble, Shelf *shelf);

// Lets the tracks that can play copies of their notes. False if there is no memory.
bool wend_ensemble_cache_notes(Ensemble *ensemble, const WendSongInfo *song);

// The rest never allocate or lock.

// Takes an event of one of its tracks. `block` is the next to be mixed.
void wend_ensemble_handle(Ensemble *ensemble, const WendEvent *event, int64_t block);

// The two steps of each block. Notes that come between them are for the next one.
void wend_ensemble_synthesize(Ensemble *ensemble);

// Adds to `buses`, which are the mix and then any stems. Returns whether anything was playing.
bool wend_ensemble_mix(Ensemble *ensemble, const BeatLine *line, int64_t block, Bus *buses);

#endif
