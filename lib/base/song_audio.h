// What the mixer needs to know of a song beyond its public description. The song's model provides
// it, so that neither layer includes the other.
#ifndef WEND_BASE_SONG_AUDIO_H
#define WEND_BASE_SONG_AUDIO_H

#include "base/diagnostics.h"
#include "base/ticks.h"
#include "platform/audio_input.h"

#include <wend/song.h>

// The controllers that move a track's channel strip.
enum {
    CC_PAN = 10,
    CC_RESONANCE = 71,
    CC_CUTOFF = 74,
    CC_REVERB = 91,
};

// An audio clip's file, and where the beats lie in it.
typedef struct AudioFile {
    WendAssets *assets;
    const char *path;
    Location where;
    Tempo tempo; // that it was made at
    Tick pickup; // before its first bar line
    Tick length; // from there to the end of its bars; the rest is its tail
    // With the file's own loop points, passes after the first leave out this much of `length`.
    Tick loop_start;
    bool has_loop_points;
    bool unsynced;     // `bpm: none`: its ticks are at `tempo`, whatever the song's is
    bool loops_itself; // it is unsynced and no cue, so one pass goes round until it is ended
    bool streamed;
    const char *late_warning; // for a gap in a stream
    const char *unreadable_warning;
    AudioInfo info; // when the song was loaded; all zeros in a build without audio
} AudioFile;

typedef struct SongAudioQueries {
    // Null for a clip of notes.
    const AudioFile *(*clip_file)(const WendTrackInfo *track, uint32_t clip);
    // The tempo that the file is stretched to as it is decoded.
    Tempo (*stretch_tempo)(const WendSongInfo *song, const AudioFile *file);
    // Whether it moves any controller but those of the channel strip.
    bool (*has_synth_controllers)(const WendTrackInfo *track);
} SongAudioQueries;

#endif
