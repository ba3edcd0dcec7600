// A track or cue as it is being played. part.c decides which of its clips are heard; the files
// beside it give them their gains, notes, audio passes and controllers.
#ifndef WEND_PERFORM_TRACK_H
#define WEND_PERFORM_TRACK_H

#include "perform/clip_cursor.h"
#include "perform/clip_picker.h"
#include "perform/conductor.h"
#include "perform/voices.h"
#include "perform/walk_history.h"

enum {
    MAX_STRANDS = 4, // of a cue, which may be called again before it has ended
};

// How long a volume or a controller takes to follow its param.
#define GLIDE ((Duration){IN_MICROS, 120000})

// What a reel must do before it next plays. Each asks more than the one before.
typedef enum Cueing {
    CUED,
    FROM_NEXT_NOTE,
    FROM_NOTES_UNDER_WAY,
    FROM_ITS_START,
} Cueing;

// One playing of a clip. A track that crossfades has two, one on each side.
typedef struct Strand {
    struct Part *part;
    int32_t side;
    Reel reel;
    Cueing cueing;
    bool wanted;
    bool live;  // it is wanted, or still fading out
    Tick until; // the straight time at which a cue ends, or NEVER
} Strand;

typedef struct TrackSide {
    Fader fader;
    bool jumped; // its level has changed at once, of which listeners have not been told
} TrackSide;

// A pass of an audio clip, which is known by its clip and the straight time of its first bar line.
typedef struct Pass {
    const Clip *clip;
    Tick start;
    int32_t side;
    uint32_t id;
} Pass;

typedef struct Dial {
    bool was_sent;
    int32_t sent;
    bool follows; // a param, along this ramp
    Ramp glide;
    Tick next_step;
} Dial;

typedef struct Part {
    const Track *track;
    int32_t index;
    Stage *stage;
    Tick preview; // a chart's part runs this far ahead of the song

    Picker picker;
    bool was_allowed; // as listeners were last told
    bool was_wanted;
    Strand *strands;
    Strand *strands_end;
    Strand *front; // the one that started last

    // From commands.
    const Command *steps_command; // or null
    Batch *steps_owner;
    bool has_octave;
    int32_t octave;
    bool muted;
    bool silenced; // by `mute`, or by another's `solo`
    bool volume_commanded;
    bool unfaded; // it is the ending, over which the rest fade out

    TrackSide sides[2];
    Tick gain_due; // when listeners next need telling, or NEVER
    Tick note_due; // in the song's time, or NEVER
    Voices voices;

    Picker scout; // looks ahead for pickups
    Pass passes[WEND_MAX_PASSES];
    int32_t pass_count;
    Tick pass_due; // in the song's time, or NEVER

    Dial dials[MAX_CONTROLLERS];
    Tick dial_due; // on the performance's clock, or NEVER
} Part;

// False if there is no memory.
bool wend_part_init(Part *part, Stage *stage, int32_t index, Arena *arena);

static inline Tick wend_part_now(const Part *part)
{
    return part->stage->clock.song_now + part->preview;
}

// Whether its clip is to be played. A chart that is muted is still announced and judged.
static inline bool wend_strand_is_running(const Strand *strand)
{
    return strand->live && (!strand->part->silenced || strand->part->track->info.chart);
}

void wend_part_cue(Part *part, Cueing cueing);
void wend_part_silence(Part *part, bool silenced);

// Ends its sound. What is under way when it next plays is taken up again.
void wend_part_break_off(Part *part);

// The same, but it plays nothing more until it is arranged or started afresh.
void wend_part_stop(Part *part);

// For a track: steps its picker, and brings clips in and out to match. A jump does not fade.
void wend_part_arrange(Part *part, const double *values, Turn turn);

// For a cue: plays it once more.
void wend_part_start(Part *part, Tick origin, const double *values);

// For a cue: lets go of the playings that have ended. True if any is left.
bool wend_part_retire(Part *part);

// When it next needs more than its notes played, on the performance's clock.
Tick wend_part_due(const Part *part);

// part_gain.c

// Has a change of level, which takes `length` ticks, reported.
void wend_part_touch_gain(Part *part, Tick length);

// Fades a strand in or out, as it is wanted.
void wend_strand_fade(Strand *strand, bool at_once);

// Gives a strand's side the volume of the clip that it has just been given.
void wend_strand_take_volume(Strand *strand, const double *values);

void wend_part_set_volume(Part *part, double volume, Tick length);

// Follows a volume's param, and emits the gain events that are due.
void wend_part_report_gains(Part *part, const double *values);

// Sets the `gain` and `mean_gain` of a note that lasts from now until `end`.
void wend_part_weigh_note(const Part *part, Tick end, WendNote *note);

// part_notes.c

// Gives out its clip's onsets that are due, after playing what is left of any under way.
void wend_strand_run(Strand *strand, const Strides *strides, OnsetFunc play, void *user);

// Plays those of all its strands.
void wend_part_run(Part *part, const Strides *strides);

// An OnsetFunc that plays the note on a Strand.
void wend_strand_play(void *user, const Onset *onset);

// When a note of this clip ends, in the song's time.
Tick wend_part_note_end(const Part *part, const Clip *clip, const Onset *onset);

// Sounds a note from now for `length`, and returns its id.
uint32_t wend_part_sound(Part *part, const Clip *clip, int32_t side, const Onset *onset,
                         Tick length);

// part_audio.c

// Starts and ends passes. `conductor` tells what is coming, for the pickups that lead into it;
// it is null if nothing is.
void wend_part_run_audio(Part *part, const Conductor *conductor);
void wend_part_end_passes(Part *part);

// part_controls.c

void wend_part_run_controls(Part *part, const double *values, const Strides *strides);

// Puts back the controllers that would leave a synth droning or out of tune.
void wend_part_rest_controls(Part *part);

#endif
