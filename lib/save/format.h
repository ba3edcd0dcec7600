// What the writer and the reader of a save's text agree on. docs/embedding.md describes it.
#ifndef WEND_SAVE_FORMAT_H
#define WEND_SAVE_FORMAT_H

#include "base/random.h"
#include "load/text.h"

#define SAVE_MARK "wend-save"
#define SAVE_NONE "-" // in place of a name or a command

enum {
    SAVE_VERSION = 2, // adding a field does not change it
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
