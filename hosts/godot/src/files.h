// Files as Godot sees them: res://, in the project or in a pack, and user://.
#ifndef WEND_GODOT_FILES_H
#define WEND_GODOT_FILES_H

#include <wend/assets.h>

// The caller releases them. Null if there is no memory.
WendAssets *new_godot_assets(void);

#endif
