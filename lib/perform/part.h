// A track as it is being played. part.c decides whether it is heard, with which clip and how
// loudly; part_notes.c turns that clip's onsets into notes.
#ifndef WEND_PERFORM_PART_H
#define WEND_PERFORM_PART_H

#include "perform/fader.h"
#include "perform/picker.h"
#include "perform/reel.h"
#include "perform/strides.h"
#include "perform/voices.h"

// What the reel must do before it next plays. Each asks more than the one before.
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
    Tick preview; // a chart's part runs this far ahead of the song

    Picker picker;
    Reel reel;
    Cueing cueing;
    Batch *steps_owner; // of the pattern that a `steps` command gave it
    bool has_octave;    // from a command
    int32_t octave;

    Tick sync;
    bool allowed; // the track's own condition held when it was last read
    bool wanted;  // and so did a clip's
    bool playing; // it is wanted, or still fading out
    bool muted;
    bool silenced; // by `mute`, or by another's `solo`

    Fader fader;
    bool volume_commanded;
    GainReport gain;
    Voices voices;
} Part;

// False if there is no memory.
bool wend_part_init(Part *part, Stage *stage, const Fader *master, int32_t index, Arena *arena);

static inline Tick wend_part_now(const Part *part)
{
    return part->stage->clock.song_now + part->preview;
}

// Whether its clip's notes are wanted. A chart that is muted is still announced and judged.
static inline bool wend_part_is_running(const Part *part)
{
    return part->playing && !part->picker.silent && (!part->silenced || part->track->info.chart);
}

static inline bool wend_part_is_walking(const Part *part)
{
    return wend_part_is_running(part) && part->reel.clip->source == SOURCE_WALK;
}

void wend_part_cue(Part *part, Cueing cueing);
void wend_part_silence(Part *part, bool silenced);

// Has a change of level, which takes `length` ticks, reported.
void wend_part_touch_gain(Part *part, Tick length);

// Reads its conditions if this is a sync point, and draws a clip if it needs one. At a fresh start
// it does both, and does not fade.
void wend_part_arrange(Part *part, const double *values, bool fresh_start);

// When it next has something to do, on the performance's clock.
Tick wend_part_due(const Part *part, const double *values);

// Gives out its clip's onsets that are due, after playing what is left of any under way.
void wend_part_run(Part *part, const Strides *strides, OnsetFunc play, void *user);

// An OnsetFunc that plays the note on the part.
void wend_part_play(void *part, const Onset *onset);

// When a note of this clip ends, in the song's time.
Tick wend_part_note_end(const Part *part, const Clip *clip, const Onset *onset);

// Sounds a note from now for `length`, and returns its id.
uint32_t wend_part_sound(Part *part, const Clip *clip, const Onset *onset, Tick length);

#endif
