// INPUT: a song file, bare steps, or the steps of --choose.
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "arguments.h"

#include <wend/song.h>

bool input_is_file(const Arguments *arguments);

// Loads it, with the flags that replace the song's own values. The caller releases `*song`.
Exit input_load(const Arguments *arguments, WendSong **song, WendDiagnostics *diagnostics);

#endif
