// The song's own time, which stands still in a pause, and the pictures of its beat.
#ifndef CLI_JAM_METRONOME_H
#define CLI_JAM_METRONOME_H

#include "paint.h"
#include "playback.h"

// Start with `song` set and the rest at zero.
typedef struct Pulse {
    const WendSongInfo *song;
    bool paused;
    Moment paused_at;
    Moment in_pauses; // the length of those that are over
    double sought;    // how far `seek` has moved the song
    double bar_line;  // the latest, in beats played
    WendMeter meter;  // zero until one is heard
} Pulse;

void pulse_hear(Pulse *pulse, const WendEvent *event);

// The beats that have been played by `beat` of the performance's clock.
double pulse_played(const Pulse *pulse, double beat);

// The whole seconds that have been played by then.
long pulse_played_seconds(const Pulse *pulse, Moment now);

// Where `beat` is in the song.
double pulse_in_song(const Pulse *pulse, double beat);

// How far `beat` is past the latest bar line that was heard.
double pulse_in_bar(const Pulse *pulse, double beat);

double pulse_bar_beats(const Pulse *pulse);

// A lamp for each beat and half beat of the bar, at the right of a row. Returns the first column.
int pulse_draw_lamps(const Pulse *pulse, double beat, Pane row);

// Three rows, in which the judge's grid points slide into a target. That has the style `verdict`
// unless it is 0.
void pulse_draw_runway(const Pulse *pulse, double beat, Style verdict, Pane pane);

#endif
