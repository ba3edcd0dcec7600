// A JACK client that stands in for two synths, a keyboard and the speakers. It has the MIDI ports
// below, and the server's only physical audio ports.
#ifndef TESTS_PLAYER_LISTENER_H
#define TESTS_PLAYER_LISTENER_H

#include <check.h>

#include <stddef.h>
#include <stdint.h>

#define SYNTH_PORT "Test Synth:in"
#define SPARE_PORT "Test Synth:spare"
#define KEYS_PORT "Test Synth:keys"
#define LISTENER_SILENCE 1e-6F

typedef struct Heard {
    int64_t frame;
    uint8_t bytes[3];
} Heard;

// Adds a case with a server of its own, in which each test has a listener and a scratch folder.
TCase *add_live_case(Suite *suite, const char *name);

// Waits for another client's output to appear, and connects it to SYNTH_PORT.
void listener_connect(const char *port);

// Takes SYNTH_PORT away, and brings it back.
void listener_unplug(void);
void listener_plug(void);

// The first frame of the cycle that is next or under way.
int64_t listener_frame(void);

// Sends a message from KEYS_PORT at that frame, or as soon after as it can. Frames must not go
// back.
void listener_play(int64_t frame, const uint8_t *bytes, size_t length);

// Waits until all that was sent before now has arrived.
void listener_settle(void);

// The messages on SYNTH_PORT so far. Returns their number.
size_t listener_messages(const Heard **messages);

// How many of them are of `kind`, such as 0x90.
size_t listener_count(int kind);
void listener_await(int kind, size_t count);

// The keys struck so far, as "60 62 ". The text lasts until the next call.
const char *listener_keys(void);

// The number of notes sounding. It fails the test if a key's ons and offs have not alternated.
size_t listener_sounding(void);

// The note-ons on SPARE_PORT so far.
size_t listener_spare_notes(void);
void listener_await_spare_notes(size_t count);

// The left speaker's samples so far, from the first that is not silent. Returns their number.
size_t listener_sound(const float **samples);
void listener_await_sound(size_t frames);

// The frame of that first one.
int64_t listener_sound_start(void);

#endif
