#include "map_view.h"

#include <math.h>
#include <string.h>

// Cells to a unit of the layout. A map that does not fit at the least of them scrolls.
#define LEAST_COLUMNS 15.0
#define MOST_COLUMNS 48.0
#define LEAST_ROWS (1 / LAYOUT_ROW)
#define MOST_ROWS 14.0

#define CAMERA_SECONDS 0.3

#define PRESENT_STYLE (STYLE_YELLOW | STYLE_BOLD)
#define PICKED_STYLE (STYLE_GREEN | STYLE_BOLD)

enum {
    LONGEST_LABEL = 14,
    MARGIN_COLUMNS = LONGEST_LABEL / 2 + 2,
    MARGIN_ROWS = 1,
    MOST_PATHS = 400, // more in one pane could not be told apart
    MOST_DOTS = 2000,
    SPAN_STEPS = 64,
    NUMBERED_WAYS = 9,
};

typedef struct MapFrame {
    const Steering *steering;
    const WendSongInfo *song;
    Pane pane;
    Point scale;
    Point origin; // the cell of the layout's 0, 0
} MapFrame;

// The part of a path that the labels at its ends leave in sight.
typedef struct PathSpan {
    Curve curve; // in cells
    double from;
    double to;
} PathSpan;

void map_view_update(MapView *map, const WendSongInfo *song, const WendEvent *event)
{
    if (event->type == WEND_EVENT_MOVE) {
        map->at = event->move;
        map->note[0] = '\0';
    } else if (event->type == WEND_EVENT_NOTE && event->track >= 0 && !map->note[0] &&
               song->tracks[event->track]->walks) {
        memcpy(map->note, event->note.name, sizeof map->note);
    }
}

static Point to_cell(const MapFrame *view, Point point)
{
    return (Point){view->origin.x + point.x * view->scale.x,
                   view->origin.y + point.y * view->scale.y};
}

static Point place_cell(const MapFrame *view, int place)
{
    const Point cell = to_cell(view, view->steering->layout.places[place]);
    return (Point){round(cell.x), round(cell.y)};
}

static int label_width(const WendSongInfo *song, int place)
{
    return clamp(paint_width(song->places[place]), 1, LONGEST_LABEL) + 2;
}

static bool under_label(const MapFrame *view, int place, Point cell)
{
    const Point middle = place_cell(view, place);
    return fabs(cell.y - middle.y) < 0.5 &&
           fabs(cell.x - middle.x) < label_width(view->song, place) / 2.0;
}

// Its ends move with their labels to the middle of a cell.
static Curve path_curve(const MapFrame *view, int path)
{
    const WendPathInfo *info = view->song->paths[path];
    const Point *controls = view->steering->layout.paths[path].controls;
    Curve curve;
    for (int i = 0; i < 4; i++) {
        const Point end = place_cell(view, i < 2 ? info->from : info->to);
        const Point exact = controls[i < 2 ? 0 : 3];
        curve.controls[i] = (Point){end.x + (controls[i].x - exact.x) * view->scale.x,
                                    end.y + (controls[i].y - exact.y) * view->scale.y};
    }
    return curve;
}

static PathSpan path_span(const MapFrame *view, int path)
{
    const WendPathInfo *info = view->song->paths[path];
    PathSpan span = {path_curve(view, path), 0, 1};
    while (span.from < 0.4 && under_label(view, info->from, curve_point(&span.curve, span.from))) {
        span.from += 1.0 / SPAN_STEPS;
    }
    while (span.to > 0.6 && under_label(view, info->to, curve_point(&span.curve, span.to))) {
        span.to -= 1.0 / SPAN_STEPS;
    }
    return span;
}

static Point span_point(const PathSpan *span, double along)
{
    return curve_point(&span->curve, span->from + (span->to - span->from) * along);
}

static void mark(const MapFrame *view, Point cell, Style style, const char *text)
{
    paint_run(view->pane, (int)lround(cell.x), (int)lround(cell.y), style, text, 1);
}

// False if it is out of sight.
static bool trace(const MapFrame *view, const Canvas *canvas, int path, Style style)
{
    const Curve curve = path_curve(view, path);
    Point low = curve.controls[0];
    Point high = low;
    for (int i = 1; i < 4; i++) {
        low = (Point){fmin(low.x, curve.controls[i].x), fmin(low.y, curve.controls[i].y)};
        high = (Point){fmax(high.x, curve.controls[i].x), fmax(high.y, curve.controls[i].y)};
    }
    if (high.x < 0 || high.y < 0 || low.x > view->pane.width || low.y > view->pane.height) {
        return false;
    }
    const int dots = (int)fmin(6 * (high.x - low.x + 2 * (high.y - low.y)) + 1, MOST_DOTS);
    for (int i = 0; i <= dots; i++) {
        const Point cell = curve_point(&curve, (double)i / dots);
        canvas_dot(canvas, cell.x, cell.y, style);
    }
    return true;
}

static void draw_paths(const MapFrame *view, WendMove at)
{
    const Steering *steering = view->steering;
    Canvas canvas = canvas_new(view->pane);
    for (int path = 0, drawn = 0; path < (int)view->song->path_count && drawn < MOST_PATHS;
         path++) {
        drawn += trace(view, &canvas, path, steering->crossings[path] ? STYLE_BLUE : STYLE_FAINT);
    }
    if (!steering->guided) {
        trace(view, &canvas, graph_ways(&steering->graph, steering->ahead)[steering->choice].path,
              PICKED_STYLE);
    }
    if (at.place < 0) {
        trace(view, &canvas, at.path, PRESENT_STYLE);
    }
    canvas_finish(&canvas);
}

// Where the walker will stand after each tap, if there is room to tell them apart.
static void draw_slots(const MapFrame *view, WendMove at)
{
    const PathSpan span = path_span(view, at.path);
    const int slots = view->song->paths[at.path]->slots;
    const Point start = span_point(&span, 0);
    const Point middle = span_point(&span, 0.5);
    if (slots > fmax(fabs(middle.x - start.x), 2 * fabs(middle.y - start.y)) + 1) {
        return;
    }
    for (int i = 1; i < slots; i++) {
        const bool passed = at.backward ? i > at.offset : i < at.offset;
        mark(view, span_point(&span, (double)i / slots), PRESENT_STYLE,
             passed ? glyph("●", "*") : glyph("○", "o"));
    }
}

static void draw_way_numbers(const MapFrame *view, WendMove at)
{
    const Steering *steering = view->steering;
    const Way *ways = graph_ways(&steering->graph, steering->ahead);
    for (int i = 0; i < graph_way_count(&steering->graph, steering->ahead) && i < NUMBERED_WAYS;
         i++) {
        const PathSpan span = path_span(view, ways[i].path);
        const bool picked = i == steering->choice && !steering->guided;
        if (at.place >= 0 || ways[i].path != at.path) {
            mark(view, span_point(&span, 0.5), picked ? PICKED_STYLE | STYLE_REVERSE : STYLE_BOLD,
                 (char[]){(char)('1' + i), '\0'});
        }
    }
}

static void draw_place(const MapFrame *view, int place, Style style)
{
    const Point cell = place_cell(view, place);
    if (cell.y < 0 || cell.y >= view->pane.height || cell.x < -MARGIN_COLUMNS ||
        cell.x > view->pane.width + MARGIN_COLUMNS) {
        return;
    }
    const int width = label_width(view->song, place);
    const int x = (int)cell.x - width / 2;
    Pane clipped = view->pane;
    clipped.width = clamp(x + width - 1, 0, clipped.width);
    paint(clipped, x, (int)cell.y, style, " %s", view->song->places[place]);
    paint(view->pane, x + width - 1, (int)cell.y, style, " ");
}

static void draw_walker(const MapFrame *view, const MapView *map, Style flash)
{
    const Style style = (flash ? flash : PRESENT_STYLE) | STYLE_REVERSE;
    Point cell;
    if (map->at.place >= 0) {
        draw_place(view, map->at.place, style);
        cell = place_cell(view, map->at.place);
        cell.x -= floor(label_width(view->song, map->at.place) / 2.0) + 1;
    } else {
        const PathSpan span = path_span(view, map->at.path);
        cell = span_point(&span, (double)map->at.offset / view->song->paths[map->at.path]->slots);
    }
    mark(view, (Point){cell.x - 1, cell.y}, style, map->at.place >= 0 ? " @" : " @ ");
    mark(view, (Point){cell.x, cell.y < 0.5 ? cell.y + 1 : cell.y - 1}, STYLE_BOLD, map->note);
}

// The camera's place along one axis: the middle if it all fits, or else as near to `wanted` as
// leaves no empty border.
static double clamp_camera(double wanted, double low, double high, double visible)
{
    return high - low <= visible ? (low + high) / 2
                                 : fmin(fmax(wanted, low + visible / 2), high - visible / 2);
}

// So that no two names touch.
static double least_columns(const WendSongInfo *song)
{
    double columns = LEAST_COLUMNS;
    for (int place = 0; place < (int)song->place_count; place++) {
        columns = fmax(columns, (label_width(song, place) + 2) / LAYOUT_GAP);
    }
    return columns;
}

static MapFrame move_camera(MapView *map, const Steering *steering, double seconds, Pane pane)
{
    const MapLayout *layout = &steering->layout;
    const WendSongInfo *song = steering->graph.song;
    if (!map->aimed) {
        map->least_columns = least_columns(song);
    }
    const Point room = {fmax(pane.width - 1 - 2 * MARGIN_COLUMNS, 1),
                        fmax(pane.height - 1 - 2 * MARGIN_ROWS, 1)};
    const Point scale = {
        fmin(fmax(room.x / fmax(layout->high.x - layout->low.x, 0.1), map->least_columns),
             MOST_COLUMNS),
        fmin(fmax(room.y / fmax(layout->high.y - layout->low.y, 0.1), LEAST_ROWS), MOST_ROWS)};

    const WendMove at = map->at;
    const Point walker =
        at.place >= 0
            ? layout->places[at.place]
            : curve_point(&layout->paths[at.path], (double)at.offset / song->paths[at.path]->slots);
    const double share = map->aimed ? 1 - exp(-fabs(seconds - map->drawn_at) / CAMERA_SECONDS) : 1;
    const Point camera = {map->camera.x + (walker.x - map->camera.x) * share,
                          map->camera.y + (walker.y - map->camera.y) * share};
    map->camera = camera;
    map->drawn_at = seconds;
    map->aimed = true;

    // It moves by whole cells, so that the lines keep their shape.
    const Point middle = {clamp_camera(camera.x, layout->low.x, layout->high.x, room.x / scale.x),
                          clamp_camera(camera.y, layout->low.y, layout->high.y, room.y / scale.y)};
    return (MapFrame){steering, song, pane, scale,
                      (Point){round((pane.width - 1) / 2.0 - middle.x * scale.x),
                              round((pane.height - 1) / 2.0 - middle.y * scale.y)}};
}

void map_view_draw(MapView *map, const Steering *steering, double seconds, Style flash, Pane pane)
{
    const MapFrame view = move_camera(map, steering, seconds, pane);
    draw_paths(&view, map->at);
    if (map->at.place < 0) {
        draw_slots(&view, map->at);
    }
    for (int place = 0; place < (int)view.song->place_count; place++) {
        draw_place(&view, place,
                   (steering->visited[place] ? STYLE_CYAN : STYLE_FAINT) | STYLE_REVERSE);
    }
    draw_way_numbers(&view, map->at);
    draw_walker(&view, map, flash);
}

// The row under the map, which lists the ways out of the place ahead.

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
