// What the mixer needs to know of a song beyond its public description. The song's model provides
// it, so that neither layer includes the other.
#ifndef WEND_BASE_SONG_AUDIO_H
#define WEND_BASE_SONG_AUDIO_H

#include "base/diagnostics.h"
#include "base/ticks.h"

#include <wend/song.h>

// The controllers that move a track's filter.
enum {
    CC_PAN = 10,
    CC_RESONANCE = 71,
    CC_CUTOFF = 74,
};

// An audio clip's file, and where the beats lie in it.
typedef struct AudioFile {
    WendAssets *assets;
    const char *path;
    Location where;
    Tempo tempo;      // that it was made at
    Tick pickup;      // before its first bar line
    Tick length;      // from there to the end of its bars; the rest is its tail
    uint64_t version; // a hash of the file's size and time of change
} AudioFile;

typedef struct SongAudioQueries {
    // Null for a clip of notes.
    const AudioFile *(*clip_file)(const WendTrackInfo *track, uint32_t clip);
    // The tempo that the file is stretched to as it is decoded.
    Tempo (*stretch_tempo)(const WendSongInfo *song, const AudioFile *file);
    // Whether it moves any controller but those of the filter.
    bool (*has_synth_controllers)(const WendTrackInfo *track);
} SongAudioQueries;

#endif
