// The row under the map that lists the ways on.
#include "map_view.h"

static int draw_way(const Steering *steering, int number, bool with_place, Pane row, int x)
{
    const WendSongInfo *song = steering->graph.song;
    const Way way = graph_ways(&steering->graph, steering->ahead)[number];
    const bool picked = number == steering->choice && !steering->guided;
    const Style style = picked ? STYLE_GREEN | STYLE_REVERSE : STYLE_PLAIN;
    x = paint(row, x, 0, style | STYLE_BOLD, " %d", number + 1);
    x = paint(row, x, 0, style, " %s ", song->paths[way.path]->name);
    return with_place
               ? paint(row, x, 0, picked ? style : STYLE_FAINT, "to %s ", song->places[way.to])
               : x;
}

// Returns the column after way `last`. A pane with no height only measures.
static int draw_ways(const Steering *steering, int first, int last, bool with_places, Pane row,
                     int x)
{
    x = paint(row, x, 0, STYLE_FAINT, "from %s: ", steering->graph.song->places[steering->ahead]);
    for (int i = first; i <= last && x <= row.width; i++) {
        x = draw_way(steering, i, with_places, row, x);
    }
    return x;
}

void map_view_draw_choices(const Steering *steering, Pane row)
{
    const Pane ruler = {.width = row.width};
    const int last = graph_way_count(&steering->graph, steering->ahead) - 1;
    const bool with_places = draw_ways(steering, 0, last, true, ruler, 0) <= row.width;
    const int width = draw_ways(steering, 0, last, with_places, ruler, 0);
    int first = steering->choice;
    while (first > 0 &&
           draw_ways(steering, first - 1, steering->choice, false, ruler, 0) <= row.width) {
        first--;
    }
    draw_ways(steering, first, last, with_places, row,
              clamp((row.width - width) / 2, 0, row.width));
}
