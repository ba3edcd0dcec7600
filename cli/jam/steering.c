#include "steering.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The cosine of the widest angle between an arrow key and a way that it picks.
#define ROUGHLY 0.2

static const WendPathInfo *present_path(const Steering *walk)
{
    return walk->graph.song->paths[walk->at.path];
}

// The least walked, so that tapping alone explores the map; back only from a dead end.
static int usual_choice(const Steering *walk)
{
    const Way *ways = graph_ways(&walk->graph, walk->ahead);
    int choice = 0;
    int fewest = INT_MAX;
    for (int i = 0; i < graph_way_count(&walk->graph, walk->ahead); i++) {
        if (ways[i].path != walk->at.path && walk->crossings[ways[i].path] < fewest) {
            fewest = walk->crossings[ways[i].path];
            choice = i;
        }
    }
    return choice;
}

static void face_along_path(Steering *walk)
{
    walk->ahead = walk->at.backward ? present_path(walk)->from : present_path(walk)->to;
    walk->choice = usual_choice(walk);
    walk->arrow = (Point){0, 0};
}

static void visit(Steering *walk, int place)
{
    walk->visit_count += !walk->visited[place];
    walk->visited[place] = true;
}

void steering_start(Steering *walk, const Playback *sound, const WendSongInfo *song, bool guided)
{
    *walk = (Steering){
        .sound = sound,
        .graph = graph_new(song),
        .at = {.path = -1, .place = song->start_place},
        .ahead = song->start_place,
        .guided = guided,
        .hit_at = -1,
        .crossings = checked(calloc(song->path_count, sizeof(int))),
        .visited = checked(calloc(song->place_count, sizeof(bool))),
    };
    walk->layout = map_layout_new(&walk->graph);
    visit(walk, song->start_place);
}

void steering_free(Steering *walk)
{
    map_layout_free(&walk->layout);
    graph_free(&walk->graph);
    free(walk->crossings);
    free(walk->visited);
}

static void go(Steering *walk, const char *name)
{
    StrBuf command = {0};
    strbuf_add(&command, strpbrk(name, " #") ? "go \"%s\"" : "go %s", name);
    playback_send(walk->sound, command.bytes);
    strbuf_free(&command);
}

void steering_set_out(Steering *walk)
{
    if (walk->at.place >= 0 && !walk->guided) {
        const Way way = graph_ways(&walk->graph, walk->ahead)[walk->choice];
        go(walk, walk->graph.song->paths[way.path]->name);
    }
}

static void follow_move(Steering *walk, WendMove move)
{
    const bool same_course =
        walk->at.place < 0 && move.path == walk->at.path && move.backward == walk->at.backward;
    walk->at = move;
    walk->turned = false;
    walk->hit_at = -1;
    if (!same_course) {
        face_along_path(walk);
    }
    if (move.place >= 0) {
        walk->crossings[move.path]++;
        visit(walk, move.place);
        steering_set_out(walk);
    }
}

void steering_follow(Steering *walk, const WendEvent *event)
{
    if (walk->hit_at >= 0 && event->tick > walk->hit_at) { // the route has run out
        walk->hit_at = -1;
        walk->guided &= walk->at.place < 0;
        steering_set_out(walk);
    }
    if (event->type == WEND_EVENT_MOVE) {
        follow_move(walk, event->move);
    } else if (event->type == WEND_EVENT_JUDGE) {
        const bool moves = walk->graph.song->moves_on_tap;
        if (walk->guided && moves && event->judge.grade < WEND_GRADE_MISS) {
            walk->hit_at = event->tick;
        }
    } else if (event->type == WEND_EVENT_COMMAND && strcmp(event->text, "turn") == 0 &&
               walk->at.place < 0) {
        walk->at.backward = !walk->at.backward;
        face_along_path(walk);
    }
}

void steering_pick(Steering *walk, int choice)
{
    if (choice < graph_way_count(&walk->graph, walk->ahead)) {
        walk->choice = choice;
        walk->arrow = (Point){0, 0};
        walk->guided = false;
        steering_set_out(walk);
    }
}

void steering_pick_next(Steering *walk)
{
    steering_pick(walk, (walk->choice + 1) % graph_way_count(&walk->graph, walk->ahead));
}

static double alignment(const Steering *walk, int choice, Point direction)
{
    const Way way = graph_ways(&walk->graph, walk->ahead)[choice];
    const Point here = walk->layout.places[walk->ahead];
    const Point middle = curve_point(&walk->layout.paths[way.path], 0.5);
    const Point away = {middle.x - here.x, middle.y - here.y};
    return (away.x * direction.x + away.y * direction.y) / hypot(away.x, away.y);
}

void steering_pick_towards(Steering *walk, Point direction)
{
    const int count = graph_way_count(&walk->graph, walk->ahead);
    const bool again = walk->arrow.x == direction.x && walk->arrow.y == direction.y;
    int choice = -1;
    double best = ROUGHLY;
    for (int i = 1; i <= count && !(again && choice >= 0); i++) {
        const int other = (walk->choice + i) % count;
        const double aligned = alignment(walk, other, direction);
        if (aligned > best) {
            best = aligned;
            choice = other;
        }
    }
    if (choice >= 0) {
        steering_pick(walk, choice);
        walk->arrow = direction;
    }
}

// At a place, the way back is picked. The engine's `turn` does that once; twice, it would stand.
void steering_turn(Steering *walk)
{
    if (walk->at.path < 0) {
        steering_pick_next(walk);
        return;
    }
    walk->guided = false;
    if (walk->at.place >= 0) {
        const Way *ways = graph_ways(&walk->graph, walk->ahead);
        for (walk->choice = 0; ways[walk->choice].path != walk->at.path;) {
            walk->choice++;
        }
    }
    if (walk->at.place >= 0 && walk->turned) {
        steering_set_out(walk);
    } else {
        playback_send(walk->sound, "turn");
    }
    walk->turned = true;
}
