#include "theory/pitch.h"

#include "base/ticks.h"

#include <stdlib.h>

Pitch wend_pitch_natural(int32_t letters)
{
    static const int32_t white_keys[LETTERS] = {0, 2, 4, 5, 7, 9, 11};
    const int32_t octaves = (int32_t)wend_floor_div(letters, LETTERS);
    return (Pitch){letters, octaves * SEMITONES + white_keys[letters - octaves * LETTERS]};
}

Pitch wend_pitch_of_key(int32_t key)
{
    static const int32_t letter_below[SEMITONES] = {0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6};
    return (Pitch){key / SEMITONES * LETTERS + letter_below[key % SEMITONES], key};
}

Pitch wend_pitch_add_octaves(Pitch pitch, int32_t octaves)
{
    return (Pitch){pitch.letters + octaves * LETTERS, pitch.key + octaves * SEMITONES};
}

Pitch wend_pitch_interval(Pitch from, Pitch to)
{
    const Pitch interval = {to.letters - from.letters, to.key - from.key};
    return wend_pitch_add_octaves(interval, -(int32_t)wend_floor_div(interval.letters, LETTERS));
}

Pitch wend_pitch_respell(Pitch pitch, int32_t most)
{
    for (int32_t sharps; abs(sharps = pitch.key - wend_pitch_natural(pitch.letters).key) > most;) {
        pitch.letters += sharps > 0 ? 1 : -1;
    }
    return pitch;
}

Pitch wend_pitch_fold(Pitch pitch)
{
    if (pitch.key < 0) {
        return wend_pitch_add_octaves(pitch, (SEMITONES - 1 - pitch.key) / SEMITONES);
    }
    if (pitch.key >= KEY_COUNT) {
        return wend_pitch_add_octaves(pitch, -1 - (pitch.key - KEY_COUNT) / SEMITONES);
    }
    return pitch;
}

char *wend_pitch_class_name(Pitch pitch, char name[WEND_NOTE_NAME_SIZE])
{
    const int32_t sharps = pitch.key - wend_pitch_natural(pitch.letters).key;
    *name++ = "CDEFGAB"[wend_floor_mod(pitch.letters, LETTERS)];
    for (int32_t i = 0; i < abs(sharps); i++) {
        *name++ = sharps > 0 ? '#' : 'b';
    }
    *name = '\0';
    return name;
}

void wend_pitch_name(Pitch pitch, char name[WEND_NOTE_NAME_SIZE])
{
    const int octave = (int)wend_floor_div(pitch.letters, LETTERS) - 1;
    char *end = wend_pitch_class_name(pitch, name);
    if (octave < 0) {
        *end++ = '-';
    }
    if (octave >= 10) {
        *end++ = '1';
    }
    *end++ = (char)('0' + abs(octave) % 10);
    *end = '\0';
}

double wend_key_hz(int32_t key)
{
    static const double lowest_octave[SEMITONES] = {
        8.175798915643707,  8.661957218027252,
        9.177023997418988,  9.722718241315029,
        10.300861153527183, 10.913382232281373,
        11.562325709738575, 12.249857374429663,
        12.978271799373287, 13.75,
        14.567617547440307, 15.433853164253883,
    };
    const uint32_t place = (uint32_t)key;
    return place < KEY_COUNT ? lowest_octave[place % SEMITONES] * (1 << place / SEMITONES)
                             : 440 * exp2((key - 69) / (double)SEMITONES);
}

double wend_detune(double hz, int32_t key)
{
    const double in_tune = wend_key_hz(key);
    return hz == in_tune ? 0 : SEMITONES * log2(hz / in_tune);
}

bool wend_detunes_clash(double a, double b)
{
    return fabs(a - b) > 0.005;
}
