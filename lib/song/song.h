// A loaded song. Nothing in it changes, and all of it lives in its arena.
#ifndef WEND_SONG_SONG_H
#define WEND_SONG_SONG_H

#include "song/condition.h"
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
} ClipSource;

typedef struct Clip {
    const char *name;
    ClipSource source;
    const Pattern **lines; // the steps, or one for each drum; each loops at its own length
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
    Clip clip;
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

// The length of one pass of the song's longest clip; 0 if its clips all walk.
Tick wend_song_longest_clip(const WendSong *song);

#endif
