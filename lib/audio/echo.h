// A track's echo: a stereo delay line with feedback, whose length is in beats or seconds.
#ifndef WEND_AUDIO_ECHO_H
#define WEND_AUDIO_ECHO_H

#include "audio/block.h"
#include "base/arena.h"

#include <wend/song.h>

typedef struct Echo Echo;

// `tempo` is the song's at its start. It keeps time down to a quarter of that. Null if there is no
// memory.
Echo *wend_echo_new(const WendEcho *settings, double tempo, uint32_t sample_rate, Arena *arena);

// Takes the next block, or null for silence, and writes its repeats alone. False, with nothing
// written, once they have died away.
bool wend_echo_process(Echo *echo, const Block *input, double beats_per_frame, Block *repeats);

#endif
