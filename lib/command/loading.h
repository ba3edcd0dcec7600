// Reads the arguments of `load` and `reload`, and the songs that they bring.
#ifndef WEND_COMMAND_LOADING_H
#define WEND_COMMAND_LOADING_H

#include "command/command_reader.h"

enum {
    MAX_LOADS = 256,           // in one script
    MAX_RECORDED_LOADS = 4096, // or with their text in it, as after a day under --watch
};

void wend_parse_load(CommandReader *reader);

void wend_parse_reload(CommandReader *reader);

// Lists the songs that the batch has had so far, the newest first, and returns how many.
size_t wend_batch_list_songs(const Batch *batch, const WendSong **songs);

#endif
