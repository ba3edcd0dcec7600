// Audio files made from a formula, and songs played through an engine. For a scratch folder.
#ifndef TESTS_PLAYING_H
#define TESTS_PLAYING_H

#include "sound.h"

#include <wend/engine.h>

#define LEVEL 0.3 // of each wave below

typedef double (*Waveform)(double seconds);

double wave_tone(double seconds);   // 440 Hz, starting from its peak
double wave_steady(double seconds); // no wave at all, which shows a gain as it is
double wave_noise(double seconds);

// Writes `wave` in the format that the name ends in. A right channel has it at half the level.
void wave_write(const char *path, Waveform wave, double seconds, int rate, int channels);

// An engine with the sine font at 48000 Hz. The script is scheduled before it has its synth.
WendEngine *engine_with_synth(const char *text, const char *script);

// Renders blocks of many sizes. Unless `collecting`, it allocates nothing.
void engine_fill(WendEngine *engine, Sound sound, bool collecting);

Sound sound_new(double seconds);
Sound song_play(const char *song, const char *script, double seconds);

// The largest step between two samples of the left channel.
double sound_largest_step(Sound sound, double from, double to);

// When the left channel first passes `level`, from `from` on.
double sound_first_above(Sound sound, double level, double from);

#endif
