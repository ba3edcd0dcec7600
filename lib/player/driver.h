// A driver moves a player's time on, by asking for block after block on a thread of its own. Each
// is one file in drivers/, whose own struct starts with a Driver.
#ifndef WEND_PLAYER_DRIVER_H
#define WEND_PLAYER_DRIVER_H

#include <wend/diagnostics.h>

#include <stdatomic.h>

enum {
    MAX_FILL = 1024,
};

// Asks for the next `frames`, at most MAX_FILL, of interleaved stereo. The first will be heard at
// about `heard_at` on the clock of wend_now(). A driver with no sound gives null `samples`, and
// any number of frames.
typedef void (*FillFunc)(void *user, float *samples, uint32_t frames, double heard_at);

typedef struct Driver Driver;

struct Driver {
    const char *name;      // for the user
    _Atomic uint32_t rate; // frames a second; its own thread may change it between blocks
    bool is_device;        // so it may stop asking without notice, and is then given up for lost
    atomic_bool lost;

    // Has `fill` called from now on. Call it once. False if a thread cannot be started.
    bool (*start)(Driver *driver, FillFunc fill, void *user);

    // Looks after its device, and may add warnings. For the thread that opened it; or null.
    void (*update)(Driver *driver, WendDiagnostics *diagnostics);

    // Stops and frees it. Null for one that is also a MIDI back end, and closes with that.
    void (*close)(Driver *driver);
};

// Null if no PulseAudio server answers.
Driver *wend_pulse_open(uint32_t sample_rate);

// The first of FluidSynth's sound systems that works, playing silence. Errors: DEVICE, MEMORY.
WendStatus wend_soundcard_open(uint32_t sample_rate, Driver **driver, WendDiagnostics *diagnostics);

// A thread with no sound. `realtime` asks for a high priority. Null if there is no memory.
Driver *wend_timer_open(bool realtime);

#endif
