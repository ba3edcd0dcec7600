// Steps through the notes of one clip, written or generated, in order of time.
#ifndef WEND_PERFORM_CLIP_CURSOR_H
#define WEND_PERFORM_CLIP_CURSOR_H

#include "command/command.h"
#include "compose/phrase_generator.h"
#include "perform/feel.h"
#include "perform/pattern_cursor.h"
#include "perform/tune_cursor.h"

// With `mutate`, `leap` or `like`, a phrase grows out of all those before it. A track's lineages
// are kept just behind the song's time, even while it is silent, so that a clip can enter at little
// cost.
typedef struct Lineages {
    const WendSong *song;
    const Track *track;
    PhraseGenerator *generators; // one for each clip and meter
    Tick now;
    // A change to a longer meter with `restart: false` keeps the count of bars, and so leads to
    // later phrases than the song's time does. These follow that count. Null if there is one meter.
    PhraseGenerator *by_bars;
    const Grid *grid;
} Lineages;

typedef struct ClipCursor {
    const WendSong *song;
    const Track *track;
    const Grid *grid;
    Watchdog *watchdog;
    const Clip *clip;   // or null
    const Meter *meter; // that its bars are counted in
    Tick origin;
    Tick due; // of the next note; after any change, seek before reading it

    // If its feel moves notes, they may come out of order. Each line then stays at the first note
    // that may be unplayed, and those after it are looked through.
    Feel feel;
    Tick played_until;

    // Set by commands, in place of the clips' own.
    const Steps *steps; // or null
    bool has_direction;
    Direction direction;

    PatternCursor *lines;
    int32_t line_count;

    Lineages *lineages;
    PhraseGenerator *generators; // one for each clip and meter, so that each keeps its place
    PhraseGenerator *generator;  // the one in use, or null
    int64_t round;               // how many times a phrase has been played since the origin
    uint32_t note;

    TuneCursor *tune; // if the track has tunes
    bool plays_tune;
} ClipCursor;

// False if there is no memory.
bool wend_lineages_init(Lineages *lineages, const WendSong *song, const Track *track, Arena *arena);

// Moves them towards `now`, by no more phrases than last a little longer than `span`.
void wend_lineages_advance(Lineages *lineages, Tick now, Tick span, Watchdog *watchdog);

// False if there is no memory.
bool wend_clip_cursor_init(ClipCursor *cursor, Lineages *lineages, DeckContext *context,
                           Arena *arena);

// Loads a clip, with any steps and direction that commands have set.
void wend_clip_cursor_load(ClipCursor *cursor, const Clip *clip, Tick origin);

// The same, in another meter than the present one: a cue keeps the one that it began in.
void wend_clip_cursor_load_in(ClipCursor *cursor, const Meter *meter, const Clip *clip,
                              Tick origin);

// The new steps come in where they would have been, so that they keep their place in the bar.
void wend_clip_cursor_set_steps(ClipCursor *cursor, const Steps *steps);
void wend_clip_cursor_set_direction(ClipCursor *cursor, Direction direction, Tick now);

// Goes to the first note heard at or after `now` or, with `with_held`, to an earlier one that
// could still be sounding then.
void wend_clip_cursor_seek(ClipCursor *cursor, Tick now, bool with_held);

// Passes the notes that are due by `now` to `play`.
void wend_clip_cursor_play(ClipCursor *cursor, Tick now, OnsetFunc play, void *user);

#endif
