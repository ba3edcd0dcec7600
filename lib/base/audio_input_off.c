// A build without audio opens no file. Its songs still load, for MIDI or a game's own sampler.
#include "base/audio_input.h"

#include <stddef.h>

const char *wend_audio_open(AudioInput *input, const char *path)
{
    (void)path;
    *input = (AudioInput){0};
    return NULL;
}

void wend_audio_close(AudioInput *input)
{
    (void)input;
}
