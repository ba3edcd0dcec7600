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
    ChannelStrip strip;
    int side;
    Sampler *sampler; // or else:
    Synth *synth;
    int channel;
} Source;

// A track or a cue.
typedef struct TrackSources {
    Source *sources;
    int source_count;
    ClipSample *samples; // one for each clip, if any is audio
    uint32_t sample_count;
    int stem; // or NO_STEM
} TrackSources;

struct SongMixer {
    Arena arena;
    TrackSources members[WEND_MAX_TRACKS];
    int member_count;
    Synth *synths[MAX_SYNTHS];
    int synth_count;
    uint32_t sample_rate;

    // The mixer's.
    atomic_int holds;
    SongMixer *next_made;
    SongMixer *next_playing;
    uint32_t deck;
    bool dismissed; // it gets no more events, and leaves once its tails have rung out
};

// For an ensemble that is all zeros. Clear it even if this fails. Errors: INPUT, MEMORY.
WendStatus wend_song_mixer_init(SongMixer *ensemble, const WendSongInfo *song, WendFont *font,
                                uint32_t sample_rate, SampleCache *shelf,
                                WendDiagnostics *diagnostics);
void wend_song_mixer_clear(SongMixer *ensemble, SampleCache *shelf);

// Lets the tracks that can play copies of their notes. False if there is no memory.
bool wend_song_mixer_cache_notes(SongMixer *ensemble, const WendSongInfo *song);

// The rest never allocate or lock.

// Takes an event of one of its tracks. `block` is the next to be mixed.
void wend_song_mixer_handle(SongMixer *ensemble, const WendEvent *event, int64_t block);

// The two steps of each block. Notes that come between them are for the next one.
void wend_song_mixer_synthesize(SongMixer *ensemble);

// Adds to `buses`, which are the mix and then any stems. Returns whether anything was playing.
bool wend_song_mixer_mix(SongMixer *ensemble, const BeatLine *line, int64_t block, Bus *buses);

#endif
