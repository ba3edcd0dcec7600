// Writing a save's text.
#ifndef WEND_SAVE_WRITER_H
#define WEND_SAVE_WRITER_H

#include "save/snapshot.h"

// The caller frees the text. Null if there is no memory, or was none for all the snapshot's fields.
char *wend_save_write(const Snapshot *snapshot);

#endif
