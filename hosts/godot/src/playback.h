// WendPlayback: one performance, which Godot's audio thread mixes and its main thread listens to.
#ifndef WEND_GODOT_PLAYBACK_H
#define WEND_GODOT_PLAYBACK_H

#include "class.h"

#include <stdatomic.h>
#include <wend/engine.h>

typedef struct Playback {
    Instance instance;
    WendEngine *engine;
    struct Playback *next; // that has an engine
    Variant stream;
    GDExtensionObjectPtr player; // which emits its signals too, or null
    double output_latency;
    uint32_t frames_seen; // of the scene tree
    bool started;
    double last_heard;
    double skipped;     // seconds, by Godot's play() and seek()
    double finished_at; // on the clock of `heard_at`, or 0

    // Seconds of music that have been mixed. This is the clock of `heard_at`, so it needs no call
    // on the audio thread, and it stands still while Godot pauses the stream.
    _Atomic double mixed;
    _Atomic double speed;    // the player's pitch_scale
    _Atomic double mix_rate; // 0 until the frame after play()
    atomic_bool playing;
} Playback;

extern const Class playback_class;

void register_playback(void);
void unregister_playback(void);

// Takes over `engine`.
Variant new_playback(WendEngine *engine, Variant stream);

// The moment that is leaving the speakers, on the clock of `heard_at`. It never goes back.
double moment_heard(Playback *playback);

uint32_t godot_mix_rate(void);

#endif
