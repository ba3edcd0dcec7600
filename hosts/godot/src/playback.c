#include "playback.h"

#include "errors.h"
#include "events.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A `heard_at` of 0 would mean that it is not known.
#define CLOCK_START 1000.0
// Asking some drivers for their latency is slow.
#define FRAMES_PER_LATENCY_CHECK 64

// Those that have an engine. The audio server's lock guards the list.
static Playback *playbacks;

uint32_t godot_mix_rate(void)
{
    return (uint32_t)to_int(ask(singleton("AudioServer"), "get_mix_rate"));
}

double moment_heard(Playback *playback)
{
    double mixed;
    double to_next_mix;
    do {
        mixed = playback->mixed;
        to_next_mix = to_float(ask(singleton("AudioServer"), "get_time_to_next_mix"));
    } while (mixed != playback->mixed);
    const double latency =
        playback->output_latency + to_float(ask(copy(&playback->stream), "get_extra_latency"));
    const double heard = CLOCK_START + mixed - (fmax(to_next_mix, 0) + latency) * playback->speed;
    // In a pause, the time to the next mix keeps starting again while nothing is mixed.
    playback->last_heard = fmax(playback->last_heard, heard);
    return playback->last_heard;
}

static void emit_heard_events(Playback *self, double now)
{
    const WendEvent *event;
    while (self->playing && (event = wend_engine_poll_heard(self->engine, now))) {
        if (event->type == WEND_EVENT_WARNING) {
            godot.print_warning(event->text, "Wend", event->song ? event->song->file : "", 0,
                                false);
        }
        emit_event(&self->instance.object, event);
        emit_event(&self->player, event);
    }
}

// The last events must be heard first. Until then `load` can still start the music again.
static void stop_when_rung_out(Playback *self, double now)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(self->engine, &position);
    if (!position.finished) {
        self->finished_at = 0;
    } else if (self->finished_at == 0) {
        self->finished_at = position.heard_at;
    } else if (now > self->finished_at) {
        self->playing = false;
    }
}

// The music waits for the first call, so that whatever is sent in the frame of play() is applied
// before its first note.
static Variant on_frame(const Call *call)
{
    Playback *self = call->self;
    if (!self->playing) {
        return NIL;
    }
    const Variant held = from_object(self->instance.object); // a listener may let go of it
    if (self->frames_seen++ % FRAMES_PER_LATENCY_CHECK == 0) {
        self->output_latency = to_float(ask(singleton("AudioServer"), "get_output_latency"));
    }
    self->mix_rate = godot_mix_rate();
    const double now = moment_heard(self);
    emit_heard_events(self, now);
    stop_when_rung_out(self, now);
    wend_engine_collect(self->engine);
    drop(held);
    return NIL;
}

static void seek(void *instance, const GDExtensionConstTypePtr *arguments, void *result)
{
    (void)result;
    Playback *self = instance;
    const double seconds = fmax(*(const double *)arguments[0], 0);
    self->skipped = seconds - self->mixed;
    char command[64];
    snprintf(command, sizeof command, "seek %.0fms", seconds * 1000);
    WendDiagnostics *errors = wend_diagnostics_new();
    drop(report(self->engine ? wend_engine_send(self->engine, command, errors) : WEND_OK, errors));
}

static void start(void *instance, const GDExtensionConstTypePtr *arguments, void *result)
{
    Playback *self = instance;
    if (!self->engine) {
        return;
    }
    if (*(const double *)arguments[0] > 0) {
        seek(self, arguments, result);
    }
    if (!self->started) {
        call_each_frame(self->instance.object, "_on_frame");
    }
    self->started = true;
    self->playing = true;
}

static void stop(void *instance, const GDExtensionConstTypePtr *arguments, void *result)
{
    (void)arguments, (void)result;
    ((Playback *)instance)->playing = false;
}

static void is_playing(void *instance, const GDExtensionConstTypePtr *arguments, void *result)
{
    (void)arguments;
    *(GDExtensionBool *)result = ((Playback *)instance)->playing;
}

static void get_position(void *instance, const GDExtensionConstTypePtr *arguments, void *result)
{
    (void)arguments;
    const Playback *self = instance;
    *(double *)result = self->mixed + self->skipped;
}

// On the audio thread. Godot mixes one more block after stop(), to fade it out, and takes a short
// block for the end of the stream.
static void mix(void *instance, const GDExtensionConstTypePtr *arguments, void *result)
{
    Playback *self = instance;
    float *samples = *(float *const *)arguments[0];
    const double speed = *(const double *)arguments[1];
    const int64_t frames = *(const int64_t *)arguments[2];
    const double mix_rate = self->mix_rate;
    if (mix_rate > 0) {
        const double rate =
            round(fmin(fmax(mix_rate / speed, WEND_MIN_SAMPLE_RATE), WEND_MAX_SAMPLE_RATE));
        const double mixed = self->mixed;
        wend_engine_set_sample_rate(self->engine, (uint32_t)rate);
        wend_engine_render(self->engine, samples, (uint32_t)frames, CLOCK_START + mixed);
        self->speed = mix_rate / rate;
        self->mixed = mixed + (double)frames / rate;
    } else {
        memset(samples, 0, (size_t)frames * 2 * sizeof *samples);
    }
    *(int64_t *)result = self->playing ? frames : frames - 1;
}

static void free_engine(Playback *self)
{
    drop(ask(singleton("AudioServer"), "lock"));
    Playback **link = &playbacks;
    while (*link != self) {
        link = &(*link)->next;
    }
    *link = self->next;
    self->mix_rate = 0;
    self->playing = false;
    drop(ask(singleton("AudioServer"), "unlock"));
    wend_engine_free(self->engine);
    self->engine = NULL;
}

static void destroy(void *instance)
{
    Playback *self = instance;
    if (self->engine) {
        free_engine(self);
    }
    drop(self->stream);
}

const Class playback_class = {
    .name = "WendPlayback",
    .parent = "AudioStreamPlayback",
    .size = sizeof(Playback),
    .destroy = destroy,
    .virtuals = (const Virtual[]){{"_start", start},
                                  {"_stop", stop},
                                  {"_seek", seek},
                                  {"_is_playing", is_playing},
                                  {"_get_playback_position", get_position},
                                  {"_mix", mix},
                                  {0}},
};

Variant new_playback(WendEngine *engine, Variant stream)
{
    const Variant object = new_object(&playback_class);
    Playback *self = instance_in(&object, &playback_class);
    self->engine = engine;
    self->stream = stream;
    self->speed = 1;
    drop(ask(singleton("AudioServer"), "lock"));
    self->next = playbacks;
    playbacks = self;
    drop(ask(singleton("AudioServer"), "unlock"));
    return object;
}

void register_playback(void)
{
    static const Method frame = {.name = "_on_frame", .function = on_frame};
    register_class(&playback_class);
    register_method(&playback_class, &frame);
    register_event_signals(&playback_class);
}

// Godot never frees a playback that is sounding when the game quits. Its engine's thread for
// streams would go on reading files while Godot takes itself apart.
void unregister_playback(void)
{
    while (playbacks) {
        free_engine(playbacks);
    }
    unregister_class(&playback_class);
}
