// A track or cue as it is being played. part.c decides which of its clips are heard; the files
// beside it give them their gains, notes, audio passes and controllers.
#ifndef WEND_PERFORM_TRACK_H
#define WEND_PERFORM_TRACK_H

#include "perform/active_notes.h"
#include "perform/clip_cursor.h"
#include "perform/clip_picker.h"
#include "perform/conductor.h"
#include "perform/walk_history.h"

enum {
    MAX_CLIP_INSTANCES = 4, // of a cue, which may be called again before it has ended
};

// How long a volume or a controller takes to follow its param.
#define GLIDE ((Duration){IN_MICROS, 120000})

// What a reel must do before it next plays. Each asks more than the one before.
typedef enum PendingSeek {
    NO_SEEK,
    SEEK_NEXT_NOTE,
    SEEK_HELD_NOTES,
    SEEK_CLIP_START,
} PendingSeek;

// One playing of a clip. A track that crossfades has two, one on each side.
typedef struct ClipInstance {
    struct TrackState *track;
    int32_t side;
    ClipCursor cursor;
    PendingSeek seek;
    bool wanted;
    bool live;  // it is wanted, or still fading out
    Tick until; // the straight time at which a cue ends, or NEVER
} ClipInstance;

typedef struct TrackSide {
    Fader fader;
    bool jumped; // its level has changed at once, of which listeners have not been told
} TrackSide;

// A pass of an audio clip, which is known by its clip and the straight time of its first bar line.
typedef struct AudioPass {
    const Clip *clip;
    Tick start;
    int32_t side;
    uint32_t id;
} AudioPass;

typedef struct ControllerState {
    bool was_sent;
    int32_t sent;
    bool follows; // a param, along this ramp
    Ramp glide;
    Tick next_step;
} ControllerState;

typedef struct TrackState {
    const Track *spec;
    int32_t index;
    DeckContext *context;
    Tick preview; // a chart's part runs this far ahead of the song

    ClipPicker picker;
    bool was_allowed; // as listeners were last told
    bool was_wanted;
    ClipInstance *instances;
    ClipInstance *instances_end;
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
    ActiveNotes active;

    ClipPicker lookahead; // looks ahead for pickups
    AudioPass passes[WEND_MAX_PASSES];
    int32_t pass_count;
    Tick pass_due; // in the song's time, or NEVER

    ControllerState controllers[MAX_CONTROLLERS];
    Tick controller_due; // on the performance's clock, or NEVER
} TrackState;

// False if there is no memory.
bool wend_track_init(TrackState *track, DeckContext *context, int32_t index, Arena *arena);

static inline Tick wend_track_now(const TrackState *track)
{
    return track->context->clock.song_now + track->preview;
}

// Whether its clip is to be played. A chart that is muted is still announced and judged.
static inline bool wend_clip_instance_is_running(const ClipInstance *instance)
{
    return instance->live && (!instance->track->silenced || instance->track->spec->info.chart);
}

void wend_track_request_seek(TrackState *track, PendingSeek seek);
void wend_track_silence(TrackState *track, bool silenced);

// Ends its sound. What is under way when it next plays is taken up again.
void wend_track_interrupt(TrackState *track);

// The same, but it plays nothing more until it is arranged or started afresh.
void wend_track_stop(TrackState *track);

// For a track: steps its picker, and brings clips in and out to match. A jump does not fade.
void wend_track_arrange(TrackState *track, const double *values, FormChange change);

// For a cue: plays it once more.
void wend_track_start(TrackState *track, Tick origin, const double *values);

// For a cue: lets go of the playings that have ended. True if any is left.
bool wend_track_retire(TrackState *track);

// When it next needs more than its notes played, on the performance's clock.
Tick wend_track_due(const TrackState *track);

// part_gain.c

// Has a change of level, which takes `length` ticks, reported.
void wend_track_gain_changed(TrackState *track, Tick length);

// Fades a strand in or out, as it is wanted.
void wend_clip_instance_fade(ClipInstance *instance, bool at_once);

// Gives a strand's side the volume of the clip that it has just been given.
void wend_clip_instance_take_volume(ClipInstance *instance, const double *values);

void wend_track_set_volume(TrackState *track, double volume, Tick length);

// Follows a volume's param, and emits the gain events that are due.
void wend_track_report_gains(TrackState *track, const double *values);

// Sets the `gain` and `mean_gain` of a note that lasts from now until `end`.
void wend_track_set_note_gain(const TrackState *track, Tick end, WendNote *note);

// part_notes.c

// Gives out its clip's onsets that are due, after playing what is left of any under way.
void wend_clip_instance_run(ClipInstance *instance, const WalkHistory *walk_history, OnsetFunc play,
                            void *user);

// Plays those of all its strands.
void wend_track_run(TrackState *track, const WalkHistory *walk_history);

// An OnsetFunc that plays the note on a ClipInstance.
void wend_clip_instance_play(void *user, const Onset *onset);

// When a note of this clip ends, in the song's time.
Tick wend_track_note_end(const TrackState *track, const Clip *clip, const Onset *onset);

// Sounds a note from now for `length`, and returns its id.
uint32_t wend_track_start_note(TrackState *track, const Clip *clip, int32_t side,
                               const Onset *onset, Tick length);

// part_audio.c

// Starts and ends passes. `conductor` tells what is coming, for the pickups that lead into it;
// it is null if nothing is.
void wend_track_run_audio(TrackState *track, const Conductor *conductor);
void wend_track_end_passes(TrackState *track);

// part_controls.c

void wend_track_run_controls(TrackState *track, const double *values,
                             const WalkHistory *walk_history);

// Puts back the controllers that would leave a synth droning or out of tune.
void wend_track_reset_controls(TrackState *track);

#endif
