// The marks that follow a step or a hit and say how and when it plays, such as v70, g30 or ?fill.
#ifndef WEND_LOAD_MARKS_H
#define WEND_LOAD_MARKS_H

#include "load/values.h"

// What the marks of one step, hit or group are read from.
typedef struct MarkReader {
    Parser *parser;
    const WendSong *song; // for its flags
    Text rest;
    bool in_hits; // where the next slot may follow without a space
} MarkReader;

// Whether the text starts with such a mark.
bool wend_starts_with_mark(Text text);

// Takes the digits that follow a mark's sign.
Text wend_take_mark_number(MarkReader *reader);

// Takes one mark, as a note that has nothing else. `slot` starts at the step that it belongs to.
WrittenNote wend_take_mark(MarkReader *reader, Text slot);

// Gives a note the mark that was read at `where`.
void wend_apply_mark(Parser *parser, WrittenNote *written, const WrittenNote *mark, Text where);

#endif
