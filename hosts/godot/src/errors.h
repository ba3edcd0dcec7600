// Wend's errors and warnings, in Godot's output.
#ifndef WEND_GODOT_ERRORS_H
#define WEND_GODOT_ERRORS_H

#include "variant.h"

#include <wend/diagnostics.h>

// Prints the list and frees it. Returns `status` as Godot's Error.
Variant report(WendStatus status, WendDiagnostics *diagnostics);

// The same, for a mistake in the call itself.
Variant refuse(const char *message);

#endif
