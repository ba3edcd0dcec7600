// A loaded song. Nothing in it changes, and all of it lives in its arena.
#ifndef WEND_SONG_SONG_H
#define WEND_SONG_SONG_H

#include "song/condition.h"
#include "song/generator.h"
#include "song/lanes.h"
#include "song/map.h"
#include "theory/scale.h"

#include <wend/song.h>

#include <stdatomic.h>

enum {
    DRUM_CHANNEL = 10,
    MAX_LEVELS = 32,
    MAX_GATE = 16,
    WINDOW_COUNT = WEND_GRADE_MISS,
};

typedef enum Direction {
    DIRECTION_FORWARD,
    DIRECTION_REVERSE,
    DIRECTION_PINGPONG,
    DIRECTION_RANDOM,
} Direction;

// Numbers that take turns, such as the chords. With none, the value is 0.
typedef struct Cycle {
    const int32_t *values;
    int32_t count;
    Duration every;
} Cycle;

typedef enum ClipSource {
    SOURCE_STEPS,
    SOURCE_DRUMS,
    SOURCE_WALK,
    SOURCE_CHOOSE,
    SOURCE_LIKE,
    SOURCE_AUDIO,
} ClipSource;

// An audio clip's file, and where the beats lie in it. Its samples are the mixer's business.
typedef struct AudioFile {
    const char *path;
    Location where;
    Tempo tempo; // that it was made at
    Tick pickup; // before its first bar line
    Tick length; // from there to the end of its bars; the rest is its tail
} AudioFile;

typedef struct Clip {
    const char *name;
    uint64_t dice;         // from the seed and its name
    const Condition *when; // or null
    const char *when_text;
    uint32_t weight;
    Location where;
    ClipSource source;
    const Generator *generator; // or null
    const AudioFile *audio;     // or null
    const Lanes *lanes;         // on a chart
    // The steps, or one for each drum, each looping at its own length; or a generator's pitches.
    const Pattern **lines;
    int32_t line_count;
    const Pattern *rhythm; // or null
    Duration rate;
    Direction direction;
    double gate; // 0 is the default, which is not a plain share
    int32_t velocity;
    double volume;
    bool has_volume;
    int32_t octave;
    Cycle octaves;
    bool follows_chords;
} Clip;

typedef struct Track {
    WendTrackInfo info;
    const Condition *when; // or null
    const char *when_text;
    Duration sync; // 0 is `now`
    Duration fade;
    uint64_t dice; // from the seed and its name
    Clip *clips;
    int32_t clip_count;
    bool lists_clips; // it has `clips`, rather than being its own
    bool conditional; // it or one of its clips has a `when`
    bool in_order;    // `pick: order`
    double silence;
    Duration preview; // of a chart
    Location where;
} Track;

// Every second `unit` falls at `share` of its pair.
typedef struct Swing {
    Tick unit;
    double share;
} Swing;

typedef struct WalkerRules {
    int32_t start;
    bool on_tap;
    Duration slot; // the time between moves, or the judge's grid
} WalkerRules;

typedef struct JudgeRules {
    Duration grid;
    Duration windows[WINDOW_COUNT]; // by grade
    int32_t levels[MAX_LEVELS];
    int32_t level_count;
    Micros offset;
    Duration idle; // 0 is never
    int32_t points;
    Duration ramp; // 0 is never
} JudgeRules;

struct WendSong {
    Arena arena;
    atomic_int holders;
    WendSongInfo info;
    WendFileAccess files;
    Tempo tempo;
    Tick bar;
    WendScale scale;
    Swing swing;
    Cycle chords;
    Index param_names;
    Param *params;
    Index track_names;
    Track *tracks;
    Map map;
    WalkerRules walker;
    JudgeRules judge;
};

WendSong *wend_song_hold(WendSong *song);

// A duration under the song's opening meter and tempo.
Tick wend_song_ticks(const WendSong *song, Duration duration);

// The slots in one pass of a pattern.
int64_t wend_pass_slots(const Pattern *pattern, Direction direction);

// The length of one pass of a clip, or of all a phrase's repeats; 0 if it walks.
Tick wend_clip_length(const WendSong *song, const Clip *clip);

// The length of one pass of the song's longest clip; 0 if its clips all walk.
Tick wend_song_longest_clip(const WendSong *song);

#endif
