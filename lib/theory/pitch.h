// A key together with its spelling.
#ifndef WEND_THEORY_PITCH_H
#define WEND_THEORY_PITCH_H

#include <wend/theory.h>

enum {
    LETTERS = 7,
    SEMITONES = 12,
    KEY_COUNT = 128,
};

// Both count from C-1, so that Cb4 is {35, 59} and B3 is {34, 59}. An interval is a Pitch too.
typedef struct Pitch {
    int32_t letters;
    int32_t key;
} Pitch;

// The white key that is `letters` above C-1, which is also that degree of a major scale.
Pitch wend_pitch_natural(int32_t letters);

// A key with no scale to spell it: with a sharp if it is black.
Pitch wend_pitch_of_key(int32_t key);

Pitch wend_pitch_add_octaves(Pitch pitch, int32_t octaves);

static inline Pitch wend_pitch_add(Pitch pitch, Pitch interval)
{
    return (Pitch){pitch.letters + interval.letters, pitch.key + interval.key};
}

// The interval from one pitch up to the next with the other's name. Its `letters` are 0..6.
Pitch wend_pitch_interval(Pitch from, Pitch to);

// The same key, under a nearer letter if it would have more than `most` sharps or flats.
Pitch wend_pitch_respell(Pitch pitch, int32_t most);

// Moves it by octaves into keys 0..127.
Pitch wend_pitch_fold(Pitch pitch);

// Writes "F#", and returns its end.
char *wend_pitch_class_name(Pitch pitch, char name[WEND_NOTE_NAME_SIZE]);

// Writes "F#4". The key is in 0..127.
void wend_pitch_name(Pitch pitch, char name[WEND_NOTE_NAME_SIZE]);

double wend_key_hz(int32_t key);

// How many semitones a frequency lies above a key.
double wend_detune(double hz, int32_t key);

// Whether two detunings differ by enough to hear, so that one MIDI channel cannot play both.
bool wend_detunes_clash(double a, double b);

#endif
