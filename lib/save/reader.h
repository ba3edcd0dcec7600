// Reading a save's text: first its head, which says what deck to make, and then its fields.
#ifndef WEND_SAVE_READER_H
#define WEND_SAVE_READER_H

#include "command/parse.h"
#include "perform/deck.h"

typedef struct SaveHead {
    int32_t version;
    uint64_t fingerprint; // of the song
    Text fingerprint_text;
    uint64_t seed;
    Text fields; // all that follows
} SaveHead;

// Fails the parser if it is no save, is of a later version, or does not match its checksum.
SaveHead wend_save_read_head(Parser *parser, Text save);

// Fills in a new deck. Its commands are read for `context`, into the parser's arena. If the deck's
// song is not the save's, the save is adapted to it, with a warning for each thing that is dropped.
// After a failure the deck must not be played.
void wend_save_read_fields(Parser *parser, const SaveHead *head, CommandContext *context,
                           Deck *deck);

#endif
