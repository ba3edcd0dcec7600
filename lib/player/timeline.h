// The one clock that a player's devices share: the seconds since its driver began, counted in that
// driver's frames.
#ifndef WEND_PLAYER_TIMELINE_H
#define WEND_PLAYER_TIMELINE_H

#include "midi/message.h"

#include <stdatomic.h>

// The driver writes these, and any thread may read them. Both are 0 until it has begun.
typedef struct Timeline {
    _Atomic double origin;  // the wend_now() at which second 0 was heard
    _Atomic double reached; // the end of the last block
} Timeline;

typedef struct TimedMessage {
    double time; // on the timeline
    MidiMessage message;
} TimedMessage;

#endif
