// Chooses the next section, meter and mix. The caller emits the events.
#ifndef WEND_PERFORM_CONDUCTOR_H
#define WEND_PERFORM_CONDUCTOR_H

#include "perform/context.h"

// A time at which a cue is to play.
typedef struct CueStart {
    int32_t cue; // among the song's tracks, or NOT_FOUND
    WendReason reason;
    Tick origin; // the straight time of its first slot or bar line
    Tick begins; // when it is first heard, which for audio is its pickup; or NEVER
} CueStart;

#define NO_CUE_START ((CueStart){.cue = NOT_FOUND, .begins = NEVER})

static inline CueStart wend_cue_start(const WendSong *song, const Grid *grid, int32_t cue,
                                      WendReason reason, Tick origin)
{
    const Tick pickup = song->tracks[cue].longest_pickup;
    return (CueStart){cue, reason, origin, wend_grid_swing(grid, origin) - pickup};
}

// For a section with `bars`, which plays once each time its condition turns true.
typedef struct SectionTrigger {
    bool held;
    bool armed;
} SectionTrigger;

typedef struct SectionChange {
    int32_t section; // or NOT_FOUND
    WendReason reason;
    Tick at; // or NEVER
    CueStart lead_in;
} SectionChange;

#define NO_CHANGE ((SectionChange){.section = NOT_FOUND, .at = NEVER, .lead_in = NO_CUE_START})

typedef struct Conductor {
    const WendSong *song;
    Grid *grid;
    double *values;
    SectionTrigger *triggers;
    SectionTrigger *spare_triggers; // for a fork

    SectionChange present; // how the section that is playing was entered
    Tick ends;             // when its `bars` are over, or NEVER
    SectionChange coming;

    int32_t form_place;  // the entry of the form that is playing, or that is waiting for a cut-in
    int32_t bars_played; // of that entry, before it was last cut into

    int32_t mix_bars;
    Tick mix_ends;
    CueStart mix_lead_in;
} Conductor;

// It changes `grid`, and the sections among `values`. False if there is no memory.
bool wend_conductor_init(Conductor *conductor, const WendSong *song, Grid *grid, double *values,
                         Arena *arena);

// Makes a second conductor, at the song's start and on its own grid, which may later replace the
// original. They share their values.
void wend_conductor_fork(Conductor *fork, const Conductor *original, Grid *grid);

// Continues from the conductor of an earlier version of the song, at the bar line `now`. Returns
// the time of that bar line in this version, which differs if the meter has been edited.
Tick wend_conductor_inherit(Conductor *conductor, const Conductor *old, Tick now);

// The steps of that, for a conductor that has been read from a save of an earlier version.

// A section with `bars` that is new counts as played, unless it comes after the present one.
static inline SectionTrigger wend_section_trigger_after_edit(int32_t section, int32_t present)
{
    return (SectionTrigger){true, section > present && present >= 0};
}

// The present section had `old_bars`. If it is now over, it ends on the first bar line from `now`.
void wend_conductor_refit_section(Conductor *conductor, int32_t old_bars, Tick now);

// Finds its entry in the form. `waiting` is the section that a cut-in has interrupted, if any.
void wend_conductor_refit_form(Conductor *conductor, int32_t waiting);

// If the song no longer has the meter that the grid counts in, goes to the start of the same bar in
// the new one. Returns the time that it is then.
Tick wend_conductor_refit_meter(Conductor *conductor, bool has_meter, Tick now);

// Notes which conditions are false, so that their turning true again counts.
void wend_conductor_rearm(Conductor *conductor);

// The section that is playing or, before the first step, the one that is about to. Or null.
const Section *wend_conductor_opening(Conductor *conductor);

FormChange wend_conductor_step(Conductor *conductor, Tick now);

// The next time after `now` at which the form moves on if no value changes, or NEVER.
Tick wend_conductor_due(const Conductor *conductor, Tick now);

// When the form's last section ends, if that is the one that is playing; or NEVER.
Tick wend_conductor_form_end(const Conductor *conductor);

// How long the form has still to run at `now`, if nothing more cuts in.
Tick wend_conductor_form_left(const Conductor *conductor, Tick now);

// About how long the next `length` will take: at the present `tempo`, and then at those of the
// form's sections, or `base` where they have none.
Micros wend_conductor_micros_ahead(const Conductor *conductor, Tick now, Tick length, Tempo tempo,
                                   const TempoPlan *base);

// The section that is playing, or null.
static inline const Section *wend_conductor_section(const Conductor *conductor)
{
    const int32_t index = conductor->present.section;
    return index == NOT_FOUND ? NULL : &conductor->song->sections[index];
}

#endif
