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
    MAX_CLIP_INSTANCES = 4, // of a cue, which may be called again before it has ended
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
typedef struct ClipInstance {
    struct TrackState *part;
    int32_t side;
    ClipCursor reel;
    Cueing cueing;
    bool wanted;
    bool live;  // it is wanted, or still fading out
    Tick until; // the straight time at which a cue ends, or NEVER
} ClipInstance;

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

typedef struct ControllerState {
    bool was_sent;
    int32_t sent;
    bool follows; // a param, along this ramp
    Ramp glide;
    Tick next_step;
} ControllerState;

typedef struct TrackState {
    const Track *track;
    int32_t index;
    DeckContext *stage;
    Tick preview; // a chart's part runs this far ahead of the song

    ClipPicker picker;
    bool was_allowed; // as listeners were last told
    bool was_wanted;
    ClipInstance *strands;
    ClipInstance *strands_end;
    ClipInstance *front; // the one that started last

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

    ClipPicker scout; // looks ahead for pickups
    Pass passes[WEND_MAX_PASSES];
    int32_t pass_count;
    Tick pass_due; // in the song's time, or NEVER

    ControllerState dials[MAX_CONTROLLERS];
    Tick dial_due; // on the performance's clock, or NEVER
} TrackState;

// False if there is no memory.
bool wend_track_init(TrackState *part, DeckContext *stage, int32_t index, Arena *arena);

static inline Tick wend_track_now(const TrackState *part)
{
    return part->stage->clock.song_now + part->preview;
}

// Whether its clip is to be played. A chart that is muted is still announced and judged.
static inline bool wend_clip_instance_is_running(const ClipInstance *strand)
{
    return strand->live && (!strand->part->silenced || strand->part->track->info.chart);
}

void wend_track_cue(TrackState *part, Cueing cueing);
void wend_track_silence(TrackState *part, bool silenced);

// Ends its sound. What is under way when it next plays is taken up again.
void wend_track_break_off(TrackState *part);

// The same, but it plays nothing more until it is arranged or started afresh.
void wend_track_stop(TrackState *part);

// For a track: steps its picker, and brings clips in and out to match. A jump does not fade.
void wend_track_arrange(TrackState *part, const double *values, FormChange turn);

// For a cue: plays it once more.
void wend_track_start(TrackState *part, Tick origin, const double *values);

// For a cue: lets go of the playings that have ended. True if any is left.
bool wend_track_retire(TrackState *part);

// When it next needs more than its notes played, on the performance's clock.
Tick wend_track_due(const TrackState *part);

// part_gain.c

// Has a change of level, which takes `length` ticks, reported.
void wend_track_touch_gain(TrackState *part, Tick length);

// Fades a strand in or out, as it is wanted.
void wend_clip_instance_fade(ClipInstance *strand, bool at_once);

// Gives a strand's side the volume of the clip that it has just been given.
void wend_clip_instance_take_volume(ClipInstance *strand, const double *values);

void wend_track_set_volume(TrackState *part, double volume, Tick length);

// Follows a volume's param, and emits the gain events that are due.
void wend_track_report_gains(TrackState *part, const double *values);

// Sets the `gain` and `mean_gain` of a note that lasts from now until `end`.
void wend_track_weigh_note(const TrackState *part, Tick end, WendNote *note);

// part_notes.c

// Gives out its clip's onsets that are due, after playing what is left of any under way.
void wend_clip_instance_run(ClipInstance *strand, const WalkHistory *strides, OnsetFunc play,
                            void *user);

// Plays those of all its strands.
void wend_track_run(TrackState *part, const WalkHistory *strides);

// An OnsetFunc that plays the note on a ClipInstance.
void wend_clip_instance_play(void *user, const Onset *onset);

// When a note of this clip ends, in the song's time.
Tick wend_track_note_end(const TrackState *part, const Clip *clip, const Onset *onset);

// Sounds a note from now for `length`, and returns its id.
uint32_t wend_track_sound(TrackState *part, const Clip *clip, int32_t side, const Onset *onset,
                          Tick length);

// part_audio.c

// Starts and ends passes. `conductor` tells what is coming, for the pickups that lead into it;
// it is null if nothing is.
void wend_track_run_audio(TrackState *part, const Conductor *conductor);
void wend_track_end_passes(TrackState *part);

// part_controls.c

void wend_track_run_controls(TrackState *part, const double *values, const WalkHistory *strides);

// Puts back the controllers that would leave a synth droning or out of tune.
void wend_track_rest_controls(TrackState *part);

#endif
