// A track as it is being played: whether it is heard, how loudly, and its notes.
#ifndef WEND_PERFORM_PART_H
#define WEND_PERFORM_PART_H

#include "perform/fader.h"
#include "perform/line.h"
#include "perform/strides.h"
#include "perform/voices.h"

// What the lines must do before they next play. Each asks more than the one before.
typedef enum Cueing {
    CUED,
    FROM_NEXT_NOTE,
    FROM_NOTES_UNDER_WAY,
} Cueing;

typedef struct Part {
    const Track *track;
    int32_t index;
    Stage *stage;
    const Fader *master;

    Line *lines;
    int32_t octave;
    Batch *steps_owner; // of the pattern that a `steps` command gave it
    Cueing cueing;
    Tick note_due; // in the song's time

    Tick sync;
    bool wanted;  // its condition held when it was last read
    bool playing; // it is wanted, or still fading out
    bool muted;
    bool silenced; // by `mute`, or by another's `solo`

    Fader fader;
    GainReport gain;
    Voices voices;
} Part;

// False if there is no memory.
bool wend_part_init(Part *part, Stage *stage, const Fader *master, int32_t index, Arena *arena);

static inline bool wend_part_is_heard(const Part *part)
{
    return part->playing && !part->silenced;
}

void wend_part_cue(Part *part, Cueing cueing);
void wend_part_silence(Part *part, bool silenced);

// Has a change of level, which takes `length` ticks, reported.
void wend_part_touch_gain(Part *part, Tick length);

// Reads its condition if this is a sync point. At a fresh start it always does, and does not fade.
void wend_part_arrange(Part *part, const double *values, bool fresh_start);

// Plays what is left of the notes that would have been sounding had it played all along.
void wend_part_play_remnants(Part *part, const Strides *strides);

// Plays the notes of its lines that are due.
void wend_part_play_lines(Part *part);

// Plays one note, or what is left of it if it is under way.
void wend_part_play(Part *part, const Onset *onset);

// When it next has something to do, on the performance's clock.
Tick wend_part_due(const Part *part, const double *values);

#endif
