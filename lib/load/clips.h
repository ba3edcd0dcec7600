// Loading a clip, whose keys may be its own or its track's.
#ifndef WEND_LOAD_CLIPS_H
#define WEND_LOAD_CLIPS_H

#include "load/fields.h"

// Loads all but its name, its seed and its `when`.
void wend_load_clip(Loader *loader, ClipFields fields, Track *track, Clip *clip);

// A lane's controller, and one of its values.
Controller wend_parse_controller(Parser *parser, Text text);
int32_t wend_parse_lane_value(Parser *parser, Text text, WendControlKind kind);

#endif
