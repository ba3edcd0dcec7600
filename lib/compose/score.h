// What is asked of the composer, and the tune that it makes. Each stage of composing fills in more
// of the Tune; callers need only tune.h.
#ifndef WEND_COMPOSE_SCORE_H
#define WEND_COMPOSE_SCORE_H

#include "compose/form.h"
#include "compose/gamut.h"
#include "compose/pulse.h"
#include "compose/style.h"

enum {
    MAX_TUNE_BARS = 64, // so that a tune is composed well within one block of audio
    MAX_TUNE_PULSES = 4 * MAX_TUNE_BARS,
    MAX_TUNE_NOTES = 4 * MAX_TUNE_PULSES,
    MAX_THEME_NOTES = 64,
    FULL_ENERGY = 100,
    USUAL_ENERGY = 50,
    MAX_PART_NOTES = 256, // of one part in one of a tune's `bars`
    NOTE_VALUES = 8,
    TASTE_LEVELS = 4,
    NO_MODEL = -1,
};

typedef struct TuneNote {
    Tick at, length;  // from the start of the tune. The caller applies the gate.
    int32_t step;     // of the scale, as the chord of the moment bends it; for a drum, its key
    int32_t sharps;   // semitones above that step, which only a theme's notes have
    int32_t velocity; // 1..127
} TuneNote;

// Zero is the default for all from `phrase` on. What it points to must outlive the tune.
typedef struct TuneSpec {
    const TuneStyle *style;
    const WendScale *scale;
    int32_t meter_count, meter_unit;
    Tick phrase;
    TuneForm form;
    bool has_range;
    int32_t lowest, highest; // steps
    const TuneNote *theme;   // in order, one at a time; their velocities are not used
    int32_t theme_count;
    Tick theme_length; // with any rests at its end
    int32_t repeats;   // negative is for ever
} TuneSpec;

// How a bar comes from an earlier one, its model.
typedef enum Development {
    DEVELOP_NONE,          // it is new
    DEVELOP_REPEAT,        // the same notes, as far as the chords allow
    DEVELOP_VARIATION,     // the same, but that its second half must differ
    DEVELOP_NEW_END,       // the same first half
    DEVELOP_SEQUENCE,      // the same shape from another note
    DEVELOP_INVERSION,     // the shape upside down
    DEVELOP_FRAGMENT,      // the first half, twice
    DEVELOP_AUGMENTATION,  // the first half, at half speed
    DEVELOP_AUGMENTED_END, // the second half, at half speed
    DEVELOP_RHYTHM,        // only the rhythm
} Development;

typedef enum BarEnding {
    ENDING_NONE,
    ENDING_HALF, // of a phrase that asks
    ENDING_FULL, // of one that answers, or of the last
} BarEnding;

// A bar of the meter, or a part of one with more than MAX_BAR_PULSES. Phrases start new bars.
typedef struct TuneBar {
    int32_t at, length;
    int32_t first_pulse, pulse_count;
    int32_t first_note, note_count;
    int32_t tie; // how long the note before it goes on
    Development development;
    int32_t model;
    BarEnding ending;
} TuneBar;

typedef enum NoteAccent {
    ACCENT_SUBDIVISION,
    ACCENT_OFFBEAT,
    ACCENT_PULSE,
    ACCENT_HALF_BAR,
    ACCENT_DOWNBEAT,
} NoteAccent;

// What a note takes from an earlier one.
typedef enum Imitation {
    IMITATE_NOTHING,
    IMITATE_COPY,  // its pitch, as it has the same chord
    IMITATE_PITCH, // its pitch, if that suits
    IMITATE_OTHER, // any pitch but its
    IMITATE_MOVE,  // the move that led to it
    IMITATE_INVERSE,
} Imitation;

typedef enum NoteRole {
    ROLE_ORDINARY,
    ROLE_THEME,
    ROLE_FINAL, // of a phrase
    ROLE_PICKUP,
} NoteRole;

typedef struct MelodyNote {
    int32_t at, length;
    int16_t step;
    int16_t pulse;      // whose chord it belongs to
    int16_t model;      // a note
    int16_t same_place; // the last note that came as long after a strong beat, or NO_MODEL
    int8_t pitch;       // in the gamut
    int8_t sharps;
    uint8_t value;     // its length with any rest after it, from 0 for a sixteenth
    uint8_t accent;    // a NoteAccent
    uint8_t imitation; // an Imitation
    uint8_t role;      // a NoteRole
} MelodyNote;

// What sets one tune's melody apart from another's. A level is a quarter of people's tunes, from
// those with the least.
typedef struct TuneTaste {
    Repertoire repertoire;
    int32_t leaps, repeats; // of a note
    int32_t gaps;           // how well it keeps to five notes of the scale
} TuneTaste;

typedef struct Tune {
    TuneSpec spec; // with its defaults filled in
    uint64_t seed;
    PulseMeter meter;
    TuneMode mode;
    Gamut gamut;
    TuneTaste taste;
    int32_t floor, peak; // its compass, in the gamut
    int32_t phrase_bars, bar_count, pulse_count, note_count;
    TuneBar bars[MAX_TUNE_BARS];
    TunePulse pulses[MAX_TUNE_PULSES];
    TuneChord chords[MAX_TUNE_PULSES];     // one for each pulse
    GamutSet chord_tones[MAX_TUNE_PULSES]; // likewise
    uint8_t roots[MAX_TUNE_PULSES];        // and their roots, in letters above the tonic
    MelodyNote notes[MAX_TUNE_NOTES];
} Tune;

// Whether a note's pitch is not the melody's to choose.
static inline bool wend_score_is_fixed(const MelodyNote *note)
{
    return note->role == ROLE_THEME || note->imitation == IMITATE_COPY;
}

static inline FormPhrase wend_score_phrase_of(const Tune *tune, const TuneBar *bar)
{
    return tune->spec.form.phrases[(bar - tune->bars) / tune->phrase_bars];
}

static inline bool wend_score_in_second_part(const Tune *tune, const TuneBar *bar)
{
    return wend_form_in_second_part(&tune->spec.form,
                                    (int32_t)(bar - tune->bars) / tune->phrase_bars);
}

// The pulse of this bar in which a time falls.
static inline int32_t wend_score_pulse_at(const Tune *tune, const TuneBar *bar, Tick at)
{
    int32_t pulse = bar->first_pulse + bar->pulse_count - 1;
    while (pulse > bar->first_pulse && tune->pulses[pulse].at > at) {
        pulse--;
    }
    return pulse;
}

// When the second half of a bar starts. In a bar of one pulse, that is its end.
static inline int32_t wend_score_halfway(const Tune *tune, const TuneBar *bar)
{
    const TunePulse *last =
        &tune->pulses[bar->first_pulse + wend_pulse_halfway(bar->pulse_count) - 1];
    return last->at + last->length;
}

static inline NoteAccent wend_score_accent(const Tune *tune, const TuneBar *bar, Tick at)
{
    const TunePulse *pulse = &tune->pulses[wend_score_pulse_at(tune, bar, at)];
    if (at == bar->at) {
        return ACCENT_DOWNBEAT;
    }
    if (at == pulse->at) {
        const bool halves = bar->pulse_count != 3 && at == wend_score_halfway(tune, bar);
        return halves ? ACCENT_HALF_BAR : ACCENT_PULSE;
    }
    const Tick into = at - pulse->at;
    const bool even = pulse->units ? into * pulse->units % pulse->length == 0
                                   : 2 * into == pulse->length || 3 * into % pulse->length == 0;
    return even ? ACCENT_OFFBEAT : ACCENT_SUBDIVISION;
}

// The ticks of an eighth note, or of what stands for one: a jig in 4/4 runs in triplets.
static inline int32_t wend_score_division(const Tune *tune, const TunePulse *pulse)
{
    return pulse->length / (pulse->units                               ? pulse->units
                            : wend_style_is_compound(tune->spec.style) ? 3
                                                                       : 2);
}

// Whether the first `pulses` of two bars have the same lengths and chords.
static inline bool wend_score_same_chords(const Tune *tune, const TuneBar *a, const TuneBar *b,
                                          int32_t pulses)
{
    bool same = a->pulse_count == b->pulse_count && a->length == b->length;
    for (int32_t i = 0; same && i < pulses; i++) {
        same = tune->chord_tones[a->first_pulse + i] == tune->chord_tones[b->first_pulse + i];
    }
    return same;
}

#endif
