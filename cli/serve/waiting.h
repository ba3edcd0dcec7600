// Timed waits on condition variables.
#ifndef CLI_SERVE_WAITING_H
#define CLI_SERVE_WAITING_H

#include <time.h>

// The moment `seconds` from now, for pthread_cond_timedwait().
struct timespec deadline_in(int seconds);

#endif
