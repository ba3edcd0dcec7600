// Loading a song's `params`.
#ifndef WEND_LOAD_PARAMS_H
#define WEND_LOAD_PARAMS_H

#include "load/fields.h"

void wend_load_params(Loader *loader, Field params);

#endif
