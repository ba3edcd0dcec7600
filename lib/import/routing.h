// Gives each voice one of the 16 channels of a single port.
#ifndef WEND_IMPORT_ROUTING_H
#define WEND_IMPORT_ROUTING_H

#include "import/state.h"

void wend_import_routing(ImportState *state);

#endif
