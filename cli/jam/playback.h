// The music under a game: it plays the engine, knows what is being heard, and carries commands in.
#ifndef CLI_JAM_PLAYBACK_H
#define CLI_JAM_PLAYBACK_H

#include "../performance.h"

typedef struct Playback {
    Performance *performance;
    WendPlayer *player;
    bool silent; // there is no sound device
    WendPosition position;
    WendStatus status; // of the output; its reason is left in the performance's diagnostics
} Playback;

// A moment on the performance's clock.
typedef struct PlaybackTime {
    double beat;
    double seconds;
} PlaybackTime;

// Starts the music. Ports that were asked for must open, but a sound card need not.
Exit playback_open(Playback *playback, Performance *performance);

// Ends it with a `stop`, which a recording needs, and closes the devices.
void playback_close(Playback *playback);

// Call it every few milliseconds.
void playback_step(Playback *playback);

// Steps until all that has been sent has been heard, or for a second at most.
void playback_settle(Playback *playback);

// Whether the song has been heard to its end, or the output has failed.
bool playback_is_over(const Playback *playback);

// What is heard at the time `at` of wend_now(), which is near the present.
PlaybackTime playback_heard(const Playback *playback, double at);

// Sends commands, one a line. False if the engine refuses them.
bool playback_send(const Playback *playback, const char *lines);

#endif
