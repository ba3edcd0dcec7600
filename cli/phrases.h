// `wend notes --steps`: generated phrases, written so that they can be kept in a song.
#ifndef CLI_PHRASES_H
#define CLI_PHRASES_H

#include "performance.h"

// Prints a phrase a line: bare if one clip generates them, and else behind the name of its clip.
Exit list_phrases(Performance *performance);

#endif
