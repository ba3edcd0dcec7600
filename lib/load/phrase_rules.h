// Loading the keys of a clip with `choose` or `like`.
#ifndef WEND_LOAD_PHRASE_RULES_H
#define WEND_LOAD_PHRASE_RULES_H

#include "load/fields.h"

// For a clip whose pitches, rate and rhythm have been loaded.
void wend_load_phrase_rules(Loader *loader, ClipFields fields, bool one_shot, Clip *clip);

#endif
