#include "jam/map_layout.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST = 2000
};

static WendPathInfo paths[MOST];
static const WendPathInfo *pointers[MOST];
static WendSongInfo song;
static Graph graph;
static MapLayout layout;

static void join(int from, int to)
{
    paths[song.path_count] = (WendPathInfo){"", from, to, 4};
    pointers[song.path_count] = &paths[song.path_count];
    song.path_count++;
    song.paths = pointers;
    song.place_count = (uint32_t)fmax(song.place_count, fmax(from, to) + 1);
}

static void clear(void)
{
    map_layout_free(&layout);
    graph_free(&graph);
    song = (WendSongInfo){0};
}

static double distance(Point a, Point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static bool is_inside(Point point)
{
    return point.x >= layout.low.x && point.x <= layout.high.x && point.y >= layout.low.y &&
           point.y <= layout.high.y;
}

// With what holds for every map.
static void lay_out(void)
{
    graph = graph_new(&song);
    layout = map_layout_new(&graph);
    int faults = 0;
    for (uint32_t i = 0; i < song.place_count; i++) {
        const Point a = layout.places[i];
        faults += !is_inside(a);
        for (const Point *b = layout.places; b < layout.places + i; b++) {
            faults += fabs(a.y - b->y) < LAYOUT_ROW - 1e-9 && fabs(a.x - b->x) < LAYOUT_GAP - 1e-9;
        }
    }
    for (uint32_t i = 0; i < song.path_count; i++) {
        const Curve *curve = &layout.paths[i];
        faults += !is_inside(curve_point(curve, 0.5));
        faults += distance(curve_point(curve, 0), layout.places[paths[i].from]) > 1e-9;
        faults += distance(curve_point(curve, 1), layout.places[paths[i].to]) > 1e-9;
    }
    ck_assert_int_eq(faults, 0);
}

static void assert_lengths(double shortest, double longest)
{
    for (uint32_t i = 0; i < song.path_count; i++) {
        const double length = distance(layout.places[paths[i].from], layout.places[paths[i].to]);
        ck_assert_msg(length > shortest && length < longest, "path %u is %g long", i, length);
    }
}

START_TEST(a_triangle_has_even_sides_and_a_level_one)
{
    join(0, 1);
    join(1, 2);
    join(2, 0);
    lay_out();
    assert_lengths(0.85, 1.15);
    const Point *at = layout.places;
    ck_assert(at[0].y == at[1].y || at[1].y == at[2].y || at[2].y == at[0].y);
}
END_TEST

START_TEST(a_chain_runs_from_left_to_right)
{
    for (int i = 0; i < 6; i++) {
        join(i, i + 1);
    }
    lay_out();
    assert_lengths(0.9, 1.1);
    ck_assert_double_le(layout.high.y - layout.low.y, LAYOUT_ROW + 1e-9);
    for (int i = 0; i < 6; i++) {
        ck_assert_double_lt(layout.places[i].x, layout.places[i + 1].x);
    }
}
END_TEST

// The larger is past the size at which every two places are tied.
START_TEST(a_grid_is_not_folded)
{
    const int side = _i ? 30 : 5;
    for (int i = 0; i < side * (side - 1); i++) {
        join(i, i + side);
        join(i / (side - 1) * side + i % (side - 1), i / (side - 1) * side + i % (side - 1) + 1);
    }
    lay_out();
    assert_lengths(0.24, 3);
    ck_assert_double_gt(distance(layout.places[0], layout.places[side * side - 1]), 1.3 * side);
}
END_TEST

START_TEST(parallel_paths_and_loops_stand_apart)
{
    join(0, 1);
    join(1, 0);
    join(0, 1);
    join(1, 1);
    join(1, 1);
    join(0, 0);
    lay_out();
    ck_assert_int_eq(graph_way_count(&graph, 1), 5);
    for (uint32_t i = 0; i < song.path_count; i++) {
        const Point middle = curve_point(&layout.paths[i], 0.5);
        ck_assert_double_gt(distance(middle, layout.places[paths[i].from]), 0.4);
        for (uint32_t j = 0; j < i; j++) {
            ck_assert_double_gt(distance(middle, curve_point(&layout.paths[j], 0.5)), 0.3);
        }
    }
}
END_TEST

START_TEST(a_crowded_hub_has_room_for_every_name)
{
    for (int i = 1; i < 400; i++) {
        join(0, i);
    }
    lay_out();
}
END_TEST

// These have islands, loops and parallel paths.
START_TEST(any_graph_is_laid_out_and_always_alike)
{
    unsigned short seed[3] = {(unsigned short)_i, 2, 3};
    const int places = 1 + _i;
    for (int i = 0; i < places + _i % 3 * places / 2; i++) {
        join(i % places, (int)(nrand48(seed) % places));
    }
    song.start_place = places / 2;
    lay_out();
    MapLayout again = map_layout_new(&graph);
    ck_assert_mem_eq(again.places, layout.places, song.place_count * sizeof(Point));
    map_layout_free(&again);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("layout");
    TCase *cases = tcase_create("layout");
    tcase_add_checked_fixture(cases, NULL, clear);
    tcase_add_test(cases, a_triangle_has_even_sides_and_a_level_one);
    tcase_add_test(cases, a_chain_runs_from_left_to_right);
    tcase_add_loop_test(cases, a_grid_is_not_folded, 0, 2);
    tcase_add_test(cases, parallel_paths_and_loops_stand_apart);
    tcase_add_test(cases, a_crowded_hub_has_room_for_every_name);
    tcase_add_loop_test(cases, any_graph_is_laid_out_and_always_alike, 0, 40);
    suite_add_tcase(suite, cases);
    return suite;
}
