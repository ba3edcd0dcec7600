// Carries out `record`: quantises the keys that are played, and makes them a track's steps.
#ifndef WEND_PERFORM_RECORDER_H
#define WEND_PERFORM_RECORDER_H

#include "command/step_recording.h"
#include "perform/track.h"

// A key that is down. Its length is set when it is released.
typedef struct RecordedKey {
    RecordedChord *cell; // or null
    Tick start;          // straight
} RecordedKey;

// All zeros is idle.
typedef struct Recorder {
    TrackState *track; // from the command until the end; or null
    Command command;
    Batch *owner;
    Tick start; // in the song's time
    Tick rate;
    RecordedLayout layout;
    RecordedKey keys[KEY_COUNT];
} Recorder;

// Waits for the next bar line. Any recording that is under way is dropped.
void wend_recorder_arm(Recorder *recorder, TrackState *track, const Command *command);

// Drops a recording that is under way, with a warning.
void wend_recorder_cancel(Recorder *recorder);

// Goes on with a recording among the `tracks` of a reloaded song, if its track suits it.
void wend_recorder_inherit(Recorder *recorder, Recorder *old, TrackState *tracks);

// `age` is how long ago the player heard what the key was played to.
void wend_recorder_press(Recorder *recorder, int32_t key, uint8_t velocity, Micros age);
void wend_recorder_release(Recorder *recorder, int32_t key, Micros age);

// Begins or ends the recording, if it is time.
void wend_recorder_step(Recorder *recorder);

// When that is next, on the performance's clock; or NEVER.
Tick wend_recorder_due(const Recorder *recorder);

#endif
