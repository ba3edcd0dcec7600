// Audio files in memory, at the mixer's rate and the song's tempo.
#ifndef WEND_AUDIO_SAMPLE_H
#define WEND_AUDIO_SAMPLE_H

#include "base/audio_input.h"
#include "song/song.h"

// One that is this close to the end of its bars has no tail, and joins the next pass exactly.
#define TAPE_FIT_SECONDS 0.001

typedef struct Tape {
    float *samples; // interleaved; null until it is decoded
    int64_t frames;
    int32_t channels;
    uint32_t rate;
    int64_t *attacks; // the frames at which it gets suddenly louder, and last of all `frames`
    int32_t attack_count;

    // What it is made from.
    FileStamp stamp;
    double stretch; // its length over the file's
    bool cyclic;    // its end leads into its start

    int32_t users;
    struct Tape *next;
} Tape;

// The tapes of a mixer, so that clips and songs with the same file share one. All zeros is empty.
// A shelf belongs to the control thread.
typedef struct Shelf {
    Tape *tapes;
    size_t new_bytes; // that the tapes which are not decoded yet will take
} Shelf;

// Finds or adds the tape that plays `file` at `tempo`, without decoding it. Errors: INPUT, MEMORY.
WendStatus wend_shelf_take(Shelf *shelf, const AudioFile *file, Tempo tempo, uint32_t rate,
                           Tape **tape, WendDiagnostics *diagnostics);

// Does nothing if that has been done. Errors: INPUT, MEMORY.
WendStatus wend_shelf_decode(Shelf *shelf, Tape *tape, const AudioFile *file,
                             WendDiagnostics *diagnostics);

// Gives back a tape, which may be null.
void wend_shelf_return(Shelf *shelf, Tape *tape);

// A sample of the left or right channel. Beyond either end the nearest one holds.
static inline float wend_tape_sample(const Tape *tape, int64_t frame, int channel)
{
    return tape->samples[CLAMP(frame, 0, tape->frames - 1) * tape->channels +
                         MIN(channel, tape->channels - 1)];
}

#endif
