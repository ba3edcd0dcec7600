// The chord in force: a command's, or else the section's or the song's, or else those of the tune
// that leads. Tunes are composed here, since they both follow the chords and give them.
#ifndef WEND_PERFORM_HARMONY_H
#define WEND_PERFORM_HARMONY_H

#include "perform/context.h"
#include "theory/voicing.h"

// A track's last voicing, which spares its next note the chords before. All zeros is empty.
typedef struct VoicingCache {
    Voicing voicing;
    uint64_t harmony_version; // this, `meter` and `origin` are those that it was worked out under
    const Meter *meter;
    Tick origin;
    Tick voiced_from; // its first chord's start,
    Tick since;       // and its last chord's start and end
    Tick until;
} VoicingCache;

// The chord at a straight time, past or future, if the section, meter, scale and commands stay as
// they are. With no chords it is the tonic's triad, and the result is false. `until`, which may be
// null, gets the straight time at which it may next change, or NEVER.
bool wend_harmony_chord_at(const DeckContext *context, Tick at, Chord *chord, Tick *until);

// What a clip's step stands for at a straight time. `pattern` has the steps that the clip plays,
// for its voicing, or is null.
BentStep wend_harmony_follow(const DeckContext *context, const Clip *clip, const Pattern *pattern,
                             VoicingCache *cache, int32_t step, Tick at);

// A step of a tune, as the chord at a straight time bends it.
BentStep wend_harmony_bend(const DeckContext *context, int32_t step, Tick at);

// The tune of a pass, over the chords in force. It lasts until the next call of a function here.
const Tune *wend_harmony_tune(const DeckContext *context, PlacedTune placed, int64_t pass);

// `lead` has no rules if no track has picked a tune.
void wend_harmony_set_lead(DeckContext *context, PlacedTune lead);

// Applies a `chord` command. It lasts through sections and seeks, until `chord off`.
void wend_harmony_command(DeckContext *context, const Command *command);

// Emits the chord if it has changed, and sets `chord_due`.
void wend_harmony_emit_change(DeckContext *context);

#endif
