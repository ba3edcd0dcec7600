// What the tracks of one deck share: the clock, the scale and chords, and the event sink.
#ifndef WEND_PERFORM_CONTEXT_H
#define WEND_PERFORM_CONTEXT_H

#include "base/watchdog.h"
#include "command/command.h"
#include "compose/mode.h"
#include "perform/clock.h"
#include "perform/fader.h"
#include "perform/grid.h"
#include "perform/trims.h"
#include "perform/tune_cache.h"

// `source` is the batch that the event's text lives in, or null if that is the song's.
typedef void (*EventSink)(void *user, const WendEvent *event, Batch *source);

// What lasts from one song of a performance to the next.
typedef struct SharedContext {
    TempoMap map;
    Tempo reported_tempo;
    WendChord reported_chord;
    bool emits_clock; // WEND_EVENT_CLOCK is wanted
    uint32_t last_id; // of a note or an audio pass
    EventSink sink;
    void *user;
    Watchdog watchdog;
    Trims trims;
} SharedContext;

typedef struct DeckContext {
    const WendSong *song;
    SharedContext *shared;
    uint32_t number; // of songs before it
    bool standby;    // it has yet to take over, so its events are discarded
    Clock clock;
    Grid grid;
    const WendScale *scale; // this, `chords` and `mode` are set by wend_context_set_harmony()
    const ChordSequence *chords;
    TuneMode mode;                // of the scale, if the chords are composed
    const Command *chord_command; // in place of `chords`, or null
    Batch *chord_owner;
    Tick chord_due;           // when the chord may next change, in the song's time
    uint64_t harmony_version; // counts the changes that voicings and tunes depend on
    uint64_t state_version;   // counts the ticks that may have changed a saved field
    PlacedTune lead;          // the tune whose chords are the song's, unless some are written
    TuneCache *tunes;
    const double *values; // that conditions read
    Fader master;
    double duck;
    int32_t transpose; // from `transpose all`
    bool warned_of_range;
    WendEvent blank; // with its size and song: copying it is quicker than clearing a new one
} DeckContext;

// What has changed in the song's form at this tick.
typedef struct FormChange {
    bool start; // of the song
    bool jump;  // that, or a seek: tracks come in without a fade
    bool section;
    bool restart; // that section counts from its own bar
    bool meter;
    bool realign; // that meter is a restarting section's, so its clips must fit its bar lines
    bool mix;
    bool keeps_notes; // they sound on through the restart
} FormChange;

#define NO_TRACK (-1)

static inline void wend_context_harmony_changed(DeckContext *context)
{
    context->chord_due = 0;
    context->harmony_version++;
}

static inline void wend_context_set_harmony(DeckContext *context, const WendScale *scale,
                                            const ChordSequence *chords)
{
    context->scale = scale;
    context->chords = chords;
    wend_context_harmony_changed(context);
    if (chords->composed) {
        wend_mode_init(&context->mode, scale);
    }
}

// Initialises an event at the present time. Notes use this form: copying an
// event whose fields have just been written stalls the processor.
static inline void wend_context_init_event(const DeckContext *context, WendEvent *event,
                                           WendEventType type, int32_t track)
{
    *event = context->blank;
    event->type = type;
    event->tick = context->clock.now;
    event->beat = (double)context->clock.now / BEAT;
    event->seconds = (double)context->clock.micros / SECOND;
    event->deck = context->number;
    event->track = track;
    event->track_name = track == NO_TRACK ? NULL : context->song->tracks[track].info.name;
}

static inline WendEvent wend_context_event(const DeckContext *context, WendEventType type,
                                           int32_t track)
{
    WendEvent event;
    wend_context_init_event(context, &event, type, track);
    return event;
}

static inline void wend_context_emit_from(const DeckContext *context, const WendEvent *event,
                                          Batch *source)
{
    if (!context->standby) {
        context->shared->sink(context->shared->user, event, source);
    }
}

static inline void wend_context_emit(const DeckContext *context, const WendEvent *event)
{
    wend_context_emit_from(context, event, NULL);
}

// Emits an event that has only a text, which must last as long as the song.
static inline void wend_context_emit_text(const DeckContext *context, WendEventType type,
                                          int32_t track, const char *text)
{
    WendEvent event = wend_context_event(context, type, track);
    event.text = text;
    wend_context_emit(context, &event);
}

// Announces a cue, or a section if `track` is NO_TRACK. `due` is in the song's time.
static inline void wend_context_emit_upcoming(const DeckContext *context, int32_t track,
                                              const char *name, Tick due, bool cancelled)
{
    const Tick tick = due + wend_clock_offset(&context->clock);
    const Micros wait = wend_tempo_map_micros(context->clock.map, tick) - context->clock.micros;
    WendEvent event = wend_context_event(context, WEND_EVENT_UPCOMING, track);
    event.text = name;
    event.upcoming = (WendUpcoming){(double)tick / BEAT, (double)wait / SECOND, cancelled};
    wend_context_emit(context, &event);
}

// The present piece of a wave whose first cycle starts at `origin` in the song. Its times are on
// the performance's clock.
static inline Ramp wend_context_wave(const DeckContext *context, const Wave *wave, Tick origin)
{
    const Tick period = wend_meter_ticks(context->grid.meter, wave->every);
    const WavePiece piece = wend_wave_piece(wave, period, context->clock.song_now - origin);
    const Tick offset = origin + wend_clock_offset(&context->clock);
    return (Ramp){piece.from, piece.to, piece.start + offset, piece.end + offset};
}

static inline uint32_t wend_context_new_id(const DeckContext *context)
{
    return context->shared->last_id = context->shared->last_id % UINT32_MAX + 1;
}

#endif
