// Plays hand-made events through a mixer, feeding it as an engine does.
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "sound.h"

#include "audio/mixer.h"

#define ALL_TRACKS (-1)

typedef struct Rig {
    WendFont *font; // which rig_free() releases
    WendTrackInfo tracks[WEND_MAX_TRACKS];
    uint32_t track_count;
    int stem; // the track to listen to, or ALL_TRACKS for the mix
    NameIndex stems;
    Arena arena;
    uint32_t rate;
    uint32_t block; // frames rendered at a time; 0 varies it
    WendDiagnostics *diagnostics;
    WendEvent *events; // in time order
    size_t event_count;
} Rig;

// One track, at 48000 Hz.
Rig *rig_new(WendFont *font);
void rig_free(Rig *rig);

// These may be called in any order. Events of one time keep theirs.
void rig_note(Rig *rig, int track, int key, int velocity, double from, double to);
void rig_gain(Rig *rig, int track, double at, double volume, double fade, double over);
void rig_end(Rig *rig, double at, bool ring_out);

// Seeded notes and gains on every track, until `seconds`.
void rig_scatter(Rig *rig, uint32_t seed, int notes, double seconds);

// Renders `seconds`, or less if the mixer finishes.
Sound rig_play(const Rig *rig, double seconds);

// The two halves of that. The second allocates nothing: it fills `sound`, and may shorten it.
Mixer *rig_mixer(const Rig *rig);
void rig_run(const Rig *rig, Mixer *mixer, Sound *sound);

#endif
