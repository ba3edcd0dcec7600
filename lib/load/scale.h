// Scales as text: a root, and then a name, semitones or a Scala file.
#ifndef WEND_LOAD_SCALE_H
#define WEND_LOAD_SCALE_H

#include "load/parser.h"

// A Scala file is found as `song` finds its files or, if that is null, from the working directory.
void wend_parse_scale(Parser *parser, Text text, const WendSong *song, WendScale *scale);

#endif
