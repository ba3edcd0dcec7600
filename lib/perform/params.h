// The values that conditions read, the timers that keep flags true, and the ramps of numbers.
#ifndef WEND_PERFORM_PARAMS_H
#define WEND_PERFORM_PARAMS_H

#include "perform/context.h"

// A flag that has been cleared, but reads true until `until`.
typedef struct FlagTimer {
    int32_t param;
    Moment until;
} FlagTimer;

// The way that `set ... over` takes a number, in steps of RAMP_STEP.
typedef struct ParamRamp {
    bool active;
    Ramp line;
} ParamRamp;

typedef struct Params {
    const Param *declared;
    double *values;   // the built-ins first
    double *reported; // each param, as its last event gave it
    bool changed;     // since then, perhaps
    FlagTimer *timers;
    int32_t timer_count;
    ParamRamp *ramps;  // one for each param
    int32_t ramps_end; // none from here on is active
} Params;

// False if there is no memory.
bool wend_params_init(Params *params, const WendSong *song, Arena *arena);

void wend_params_set(Params *params, const Clock *clock, int32_t param, double value);
void wend_params_ramp(Params *params, const Clock *clock, int32_t param, double to, Duration over);
void wend_params_pulse(Params *params, const Clock *clock, int32_t param);

// Takes over the values, timers and ramps of another song's params of the same name.
void wend_params_inherit(Params *params, const WendSong *song, const Params *old,
                         const WendSong *old_song);

// Clears the flags whose timers have run out, moves the ramps, and emits the values that have
// changed.
void wend_params_step(Params *params, const DeckContext *context);

// When this param's timer runs out, on the performance's clock; or NEVER.
Tick wend_params_timer_end(const Params *params, const Clock *clock, int32_t param);

// When the next timer runs out or a ramp next moves, on the performance's clock.
Tick wend_params_due(const Params *params, const Clock *clock);

#endif
