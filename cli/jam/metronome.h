// The song's own time, which stops in a pause, and the displays of its beat.
#ifndef CLI_JAM_METRONOME_H
#define CLI_JAM_METRONOME_H

#include "paint.h"
#include "playback.h"

// Start with `song` set and the rest at zero.
typedef struct Metronome {
    const WendSongInfo *song;
    bool paused;
    PlaybackTime paused_at;
    PlaybackTime in_pauses; // the length of those that are over
    double seek_offset;     // how far `seek` has moved the song
    double bar_line;        // the latest, in beats played
    WendMeter meter;        // zero until one is heard
} Metronome;

void metronome_update(Metronome *metronome, const WendEvent *event);

// The beats that have been played by `beat` of the performance's clock.
double metronome_played(const Metronome *metronome, double beat);

// The whole seconds that have been played by then.
long metronome_played_seconds(const Metronome *metronome, PlaybackTime now);

// Where `beat` is in the song.
double metronome_in_song(const Metronome *metronome, double beat);

// How far `beat` is past the latest bar line that was heard.
double metronome_in_bar(const Metronome *metronome, double beat);

double metronome_bar_beats(const Metronome *metronome);

// A lamp for each beat and half beat of the bar, at the right of a row. Returns the first column.
int metronome_draw_lamps(const Metronome *metronome, double beat, Pane row);

// Three rows, in which the judge's grid points slide into a target. The target has the style
// `flash` unless that is 0.
void metronome_draw_grid(const Metronome *metronome, double beat, Style flash, Pane pane);

#endif
