// What makes a jig a jig. The styles themselves are in styles.def, which explains their notation.
#ifndef WEND_COMPOSE_STYLE_H
#define WEND_COMPOSE_STYLE_H

#include "base/name_match.h"

#include <stdint.h>

enum {
    MAX_STYLE_OPTIONS = 39,
    MAX_STYLE_DRUMS = 6,
};

typedef enum TunePart {
    TUNE_MELODY,
    TUNE_BASS,
    TUNE_CHORDS,
    TUNE_DRUMS,
} TunePart;

// The sizes of move that a style may like or dislike.
typedef enum MelodicMove {
    MOVE_UNISON,
    MOVE_SECOND,
    MOVE_THIRD,
    MOVE_FOURTH,
    MOVE_FIFTH,
    MOVE_SIXTH,
    MOVE_OCTAVE,
    MOVE_AWKWARD, // a tritone, a seventh, or more than an octave
} MelodicMove;

// The kinds of people's tunes that the idiom knows.
typedef enum Repertoire {
    COUNTRY_DANCES, // Nottingham
    FIDDLE_TUNES,   // O'Neill's and Ryan's
    FIFE_TUNES,     // Aird's
    AIRS,           // the slow tunes of those three books
    REPERTOIRES,
} Repertoire;

// One of several things to draw from. A list of them ends at a weight of 0.
typedef struct StyleOption {
    int32_t weight;
    const char *text;
} StyleOption;

typedef StyleOption StyleOptions[MAX_STYLE_OPTIONS + 1];

typedef struct StylePlayer {
    const char *instrument; // a General MIDI name
    int32_t octave;         // of step 0
    int32_t velocity;       // of an ordinary note at half energy
    int32_t gate;           // in per cent
} StylePlayer;

typedef struct StyleDrum {
    int32_t key; // 0 ends the list
    const char *plain, *busy, *fill;
} StyleDrum;

typedef struct TuneStyle {
    const char *name;
    const char *summary;
    int32_t tempo; // quarter notes a minute
    int32_t meter[2];
    const char *scale;

    Repertoire repertoires[2];
    int32_t range[2];            // in semitones from the tonic
    int32_t moves[MOVE_AWKWARD]; // how much it likes each: 7 doubles it
    int32_t pentatonic; // how much it avoids the notes that a pentatonic lacks: 7 halves them
    int32_t unity;  // how often, in per cent, a new bar takes one of the tune's two main rhythms
    int32_t closes; // how often, in per cent, an answering phrase ends on the tonic chord
    bool dotted;    // the notes that energy adds make dotted rhythms
    StyleOptions compasses, forms, schemes;
    StyleOptions rhythms, replies, half_closes, full_closes, pickups;
    StyleOptions progressions, bridges, cadences;

    StylePlayer players[TUNE_DRUMS];
    StyleOptions basses, busy_basses, comps, busy_comps;
    StyleDrum drums[MAX_STYLE_DRUMS + 1];
    int32_t crash; // the drum that opens a new part, or 0
} TuneStyle;

// The styles in turn, from 0, and then null.
const TuneStyle *wend_style_at(int32_t index);

// Null if there is none of that name, and then `name` has the nearest.
const TuneStyle *wend_style_find(Nearest *name);

static inline bool wend_style_is_compound(const TuneStyle *style)
{
    return style->meter[1] == 8 && style->meter[0] % 3 == 0;
}

// Draws the text of one option, by weight.
const char *wend_style_draw(const StyleOption *options, uint64_t hash);

#endif
