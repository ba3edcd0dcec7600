// The bytes of a Standard MIDI File to notes and changes.
#ifndef WEND_IMPORT_SMF_READER_H
#define WEND_IMPORT_SMF_READER_H

#include "import/state.h"

void wend_import_read(ImportState *state, const uint8_t *bytes, size_t length);

#endif
