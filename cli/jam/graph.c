#include "graph.h"

#include "../strbuf.h"

#include <stdlib.h>

Graph graph_new(const WendSongInfo *song)
{
    const Graph graph = {
        .song = song,
        .first = checked(calloc(song->place_count + 1, sizeof(int))),
        .ways = checked(calloc(2 * song->path_count + 1, sizeof(Way))),
    };
    for (uint32_t i = 0; i < song->path_count; i++) {
        const WendPathInfo *path = song->paths[i];
        graph.first[path->from]++;
        graph.first[path->to] += path->to != path->from;
    }
    // Each entry becomes the end of its place's ways, and then moves back as they are filled in.
    for (uint32_t place = 1; place <= song->place_count; place++) {
        graph.first[place] += graph.first[place - 1];
    }
    for (int i = (int)song->path_count - 1; i >= 0; i--) {
        const WendPathInfo *path = song->paths[i];
        graph.ways[--graph.first[path->from]] = (Way){i, path->to};
        if (path->to != path->from) {
            graph.ways[--graph.first[path->to]] = (Way){i, path->from};
        }
    }
    return graph;
}

void graph_free(Graph *graph)
{
    free(graph->first);
    free(graph->ways);
}

PlaceSearch place_search_new(const Graph *graph)
{
    const uint32_t places = graph->song->place_count;
    const PlaceSearch search = {
        .places = checked(calloc(places + 1, sizeof(int))),
        .hops = checked(calloc(places + 1, sizeof(int))),
    };
    for (uint32_t place = 0; place < places; place++) {
        search.hops[place] = -1;
    }
    return search;
}

void place_search_free(PlaceSearch *search)
{
    free(search->places);
    free(search->hops);
}

void place_search_from(PlaceSearch *search, const Graph *graph, int start, int most)
{
    while (search->count > 0) {
        search->hops[search->places[--search->count]] = -1;
    }
    search->places[search->count++] = start;
    search->hops[start] = 0;
    for (int next = 0; next < search->count; next++) {
        const int here = search->places[next];
        const Way *ways = graph_ways(graph, here);
        for (int i = 0; i < graph_way_count(graph, here) && search->count < most; i++) {
            if (search->hops[ways[i].to] < 0) {
                search->hops[ways[i].to] = search->hops[here] + 1;
                search->places[search->count++] = ways[i].to;
            }
        }
    }
}
