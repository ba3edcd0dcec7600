#include "steering.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The cosine of the widest angle between an arrow key and a way that it picks.
#define MIN_ALIGNMENT 0.2

static const WendPathInfo *present_path(const Steering *steering)
{
    return steering->graph.song->paths[steering->at.path];
}

// The least walked path, so that tapping alone explores the map. It goes back only at a dead end.
static int usual_choice(const Steering *steering)
{
    const Way *ways = graph_ways(&steering->graph, steering->ahead);
    int choice = 0;
    int fewest = INT_MAX;
    for (int i = 0; i < graph_way_count(&steering->graph, steering->ahead); i++) {
        if (ways[i].path != steering->at.path && steering->crossings[ways[i].path] < fewest) {
            fewest = steering->crossings[ways[i].path];
            choice = i;
        }
    }
    return choice;
}

static void face_along_path(Steering *steering)
{
    steering->ahead =
        steering->at.backward ? present_path(steering)->from : present_path(steering)->to;
    steering->choice = usual_choice(steering);
    steering->arrow = (Point){0, 0};
}

static void visit(Steering *steering, int place)
{
    steering->visit_count += !steering->visited[place];
    steering->visited[place] = true;
}

void steering_start(Steering *steering, const Playback *playback, const WendSongInfo *song,
                    bool guided)
{
    *steering = (Steering){
        .playback = playback,
        .graph = graph_new(song),
        .at = {.path = -1, .place = song->start_place},
        .ahead = song->start_place,
        .guided = guided,
        .hit_at = -1,
        .crossings = checked(calloc(song->path_count, sizeof(int))),
        .visited = checked(calloc(song->place_count, sizeof(bool))),
    };
    steering->layout = map_layout_new(&steering->graph);
    visit(steering, song->start_place);
}

void steering_free(Steering *steering)
{
    map_layout_free(&steering->layout);
    graph_free(&steering->graph);
    free(steering->crossings);
    free(steering->visited);
}

static void go(Steering *steering, const char *name)
{
    StrBuf command = {0};
    strbuf_add(&command, strpbrk(name, " #") ? "go \"%s\"" : "go %s", name);
    playback_send(steering->playback, command.bytes);
    strbuf_free(&command);
}

void steering_send_choice(Steering *steering)
{
    if (steering->at.place >= 0 && !steering->guided) {
        const Way way = graph_ways(&steering->graph, steering->ahead)[steering->choice];
        go(steering, steering->graph.song->paths[way.path]->name);
    }
}

static void follow_move(Steering *steering, WendMove move)
{
    const bool same_course = steering->at.place < 0 && move.path == steering->at.path &&
                             move.backward == steering->at.backward;
    steering->at = move;
    steering->turned = false;
    steering->hit_at = -1;
    if (!same_course) {
        face_along_path(steering);
    }
    if (move.place >= 0) {
        steering->crossings[move.path]++;
        visit(steering, move.place);
        steering_send_choice(steering);
    }
}

void steering_follow(Steering *steering, const WendEvent *event)
{
    if (steering->hit_at >= 0 && event->tick > steering->hit_at) { // the route has run out
        steering->hit_at = -1;
        steering->guided &= steering->at.place < 0;
        steering_send_choice(steering);
    }
    if (event->type == WEND_EVENT_MOVE) {
        follow_move(steering, event->move);
    } else if (event->type == WEND_EVENT_JUDGE) {
        const bool moves = steering->graph.song->moves_on_tap;
        if (steering->guided && moves && event->judge.grade < WEND_GRADE_MISS) {
            steering->hit_at = event->tick;
        }
    } else if (event->type == WEND_EVENT_COMMAND && strcmp(event->text, "turn") == 0 &&
               steering->at.place < 0) {
        steering->at.backward = !steering->at.backward;
        face_along_path(steering);
    }
}

void steering_pick(Steering *steering, int choice)
{
    if (choice < graph_way_count(&steering->graph, steering->ahead)) {
        steering->choice = choice;
        steering->arrow = (Point){0, 0};
        steering->guided = false;
        steering_send_choice(steering);
    }
}

void steering_pick_next(Steering *steering)
{
    steering_pick(steering,
                  (steering->choice + 1) % graph_way_count(&steering->graph, steering->ahead));
}

static double alignment(const Steering *steering, int choice, Point direction)
{
    const Way way = graph_ways(&steering->graph, steering->ahead)[choice];
    const Point here = steering->layout.places[steering->ahead];
    const Point middle = curve_point(&steering->layout.paths[way.path], 0.5);
    const Point away = {middle.x - here.x, middle.y - here.y};
    return (away.x * direction.x + away.y * direction.y) / hypot(away.x, away.y);
}

void steering_pick_towards(Steering *steering, Point direction)
{
    const int count = graph_way_count(&steering->graph, steering->ahead);
    const bool again = steering->arrow.x == direction.x && steering->arrow.y == direction.y;
    int choice = -1;
    double best = MIN_ALIGNMENT;
    for (int i = 1; i <= count && !(again && choice >= 0); i++) {
        const int other = (steering->choice + i) % count;
        const double aligned = alignment(steering, other, direction);
        if (aligned > best) {
            best = aligned;
            choice = other;
        }
    }
    if (choice >= 0) {
        steering_pick(steering, choice);
        steering->arrow = direction;
    }
}

// At a place, the way back is picked. The engine's `turn` does that, but a second `turn` would
// leave the walker standing.
void steering_turn(Steering *steering)
{
    if (steering->at.path < 0) {
        steering_pick_next(steering);
        return;
    }
    steering->guided = false;
    if (steering->at.place >= 0) {
        const Way *ways = graph_ways(&steering->graph, steering->ahead);
        for (steering->choice = 0; ways[steering->choice].path != steering->at.path;) {
            steering->choice++;
        }
    }
    if (steering->at.place >= 0 && steering->turned) {
        steering_send_choice(steering);
    } else {
        playback_send(steering->playback, "turn");
    }
    steering->turned = true;
}
