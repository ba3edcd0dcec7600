// The player's offset, kept in $XDG_CONFIG_HOME/wend/offset as one line such as "23 ms".
#ifndef CLI_JAM_OFFSET_H
#define CLI_JAM_OFFSET_H

#include "../report.h"

// Sets `*seconds` to it, or to 0 if there is none. A file that is wrong is reported, and fails.
Exit offset_load(double *seconds);

// Stores it and says where. After a failure the old one is still there.
Exit offset_store(double seconds);

#endif
