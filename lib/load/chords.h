// Loading `chords`, such as Am F _ (C E7).
#ifndef WEND_LOAD_CHORDS_H
#define WEND_LOAD_CHORDS_H

#include "load/fields.h"

// A step, a symbol or a numeral.
ChordSymbol wend_parse_chord(Parser *parser, Text text);

// A section's, once its name and scale are loaded, or with a null `section` the song's.
ChordSequence wend_load_chords(Loader *loader, Field field, const Section *section);

#endif
