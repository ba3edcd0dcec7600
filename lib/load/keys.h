// The table of a song's keys. Its rows are in keys.def.
#ifndef WEND_LOAD_KEYS_H
#define WEND_LOAD_KEYS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum SongKey {
    KEY_NONE,
#define KEY(id, ...) KEY_##id,
#include "load/keys.def"
#undef KEY
    SONG_KEY_COUNT,
} SongKey;

// How a value may be written. A key may take several.
enum {
    AS_INTEGER = 1 << 0,
    AS_NUMBER = 1 << 1,
    AS_FLAG = 1 << 2,
    AS_DURATION = 1 << 3,
    AS_WORD = 1 << 4,   // one of `words`
    AS_STRING = 1 << 5, // text that is never a bare number, such as 3/4
    AS_TEXT = 1 << 6,   // any one value
    AS_LIST = 1 << 7,
    AS_MAP = 1 << 8, // of the keys that name it as a parent, or of names that each have an `entry`
    AS_ITEMS = AS_TEXT | AS_LIST,
};

typedef struct KeySpec {
    const char *name;
    SongKey parents[6]; // the maps that it may stand in
    unsigned forms;
    const char *help; // in Markdown
    double low;       // the range of a number, or of each item; both are 0 if it has none
    double high;
    const char *const *words; // and then null. Without AS_WORD they are only an editor's hints.
    const char *fallback;     // its default, as a song would write it; or null
    const char *default_help; // describes a default that depends on something else
    bool required;
    unsigned sources;    // a bit for each ClipSource that uses it; 0 is all
    const char *example; // of its map, for an error message
    SongKey entry;       // in a map of names, the row that describes each value
    int fewest;          // of those names, or of a list's items
    int most;
    const char *pattern; // a regular expression that its text matches, for the schema
} KeySpec;

extern const KeySpec wend_keys[SONG_KEY_COUNT];

bool wend_key_stands_in(SongKey key, SongKey parent);

// The key of this name in a `parent` map, or KEY_NONE.
SongKey wend_key_find(SongKey parent, const char *name);

#endif
