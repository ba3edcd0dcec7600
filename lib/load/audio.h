// Loading the keys of an audio clip.
#ifndef WEND_LOAD_AUDIO_H
#define WEND_LOAD_AUDIO_H

#include "load/fields.h"

// Reads `audio`, `bars`, `pickup` and `bpm`, and checks them against the file, which it does not
// decode. Without `bars`, a `one_shot` is as long as its file and a loop as its whole bars.
// Without any of the three, the file's own tempo and loop points are used. Null on failure.
const AudioFile *wend_load_audio(Loader *loader, ClipFields fields, bool one_shot);

#endif
