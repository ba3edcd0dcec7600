// Reading the caller's structs that start with their own size.
#ifndef WEND_BASE_SIZED_STRUCT_H
#define WEND_BASE_SIZED_STRUCT_H

#include "base/diagnostics.h"

#include <string.h>

// Copies what the caller's release knows of into `ours`, and leaves the rest at zero.
// `theirs` may be null. A forgotten size is an error, or every option would be lost in silence.
static inline WendStatus wend_sized_read(void *ours, size_t our_size, const void *theirs,
                                         WendDiagnostics *diagnostics)
{
    memset(ours, 0, our_size);
    if (!theirs) {
        return WEND_OK;
    }
    const size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof their_size) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "set the options' `size` to the size of their struct");
    }
    memcpy(ours, theirs, MIN(our_size, their_size));
    return WEND_OK;
}

#endif
