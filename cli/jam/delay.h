// The engine works ahead of the loudspeaker. Events wait here until they are heard.
#ifndef CLI_JAM_DELAY_H
#define CLI_JAM_DELAY_H

#include <wend/event.h>

// All zeros is empty.
typedef struct Delay {
    struct Delayed *first;
    struct Delayed *last;
    struct Delayed *taken;
} Delay;

// Copies the event and its `text`. Its other strings last as long as the song.
void delay_add(Delay *delay, const WendEvent *event);

// The next event up to `seconds`, or null. It lasts until the next call, so taking all of them
// frees the delay.
const WendEvent *delay_take(Delay *delay, double seconds);

#endif
