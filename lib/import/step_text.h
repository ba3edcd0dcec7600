// Chords to step notation.
#ifndef WEND_IMPORT_STEP_TEXT_H
#define WEND_IMPORT_STEP_TEXT_H

#include "import/score.h"

// Whole bars of one line. No note sounds on past them.
typedef struct Phrase {
    const Bar *bars;
    int32_t bar_count;
    const Chord *chords;
    size_t count;
} Phrase;

// How a track writes its notes.
typedef struct Spelling {
    char keys[KEY_COUNT][WEND_NOTE_NAME_SIZE];
    int32_t velocity; // that needs no mark
    int32_t leeway;   // how far from that a velocity may be, and still go without one
} Spelling;

typedef struct Layout {
    Tick rate;
    int32_t gate; // in per cent, or 0 for the default
    int32_t bars_in_row;
} Layout;

// Fills in the step, or failing that the name, of every key. With a null scale all are names.
void wend_spell_keys(Spelling *spelling, const WendScale *scale, int32_t octave);

// Chooses the rate and gate that say it in the fewest and plainest slots.
Layout wend_phrase_layout(const Phrase *phrase, const Spelling *spelling);

// Writes the value of `steps`, with rows after the first line indented by `indent`.
void wend_phrase_write(FILE *out, const Phrase *phrase, const Spelling *spelling,
                       const Layout *layout, int indent);

#endif
