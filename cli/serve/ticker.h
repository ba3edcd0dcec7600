// --no-audio: a thread that moves the engine's clock in real time, with no device.
#ifndef CLI_SERVE_TICKER_H
#define CLI_SERVE_TICKER_H

#include <wend/engine.h>

typedef struct Ticker Ticker;

// Null if the thread cannot be started.
Ticker *ticker_new(WendEngine *engine);

// Accepts null.
void ticker_free(Ticker *ticker);

#endif
