// The picture of the places and paths, with the walker on it.
#ifndef CLI_JAM_MAP_VIEW_H
#define CLI_JAM_MAP_VIEW_H

#include "paint.h"
#include "steering.h"

// It follows events as they are heard, so it is a little behind the Steering.
// Start with `at` set as the Steering's and the rest at zero.
typedef struct MapView {
    WendMove at;
    char note[WEND_NOTE_NAME_SIZE]; // that the walker last played
    Point camera;                   // what is in the middle, when the map is larger than its pane
    double drawn_at;
    double least_columns; // to a unit of the layout
    bool aimed;           // the last three have been set
} MapView;

void map_view_update(MapView *map, const WendSongInfo *song, const WendEvent *event);

// The walker has the style `flash` unless that is 0.
void map_view_draw(MapView *map, const Steering *steering, double seconds, Style flash, Pane pane);

// One row: the ways out of the place ahead.
void map_view_draw_choices(const Steering *steering, Pane row);

#endif
