// Loading what the player's taps and moves act on: the `judge`, `paths` and `walker`.
#ifndef WEND_LOAD_GAMEPLAY_H
#define WEND_LOAD_GAMEPLAY_H

#include "load/fields.h"

void wend_load_judge(Loader *loader, Field judge);

// After the judge, whose grid a walker may move on.
void wend_load_paths(Loader *loader, Field paths, Field walker);

#endif
