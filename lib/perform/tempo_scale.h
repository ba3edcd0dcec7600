// The tempo, scale and chords in force: the song's, a section's own, or what a command has said.
#ifndef WEND_PERFORM_TEMPO_SCALE_H
#define WEND_PERFORM_TEMPO_SCALE_H

#include "perform/context.h"

#define LONG_AGO (-1)

typedef struct Setting {
    Stage *stage;
    // The song's, or a command's in its place.
    TempoPlan base_tempo;
    const WendScale *base_scale;
    const Command *scale_command; // or null
    Batch *scale_owner;
    // When those commands came. One at the very start of a section counts for that section.
    Tick tempo_commanded;
    Tick scale_commanded;

    const TempoPlan *tempo; // in force; null until the song has begun
    bool scale_told;
    const Meter *told_meter;
} Setting;

void wend_setting_init(Setting *setting, Stage *stage);

// Takes up a section's own, and the song's for the rest. `section` may be null.
void wend_setting_enter(Setting *setting, const Section *section);

// The tempo that a section, which may be null, would have.
const TempoPlan *wend_setting_tempo_of(const Setting *setting, const Section *section);

void wend_setting_command_tempo(Setting *setting, Tempo tempo, Duration over);
void wend_setting_command_scale(Setting *setting, const Command *command, Batch *owner);

// Keeps what commands have said to an earlier version of the song, unless the song has changed it.
void wend_setting_inherit(Setting *setting, const Setting *old);

// Moves a wave of tempo on.
void wend_setting_step(Setting *setting);

// When that is next needed, in the song's time, or NEVER.
Tick wend_setting_due(const Setting *setting);

// Tells of the meter, tempo and scale, where they have changed.
void wend_setting_tell(Setting *setting);

#endif
