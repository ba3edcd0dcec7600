// A performance: a pure function of a song, its seed and timed commands. It knows no frame, device,
// thread or wall clock, and it allocates nothing.
#ifndef WEND_PERFORM_PERFORMER_H
#define WEND_PERFORM_PERFORMER_H

#include "perform/deck.h"

enum {
    MAX_DEFERRED = 256,
    MAX_DIRECT_SETS = 256,
};

// How and when the performance ends.
typedef struct Ending {
    // From the engine's options, or NEVER. A script with an ending of its own cancels the fallback.
    Tick by_bars;
    Tick by_repeats;
    Tick fallback;
    uint32_t fallback_bars;
    int32_t form_place; // at which the fallback was last put off, or NOT_FOUND
    bool reached_fallback;
    Tick bar;      // the length that the bars of those were last counted at
    bool expected; // such a script has been added,
    Moment expected_at;
    bool requested; // `end` waits for this sync point, and then fades out over this long
    Duration sync;
    Duration over;
    Tick faded_at;   // or NEVER
    TrackState *cue; // the song's ending, once it has been scheduled
    bool finished;
    bool may_restart; // by `load` with a sync point: it was `end` that finished it
    bool awaits_load; // such a load is scheduled, so the end has not been reported
} Ending;

// A song that waits for the next bar line, or another sync point.
typedef struct Handover {
    Deck *deck; // or null
    Duration over;
    bool keeps_place;
    bool has_sync; // it then ends a pause too
    Duration sync;
} Handover;

// A command that `next` holds until a sync point.
typedef struct DeferredCommand {
    const Command *command;
    Batch *owner;
} DeferredCommand;

// A `set` that came without text.
typedef struct DirectSet {
    int32_t param;
    double value;
} DirectSet;

typedef struct Performer {
    SharedContext shared;
    CommandSchedule schedule;
    DeferredCommand deferred[MAX_DEFERRED]; // in the order in which they came
    int32_t deferred_count;
    DirectSet sets[MAX_DIRECT_SETS]; // for the horizon
    int32_t set_count;
    Deck *deck;
    Deck *leaving; // or null
    Handover next;
    bool owes_load_event; // for a reload that changed nothing
    Ending ending;
    Tick horizon;  // the first tick that has not been performed
    Tick deck_due; // wend_deck_due() of `deck`, which only a decision changes
    bool begun;

    // For the control thread. Each is replaced before its batch is released.
    _Atomic(LoadedSong *) playing;
    _Atomic(LoadedSong *) newest; // the one that waits, or else the same
} Performer;

// The performer must stay where it is. It takes over the batch's use, and opens with its song.
// False if there is no memory.
bool wend_performer_init(Performer *performer, Batch *opening, EventSink sink, void *user);

// Takes over the batch's use. Commands whose time has passed are applied at the horizon.
// Its loaded songs must have their decks.
void wend_performer_add(Performer *performer, Batch *batch);

// Performs everything earlier than `until`.
void wend_performer_run(Performer *performer, Micros until);

// Sets the playing deck's `saved_position`, and returns the same time on the performance's clock.
Instant wend_performer_mark_position(Performer *performer);

#endif
