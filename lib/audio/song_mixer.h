// The sources of one song's sound, each with its strip. A track that crossfades has two sides,
// and any other has one. A side has a synth channel for notes, a sampler for audio clips, or both.
#ifndef WEND_AUDIO_SONG_MIXER_H
#define WEND_AUDIO_SONG_MIXER_H

#include "audio/channel_strip.h"
#include "audio/mixer.h"
#include "audio/sampler.h"
#include "audio/synth.h"

#include <stdatomic.h>

enum {
    MAX_SYNTHS = 2 * WEND_MAX_TRACKS / SYNTH_CHANNELS,
};

typedef struct TrackSource {
    ChannelStrip strip;
    int side;
    Sampler *sampler; // or else:
    Synth *synth;
    int channel;
} TrackSource;

// A track or a cue.
typedef struct TrackSources {
    TrackSource *items;
    int count;
    ClipSample *clips; // one for each clip, if any is audio
    uint32_t clip_count;
    int stem; // or NOT_FOUND
} TrackSources;

struct SongMixer {
    Arena arena;
    TrackSources tracks[WEND_MAX_TRACKS];
    int track_count;
    Synth *synths[MAX_SYNTHS];
    int synth_count;
    uint32_t sample_rate;
    SampleSet samples;
    Streamer *streamer;
    StreamedClip *streams;
    size_t stream_count;

    // For the Mixer's own use.
    atomic_int holds;
    SongMixer *next_prepared;
    SongMixer *next_playing;
    uint32_t deck;
    bool retired; // it gets no more events, and leaves once its tails have rung out
};

// For a struct that is all zeros. Clear it even if this fails. Errors: INPUT, MEMORY.
WendStatus wend_song_mixer_init(SongMixer *song_mixer, const WendSongInfo *song,
                                const MixerConfig *config, Streamer *streamer,
                                WendDiagnostics *diagnostics);
void wend_song_mixer_clear(SongMixer *song_mixer);

// The rest never allocate or lock.

// Takes an event of one of its tracks. `block` is the next to be mixed.
void wend_song_mixer_handle(SongMixer *song_mixer, const WendEvent *event, int64_t block);

// The two steps of each block. Notes that come between them are for the next one.
void wend_song_mixer_synthesize(SongMixer *song_mixer);

// Adds to `buses`, which are the mix and then any stems. Returns whether anything was playing.
bool wend_song_mixer_mix(SongMixer *song_mixer, const BeatClock *clock, int64_t block, Bus *buses);

#endif
