// Steering the walker. There is always a way picked out of the place ahead, and the engine is told
// of it on arrival: a player can choose early, or never, and keep tapping.
#ifndef CLI_JAM_STEERING_H
#define CLI_JAM_STEERING_H

#include "map_layout.h"
#include "playback.h"

typedef struct Steering {
    const Playback *playback;
    Graph graph;
    MapLayout layout;
    WendMove at;     // as the engine has it; `path` is -1 before the first move
    int ahead;       // the place where it stands, or that it faces
    int choice;      // among the ways out of that place
    Point arrow;     // the direction that picked it, or zeros
    bool turned;     // since its last move
    bool guided;     // a route of --go or a script leads it, until that ends or the player steers
    int64_t hit_at;  // the tick of a hit that has not yet moved it, or -1
    int *crossings;  // for each path, how often it was walked to an end
    bool *visited;   // for each place
    int visit_count; // of different places
} Steering;

// Call it before the music starts. The song must have paths.
void steering_start(Steering *steering, const Playback *playback, const WendSongInfo *song,
                    bool guided);
void steering_free(Steering *steering);

// Tells the engine of the picked way, if the walker stands at a place and no route leads it.
void steering_send_choice(Steering *steering);

// Takes each event as soon as the engine has it.
void steering_follow(Steering *steering, const WendEvent *event);

// Picks a way out of the place ahead. A number that it lacks changes nothing.
void steering_pick(Steering *steering, int choice);
void steering_pick_next(Steering *steering);

// Picks the way that leads most nearly in that direction on the map; again, the next such.
void steering_pick_towards(Steering *steering, Point direction);

void steering_turn(Steering *steering);

#endif
