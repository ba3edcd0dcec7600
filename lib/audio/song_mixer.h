// The sources of one song's sound, each with its strip. A track that crossfades has two sides,
// and any other has one. A side has a synth channel for notes, a sampler for audio clips, or both.
// The strips feed a submix for each bus, and one for each track that has a stem.
//
// A pause fades the submixes out, and then their sources and effects stand still. So tracks that
// play through a pause have submixes and synths of their own.
#ifndef WEND_AUDIO_SONG_MIXER_H
#define WEND_AUDIO_SONG_MIXER_H

#include "audio/channel_strip.h"
#include "audio/mixer.h"
#include "audio/sampler.h"
#include "audio/synth.h"

#include <stdatomic.h>

enum {
    MAX_SYNTHS = 2 * WEND_MAX_TRACKS / SYNTH_CHANNELS + 2,
    MAX_WAITING_CONTROLS = 32,
};

typedef struct TrackSource {
    ChannelStrip strip;
    int side;
    Sampler *sampler; // or else:
    Synth *synth;
    int channel;
    // A synth that stands still would queue each change, until its queue overflowed.
    WendControl waiting[MAX_WAITING_CONTROLS];
    int waiting_count;
} TrackSource;

// A track or a cue.
typedef struct TrackSources {
    TrackSource *items;
    int count;
    ClipSample *clips; // one for each clip, if any is audio
    uint32_t clip_count;
    const char *name;
    bool plays_in_pause;
    Submix *submixes[3]; // its bus's, that of any stem, and then null
} TrackSources;

typedef struct SongPause {
    bool on;
    SmoothGain gain;
    bool frozen; // it has faded out, and stood still since this block and beat
    int64_t block;
    double beat;
} SongPause;

struct SongMixer {
    Arena arena;
    TrackSources tracks[WEND_MAX_TRACKS];
    int track_count;
    Synth *synths[MAX_SYNTHS];
    int synth_count;
    int pausing_synths; // the first ones
    Submix *submixes[2 * WEND_MAX_TRACKS];
    int submix_count;
    SongPause pause;
    bool echoing; // in the last block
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
    bool retired;           // it gets no more events, and leaves once its tails have rung out
    bool replaced_in_pause; // so `resume` is not for its tails
};

// For a struct that is all zeros. Clear it even if this fails. Errors: INPUT, MEMORY.
WendStatus wend_song_mixer_init(SongMixer *song_mixer, const WendSongInfo *song,
                                const MixerConfig *config, Streamer *streamer,
                                WendDiagnostics *diagnostics);
void wend_song_mixer_clear(SongMixer *song_mixer);

// The rest never allocate or lock.

// Takes an event of one of its tracks. `block` is the next to be mixed.
void wend_song_mixer_handle(SongMixer *song_mixer, const WendEvent *event, int64_t block);

// Takes a WEND_EVENT_TRIM, whichever song that belongs to.
void wend_song_mixer_trim(SongMixer *song_mixer, const WendEvent *event, int64_t block);

// Begins or ends a pause. `synthesized` says whether `block` has had the first step below.
void wend_song_mixer_pause(SongMixer *song_mixer);
void wend_song_mixer_resume(SongMixer *song_mixer, const BeatClock *clock, int64_t block,
                            bool synthesized);

// The two steps of each block. Notes that come between them are for the next one.
void wend_song_mixer_synthesize(SongMixer *song_mixer);

// Adds to `outputs`, which are the mix and then any stems. Returns whether anything was playing.
bool wend_song_mixer_mix(SongMixer *song_mixer, const BeatClock *clock, int64_t block,
                         MixOutput *outputs);

#endif
