// Events to finished stereo samples: the synth, audio clips, the reverb and the limiter.
#ifndef WEND_AUDIO_MIXER_H
#define WEND_AUDIO_MIXER_H

#include "audio/streamer.h"
#include "base/name_index.h"
#include "base/song_audio.h"

#include <wend/event.h>
#include <wend/font.h>
#include <wend/song.h>

enum {
    MIXER_MAX_BLOCK = 1024,
    // The limiter looks ahead, and the synth works in blocks of its own. Knowing the events this
    // many frames early hides both, so that a note at second 0 is heard from frame 0.
    MIXER_LOOKAHEAD = 192,
};

// A bus that is kept apart from the mix too.
typedef struct BusOutput {
    const char *name; // null is every bus that no other names
    bool dry;         // without echoes and reverb
} BusOutput;

typedef struct MixerConfig {
    WendFont *font; // which the mixer holds
    uint32_t sample_rate;
    const SongAudioQueries *queries;
    // Its outputs are the mix, these buses, and then the tracks of these names. Both outlive it.
    const BusOutput *buses;
    int bus_count;
    const NameIndex *stems; // or null
    bool unlimited;         // the outputs have no limiter
    bool offline;           // it may allocate and use a thread as it plays, which makes it faster
    WendStreamMode streams;
} MixerConfig;

typedef struct StreamedClip {
    int32_t track;
    uint32_t clip;
    SampleStream *stream;
} StreamedClip;

typedef struct Mixer Mixer;

// All that a mixer needs to play one song.
typedef struct SongMixer SongMixer;

// A mixer that starts with `song`. Errors: ARGUMENT (the rate), INPUT, MEMORY, UNSUPPORTED.
WendStatus wend_mixer_new(const WendSongInfo *song, const MixerConfig *config, Mixer **result,
                          WendDiagnostics *diagnostics);
void wend_mixer_free(Mixer *mixer);

// Any number of threads may call these two at once, while another mixes. None of them waits while
// another decodes or frees.

// Makes a song ready to be loaded, and decodes its audio. The caller holds `*result`, which does
// not refer to the song. Its tracks go to the stems of the same names. Errors: INPUT, MEMORY.
WendStatus wend_mixer_prepare(Mixer *mixer, const WendSongInfo *song, SongMixer **result,
                              WendDiagnostics *diagnostics);

// Frees the song mixers that nobody holds.
void wend_mixer_collect(Mixer *mixer);

// For the calls that any thread may make on it.
Streamer *wend_mixer_streamer(const Mixer *mixer);

// Unless it is offline, the rest never allocate or lock. The samples are the same at any block
// size.

// Takes the next event. Before frames up to N are rendered it must have had every event earlier
// than frame N + MIXER_LOOKAHEAD. It takes none more than MIXER_MAX_BLOCK + MIXER_LOOKAHEAD frames
// beyond what has been rendered.
void wend_mixer_handle(Mixer *mixer, const WendEvent *event);

// Takes a WEND_EVENT_LOAD in the same way, with what was prepared for its song. The mixer takes a
// hold of its own. A song mixer plays only once.
void wend_mixer_load(Mixer *mixer, const WendEvent *event, SongMixer *song_mixer);

// Marks the song before the last load as having had all its events. The next load does so too.
// The mixer gives up its hold when the tails have rung out.
void wend_mixer_retire_previous(Mixer *mixer);

// Gives up a hold, on any thread. `song_mixer` may be null.
void wend_song_mixer_release(SongMixer *song_mixer);

// Writes the next `frames`, at most MIXER_MAX_BLOCK, as interleaved stereo.
void wend_mixer_render(Mixer *mixer, float *samples, uint32_t frames);

// Writes one stem's share of the `frames` that were just rendered. The buses count as stems.
void wend_mixer_read_stem(const Mixer *mixer, int stem, float *samples, uint32_t frames);

// In place of those two, a live mixer is read in two steps, at a rate that may change. The first
// returns how many of `frames` the second can write, and sets `*needed` to the frame that is then
// rendered. The second writes them `offset` frames into the buffers that are not null, and returns
// the frame that comes next. Those two frames are at the mixer's own rate.
uint32_t wend_mixer_plan(Mixer *mixer, uint32_t rate, uint32_t frames, int64_t *needed);
int64_t wend_mixer_play(Mixer *mixer, float *mix, float *const *buses, size_t offset,
                        uint32_t frames);

// The streamed clips of a deck that is playing. Returns how many.
size_t wend_mixer_streams(const Mixer *mixer, uint32_t deck, const StreamedClip **clips);

// Whether an offline mixer has lost sound for lack of memory.
bool wend_mixer_failed(const Mixer *mixer);

// Whether it has had WEND_EVENT_END and has rendered the last of the sound.
bool wend_mixer_finished(const Mixer *mixer);

#endif
