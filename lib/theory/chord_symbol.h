// Chords as text, such as F#m7b5, C/E and bVII.
#ifndef WEND_THEORY_CHORD_SYMBOL_H
#define WEND_THEORY_CHORD_SYMBOL_H

#include "theory/pitch.h"

#include <wend/event.h>

// Bit N is set if the chord has a tone N semitones above its root. A ninth is 14, not 2.
typedef uint32_t ChordShape;

#define CHORD_TONE(semitones) ((ChordShape)1 << (semitones))

typedef enum ChordNotation {
    CHORD_LETTER,   // `root` is a pitch in octave -1
    CHORD_NUMERAL,  // `root.letters` is a degree of the scale, from 0
    CHORD_INTERVAL, // `root` is an interval above the tonic
    CHORD_DIATONIC, // the same, but a scale gives each of its letters a pitch, and so its quality
    CHORD_ON_STEP,  // the scale's own triad on `step`
} ChordNotation;

// A chord that no scale has placed yet.
typedef struct ChordSymbol {
    ChordNotation notation;
    int32_t step;
    Pitch root;
    Pitch applied; // a numeral's root lies this far above its degree: a fifth in V/ii
    Pitch bass;    // above the root, and within the octave
    ChordShape shape;
} ChordSymbol;

// Reads a symbol or a numeral. False if the text is anything else.
bool wend_chord_symbol_read(ChordSymbol *symbol, const char *text, size_t length);

// Writes a symbol that can be read, and that `text` may be a slip for. False if none is near.
bool wend_chord_symbol_suggest(const char *text, size_t length, char name[WEND_CHORD_NAME_SIZE]);

// The interval from the root to one of a shape's tones.
Pitch wend_chord_shape_interval(ChordShape shape, int32_t semitones);

// Writes the usual name of a chord. The octaves of its tones make no difference.
void wend_chord_symbol_write(Pitch root, ChordShape shape, Pitch bass,
                             char name[WEND_CHORD_NAME_SIZE]);

// Names the chord that some keys make, in any order; the lowest is its bass. `sharps` is the key
// signature, which decides between F# and Gb. Of more than WEND_MAX_CHORD_TONES pitch classes, the
// lowest count. False if there are fewer than two. wend_chord_symbol_read() reads the name.
bool wend_chord_symbol_of_keys(const int32_t *keys, size_t count, int32_t sharps,
                               char name[WEND_CHORD_NAME_SIZE]);

#endif
