// Follows the state of each channel through the file, as a synth would.
#ifndef WEND_IMPORT_CHANNELS_H
#define WEND_IMPORT_CHANNELS_H

#include "import/state.h"

// Gives each note its patch, and lists the controllers' values.
void wend_import_channels(ImportState *state);

// The value that a controller has until the file moves it.
int32_t wend_import_default(int controller);

#endif
