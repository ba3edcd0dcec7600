// A JACK client that stands in for a synth and for the speakers. It has the MIDI inputs
// "Test Synth:in" and "Test Synth:spare", and the server's only physical audio ports.
#ifndef TESTS_DEVICE_LISTENER_H
#define TESTS_DEVICE_LISTENER_H

#include <check.h>

#include <stddef.h>
#include <stdint.h>

#define SYNTH_PORT "Test Synth:in"
#define SPARE_PORT "Test Synth:spare"
#define LISTENER_SILENCE 1e-6F

typedef struct Heard {
    int64_t frame;
    uint8_t bytes[3];
} Heard;

// Adds a case with a server of its own, in which each test has a listener and a scratch folder.
TCase *add_live_case(Suite *suite, const char *name);

// Waits for another client's output to appear, and connects it to SYNTH_PORT.
void listener_connect(const char *port);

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

// The left speaker's samples so far, from the first that is not silent. Returns their number.
size_t listener_sound(const float **samples);
void listener_await_sound(size_t frames);

#endif
