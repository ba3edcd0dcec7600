// INPUT: a song file, bare steps, or one of the flags that take their place.
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "arguments.h"

#include <wend/song.h>

// Whether there are operands, or such a flag.
bool input_is_given(const Arguments *arguments);

bool input_is_file(const Arguments *arguments);

// The flags that replace a song's own values.
WendSongOptions input_options(const Arguments *arguments);

// Loads it, with the flags that replace the song's own values. The caller releases `*song`.
Exit input_load(const Arguments *arguments, WendSong **song, WendDiagnostics *diagnostics);

#endif
