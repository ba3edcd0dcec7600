// Reading the caller's structs that start with their own size.
#ifndef WEND_BASE_SIZED_H
#define WEND_BASE_SIZED_H

#include "base/macros.h"

#include <string.h>

// Copies what the caller's release knows of into `ours`, and leaves the rest at zero.
// `theirs` may be null.
static inline void wend_sized_read(void *ours, size_t our_size, const void *theirs)
{
    memset(ours, 0, our_size);
    if (theirs) {
        memcpy(ours, theirs, MIN(our_size, *(const size_t *)theirs));
    }
}

#endif
