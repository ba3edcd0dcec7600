// Which of a track's clips is playing, and since when. It goes on drawing while the track is not
// heard, so that the track comes in where it would have been.
#ifndef WEND_PERFORM_PICKER_H
#define WEND_PERFORM_PICKER_H

#include "perform/grid.h"

typedef struct Picker {
    const WendSong *song;
    const Track *track;
    bool *holds; // each clip's condition, as it was last read
    bool any_holds;
    const Clip *clip; // or null before the first draw
    bool silent;      // the draw was for silence, which lasts as long as the clip would
    Tick origin;      // the straight time that the clip's passes count from
    Tick end;         // of this pass, or NEVER if there is nothing else to draw
} Picker;

// False if there is no memory.
bool wend_picker_init(Picker *picker, const WendSong *song, const Track *track, Arena *arena);

void wend_picker_read(Picker *picker, const double *values);

// Forgets the clip, for when the song jumps.
void wend_picker_restart(Picker *picker);

typedef enum Draw {
    NO_DRAW,
    DRAW_AT_END, // the clip had ended
    DRAW_MIDWAY, // it had stopped holding, or there was none
} Draw;

// Draws a clip if one is needed now.
Draw wend_picker_step(Picker *picker, const Grid *grid, Tick now);

// When the clip ends, or NEVER.
Tick wend_picker_due(const Picker *picker, const Grid *grid);

#endif
