// The passes of a track's audio clips. The track lists those that should be sounding, and this
// starts and ends passes to match. So an entry, a seek and the join of a loop are one operation.
#ifndef WEND_PERFORM_AUDIO_PASSES_H
#define WEND_PERFORM_AUDIO_PASSES_H

#include "perform/clip_picker.h"
#include "perform/conductor.h"

// One playing of a recording from start to end.
typedef struct AudioPass {
    const Clip *clip; // null if there is no such pass
    Tick start;       // the straight time of its first bar line
    int32_t side;
    uint32_t id;
} AudioPass;

typedef struct AudioPasses {
    const DeckContext *context;
    int32_t track;
    AudioPass sounding[WEND_MAX_PASSES];
    int32_t count;
    Tick due; // when one next starts or ends, in the track's own time; or NEVER
} AudioPasses;

// The pass of a clip that `now` is in. Before its origin, that is the first. With loop points, each
// later pass takes over at its loop start, so its own `start` lies in the pass before.
AudioPass wend_audio_pass_at(const Grid *grid, const Clip *clip, Tick origin, int32_t side,
                             Tick now);

// How far `now`, which is no earlier than the clock, is past the pass's first bar line, in the
// clip's beats.
double wend_audio_pass_offset(const AudioPasses *passes, const AudioPass *pass, Tick now);

// Steps `lookahead`, a copy of the track's picker, a little past `now`. Returns the first pass on
// the way that starts from its first bar line and has a pickup.
AudioPass wend_audio_pass_next_pickup(ClipPicker *lookahead, const Conductor *conductor,
                                      int32_t side, Tick now);

// Ends the passes that are not among `wanted`, and starts those that are missing. `now` is
// the track's own time.
void wend_audio_passes_match(AudioPasses *passes, const AudioPass *wanted, int32_t count, Tick now);

#endif
