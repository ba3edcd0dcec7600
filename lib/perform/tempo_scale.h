// The tempo, scale and chords in force: the song's, a section's own, or a command's.
#ifndef WEND_PERFORM_TEMPO_SCALE_H
#define WEND_PERFORM_TEMPO_SCALE_H

#include "perform/context.h"

#define LONG_AGO (-1)

typedef struct TempoScale {
    DeckContext *context;
    // The song's, or a command's in its place.
    TempoPlan base_tempo;
    const WendScale *base_scale;
    const Command *scale_command; // or null
    Batch *scale_owner;
    // When those commands came. One at the very start of a section counts for that section.
    Tick tempo_commanded;
    Tick scale_commanded;

    const TempoPlan *tempo; // in force; null until the song has begun
    bool scale_reported;
    const Meter *reported_meter;
} TempoScale;

void wend_tempo_scale_init(TempoScale *tempo_scale, DeckContext *context);

// Applies a section's own values, and the song's where it has none. `section` may be null.
void wend_tempo_scale_enter(TempoScale *tempo_scale, const Section *section);

// The tempo that a section, which may be null, would have.
const TempoPlan *wend_tempo_scale_tempo_of(const TempoScale *tempo_scale, const Section *section);

void wend_tempo_scale_command_tempo(TempoScale *tempo_scale, Tempo tempo, Duration over);
void wend_tempo_scale_command_scale(TempoScale *tempo_scale, const Command *command, Batch *owner);

// Enters `section`, and keeps what commands have set in an earlier version of the song unless the
// song's own value has changed.
void wend_tempo_scale_inherit(TempoScale *tempo_scale, const TempoScale *old,
                              const Section *section);

// Advances a tempo wave.
void wend_tempo_scale_step(TempoScale *tempo_scale);

// When that is next needed, in the song's time, or NEVER.
Tick wend_tempo_scale_due(const TempoScale *tempo_scale);

// Emits the meter, tempo and scale, where they have changed.
void wend_tempo_scale_emit_changes(TempoScale *tempo_scale);

#endif
