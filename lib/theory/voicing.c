#include "theory/voicing.h"

#include "base/macros.h"

#include <string.h>

enum {
    NOTES_READ = 64,     // of a pattern, for its voices
    MOST_INVERTED = 5,   // different notes: a clip with more is a melody, and moves by octaves
    FURTHEST_DRIFT = 5,  // in semitones, of the voices' mean from the clip's own octave
    DRIFT_PENALTY = 100, // for each semitone beyond that
};

void wend_voicing_init(Voicing *voicing, const Pattern *pattern, ChordFollow follow)
{
    *voicing = (Voicing){.follow = follow};
    for (uint32_t i = 0; pattern && i < MIN(pattern->note_count, NOTES_READ); i++) {
        const WrittenNote *written = &pattern->lists[0].notes[i].written;
        bool skip = written->fixed || voicing->voice_count == MAX_VOICES;
        for (int32_t voice = 0; voice < voicing->voice_count; voice++) {
            skip = skip || voicing->voices[voice] == written->step;
        }
        if (!skip) {
            voicing->voices[voicing->voice_count++] = written->step;
        }
    }
    voicing->voice_count = MAX(voicing->voice_count, 1);
}

// The note before any inversion, with the chord's root in the scale's first octave.
static BentStep uninverted(const Voicing *voicing, int32_t step)
{
    const Chord *chord = &voicing->chord;
    BentStep bent = wend_chord_follow(chord, voicing->follow, step);
    bent.step -= chord->octave * (int32_t)wend_floor_div(chord->tones[0].step, chord->octave);
    return bent;
}

static void build_ladder(Voicing *voicing)
{
    BentStep *ladder = voicing->ladder;
    int32_t count = 0;
    for (int32_t voice = 0; voice < voicing->voice_count; voice++) {
        BentStep note = uninverted(voicing, voicing->voices[voice]);
        note.step = (int32_t)wend_floor_mod(note.step, voicing->chord.octave);
        int32_t place = 0;
        while (place < count && ladder[place].step < note.step) {
            place++;
        }
        if (place == count || ladder[place].step != note.step) {
            memmove(ladder + place + 1, ladder + place, (size_t)(count++ - place) * sizeof note);
            ladder[place] = note;
        }
    }
    voicing->ladder_count = count > MOST_INVERTED && voicing->follow != FOLLOW_TONES ? 1 : count;
}

// A note that is not on the ladder moves only by the inversion's whole octaves.
static BentStep invert(const Voicing *voicing, BentStep note, int32_t inversion)
{
    const int32_t octave = voicing->chord.octave;
    const int32_t count = voicing->ladder_count;
    const int32_t degree = (int32_t)wend_floor_mod(note.step, octave);
    for (int32_t place = 0; count > 1 && place < count; place++) {
        if (voicing->ladder[place].step == degree) {
            const int32_t octaves = (int32_t)wend_floor_div(place + inversion, count);
            BentStep moved = voicing->ladder[place + inversion - octaves * count];
            moved.step += note.step - degree + octaves * octave;
            return moved;
        }
    }
    note.step += octave * (int32_t)wend_floor_div(inversion + count / 2, count);
    return note;
}

void wend_voicing_move(Voicing *voicing, const Chord *chord)
{
    voicing->chord = *chord;
    build_ladder(voicing);
    const int32_t count = voicing->voice_count;
    const double root = wend_bent_step_height(chord->scale, uninverted(voicing, 0));
    BentStep notes[MAX_VOICES];
    double before[MAX_VOICES];
    double home = 0; // the sum of the voices' heights, if the chord stood on the tonic
    for (int32_t i = 0; i < count; i++) {
        notes[i] = uninverted(voicing, voicing->voices[i]);
        home += wend_bent_step_height(chord->scale, notes[i]) - root;
        before[i] = voicing->heights[i];
    }
    double least = INFINITY;
    const int32_t places = voicing->ladder_count;
    for (int32_t inversion = -(3 * places + 1) / 2; inversion <= (places + 1) / 2; inversion++) {
        double heights[MAX_VOICES] = {0};
        double sum = 0;
        double moved = 0;
        for (int32_t i = 0; i < count; i++) {
            heights[i] = wend_bent_step_height(chord->scale, invert(voicing, notes[i], inversion));
            sum += heights[i];
            moved += voicing->begun ? fabs(heights[i] - before[i]) : 0;
        }
        const double drift = fabs(sum - home) / count;
        const double cost = moved + DRIFT_PENALTY * fmax(drift - FURTHEST_DRIFT, 0) + drift / 16;
        if (cost < least) {
            least = cost;
            voicing->inversion = inversion;
            memcpy(voicing->heights, heights, sizeof heights);
        }
    }
    voicing->begun = true;
}

BentStep wend_voicing_follow(const Voicing *voicing, int32_t step)
{
    return invert(voicing, uninverted(voicing, step), voicing->inversion);
}
