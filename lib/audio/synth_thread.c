#include "audio/synth_thread.h"

#include "base/macros.h"

enum {
    // Voices times blocks. That is about 0.1 ms of work, which pays for waking a thread.
    LEAST_SHARE = 200,
};

void wend_synth_thread_init(SynthThread *self)
{
    wend_mutex_init(&self->lock);
    wend_condvar_init(&self->changed);
}

void wend_synth_thread_close(SynthThread *self)
{
    wend_mutex_lock(&self->lock);
    self->closing = true;
    wend_condvar_broadcast(&self->changed);
    wend_mutex_unlock(&self->lock);
    wend_thread_join(&self->thread);
    wend_condvar_destroy(&self->changed);
    wend_mutex_destroy(&self->lock);
}

static void render_every_second(Synth *const *synths, int first, int count, int blocks)
{
    for (int i = first; i < count; i += 2) {
        wend_synth_render_ahead(synths[i], blocks);
    }
}

static void run(void *user)
{
    SynthThread *self = user;
    wend_mutex_lock(&self->lock);
    while (!self->closing) {
        if (self->blocks > 0) { // the caller takes the lock again only to wait for this
            render_every_second(self->synths, 1, self->synth_count, self->blocks);
            self->blocks = 0;
            wend_condvar_broadcast(&self->changed);
        }
        wend_condvar_wait(&self->changed, &self->lock);
    }
    wend_mutex_unlock(&self->lock);
}

void wend_synth_thread_render_ahead(SynthThread *self, Synth *const *synths, int count, int blocks)
{
    int voices[2] = {0};
    for (int i = 0; i < count; i++) {
        voices[i % 2] += wend_synth_voices(synths[i]);
    }
    if (MIN(voices[0], voices[1]) * blocks < LEAST_SHARE || self->unavailable) {
        return;
    }
    self->unavailable = !self->thread.started && !wend_thread_start(&self->thread, run, self);
    if (self->unavailable) {
        return;
    }
    wend_mutex_lock(&self->lock);
    self->synths = synths;
    self->synth_count = count;
    self->blocks = blocks;
    wend_mutex_unlock(&self->lock);
    wend_condvar_broadcast(&self->changed);

    render_every_second(synths, 0, count, blocks);

    wend_mutex_lock(&self->lock);
    while (self->blocks > 0) {
        wend_condvar_wait(&self->changed, &self->lock);
    }
    wend_mutex_unlock(&self->lock);
}
