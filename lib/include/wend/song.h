// Songs. A loaded song never changes, so any number of engines and threads may share it.
// Every function here may be called from any thread but an audio thread.
#ifndef WEND_SONG_H
#define WEND_SONG_H

#include <wend/diagnostics.h>

WEND_BEGIN_DECLS

#define WEND_MAX_TRACKS 128

typedef struct WendSong WendSong;

// Values that replace the song's own, written as in a song file. Null keeps the song's.
typedef struct WendSongOptions {
    size_t size;
    const char *scale;
    const char *tempo;
    const char *seed;
    // These apply to every track but the drums.
    const char *octave;
    const char *direction;
    const char *rate;
    const char *instrument;
    const char *channel;
} WendSongOptions;

typedef struct WendTrackInfo {
    const char *name;
    int32_t channel;     // 1..16
    int32_t instrument;  // 1..128 (for drums, the kit), or 0 if the song gives none
    double pan;          // -1..1
    bool has_pan;        // the song gives a pan
    bool drums;          // its keys are drums: it has `drums`, or is on channel 10
    bool walks;          // it plays the paths under the walker
    bool shares_channel; // another track has the same MIDI channel
} WendTrackInfo;

typedef struct WendSongInfo {
    const char *title;     // "" if there is none
    const char *scale;     // at the start, such as "D dorian"
    const char *soundfont; // a path that opens from the working directory, "builtin", or null
    double tempo;          // at the start, in beats a minute
    int32_t meter_count;   // the 6 of 6/8
    int32_t meter_unit;    // the 8 of 6/8
    uint64_t seed;
    bool seed_was_drawn; // the song says `seed: random`
    uint32_t place_count;
    uint32_t path_count;
    uint32_t track_count;
    const WendTrackInfo *const *tracks;
} WendSongInfo;

// The three loaders set `*song`, which the caller releases, or leave it null. They may add
// warnings when they succeed. Errors: INPUT, MEMORY, and FILE for the first.

// Loads a YAML or JSON file.
WEND_API WendStatus wend_song_load_file(const char *path, const WendSongOptions *options,
                                        WendSong **song, WendDiagnostics *diagnostics);

// Loads `length` bytes of YAML or JSON. `name`, which may be null, stands for the file in
// diagnostics, and files that the song names are found relative to it.
WEND_API WendStatus wend_song_load_text(const char *text, size_t length, const char *name,
                                        const WendSongOptions *options, WendSong **song,
                                        WendDiagnostics *diagnostics);

// Makes a song with one track, `melody`, from step notation such as "3 2 3 0 1 2".
WEND_API WendStatus wend_song_load_steps(const char *steps, const WendSongOptions *options,
                                         WendSong **song, WendDiagnostics *diagnostics);

// Gives up the caller's hold. Engines hold their song, so this may come before they are freed.
WEND_API void wend_song_release(WendSong *song);

// What the song has. The result lasts as long as the song.
WEND_API const WendSongInfo *wend_song_info(const WendSong *song);

// Adds a warning for each thing that loads but cannot play as it is written. Errors: MEMORY.
WEND_API WendStatus wend_song_check(const WendSong *song, WendDiagnostics *diagnostics);

WEND_END_DECLS

#endif
