// The screen of `wend jam`, and the state of the game that it shows.
#ifndef CLI_JAM_SCREEN_H
#define CLI_JAM_SCREEN_H

#include "../recording.h"
#include "chart_view.h"
#include "key_repeat.h"
#include "map_view.h"
#include "scale_choice.h"
#include "scoreboard.h"
#include "terminal.h"
#include "track_meters.h"

typedef struct Game {
    const WendSongInfo *song;
    Playback playback;
    Terminal terminal;
    Recording recording;
    double offset; // the player's, in seconds
    KeyRepeat key_repeat;
    ScaleChoice scale_choice;
    Steering steering; // if the song has paths
    bool paused;       // as last asked for
    bool quit;
    bool replaced; // a script has loaded another song

    // What has been heard by `now`.
    PlaybackTime now;
    Metronome metronome;
    Scoreboard scoreboard;
    TrackMeters meters;
    MapView map;
    ChartView chart;
    StrBuf warning; // the latest
    double warned_at;
    StrBuf warnings; // all of them, for standard error once the screen is given back
} Game;

void screen_draw(Game *game, Pane screen);

#endif
