// What may come next in a command, by the grammar of wend_verb() and the names in a song.
#ifndef CLI_PROMPT_COMPLETION_H
#define CLI_PROMPT_COMPLETION_H

#include "../strbuf.h"

#include <wend/engine.h>

// The verb of a line, behind any time or `next`; or null.
const WendVerb *completion_verb(const char *line);

// For the word that `before` ends in, adds as much as is certain to `insertion`. If several words
// fit, it adds them to `choices`, with spaces between.
void complete_command(const WendSongInfo *song, const char *before, StrBuf *insertion,
                      StrBuf *choices);

#endif
