// A loaded song. Nothing in it changes, and all of it lives in its arena.
#ifndef WEND_SONG_SONG_H
#define WEND_SONG_SONG_H

#include "base/song_audio.h"
#include "compose/phrase_rules.h"
#include "song/chord_sequence.h"
#include "song/condition.h"
#include "song/map.h"
#include "song/tune_rules.h"
#include "song/value_list.h"
#include "song/wave.h"
#include "theory/scale.h"

#include <wend/song.h>

enum {
    MIN_BPM = 4,
    MAX_BPM = 2000,
    DRUM_CHANNEL = 10,
    MAX_LEVELS = 32,
    MAX_GATE = 16,
    MAX_STRETCH = 4,      // of an audio clip, either way
    MAX_CONTROLLERS = 16, // on one track
    LAST_CC = 119,        // the rest are channel modes
    MAX_METERS = 16,
    MAX_METER_COUNT = 64, // and the shortest note that a meter counts
    MAX_PARAMS = 1000,
    MAX_NAME_LENGTH = 200,
    WINDOW_COUNT = WEND_GRADE_MISS,
};

#define TRACK_BUS "music"
#define CUE_BUS "cues"

#define SHORTEST_PERIOD (WHOLE_NOTE / 256)

typedef enum Direction {
    DIRECTION_FORWARD,
    DIRECTION_REVERSE,
    DIRECTION_PINGPONG,
    DIRECTION_RANDOM,
} Direction;

// Numbers that repeat in order, each for `every`, such as `octaves`. With none, the value is 0.
typedef struct Sequence {
    const int32_t *values;
    int32_t count;
    Duration every;
} Sequence;

typedef struct Meter {
    int32_t count;
    int32_t unit;
    Tick bar;
    int32_t index; // among the song's different meters; the opening one is 0
} Meter;

// A steady tempo, or a wave from one to another and back, or a list.
typedef struct TempoPlan {
    Tempo from;
    Tempo to;
    Duration every;  // 0 unless it is a wave
    ValueList list;  // whose slots are beats. `from` is then its first tempo, and `to` its fastest.
    Tempo list_mean; // the steady tempo that would take as long
} TempoPlan;

// A param or built-in, read as a share of its range.
typedef struct ParamFollower {
    bool follows;
    int32_t value;
    double low;
    double high;
    bool rescales; // that share, so that it runs between these two
    double from;
    double to;
} ParamFollower;

typedef struct Controller {
    WendControlKind kind;
    int32_t number;
} Controller;

// Whether it moves a track's filter, pan or reverb send, which come after the synth's voices and
// after audio clips.
static inline bool wend_controller_is_in_strip(Controller controller)
{
    return controller.kind == WEND_CONTROL_CC &&
           (controller.number == CC_PAN || controller.number == CC_CUTOFF ||
            controller.number == CC_RESONANCE || controller.number == CC_REVERB);
}

// What a clip sends to one controller: a param, a wave, or else a list.
typedef struct ControlLane {
    int32_t controller; // among its track's
    ParamFollower param;
    Wave wave;
    ValueList list;
} ControlLane;

typedef enum ClipSource {
    SOURCE_STEPS,
    SOURCE_DRUMS,
    SOURCE_WALK,
    SOURCE_CHOOSE,
    SOURCE_LIKE,
    SOURCE_AUDIO,
    SOURCE_TUNE,
} ClipSource;

// The distinct pitches of a clip, numbered from 0. On a chart the player has a key for each.
typedef struct ChartLanes {
    int32_t count;
    WrittenNote pitches[WEND_MAX_LANES];
    bool wraps; // the lanes are the steps from the first pitch on, and then round again
} ChartLanes;

// Every second `unit` falls at `share` of its pair.
typedef struct Swing {
    Tick unit;
    double share;
} Swing;

typedef struct Clip {
    WendClipInfo info;
    uint64_t seed;         // from the seed and its name
    const Condition *when; // or null
    uint32_t weight;
    Location where;
    ClipSource source;
    const PhraseRules **phrase_rules; // one for each of the song's meters, or null
    const TuneRules *tune;            // or null
    const AudioFile *audio;           // or null
    const ChartLanes *lanes;          // on a chart
    // The steps, or one for each drum, each looping at its own length; or a generator's pitches;
    // or a tune's theme.
    const Pattern **lines;
    int32_t line_count;
    const Pattern *rhythm; // or null
    Duration rate;
    Direction direction;
    double gate; // a share of the slot; 0 if the song gives none
    int32_t velocity;
    int32_t velocity_spread; // a note's is up to this much more
    Duration length;         // after which all its lines start again; 0 if they never do
    Swing swing;             // in place of the song's, if it has a unit
    Tick humanize;           // the most that a note is early or late
    double volume;
    ParamFollower volume_param;
    Wave volume_wave;
    bool has_volume;
    ControlLane *controls;
    int32_t control_count;
    int32_t octave;
    Sequence octaves;
    ChordFollow follow;
    bool voices_closely; // `voicing: close`
    TunePart part;       // of its tune
    bool has_energy;
    double energy;
    ParamFollower energy_param;
} Clip;

// Whether it is the bass, the chords or the drums under a tune.
static inline bool wend_clip_accompanies(const Clip *clip)
{
    return clip->part != TUNE_MELODY;
}

static inline bool wend_clip_has_drums(const Clip *clip)
{
    return clip->source == SOURCE_DRUMS || clip->part == TUNE_DRUMS;
}

typedef enum Pick {
    PICK_LOOP,
    PICK_ORDER,
    PICK_MIX,
} Pick;

// What a track does with the keys of a keyboard.
typedef enum Thru {
    THRU_OFF,
    THRU_AS_PLAYED,
    THRU_IN_SCALE,
} Thru;

// A cue is a track that plays one of its clips when it is called.
typedef struct Track {
    WendTrackInfo info;
    const Condition *when; // a cue's trigger; or null
    Duration sync;         // 0 is `now`
    Duration fade_in;
    Duration fade_out;
    bool fades;    // either way
    uint64_t seed; // from the seed and its name
    Clip *clips;
    int32_t clip_count;
    bool lists_clips; // it has `clips`, rather than being its own
    bool has_drums;   // among its clips
    bool has_tunes;   // likewise
    bool conditional; // it or one of its clips has a `when`
    Pick pick;
    Thru thru;
    double silence;
    Duration preview; // of a chart
    double duck;      // what a cue multiplies the tracks' volume by
    Tick longest_pickup;
    Controller controllers[MAX_CONTROLLERS];
    int32_t controller_count;
    Location where;
} Track;

typedef struct Section {
    WendSectionInfo info;
    const Condition *when; // or null
    Duration sync;
    bool restarts;
    bool cuts; // the notes that are sounding when it restarts
    bool in_form;
    const TempoPlan *tempo; // each of these is null if the song's applies
    const WendScale *scale;
    const ChordSequence *chords;
    const Meter *meter;
    int32_t lead_in; // a cue, or NOT_FOUND
    Location where;
} Section;

// The order in which a song plays its sections.
typedef struct SongForm {
    const int32_t *sections;
    int32_t count; // 0 if the song has no `form`
    bool loops;
    int32_t loop_start; // the entry that follows the last
} SongForm;

typedef struct MixRules {
    const int32_t *lengths; // in bars
    int32_t count;          // 0 if the song has no `mix`
    int32_t lead_in;        // a cue, or NOT_FOUND
} MixRules;

typedef struct WalkerRules {
    int32_t start;
    bool on_tap;
    Duration slot;          // the time between moves, or the judge's grid
    uint32_t largest_nudge; // in any path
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

// What a song, or a script with the songs that it loads, has used of the limits. Aliases, inherited
// keys and the names of files make a little text stand for much, so each use is counted.
typedef struct LoadCost {
    size_t items; // of notation
    size_t bytes;
    size_t values; // of YAML
} LoadCost;

// The text of a file that a song or a command read. A recording holds these, since files change.
typedef struct FileText {
    const char *name;
    const char *bytes;
    size_t length;
    struct FileText *next; // that was read after it
} FileText;

struct WendSong {
    WendSongInfo info;
    Arena arena;
    WendSongOptions options;
    const char *first_file; // of the song that began the performance, whose folder bounds access
    bool from_file;
    int64_t loaded_at; // in nanoseconds since 1970
    LoadCost cost;
    double notes_per_beat; // with the densest clip of every track playing
    // What it was loaded from, so that it can be loaded again with another seed.
    const char *text;
    size_t text_length;
    FileText *tunings;    // the Scala files that it read
    const char *bare_key; // `steps`, `choose` or `like` if the text is only those; or null
    uint64_t fingerprint; // of its keys, values and options, but not its layout or a given seed
    Tempo tempo;          // at the start
    Tick bar;             // at the start
    TempoPlan tempo_plan;
    Meter meters[MAX_METERS];
    int32_t meter_count;
    WendScale scale;
    Swing swing;
    ChordSequence chords;
    NameIndex param_names;
    Param *params;
    NameIndex track_names; // the cues' too
    Track *tracks;
    int32_t first_cue;
    int32_t ending_cue; // or NOT_FOUND
    Param section_type; // a choice among the sections' names
    Section *sections;
    SongForm form;
    MixRules mix;
    bool reads_seconds;  // in some condition
    bool takes_keys;     // it has `thru` or `chords: keys`
    bool plays_in_pause; // one of its tracks or cues does
    Map map;
    WalkerRules walker;
    JudgeRules judge;
};

// An empty song in the arena, with one reference. Null if there is no memory.
WendSong *wend_song_new(Arena *arena);

// Adds a reference, which wend_song_release() takes away.
WendSong *wend_song_hold(WendSong *song);

// The first member of something that a higher layer keeps for as long as a song lasts.
typedef struct SongAttachment {
    void (*free)(struct SongAttachment *attachment);
    struct SongAttachment *next;
} SongAttachment;

// Any thread that holds the song.
void wend_song_attach(WendSong *song, SongAttachment *attachment);

// A duration under the song's opening meter and tempo.
Tick wend_song_ticks(const WendSong *song, Duration duration);

// The slots in one pass of a pattern.
int64_t wend_pass_slots(const Pattern *pattern, Direction direction);

// A period, which is in beats or bars, under this meter.
static inline Tick wend_meter_ticks(const Meter *meter, Duration period)
{
    if (period.unit != IN_BARS) {
        return (Tick)period.amount;
    }
    const Tick ticks = llround(period.amount * (double)meter->bar);
    return MAX(ticks, SHORTEST_PERIOD);
}

// The length of one pass of a clip, or of all a phrase's or a tune's repeats; 0 if it walks.
Tick wend_clip_length(const Clip *clip, const Meter *meter);

// A tune clip's energy, in per cent.
int32_t wend_clip_energy(const Clip *clip, const double *values);

static inline Tick wend_clip_pickup(const Clip *clip)
{
    return clip->audio ? clip->audio->pickup : 0;
}

// Adds a pattern's pitches: in order of height if `sorted`, or else as they come.
// False if there are too many.
bool wend_lanes_add(ChartLanes *lanes, const Pattern *pattern, bool sorted);

// The lane of a pitch, or `count` if it has none.
int32_t wend_lanes_find(const ChartLanes *lanes, const WrittenNote *written);

// Where the value stands in its range, rescaled if the follower says so: 0..1.
double wend_follower_share(const ParamFollower *follower, const double *values);

// The value that a controller has at this share of its range.
int32_t wend_controller_value(WendControlKind kind, double share);

// Finds the param of `to` that has the name and kind of one of `from`, and what `*value` is there.
// NOT_FOUND if there is no such param or choice.
int32_t wend_song_match_param(const WendSong *from, int32_t param, const WendSong *to,
                              double *value);

// The param that is a flag of this name, or NOT_FOUND.
int32_t wend_song_find_flag(const WendSong *song, const char *name);

// Whether the song has every flag that the pattern's marks name.
bool wend_song_has_flags_of(const WendSong *song, const Pattern *pattern);

// As wend_song_match_param(), for a track or cue.
int32_t wend_song_match_track(const WendSong *from, int32_t track, const WendSong *to);

// Why `record` cannot give a track steps, to follow its name; or null if it can.
const char *wend_track_cannot_record(const Track *track);

// The track's clip that has the name of `clip`, which may be null. Or null.
const Clip *wend_track_match_clip(const Track *track, const Clip *clip);

// The song's meter that has the count and unit of `meter`, or null.
const Meter *wend_song_match_meter(const WendSong *song, const Meter *meter);

// Whether they are from one file with the same keys, values and seed, and the tunings and
// recordings that it names are unchanged too.
bool wend_song_equal(const WendSong *a, const WendSong *b);

// The length of the track's longest clip.
Tick wend_track_length(const Track *track, const Meter *meter);

// The length of one pass of the song's longest clip; 0 if its clips all walk.
Tick wend_song_longest_clip(const WendSong *song);

extern const SongAudioQueries wend_song_audio_queries;

#endif
