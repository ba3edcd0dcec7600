// Songs. A loaded song never changes, so any number of engines and threads may share it.
// Every function here may be called from any thread but an audio thread.
#ifndef WEND_SONG_H
#define WEND_SONG_H

#include <wend/assets.h>

WEND_BEGIN_DECLS

#define WEND_MAX_TRACKS 128 // cues included
#define WEND_MAX_LANES 20   // of a chart

typedef struct WendSong WendSong;

// Which files a song, and the commands sent to it, may name.
typedef enum WendFileAccess {
    WEND_FILES_ANY = 0,
    WEND_FILES_BESIDE = 1, // those in the song's folder or below it, links followed
    WEND_FILES_NONE = 2,
} WendFileAccess;

// Values that replace the song's own, written as in a song file. Null keeps the song's.
typedef struct WendSongOptions {
    size_t size;
    const char *scale;
    const char *tempo;
    const char *seed;
    // These apply to every track that has no `drums`, and is not a `part` of a tune's band.
    const char *octave;
    const char *direction;
    const char *rate;
    const char *instrument;
    const char *channel;
    WendFileAccess files;
    const char *gate;  // for every track that has no `drums`
    const char *swing; // the song's
    const char *theme; // of every tune
    const char *leap;  // for every clip that has `choose`
    // Where the song comes from, and every file that it or a command names; null is the disk.
    WendAssets *assets;
} WendSongOptions;

// A `when` or `trigger` below is a condition as the song writes it, or null if there is none.

typedef struct WendClipInfo {
    const char *name;
    const char *when;
    double weight;
    const char *audio; // a path that opens from the working directory, or null if it plays notes
} WendClipInfo;

// The time between repeats is in `beats` or in `seconds`, and the other is 0.
typedef struct WendEcho {
    double beats;
    double seconds;
    double feedback; // each repeat's gain over the one before
    double level;    // the first repeat's gain; 0 if there is no echo
} WendEcho;

// A track or a cue.
typedef struct WendTrackInfo {
    const char *name;
    const char *when; // a cue's is its trigger
    const WendClipInfo *const *clips;
    uint32_t clip_count;
    bool cue;
    bool drums;      // its keys are drums: it has `drums`, or channel 10 and no instrument
    bool walks;      // it plays the paths under the walker
    bool chart;      // the player plays it
    bool has_notes;  // false if all its clips are audio
    bool has_audio;  // one of them is
    bool crossfades; // two of its clips can sound at once, one on each side

    bool has_pan;       // the song gives a pan
    double pan;         // -1..1
    int32_t instrument; // 1..128 (for drums, the kit), or 0 if the song gives none
    int32_t bank;       // 0..16383, or -1 if the song gives none
    int32_t octave;     // of its first clip

    int32_t channel;  // 1..16; other tracks may have the same
    bool mpe;         // each note takes a MIDI channel of its own
    const char *port; // the alias of its MIDI port, or null
    double latency;   // seconds by which its port gets it early

    const char *bus;     // "music" or "cues", unless the song names another
    bool plays_in_pause; // it has `pauses: false`
    bool has_reverb;     // the song gives a send
    double reverb;       // 0..1
    WendEcho echo;
    int32_t bend_range; // in semitones, or 0 if the song gives none
} WendTrackInfo;

typedef enum WendParamKind {
    WEND_PARAM_FLAG = 0,   // its value is 0 or 1
    WEND_PARAM_CHOICE = 1, // its value is an index into `choices`
    WEND_PARAM_NUMBER = 2,
} WendParamKind;

typedef struct WendParamInfo {
    const char *name;
    WendParamKind kind;
    bool has_range; // false for a number that may be anything
    bool has_hold;  // a flag that stays true for a while after it is cleared
    double start;
    double low; // its range, both ends included
    double high;
    int32_t cc_in; // the MIDI controller that drives it, or -1
    uint32_t choice_count;
    const char *const *choices;
} WendParamInfo;

typedef struct WendSectionInfo {
    const char *name;
    const char *when;
    int32_t bars; // that it holds for, or 0
} WendSectionInfo;

typedef struct WendPathInfo {
    const char *name;
    int32_t from; // an index into the song's places
    int32_t to;
    int32_t slots;
} WendPathInfo;

typedef struct WendSongInfo {
    const char *title;     // "" if there is none
    const char *file;      // its path or name, as it was loaded
    const char *soundfont; // a path that opens from the working directory, "builtin", or null
    const char *scale;     // at the start, such as "D dorian"
    double tempo;          // at the start, in beats a minute
    int32_t meter_count;   // the 6 of 6/8
    int32_t meter_unit;    // the 8 of 6/8
    uint64_t seed;
    bool seed_was_drawn; // the song says `seed: random`

    // Lists of pointers, so that their entries can grow.
    const WendTrackInfo *const *tracks; // the tracks, and then the cues
    const WendParamInfo *const *params;
    const WendSectionInfo *const *sections;
    const WendPathInfo *const *paths;
    const char *const *places;
    uint32_t track_count;
    uint32_t param_count;
    uint32_t section_count;
    uint32_t path_count;
    uint32_t place_count;

    int32_t start_place; // the walker's, if there are places
    bool moves_on_tap;   // the walker has `moves: tap`
    uint32_t lane_count; // 0 if it has no chart
    double preview;      // how many beats ahead chart notes are announced, at most
    double grid;         // the judge's, in beats

    WendAssets *assets;         // that the paths above are in; never null
    const char *const *tunings; // the paths of its Scala files, and then null
} WendSongInfo;

// A generated phrase. Its strings last until the callback returns.
typedef struct WendPhrase {
    const char *track;
    const char *clip;
    double beat;       // where it starts, if its clip plays from the song's start
    const char *rate;  // the length of a slot, such as "1/4"
    const char *steps; // in step notation
} WendPhrase;

// Return false to hear of no more.
typedef bool (*WendPhraseFunc)(void *user, const WendPhrase *phrase);

// The loaders set `*song`, which the caller releases, or leave it null. They may add
// warnings when they succeed. Errors: INPUT, MEMORY, and FILE for the first.

// Loads a YAML or JSON file.
WEND_API WendStatus wend_song_load_file(const char *path, const WendSongOptions *options,
                                        WendSong **song, WendDiagnostics *diagnostics);

// Loads `length` bytes of YAML or JSON. `name`, which may be null, stands for the file in
// diagnostics, and files that the song names are found relative to it.
WEND_API WendStatus wend_song_load_text(const char *text, size_t length, const char *name,
                                        const WendSongOptions *options, WendSong **song,
                                        WendDiagnostics *diagnostics);

// Loads the song at `path` as it was when the recording at `script_path` was made. If that holds no
// opening song with the same file name, it succeeds and leaves `*song` null. Errors: also FILE.
WEND_API WendStatus wend_song_load_recorded(const char *path, const char *script_path,
                                            const WendSongOptions *options, WendSong **song,
                                            WendDiagnostics *diagnostics);

// Makes a song with one track, `melody`, from step notation such as "3 2 3 0 1 2".
WEND_API WendStatus wend_song_load_steps(const char *steps, const WendSongOptions *options,
                                         WendSong **song, WendDiagnostics *diagnostics);

// The same, for a track that generates phrases from these steps, as `choose` does.
WEND_API WendStatus wend_song_load_choose(const char *steps, const WendSongOptions *options,
                                          WendSong **song, WendDiagnostics *diagnostics);

// The same, for a track whose phrases imitate this melody, as `like` does.
WEND_API WendStatus wend_song_load_like(const char *steps, const WendSongOptions *options,
                                        WendSong **song, WendDiagnostics *diagnostics);

// Gives up the caller's hold. Engines hold their song, so this may come before they are freed.
WEND_API void wend_song_release(WendSong *song);

// What the song has. The result lasts as long as the song.
WEND_API const WendSongInfo *wend_song_info(const WendSong *song);

// Adds a warning for each thing that loads but cannot play as it is written. Errors: MEMORY.
WEND_API WendStatus wend_song_check(const WendSong *song, WendDiagnostics *diagnostics);

// Gives, clip by clip, each phrase that the song generates for its first `bars` bars; with 0, the
// first phrase or tune of each clip. Of a tune it gives the melody. Errors: MEMORY.
WEND_API WendStatus wend_song_phrases(const WendSong *song, uint32_t bars, WendPhraseFunc each,
                                      void *user, WendDiagnostics *diagnostics);

WEND_END_DECLS

#endif
