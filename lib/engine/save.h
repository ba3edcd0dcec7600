// The text of a save:
//
//   wend-save VERSION CHECKSUM      the checksum is of all the words after it
//   song FINGERPRINT SEED
//   HEADING ITEM...                 a line for each heading of the deck's tour
//
// An item is a whole number, or x and the 16 hex digits of a double, which is exact in any locale.
// A command is the rest of its line, or a dash for none.
#ifndef WEND_ENGINE_SAVE_H
#define WEND_ENGINE_SAVE_H

#include "base/random.h"
#include "load/text.h"
#include "save/serialize.h"

#define SAVE_MARK "wend-save"

enum {
    SAVE_VERSION = 1,
};

// Spaces and line ends do not count, so a save may pass through a file in text mode.
static inline uint64_t wend_save_checksum(Text text)
{
    uint64_t hash = 0;
    for (wend_text_skip(&text, SPACES); !wend_text_empty(text); wend_text_skip(&text, SPACES)) {
        const Text word = wend_text_take_until(&text, SPACES);
        hash = wend_hash(wend_hash_text(hash, word.at, wend_text_length(word)), 0);
    }
    return hash;
}

#endif
