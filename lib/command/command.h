// A command that has been parsed and has its names resolved, so the clock thread need do neither.
#ifndef WEND_COMMAND_COMMAND_H
#define WEND_COMMAND_COMMAND_H

#include "song/song.h"

#include <wend/event.h>

#define MAX_TAP_AGE (10 * SECOND)

#define MAX_TRANSPOSE 128 // in steps, either way

// As a command's target: `volume all` and `solo off`.
#define EVERY_TRACK (-1)

// As a tap's target: it is for the grid.
#define NO_LANE (-1)

// As the target of `key`.
#define EVERY_KEY (-1)

typedef struct Batch Batch;
typedef struct LoadedSong LoadedSong;
typedef struct StepRecording StepRecording;

typedef enum Verb {
#define DECK_VERB(id, ...) VERB_##id,
#define TRANSPORT_VERB(id, ...) VERB_##id,
#include "command/verbs.def"
    VERB_COUNT,
    VERB_RESTORE = VERB_COUNT, // it comes from a save, not from text
} Verb;

// The decks that a verb is applied to, while a loaded song waits for its bar line or two cross.
typedef enum VerbDecks {
    PLAYING_ONLY,        // it happens at a moment, as a tap does
    PLAYING_OR_WAITING,  // the waiting song takes it only if the playing one lacks what it names
    PLAYING_AND_WAITING, // it sets something, which the waiting song must start with too
    EVERY_DECK,          // also the song that is fading out
} VerbDecks;

typedef struct Steps {
    const Pattern *pattern;
    const ChartLanes *lanes; // on a chart
} Steps;

typedef struct TrimTarget {
    WendTrimKind kind;
    const char *name;
    double level;
} TrimTarget;

typedef enum SoloChange {
    SOLO_ONLY,
    SOLO_ADD,
    SOLO_REMOVE,
} SoloChange;

typedef struct Command {
    Verb verb;
    int32_t target;       // the track, cue, param, path or lane that its first argument names
    const WendSong *song; // that its names were resolved in
    Batch *batch;         // that holds it and all that it points to
    Moment at;
    const char *text;                  // as a recording writes it
    const char *files;                 // those that it read, as in WendCommand
    const struct Command *alternative; // its text, read for an earlier song; or null
    const struct Command *original;    // itself, in its batch: copies are made to rebind it
    Duration duration;                 // after `over` or `ago`, or of `record`
    Duration next;                     // it waits for the next sync point of this; or 0
    const Duration *load_sync;         // that a `load` gives, or null
    Micros age;                        // of a tap or key, set in the copy that is applied
    union {
        double number;
        bool on;
        Direction direction;
        Moment destination;
        Duration sync;
        StepRecording *recording;
        struct {
            Controller controller;
            int32_t value;
        } control;
        const WendScale *scale;
        const ChordSymbol *chord; // null for `off`
        const Steps *steps;
        const Route *route;
        const TrimTarget *trim;
        struct {
            const char *const *names; // of the tracks, and then null; or null
            SoloChange change;
        } solo;
        LoadedSong *loaded;
    };
} Command;

// Whether it says how long ago a player made it.
static inline bool wend_command_has_age(const Command *command)
{
    return command->verb == VERB_TAP || command->verb == VERB_KEY;
}

// Of a command and its alternatives, the one that was read for `song`, or else the command.
const Command *wend_command_for(const Command *command, const WendSong *song);

// Makes a command name the same things in another song. False if they are not there.
bool wend_command_rebind(Command *command, const WendSong *song);

// Whether it is a `load` with a sync point, which starts the music again after `end`.
static inline bool wend_command_restarts(const Command *command)
{
    return command->verb == VERB_LOAD && command->load_sync;
}

#endif
