// A track's volume and fades, and the gain events that report them.
#ifndef WEND_PERFORM_TRACK_GAIN_H
#define WEND_PERFORM_TRACK_GAIN_H

#include "perform/context.h"

// A track that crossfades plays one clip on each of two sides. Any other uses side 0.
typedef struct TrackSide {
    Fader fader;
    bool jumped; // its level has changed without a ramp, and that has not been reported
} TrackSide;

typedef struct TrackGain {
    const DeckContext *context;
    int32_t track;
    TrackSide sides[2];
    bool commanded; // a `volume` command overrides the clips' volumes
    bool unfaded;   // the ending cue ignores the song's fade-out
    Tick due;       // of the next gain event, on the performance's clock; or NEVER
    // While notes from before a reload sound, the new track emits the old one's events.
    const struct TrackGain *predecessor;
    bool has_successor;
} TrackGain;

// Schedules the events for a change of level that starts now and takes `length` ticks.
void wend_track_gain_changed(TrackGain *gain, Tick length);

// Fades a side in or out. `clip` is the one on that side, or null.
void wend_track_gain_fade(TrackGain *gain, int32_t side, const Clip *clip, bool in, bool at_once);

// Moves a side to its clip's volume, unless a command has set one.
void wend_track_gain_follow_clip(TrackGain *gain, int32_t side, const Clip *clip,
                                 const double *values, Tick length);

// The same, along the present piece of its clip's wave.
void wend_track_gain_follow_wave(TrackGain *gain, int32_t side, Ramp piece);

// Carries out a `volume` command.
void wend_track_gain_set(TrackGain *gain, double volume, Tick length);

// Emits the gain events that are due.
void wend_track_gain_emit(TrackGain *gain);

// Sets the `gain` and `mean_gain` of a note that lasts from now until `end`.
void wend_track_gain_of_note(const TrackGain *gain, Tick end, WendNote *note);

#endif
