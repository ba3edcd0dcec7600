// All that `wend jam` keeps. controls.c gives it the keys, and screen.c draws it.
#ifndef JAM_GAME_H
#define JAM_GAME_H

#include "../recording.h"
#include "chart.h"
#include "delay.h"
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
    Delay delay;
    PlaybackTime now;
    Metronome metronome;
    Scoreboard scoreboard;
    TrackMeters meters;
    MapView map;
    ChartView chart;
    StrBuf scale;
    StrBuf warning; // the latest
    double warned_at;
    StrBuf warnings; // all of them, for standard error once the screen is given back
} Game;

// Acts on the keys that have come.
void handle_keys(Game *game);

void set_paused(Game *game, bool paused);

void screen_draw(Game *game, Pane screen);

#endif
