// The engine performs a song. It starts no thread but one for streams. Its functions fall into
// three roles, of which one thread may have several.
//
//   [control]  sends commands and asks questions. It parses, allocates and reads files. Any number
//              of threads may do so: none waits while another reads a file, and the other
//              roles never wait.
//   [clock]    moves time on, on one thread at a time.
//   [poll]     reads events, on one thread at a time.
//
// The last two never allocate, lock or call the system, so they suit an audio thread.
#ifndef WEND_ENGINE_H
#define WEND_ENGINE_H

#include <wend/event.h>
#include <wend/font.h>
#include <wend/song.h>

WEND_BEGIN_DECLS

#define WEND_MAX_BARS 1000000
#define WEND_MAX_REPEATS 10000000
#define WEND_MIN_SAMPLE_RATE 8000
#define WEND_MAX_SAMPLE_RATE 192000
#define WEND_MAX_BUSES 32 // that a host may render apart
#define WEND_SCALE_NAME_SIZE 256

typedef struct WendEngine WendEngine;

// [clock] Asked between commands, decisions and generated phrases, so that a host can bound the
// work of a song that it does not trust. False ends the song as `stop` does, at its next decision.
// The notes until then may not be the seed's.
typedef bool (*WendWatchdogFunc)(void *user);

// With no length set, a song plays until `end`, `stop` or the end of its form. With several, the
// first reached ends it. In place of `fallback_bars`, a song with a form plays that once through.
typedef struct WendEngineOptions {
    size_t size;
    uint32_t bars;             // end after this many bars
    uint32_t repeats;          // end after this many passes of the longest clip
    uint32_t fallback_bars;    // end here if neither is set and no script has `end` or `stop`
    uint32_t event_capacity;   // events that may wait for wend_engine_poll(); 0 is 8192
    bool clock_events;         // report WEND_EVENT_CLOCK, for a host that sends MIDI clock
    WendWatchdogFunc watchdog; // or null
    void *user;
    WendStreamMode streams;
} WendEngineOptions;

// Where the performance stood at the end of the last block.
typedef struct WendPosition {
    size_t size;
    double beat;      // on the performance's clock, which runs on through pause, seek and load
    double seconds;   // the same
    double heard_at;  // when that moment is heard, on the host's clock; 0 if it is not known
    double tempo;     // in beats a minute
    double song_beat; // on the song's own clock, which those three move
    int64_t bar;      // of the song, from 1
    uint64_t dropped_events; // lost because they were not polled in time; never a note's off
    bool paused;
    bool finished; // the song has ended and the synth, if there is one, has rung out

    bool auto_taps; // from `auto on`
    int32_t streak;
    int64_t score;
    int32_t level;

    int32_t place;  // the walker's, or -1 between two slots or in a song without paths
    int32_t path;   // that it is on or last left, or -1
    int32_t offset; // in slots from that path's `from`

    uint32_t deck;         // how many songs were loaded or restored before the one that is playing
    int32_t section;       // an index into that song's sections, or -1 if it has none
    int32_t mix_bars_left; // this bar included; 0 if the song has no `mix`
    int32_t solo;          // the first track that is soloed, or -1
    double volume;         // from `volume all`

    WendMeter meter;
    char scale[WEND_SCALE_NAME_SIZE]; // with its root, such as "D dorian"

    int32_t next_section;     // one that is on its way, or -1
    double next_section_beat; // when it begins, on the clock of `song_beat`
    int32_t goal_place;       // where the walker is heading: a place, or else a path; or -1
    int32_t goal_path;

    bool reached_fallback; // the song would have gone on, but `fallback_bars` ended it

    WendChord chord; // as the last chord event gave it

    double end_beat; // the `beat` at which it is expected to end, or -1
} WendPosition;

// How a track or cue stood at the end of the last block.
typedef struct WendTrackState {
    size_t size;
    int32_t clip;  // an index into its clips, or -1 while it is out or has drawn silence
    bool muted;    // by `mute`
    double volume; // where its own is heading, 0..1

    int32_t fading_clip;      // one that has left but is still heard as it fades out, or -1
    bool drew_silence;        // it would play, but its `silence` was drawn
    bool volume_commanded;    // `volume` has replaced the song's, even one that follows a param
    const char *volume_param; // the name that the song has its volume follow, or null
    double next_start;        // of a cue that is on its way, on the clock of `song_beat`; or -1
    bool soloed;              // it is among the tracks of `solo`
} WendTrackState;

// How a param stood at the end of the last block.
typedef struct WendParamState {
    size_t size;
    double value;     // as wend_engine_get() gives it
    double clears_at; // the `beat` at which a hold or a pulse lets a flag turn false, or -1
} WendParamState;

// A trim that a command has set.
typedef struct WendTrimState {
    size_t size;
    WendTrimKind kind;
    const char *name; // it lasts as long as the engine
    double level;     // where it is heading, 0..1
} WendTrimState;

// What a command's argument is, for a host that completes commands or maps controls to them.
typedef enum WendArgumentKind {
    WEND_ARGUMENT_PARAM = 0, // this and the next five are names from the song's WendSongInfo
    WEND_ARGUMENT_FLAG = 1,  // a param that is a flag
    WEND_ARGUMENT_TRACK = 2, // or a cue
    WEND_ARGUMENT_CUE = 3,
    WEND_ARGUMENT_PLACE = 4, // or a path
    WEND_ARGUMENT_PATH = 5,
    WEND_ARGUMENT_LANE = 6,  // a number from 0
    WEND_ARGUMENT_VALUE = 7, // for the param before it
    WEND_ARGUMENT_NUMBER = 8,
    WEND_ARGUMENT_SWITCH = 9, // on or off
    WEND_ARGUMENT_DIRECTION = 10,
    WEND_ARGUMENT_TIME = 11,     // or the name of a section
    WEND_ARGUMENT_DURATION = 12, // this and the next three may be several words
    WEND_ARGUMENT_SCALE = 13,
    WEND_ARGUMENT_STEPS = 14,
    WEND_ARGUMENT_FILE = 15,
    WEND_ARGUMENT_CHORD = 16,   // a symbol, a numeral or a step
    WEND_ARGUMENT_COMMAND = 17, // another whole command
    WEND_ARGUMENT_BUS = 18,     // or a track or cue
} WendArgumentKind;

typedef struct WendArgument {
    WendArgumentKind kind;
    bool required;
    bool repeats;        // there may be several
    const char *keyword; // that comes before it, such as "over"; or null
    const char *word;    // that may stand in its place, such as "all"; or null
} WendArgument;

// The first word of a command.
typedef struct WendVerb {
    const char *name;
    const char *usage;                    // such as "tempo BPM [over DURATION]"
    const char *help;                     // a few words
    const WendArgument *const *arguments; // in order, and then null
} WendVerb;

// The verbs, from 0, and null past the last. Any thread; the result is static.
WEND_API const WendVerb *wend_verb(size_t index);

// Makes an engine at the start of `song`, which it holds. The caller frees `*engine`.
// Any thread. Errors: ARGUMENT, MEMORY.
WEND_API WendStatus wend_engine_new(WendSong *song, const WendEngineOptions *options,
                                    WendEngine **engine, WendDiagnostics *diagnostics);

// Any thread, once no other is using the engine.
WEND_API void wend_engine_free(WendEngine *engine);

// [control] Gives the engine a synth, which holds `font`. Call it before the clock first moves.
// It decodes the song's audio clips, which may take a while unless wend_song_decode() has.
// Errors: ARGUMENT, INPUT (the font or a clip cannot be played), MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_engine_use_synth(WendEngine *engine, WendFont *font, uint32_t sample_rate,
                                          WendDiagnostics *diagnostics);

// [control] Adds a buffer to those of wend_engine_render_buses(), for the bus `name` of whichever
// song is playing. A null name is every bus that has no buffer of its own. A `dry` one has no echo
// or reverb. Call it before wend_engine_use_synth(). Errors: ARGUMENT, MEMORY.
WEND_API WendStatus wend_engine_add_bus(WendEngine *engine, const char *name, bool dry,
                                        WendDiagnostics *diagnostics);

// Has the blocks from the next one on rendered at another rate, as when the device has changed.
// Nothing is interrupted: the synth keeps the rate that it was given, and its sound is resampled.
// Any thread, the audio thread included. Errors: ARGUMENT (the rate).
WEND_API WendStatus wend_engine_set_sample_rate(WendEngine *engine, uint32_t sample_rate);

// [control] Sends commands, one a line, to be applied at the start of the next block.
// If one is refused, none is applied. Errors: INPUT, FULL, MEMORY.
WEND_API WendStatus wend_engine_send(WendEngine *engine, const char *commands,
                                     WendDiagnostics *diagnostics);

// [control] The same, for a player's input that happened at `happened_at`, in seconds on the clock
// of `heard_at` below. A tap is then graded against what was being heard at that moment.
// Errors: the same.
WEND_API WendStatus wend_engine_send_stamped(WendEngine *engine, const char *commands,
                                             double happened_at, WendDiagnostics *diagnostics);

// [control] Schedules `length` bytes of script: one command a line, behind its time. A time that
// has passed is now. `name`, which may be null, stands for the file in diagnostics.
// If one line is refused, none is scheduled. Errors: INPUT, FULL, MEMORY.
WEND_API WendStatus wend_engine_schedule(WendEngine *engine, const char *script, size_t length,
                                         const char *name, WendDiagnostics *diagnostics);

// [control] The same, from a file. Errors: also FILE.
WEND_API WendStatus wend_engine_schedule_file(WendEngine *engine, const char *path,
                                              WendDiagnostics *diagnostics);

// Decodes the song's recordings for engines at `sample_rate`, and keeps them as long as the song.
// `progress` may be null. After a failure nothing is kept. Any thread but an audio thread.
// Errors: ARGUMENT, INPUT, CANCELLED, MEMORY, UNSUPPORTED.
WEND_API WendStatus wend_song_decode(WendSong *song, uint32_t sample_rate,
                                     WendProgressFunc progress, void *user,
                                     WendDiagnostics *diagnostics);

// [control] Sends `load` for a song that is already loaded, which the engine then holds. `when` is
// the rest of that command, such as "now over 2s"; null is the next bar line. After
// wend_song_decode() it reads no recording. Errors: ARGUMENT, INPUT, FULL, MEMORY.
WEND_API WendStatus wend_engine_load(WendEngine *engine, WendSong *song, const char *when,
                                     WendDiagnostics *diagnostics);

// [control] Decodes the next second of each stream. With WEND_STREAMS_BY_HOST, call it many times a
// second: a stream that jumps is silent until the next call.
WEND_API void wend_engine_fill_streams(WendEngine *engine);

// [control] Frees the memory of commands that are done with. Sending does this too.
WEND_API void wend_engine_collect(WendEngine *engine);

// [control] The song that is playing. It lasts until the next call of this function, and until then
// wend_engine_track() and wend_engine_param() describe it, even if `load` has put another in its
// place. So leave all three to one thread.
WEND_API const WendSongInfo *wend_engine_song(WendEngine *engine);

// [control] What a param, or a built-in such as `level`, read at the end of the last block: 0 or 1
// for a flag, an index for a choice or a section. Errors: INPUT (no such name).
WEND_API WendStatus wend_engine_get(WendEngine *engine, const char *name, double *value,
                                    WendDiagnostics *diagnostics);

// [control] Whether a condition, such as a clip's `when`, held then. Errors: INPUT, MEMORY.
WEND_API WendStatus wend_engine_test(WendEngine *engine, const char *condition, bool *holds,
                                     WendDiagnostics *diagnostics);

// [control] Fills as much of `*state` as its `size` says.
// Errors: ARGUMENT (no such track, or a `size` of 0).
WEND_API WendStatus wend_engine_track(WendEngine *engine, int32_t track, WendTrackState *state);

// [control] The same, for one of the song's params.
WEND_API WendStatus wend_engine_param(WendEngine *engine, int32_t param, WendParamState *state);

// Any thread. The same, for the trims, in the order in which they were first set.
// Errors: ARGUMENT (past the last).
WEND_API WendStatus wend_engine_trim(const WendEngine *engine, int32_t trim, WendTrimState *state);

// [control] Writes how the song stands at the end of the last block, as terminated text that the
// caller frees with wend_free(). Commands that are still to be applied are not in it. The clock may
// be running, and is never held up. Errors: MEMORY.
WEND_API WendStatus wend_engine_save(WendEngine *engine, char **save, WendDiagnostics *diagnostics);

// [control] Goes on from `length` bytes of a save at the start of the next block, which reports
// WEND_EVENT_LOAD. A save that is damaged or of another song changes nothing.
// Errors: INPUT, ARGUMENT (the performance has ended), FULL, MEMORY.
WEND_API WendStatus wend_engine_restore(WendEngine *engine, const char *save, size_t length,
                                        WendDiagnostics *diagnostics);

// [control] The same, but it also takes a save from an earlier edit of the song that was loaded
// last. It keeps by name whatever still exists, and adds a warning for each thing that it drops.
// Errors: as above.
WEND_API WendStatus wend_engine_restore_adapted(WendEngine *engine, const char *save, size_t length,
                                                WendDiagnostics *diagnostics);

// The event lasts until it returns. Return false to hear of no more.
typedef bool (*WendEventFunc)(void *user, const WendEvent *event);

// [control] Reports what the song would play from the end of the last block, if no command came and
// it had no length, for at most `seconds`. The events are those of a new engine that has restored a
// save: their times count from 0, and notes that are being held start again there. Errors: MEMORY.
WEND_API WendStatus wend_engine_forecast(WendEngine *engine, double seconds, WendEventFunc each,
                                         void *user, WendDiagnostics *diagnostics);

// [clock] Performs the next `frames` frames into `samples`, as interleaved stereo in -1..1.
// `heard_at` is when the first of them will be heard, in seconds on any steady clock, or 0 if it
// is not known. Without a synth it gives silence and time stands still.
WEND_API void wend_engine_render(WendEngine *engine, float *samples, uint32_t frames,
                                 double heard_at);

// [clock] The same, with a buffer in `buses` for each call of wend_engine_add_bus(), in that order.
// `samples` still gets the whole mix. It, or any of the buffers, may be null.
WEND_API void wend_engine_render_buses(WendEngine *engine, float *samples, float *const *buses,
                                       uint32_t frames, double heard_at);

// [clock] Does what `set` does at the start of the next block, to a param of the song that is
// playing. `value` is as wend_engine_get() gives it, and is rounded to six decimals. Call it as
// often as you like: only a change is reported. Errors: ARGUMENT (no such param or choice, or the
// song has ended), FULL (more than 256 params before one block).
WEND_API WendStatus wend_engine_set_param(WendEngine *engine, int32_t param, double value);

// [clock] Performs the next `seconds` for events alone. With a synth it does nothing: render.
WEND_API void wend_engine_advance(WendEngine *engine, double seconds, double heard_at);

// [poll] The next event, or null. It, its strings and its `song` last until the next poll.
WEND_API const WendEvent *wend_engine_poll(WendEngine *engine);

// [poll] The same, but an event waits in the queue until it is heard. `now` is on the clock of
// `heard_at`, and INFINITY takes them all. While `heard_at` is not known, nothing waits.
WEND_API const WendEvent *wend_engine_poll_heard(WendEngine *engine, double now);

// [poll] The next event that has been neither previewed nor polled, or null. It stays in the queue
// to be polled, and lasts until the next poll. After a preview, polling stops at the last event
// previewed and gives null once, so a loop of previews and then a loop of polls each see every
// event.
WEND_API const WendEvent *wend_engine_preview(WendEngine *engine);

// Any thread. Fills as much of `*position` as its `size` says; if that is 0, up to `volume`.
WEND_API void wend_engine_position(const WendEngine *engine, WendPosition *position);

WEND_END_DECLS

#endif
