#include "load/keys.h"

#include "base/macros.h"
#include "song/song.h"

#include <string.h>

// clang-format off
#define IN(...) {__VA_ARGS__}
#define RANGE(from, to) .low = (from), .high = (to)
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define WITH(source) (1U << SOURCE_##source)
#define NO_PARENT IN(KEY_NONE)
#define IN_ANY_CLIP IN(KEY_CLIP, KEY_TRACK, KEY_CUE)
#define IN_TRACK_OR_CUE IN(KEY_TRACK, KEY_CUE)
#define PITCHED .sources = ~(WITH(DRUMS) | WITH(AUDIO))
#define GENERATED .sources = (WITH(CHOOSE) | WITH(LIKE))
#define COMPOSED .sources = WITH(TUNE)
#define FOLLOWING .sources = ~(WITH(DRUMS) | WITH(AUDIO) | WITH(TUNE))
#define SYNC_WORDS WORDS("now", "beat", "bar", "2 bars")
#define TEMPO_SYNTAX RANGE(MIN_BPM, MAX_BPM), .pattern = "[0-9]"
#define METER_SYNTAX WORDS("4/4", "3/4", "6/8"), .pattern = "/"
#define AS_TEMPO (AS_NUMBER | AS_STRING | AS_MAP)
#define AS_SEQUENCE (AS_INTEGER | AS_STRING | AS_LIST | AS_MAP)
#define KEY(id, text, maps, ways, ...) \
    [KEY_##id] = {.name = (text), .parents = maps, .forms = (ways), .help = __VA_ARGS__},
// clang-format on

const KeySpec wend_keys[SONG_KEY_COUNT] = {
#include "load/keys.def"
};

bool wend_key_stands_in(SongKey key, SongKey parent)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(wend_keys[key].parents); i++) {
        found |= wend_keys[key].parents[i] == parent;
    }
    return found;
}

SongKey wend_key_find(SongKey parent, const char *name)
{
    for (SongKey key = KEY_NONE + 1; key < SONG_KEY_COUNT; key++) {
        if (wend_key_stands_in(key, parent) && strcmp(wend_keys[key].name, name) == 0) {
            return key;
        }
    }
    return KEY_NONE;
}
