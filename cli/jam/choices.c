// The row under the map that lists the ways on.
#include "map_view.h"

static int draw_way(const Steering *walk, int number, bool with_place, Pane row, int x)
{
    const WendSongInfo *song = walk->graph.song;
    const Way way = graph_ways(&walk->graph, walk->ahead)[number];
    const bool picked = number == walk->choice && !walk->guided;
    const Style style = picked ? INK_GREEN | STYLE_REVERSE : INK_PLAIN;
    x = paint(row, x, 0, style | STYLE_BOLD, " %d", number + 1);
    x = paint(row, x, 0, style, " %s ", song->paths[way.path]->name);
    return with_place ? paint(row, x, 0, picked ? style : INK_FAINT, "to %s ", song->places[way.to])
                      : x;
}

// Returns the column after way `last`. A pane with no height only measures.
static int draw_ways(const Steering *walk, int first, int last, bool with_places, Pane row, int x)
{
    x = paint(row, x, 0, INK_FAINT, "from %s: ", walk->graph.song->places[walk->ahead]);
    for (int i = first; i <= last && x <= row.width; i++) {
        x = draw_way(walk, i, with_places, row, x);
    }
    return x;
}

void map_draw_choices(const Steering *walk, Pane row)
{
    const Pane ruler = {.width = row.width};
    const int last = graph_way_count(&walk->graph, walk->ahead) - 1;
    const bool with_places = draw_ways(walk, 0, last, true, ruler, 0) <= row.width;
    const int width = draw_ways(walk, 0, last, with_places, ruler, 0);
    int first = walk->choice;
    while (first > 0 && draw_ways(walk, first - 1, walk->choice, false, ruler, 0) <= row.width) {
        first--;
    }
    draw_ways(walk, first, last, with_places, row, clamp((row.width - width) / 2, 0, row.width));
}
