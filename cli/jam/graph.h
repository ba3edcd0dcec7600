// A song's map, indexed by place.
#ifndef CLI_JAM_GRAPH_H
#define CLI_JAM_GRAPH_H

#include <wend/song.h>

// A way out of a place. A path that returns to its place is one way, not two.
typedef struct Way {
    int path;
    int to;
} Way;

typedef struct Graph {
    const WendSongInfo *song;
    int *first; // for each place, and one more: where its ways begin
    Way *ways;  // place by place, in the song's order
} Graph;

Graph graph_new(const WendSongInfo *song);
void graph_free(Graph *graph);

static inline const Way *graph_ways(const Graph *graph, int place)
{
    return graph->ways + graph->first[place];
}

static inline int graph_way_count(const Graph *graph, int place)
{
    return graph->first[place + 1] - graph->first[place];
}

// The working memory of a breadth-first search, and its result.
typedef struct PlaceSearch {
    int *places; // that it reached, nearest first
    int count;
    int *hops; // for every place: the paths to it from the start, or -1
} PlaceSearch;

PlaceSearch place_search_new(const Graph *graph);
void place_search_free(PlaceSearch *search);

// Finds the `most` places nearest to `start`, which is the first of them.
void place_search_from(PlaceSearch *search, const Graph *graph, int start, int most);

#endif
