// The methods that command a performance and ask about it. WendPlayback has them, and WendPlayer
// passes them on.
#ifndef WEND_GODOT_CONTROLS_H
#define WEND_GODOT_CONTROLS_H

#include "class.h"

#define MAX_METHODS 128

void register_controls(void);

// They are static, from 0, and then null.
const Method *control_method(size_t index);

// What a method returns, after saying why, when there is no performance.
Variant refuse_while_stopped(const Method *method);

#endif
