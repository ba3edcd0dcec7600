// Events as signals, each with a dictionary.
#ifndef WEND_GODOT_EVENTS_H
#define WEND_GODOT_EVENTS_H

#include "class.h"

#include <wend/event.h>

void register_event_signals(const Class *class);

// Emits `event_heard` and the signal of the event's type, if anything is connected to them.
// `*object` may be null, or become so when a listener frees it.
void emit_event(const GDExtensionObjectPtr *object, const WendEvent *event);

#endif
