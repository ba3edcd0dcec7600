// A second thread for an export. Between two events, it renders half of a song's synths ahead while
// the caller renders the others. Each synth does just what it would have done a block at a time,
// so the samples do not depend on whether the thread runs.
#ifndef WEND_AUDIO_SYNTH_THREAD_H
#define WEND_AUDIO_SYNTH_THREAD_H

#include "audio/synth.h"
#include "platform/thread.h"

typedef struct SynthThread {
    Thread thread; // it starts with the first work that is worth it
    bool unavailable;
    Mutex lock; // over the rest
    ConditionVariable changed;
    Synth *const *synths; // of which it renders every second one
    int synth_count;
    int blocks; // 0 while it has no work
    bool closing;
} SynthThread;

// For a struct that is all zeros.
void wend_synth_thread_init(SynthThread *self);
void wend_synth_thread_close(SynthThread *self);

// Calls wend_synth_render_ahead() for all the synths. If they have too little to do, or there are
// no threads, it calls it for none.
void wend_synth_thread_render_ahead(SynthThread *self, Synth *const *synths, int count, int blocks);

#endif
