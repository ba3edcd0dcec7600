// Applies a performance's commands when they are due: the transport's itself, and the others to its
// decks.
#ifndef WEND_PERFORM_DISPATCH_H
#define WEND_PERFORM_DISPATCH_H

#include "perform/performer.h"

// As wend_engine_set_param().
WendStatus wend_performer_set_param(Performer *performer, int32_t param, double value);

// Applies all that are due, those that `next` has held first.
void wend_performer_apply_commands(Performer *performer, Tick now);

// Reports one and applies it, whatever its time.
void wend_performer_apply(Performer *performer, Command command);

// When a command that `next` holds is due, on the performance's clock; or NEVER.
Tick wend_performer_deferred_due(const Performer *performer);

#endif
