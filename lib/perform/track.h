// A track or cue as it is being played. It brings its clips in and out, and runs their levels and
// audio.
#ifndef WEND_PERFORM_TRACK_H
#define WEND_PERFORM_TRACK_H

#include "perform/active_notes.h"
#include "perform/audio_passes.h"
#include "perform/controllers.h"
#include "perform/harmony.h"
#include "perform/track_gain.h"
#include "perform/walk_history.h"

enum {
    MAX_CLIP_INSTANCES = 4, // of a cue, which may start again before it has ended
    KNOWN_PITCHES = 16,
};

// What a step came to when it was last played. Working that out is a tenth of the cost of a note.
typedef struct KnownPitch {
    uint64_t harmony_version; // of the context at the time, which is never 0
    int32_t step;
    int32_t octave;
    int32_t key;
    double hz;
    char name[WEND_NOTE_NAME_SIZE];
} KnownPitch;

// Where a clip's cursor must seek to before it next plays. Each goes further back than the last.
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

typedef struct TrackState {
    const Track *spec;
    int32_t index;
    DeckContext *context;
    Tick preview;       // a chart's track runs this far ahead of the song
    Tick pauses_before; // the song's time in pauses, when a cue last started from silence

    ClipPicker picker;
    ClipPicker lookahead; // a scratch copy of the picker
    bool was_allowed;     // as last reported
    bool was_wanted;
    bool starts_afresh; // after a reload, it comes in as if by a seek
    Lineages lineages;
    ClipInstance *instances;
    ClipInstance *instances_end;
    ClipInstance *front; // the one that started last

    // From commands.
    const Command *steps_command; // or null
    Batch *steps_owner;
    bool has_octave;
    int32_t octave;
    int32_t transpose;
    bool muted;
    bool soloed;
    bool silenced; // by `mute`, or by another's `solo`

    bool records;                   // so its own steps are silent
    uint32_t thru_notes[KEY_COUNT]; // the id of the note that each key has started, or 0

    Tick note_due; // in its own time, or NEVER
    ActiveNotes active;
    TrackGain gain;
    AudioPasses passes;
    Controllers controllers;
    VoicingCache voicing;
    KnownPitch known_pitches[KNOWN_PITCHES]; // of steps with no sharp or bend, by their remainder
} TrackState;

// False if there is no memory.
bool wend_track_init(TrackState *track, DeckContext *context, int32_t index, Arena *arena);

// How far its own time is ahead of the song's. A cue that plays through a pause gains on the song.
static inline Tick wend_track_lead(const TrackState *track)
{
    const WendTrackInfo *info = &track->spec->info;
    return info->plays_in_pause && info->cue
               ? track->context->clock.in_pauses.tick - track->pauses_before
               : track->preview;
}

static inline Tick wend_track_now(const TrackState *track)
{
    return track->context->clock.song_now + wend_track_lead(track);
}

static inline bool wend_track_is_paused(const TrackState *track)
{
    return track->context->clock.paused && !track->spec->info.plays_in_pause;
}

// Whether its clip is to be played. A chart that is muted is still announced and judged.
static inline bool wend_clip_instance_is_running(const ClipInstance *instance)
{
    return instance->live && (!instance->track->silenced || instance->track->spec->info.chart);
}

void wend_track_request_seek(TrackState *track, PendingSeek seek);
void wend_track_silence(TrackState *track, bool silenced);

// Ends its sound. Notes that are still held when it next plays are struck again.
void wend_track_interrupt(TrackState *track);

// The same, but it plays nothing more until it is arranged or started afresh.
void wend_track_stop(TrackState *track);

// For a track: steps its picker, and brings clips in and out to match. A jump does not fade.
void wend_track_arrange(TrackState *track, const double *values, FormChange change);

// For a track: works out when its clip will next stop, so that no note from beyond then is played
// early. The song stops at `end`, which may be NEVER. `values` are left as they were.
void wend_track_expect_exit(TrackState *track, double *values, const Conductor *conductor,
                            Tick end);

// Ends the locks of the notes that have ended.
static inline void wend_track_unlock(TrackState *track)
{
    if (track->controllers.lock_count) {
        wend_controllers_unlock(&track->controllers,
                                track->active.count ? track->context->clock.now : NEVER);
    }
}

// For a cue: the straight time of its own at which a start at the song's `origin` falls.
Tick wend_track_prepare_start(TrackState *track, Tick origin);

// For a cue: plays one of its clips once more, from such a time.
void wend_track_start(TrackState *track, const Clip *clip, Tick origin, const double *values);

// For a cue: retires the instances that have ended. True if any is left.
bool wend_track_retire(TrackState *track);

// When it next needs more than its notes played, on the performance's clock.
Tick wend_track_due(const TrackState *track);

// Applies a `steps` command, which it keeps.
void wend_track_set_steps(TrackState *track, const Command *command);

// Starts and ends audio passes. `conductor` gives the coming section and mix, for the pickups that
// lead into them; it is null if the song is ending.
void wend_track_run_audio(TrackState *track, const Conductor *conductor);

// Emits the gain and controller events that are due.
void wend_track_run_levels(TrackState *track, const double *values, int64_t walked_slots);

#endif
