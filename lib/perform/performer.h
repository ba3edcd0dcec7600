// A performance: a pure function of a song, its seed and timed commands. It knows no frame, device,
// thread or wall clock, and once made it allocates nothing.
#ifndef WEND_PERFORM_PERFORMER_H
#define WEND_PERFORM_PERFORMER_H

#include "perform/agenda.h"
#include "perform/chart.h"
#include "perform/params.h"
#include "perform/part.h"
#include "perform/strides.h"

// How and when the performance ends.
typedef struct Ending {
    Tick limit;    // from the engine's options, or NEVER
    Tick fallback; // the same, but a script with an ending of its own lifts it
    bool expected; // such a script has been added,
    Moment expected_at;
    bool called; // `end` waits for this sync point, and then fades out over this long
    Tick sync;
    Duration over;
    Tick faded_at; // or NEVER
    bool finished;
} Ending;

typedef struct Performer {
    Stage stage;
    Agenda agenda;
    Params params;
    Judge judge;
    Chart chart;
    Walker walker;
    Strides strides;
    Fader master;
    Part *parts;
    int32_t part_count;
    int32_t solo;
    Batch *scale_owner;
    Batch *route_owner;
    Ending ending;

    Tick horizon; // the first tick that has not been performed
    bool begun;
    bool fresh_start; // the song is at its start, or has jumped
    Tempo announced_tempo;
    bool scale_announced;
} Performer;

// The performer must stay where it is. False if there is no memory.
bool wend_performer_init(Performer *performer, const WendSong *song, Arena *arena, EventSink sink,
                         void *user);

// Takes over the batch's use. Commands whose time has passed are applied at the horizon.
void wend_performer_add(Performer *performer, Batch *batch);

// Performs everything earlier than `until`.
void wend_performer_run(Performer *performer, Micros until);

// The tick at which it is likely to end, or NEVER.
Tick wend_performer_expected_end(const Performer *performer);

// For apply.c, which carries out the commands.

void wend_performer_apply(Performer *performer, const Command *command, Batch *batch);

// Moves the walker over a slot that belongs at the straight time `start`.
void wend_performer_walk(Performer *performer, Tick start);

// Follows up the judge's verdict: a grid point or NO_HIT.
void wend_performer_reward(Performer *performer, Tick point);

void wend_performer_release_all(Performer *performer);

// Ends the performance now. `command` is what a recording needs to end it here too, or null.
void wend_performer_finish(Performer *performer, bool ring_out, const char *command);

#endif
