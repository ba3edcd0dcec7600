// The inside of a mixer, by the thread that owns each part.
#ifndef WEND_AUDIO_MIXER_STATE_H
#define WEND_AUDIO_MIXER_STATE_H

#include "audio/ring_out.h"
#include "audio/song_mixer.h"

struct Mixer {
    uint32_t sample_rate;
    WendFont *font;
    bool offline;

    // The control thread's.
    SongMixer *made;
    SampleCache shelf;
    Arena arena;
    NameIndex stem_names;

    // The audio thread's.
    SongMixer *playing; // the newest first
    BeatLine line;
    RingOut ending;
    bool synthesized;        // the synths have made the next block
    int64_t blocks_mixed;    // the last LIMITER_DELAY of them are not finished yet
    int64_t blocks_of_sound; // those mixed before the ending was over
    int64_t frames_rendered;
    int bus_count;
    Bus buses[]; // the mix, then any stems
};

#endif
