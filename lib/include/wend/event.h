// What an engine reports. Events come in time order, and are the same at any block size.
#ifndef WEND_EVENT_H
#define WEND_EVENT_H

#include <wend/theory.h>

WEND_BEGIN_DECLS

// Later releases add types: ignore those that you do not know.
typedef enum WendEventType {
    WEND_EVENT_NOTE = 1,     // `note`
    WEND_EVENT_NOTE_OFF = 2, // `note`: its id, key and channel. Every note gets exactly one.
    WEND_EVENT_BAR = 3,      // `pulse`
    WEND_EVENT_BEAT = 4,     // `pulse`
    WEND_EVENT_ARRIVE = 5,   // `text` is the place that the walker reached
    WEND_EVENT_JUDGE = 6,    // `judge`
    WEND_EVENT_LAYER = 7,    // `layer`: a track's `when`, which is `text`, took effect
    WEND_EVENT_GAIN = 8,     // `gain`
    WEND_EVENT_TEMPO = 9,    // `tempo`: at the start and at each change
    WEND_EVENT_METER = 10,   // `meter`: at the start
    WEND_EVENT_SCALE = 11,   // `scale`, named by `text`: at the start and at each change
    WEND_EVENT_COMMAND = 12, // `command`, written out in `text`, was applied
    WEND_EVENT_WARNING = 13, // `text` says what could not be played as it is written
    WEND_EVENT_END = 14,     // `end`: the last event. No note is sounding.
    WEND_EVENT_CLIP = 15,    // a track with `clips` drew the clip `text`, or null for silence
    WEND_EVENT_CHART = 16,   // `chart`: a note for the player to hit is coming
    WEND_EVENT_MOVE = 17,    // `move`: the walker crossed a slot of the path `text`
} WendEventType;

typedef enum WendGrade {
    WEND_GRADE_PERFECT = 0,
    WEND_GRADE_GOOD = 1,
    WEND_GRADE_OK = 2,
    WEND_GRADE_MISS = 3,
    WEND_GRADE_IDLE = 4, // no tap for the judge's `idle`
} WendGrade;

// A track has at most one note sounding on a key: striking it again ends the old note first.
typedef struct WendNote {
    uint32_t id;      // pairs a note with its off; never 0
    int32_t key;      // 0..127
    int32_t velocity; // 1..127, before fades
    int32_t channel;  // 1..16
    int32_t step;     // with the chord added
    bool has_step;    // false for drums and fixed pitches
    double hz;
    double beats;     // the planned length, gate included
    double gain;      // the track's fade as the note starts, 0..1
    double mean_gain; // that fade's mean over the note, which scales the velocity in MIDI
    const char *clip;
    char name[WEND_NOTE_NAME_SIZE]; // as the scale spells it, such as "Bb4"
} WendNote;

typedef struct WendPulse {
    int64_t bar;  // of the song, from 1
    int32_t beat; // in that bar, from 1
} WendPulse;

typedef struct WendJudgement {
    WendGrade grade;
    int32_t streak;
    int32_t level;
    int64_t score;
    double error_ms;   // late is positive
    bool has_error;    // false with no tap, or nothing in its lane to measure it against
    int32_t lane;      // or -1 for the grid
    uint32_t chart_id; // of the chart note that this hit or gave up on; 0 for a stray tap
} WendJudgement;

typedef struct WendChartNote {
    uint32_t id;  // never 0
    int32_t lane; // from 0
    double due;   // the beat to hit it on; a pause puts that off by as long as it lasts
    double beats; // its full length
} WendChartNote;

// Where the walker stands after a move.
typedef struct WendMove {
    int32_t path;   // an index into the song's paths
    int32_t offset; // slots from that path's `from`
    int32_t place;  // an index into the song's places, or -1 between two slots
    bool backward;
} WendMove;

typedef struct WendLayer {
    bool playing; // coming in, or else leaving
} WendLayer;

// A track's loudness moves in a straight line to `volume` times `fade`. Both start at 1.
// A long change comes as a series of short ones.
typedef struct WendGain {
    double volume;   // 0..1, from the song and `volume` commands
    double fade;     // 0..1, from `fade` and `end ... over`
    double over;     // seconds until it gets there; 0 is at once
    bool has_volume; // the song or a command has set the volume, so a MIDI synth may be told
} WendGain;

typedef struct WendTempo {
    double bpm;
} WendTempo;

typedef struct WendMeter {
    int32_t count;
    int32_t unit;
} WendMeter;

// The key signature that fits the scale best.
typedef struct WendSignature {
    int32_t sharps; // -7..7; flats are negative
    bool minor;
} WendSignature;

typedef struct WendCommand {
    double ago; // for a tap, the seconds between the key press and this event
} WendCommand;

typedef struct WendEnd {
    bool ring_out; // tails may ring on; false after `stop`
} WendEnd;

typedef struct WendEvent {
    uint32_t size; // of this struct in the library that made it
    WendEventType type;
    // The time on the performance's clock, which starts at 0 and runs on through pause and seek.
    int64_t tick;
    double beat;
    double seconds;
    int32_t track;          // an index into the song's tracks, or -1
    const char *track_name; // or null
    const char *text;       // see the types; or null
    union {
        WendNote note;
        WendPulse pulse;
        WendJudgement judge;
        WendLayer layer;
        WendGain gain;
        WendTempo tempo;
        WendMeter meter;
        WendSignature scale;
        WendCommand command;
        WendEnd end;
        WendChartNote chart;
        WendMove move;
    };
} WendEvent;

// These may be called from any thread, and do not depend on the locale.

// "perfect", "good", "ok", "miss" or "idle". The string is static.
WEND_API const char *wend_grade_text(WendGrade grade);

// The next two write one line, without a newline, as snprintf does: they return its length, and
// it is whole only if that is less than `size`.

// The event as a JSON object.
WEND_API size_t wend_event_to_json(const WendEvent *event, char *buffer, size_t size);

// The event as a line of a script, or "" if a script has no use for it. The lines of all the
// events of a performance make a recording that replays it exactly.
WEND_API size_t wend_event_to_script(const WendEvent *event, char *buffer, size_t size);

WEND_END_DECLS

#endif
