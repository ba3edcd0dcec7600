// Commands, parsed and with their names resolved, ready for a thread that cannot do either.
#ifndef WEND_COMMAND_COMMAND_H
#define WEND_COMMAND_COMMAND_H

#include "song/song.h"

#define MAX_TAP_AGE (10 * SECOND)

// As a command's target: `volume all` and `solo off`.
#define EVERY_TRACK (-1)

// As a tap's target: it is for the grid.
#define NO_LANE (-1)

typedef enum Verb {
    VERB_SET,
    VERB_PULSE,
    VERB_CUE,
    VERB_GO,
    VERB_TURN,
    VERB_AT,
    VERB_MOVE,
    VERB_TAP,
    VERB_RELEASE,
    VERB_AUTO,
    VERB_SCALE,
    VERB_TEMPO,
    VERB_OCTAVE,
    VERB_DIRECTION,
    VERB_STEPS,
    VERB_MUTE,
    VERB_UNMUTE,
    VERB_SOLO,
    VERB_VOLUME,
    VERB_PAUSE,
    VERB_RESUME,
    VERB_SEEK,
    VERB_LOAD,
    VERB_RELOAD,
    VERB_END,
    VERB_STOP,
    VERB_COUNT,
    VERB_RESTORE = VERB_COUNT, // it comes from a save, not from text
} Verb;

typedef struct Steps {
    const Pattern *pattern;
    const Lanes *lanes; // on a chart
} Steps;

// A song and all that playing it needs, made ready on the control thread.
typedef struct LoadedSong {
    WendSong *song;             // held
    struct Batch *batch;        // that it lives in
    Survey survey;              // for the control thread, to plan routes over its map
    bool may_have_jumped;       // `at` has been used, so the walker could be on any island
    struct Deck *deck;          // the performer's
    struct SongMixer *ensemble; // the mixer's, held; null without a synth
    atomic_bool applied;        // the performer has had its command
    struct LoadedSong *next;
} LoadedSong;

typedef struct Command {
    Verb verb;
    const WendSong *song; // that its names were resolved in
    int32_t target;       // a track, cue, param, path or lane
    Moment at;
    const char *text;               // as a recording writes it
    const struct Command *original; // itself, in its batch: copies are made to rebind it
    Duration duration;              // after `over` or `ago`
    union {
        double number;
        bool on;
        Direction direction;
        Moment destination;
        Duration sync;
        const WendScale *scale;
        const Steps *steps;
        const Route *route;
        LoadedSong *loading;
    };
} Command;

// Makes a command name the same things in another song. False if they are not there.
bool wend_command_rebind(Command *command, const WendSong *song);

// Commands in the order of their times. Equal times keep the order of the text.
typedef struct CommandQueue {
    const Command **next;
    const Command **end;
} CommandQueue;

// The commands of one script or one send, and everything that they point to.
// The control thread makes it and, once it has no users, frees it.
typedef struct Batch {
    Arena arena;
    // Which of a time in beats and one in seconds comes first depends on the tempo by then.
    CommandQueue by_ticks;
    CommandQueue by_micros;
    WendSong *songs[2];   // held, for the commands before its first load
    LoadedSong *loadings; // the last in the text first
    bool has_ending;
    Moment ending; // the time of a line with `end` or `stop`

    double happened_at; // on the host's clock, or 0
    bool stamped;
    Micros stamp; // the same on the performance's clock

    // One for the commands still to come, and one for each scale, melody, route or song in use.
    atomic_int users;
    uint64_t events_until;      // events before this place in the engine's ring point into it
    struct Batch *next_pending; // the performer's list
    struct Batch *next_alive;   // the control thread's list
} Batch;

#endif
