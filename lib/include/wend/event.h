// What an engine reports. Events come in time order, and are the same at any block size.
#ifndef WEND_EVENT_H
#define WEND_EVENT_H

#include <wend/song.h>
#include <wend/theory.h>

WEND_BEGIN_DECLS

// Later releases add types: ignore those that you do not know.
typedef enum WendEventType {
    WEND_EVENT_NOTE = 1,       // `note`
    WEND_EVENT_NOTE_OFF = 2,   // `note`: its id, key and channel. Every note gets exactly one.
    WEND_EVENT_BAR = 3,        // `metronome`
    WEND_EVENT_BEAT = 4,       // `metronome`
    WEND_EVENT_ARRIVE = 5,     // `text` is the place that the walker reached
    WEND_EVENT_JUDGE = 6,      // `judge`
    WEND_EVENT_LAYER = 7,      // `layer`: a track's `when`, which is `text`, took effect
    WEND_EVENT_GAIN = 8,       // `gain`
    WEND_EVENT_TEMPO = 9,      // `tempo`: at the start and at each change
    WEND_EVENT_METER = 10,     // `meter`: at the start and at each change
    WEND_EVENT_SCALE = 11,     // `scale`, named by `text`: at the start and at each change
    WEND_EVENT_COMMAND = 12,   // `command`, written out in `text`, was applied
    WEND_EVENT_WARNING = 13,   // `text` says what could not be played as it is written
    WEND_EVENT_END = 14,       // `end`: no note is sounding. Only later commands bring more events.
    WEND_EVENT_CLIP = 15,      // `choice`: a track with `clips` drew `text`, or null for silence
    WEND_EVENT_CHART = 16,     // `chart`: a note for the player to hit is coming
    WEND_EVENT_MOVE = 17,      // `move`: the walker crossed a slot of the path `text`
    WEND_EVENT_SECTION = 18,   // `choice`: the section `text` begins
    WEND_EVENT_CUE = 19,       // `choice`: the cue `text`, which is `track`, begins
    WEND_EVENT_MIX = 20,       // `mix`: a new one begins
    WEND_EVENT_UPCOMING = 21,  // `upcoming`: the cue or section `text` is on its way
    WEND_EVENT_CONTROL = 22,   // `control`: a track's `cc` lane or a note's lock sets a value
    WEND_EVENT_AUDIO = 23,     // `audio`: a pass of an audio clip begins
    WEND_EVENT_AUDIO_OFF = 24, // `audio`: its id, and `ring_out`. Every pass gets exactly one.
    WEND_EVENT_PARAM = 25,     // `param`: the param `text` reads a new value
    WEND_EVENT_TRANSPORT = 26, // `transport`: at the start, and each pause, resume, seek and load
    WEND_EVENT_LOAD = 27,      // `song` takes over. No note of the deck before last is sounding.
                               // After a `reload` that changed nothing, `deck` is as before.
    WEND_EVENT_CLOCK = 28,     // 24 to each beat of the song, if the engine's options ask
    WEND_EVENT_CHORD = 29,     // `chord`: at the start, if there is one, and at each change
    WEND_EVENT_RECORDED = 30,  // `record` has made `text` the track's steps
    WEND_EVENT_TRIM = 31,      // `trim`: the trim `text` moves. Each comes again after a load.
} WendEventType;

typedef enum WendGrade {
    WEND_GRADE_PERFECT = 0,
    WEND_GRADE_GOOD = 1,
    WEND_GRADE_OK = 2,
    WEND_GRADE_MISS = 3,
    WEND_GRADE_IDLE = 4, // no tap for the judge's `idle`
} WendGrade;

// Bytes of a song's text, counted from after any byte order mark. A `length` of 0 is none.
typedef struct WendTextSpan {
    uint32_t offset;
    uint32_t length;
} WendTextSpan;

// A track has at most one note sounding on a key: striking it again ends the old note first.
typedef struct WendNote {
    uint32_t id;      // pairs a note with its off; never 0
    int32_t key;      // 0..127
    int32_t velocity; // 1..127, before fades
    int32_t channel;  // 1..16
    int32_t step;     // of the scale, with the chord added
    bool has_step;    // false for drums and fixed pitches
    double hz;
    double beats;     // the planned length, gate included; 0 for a keyboard's, which has none
    double gain;      // the track's fade as the note starts, 0..1
    double mean_gain; // that fade's mean over the note, which scales the velocity in MIDI
    const char *clip;
    char name[WEND_NOTE_NAME_SIZE]; // as the scale spells it, such as "Bb4"
    int32_t side;                   // 0 or 1: which of the track's gains it follows

    // Where its step or drum hit was written, less the marks, and the hit of its `rhythm`. They are
    // in the text that its deck was loaded from. A tune's notes and a command's steps have none.
    WendTextSpan written;
    WendTextSpan hit;
} WendNote;

typedef struct WendMetronome {
    int64_t bar;  // of the song, from 1
    int32_t beat; // in that bar, from 1
} WendMetronome;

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

// The loudness of one side of a track moves in a straight line to `volume` times `fade`. Both start
// at 1. A long change comes as a series of short ones. Only a track that `crossfades` has a side 1.
typedef struct WendGain {
    double volume;   // 0..1, from the song, `volume` commands and trims
    double fade;     // 0..1, from `fade`, `duck`, `load ... over` and `end ... over`
    double over;     // seconds until it gets there; 0 is at once
    bool has_volume; // the song or a command has set the volume, so a MIDI synth may be told
    int32_t side;
    double untrimmed; // `volume` without the trims, for a host that follows WEND_EVENT_TRIM
} WendGain;

typedef enum WendTrimKind {
    WEND_TRIM_ALL = 0,
    WEND_TRIM_BUS = 1,
    WEND_TRIM_TRACK = 2, // or a cue
} WendTrimKind;

typedef struct WendTrim {
    WendTrimKind kind;
    double level; // 0..1
    double over;  // seconds until it gets there in a straight line; 0 is at once
} WendTrim;

typedef enum WendControlKind {
    WEND_CONTROL_CC = 0,       // `number` 0..119, `value` 0..127
    WEND_CONTROL_PRESSURE = 1, // `value` 0..127
    WEND_CONTROL_BEND = 2,     // `value` -8192..8191
    WEND_CONTROL_NRPN = 3,     // `number` and `value` 0..16383
} WendControlKind;

typedef struct WendControl {
    WendControlKind kind;
    int32_t number;
    int32_t value;
    int32_t channel; // 1..16
    bool is_default; // a note's lock has ended with no lane to return to, so `value` is General
                     // MIDI's
    bool from_lock;  // it starts or ends a note's lock, so it must not be put off behind a note
} WendControl;

// One pass of an audio clip: its pickup, its bars and its tail. It keeps to the beat through
// changes of tempo. At most WEND_MAX_PASSES of a track are between their start and their off.
typedef struct WendAudio {
    uint32_t id;   // pairs a pass with its off; never 0
    int32_t clip;  // an index into the track's clips
    int32_t side;  // 0 or 1: which of the track's gains it follows
    double offset; // beats from the clip's first bar line to where it starts; negative in a pickup
    double beats;  // from there to the end of its bars
    bool ring_out; // at the off: its bars are over and its tail may ring on. Otherwise it is cut.
} WendAudio;

#define WEND_MAX_PASSES 8

typedef enum WendReason {
    WEND_REASON_START = 0,     // the song, a section or the track began, or the song jumped
    WEND_REASON_CONDITION = 1, // its `when` or `trigger` holds, or the last clip's has stopped
    WEND_REASON_FALLBACK = 2,  // no section holds, and this is the last
    WEND_REASON_ENDED = 3,     // the clip or section before it came to its end
    WEND_REASON_MIX = 4,       // a new mix began
    WEND_REASON_LEFT = 5,      // the track's condition, or that of all its clips, stopped holding
    WEND_REASON_COMMAND = 6,   // `cue`
    WEND_REASON_LEAD_IN = 7,   // it leads into a section or a mix
    WEND_REASON_ENDING = 8,    // `end`, or the end of the form
    WEND_REASON_FORM = 9,      // it is the section's turn in the form
} WendReason;

// Why a section, clip or cue was chosen.
typedef struct WendChoice {
    WendReason reason;
    const char *when; // the condition that let it be chosen, or null
    double chance;    // that it had in the draw, 0..1
} WendChoice;

typedef struct WendMix {
    int32_t bars;
} WendMix;

// It comes again if the time changes. A cue has its `track`; a section has none.
typedef struct WendUpcoming {
    double due;      // the beat; a pause puts that off by as long as it lasts
    double in;       // the seconds until then, if the tempo stays as it is
    bool called_off; // it is no longer coming
} WendUpcoming;

typedef struct WendParam {
    int32_t index; // into the song's params
    double value;  // 0 or 1 for a flag, an index for a choice
} WendParam;

typedef struct WendTransport {
    int64_t song_tick; // where the song stands
    bool paused;
    bool jumped; // it has just been put there, by `seek` or `load`
} WendTransport;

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

#define WEND_CHORD_NAME_SIZE 40
#define WEND_MAX_CHORD_TONES 7

// Its tones are pitch classes: 0 is C, and 11 is B. Where chords end, it has no name and no tones.
typedef struct WendChord {
    char name[WEND_CHORD_NAME_SIZE]; // such as "F#m7b5" or "C/E"
    int32_t tone_count;
    int32_t tones[WEND_MAX_CHORD_TONES]; // the root first
    int32_t bass;                        // the root, unless the name has another after a slash
} WendChord;

typedef struct WendCommand {
    double ago; // for a tap or key, the seconds between the key press and this event
    // Lines of script that hold the text of the files that it read, or null. In a recording they go
    // just before the command's own line, so that it replays even after those files have changed.
    const char *files;
    // From wend_engine_set_param(), whose `text` is only "set"; otherwise null.
    const WendParamInfo *param;
    double value;
} WendCommand;

typedef struct WendEnd {
    bool ring_out; // tails may ring on; false after `stop`
} WendEnd;

// The union stays last, so that a later release can add to it and to each of its members.
typedef struct WendEvent {
    uint32_t size; // of this struct in the library that made it
    WendEventType type;
    // The time on the performance's clock, which starts at 0 and runs on through pause and seek.
    int64_t tick;
    double beat;
    double seconds;
    // The song that it belongs to, and how many were loaded or restored before that. While two
    // crossfade, events come from both, so keep what you know of a track by `deck % 2` and `track`.
    const WendSongInfo *song;
    uint32_t deck;
    int32_t track;          // an index into the song's tracks, or -1
    const char *track_name; // or null
    const char *text;       // see the types; or null
    union {
        WendNote note;
        WendMetronome metronome;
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
        WendChoice choice;
        WendMix mix;
        WendUpcoming upcoming;
        WendControl control;
        WendAudio audio;
        WendParam param;
        WendTransport transport;
        WendChord chord;
        WendTrim trim;
    };
} WendEvent;

// These may be called from any thread, and do not depend on the locale.

// "perfect", "good", "ok", "miss" or "idle". The string is static.
WEND_API const char *wend_grade_text(WendGrade grade);

// Whether `wend notes --json` lists it. The other events matter only while the music plays.
WEND_API bool wend_event_is_listed(const WendEvent *event);

// The next three write one line, without a newline, as snprintf does: they return its length, and
// it is whole only if that is less than `size`. With a `size` of 0, `buffer` may be null.

// The event as a JSON object.
WEND_API size_t wend_event_to_json(const WendEvent *event, char *buffer, size_t size);

// Why a section, clip or cue was chosen, in words; "" for other events.
WEND_API size_t wend_event_explain(const WendEvent *event, char *buffer, size_t size);

// The event as a line of a script, or "" if a script has no use for it. The lines of all the
// events of a performance make a recording that replays it exactly.
WEND_API size_t wend_event_to_script(const WendEvent *event, char *buffer, size_t size);

// Lines of script that hold the text of the song that a recording opens with, or "" if it is not
// from a file. They may go before or after any command, and wend_song_load_recorded() reads them.
WEND_API size_t wend_song_to_script(const WendSong *song, char *buffer, size_t size);

WEND_END_DECLS

#endif
