// What must hold for any steps and any map.
#include "cases.h"
#include "storm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLACES = 7,
    PATHS = 11,
    FAR = 1000,
};

static bool is_note(const WendEvent *event)
{
    return event->type == WEND_EVENT_NOTE;
}

static int64_t end_of(const WendEvent *note)
{
    return note->tick + llround(note->note.beats * WEND_TICKS_PER_BEAT);
}

static bool has_like(const Take *take, const WendEvent *note, int64_t start, int64_t end)
{
    for (const WendEvent *other = take->events; other < take->events + take->count; other++) {
        if (is_note(other) && other->tick == start && end_of(other) == end &&
            other->note.key == note->note.key && other->note.velocity == note->note.velocity) {
            return true;
        }
    }
    return false;
}

START_TEST(walking_back_mirrors_any_path)
{
    size_t notes = 0;
    for (int seed = 0; seed < 200; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        add(&song, TRACK("walk: true, gate: 1") "paths: {p: {from: a, to: b, steps: '");
        add_steps(&song, &rng, CERTAIN);
        add(&song, "'}}");
        Take take = perform(song.text, "0 go b a", 20);
        const int64_t length =
            (strtol(strchr(take_show(&take, "arrive {beat}"), ' '), NULL, 10) + 1) *
            WEND_TICKS_PER_BEAT;
        bool mirrored = true;
        for (const WendEvent *event = take.events; event < take.events + take.count; event++) {
            mirrored &= !is_note(event) ||
                        has_like(&take, event, length - end_of(event), length - event->tick);
        }
        ck_assert_msg(mirrored, "%s", song.text);
        notes += check_well_formed(&take);
        take_free(&take);
    }
    ck_assert_uint_gt(notes, 1000);
}
END_TEST

// Checks that from `tick` on the two have the same notes, and what is left of those under way.
static size_t check_joined(const Take *whole, const Take *late, int64_t tick, const char *song)
{
    size_t expected = 0;
    for (const WendEvent *off = whole->events; off < whole->events + whole->count; off++) {
        if (off->type != WEND_EVENT_NOTE_OFF || off->tick <= tick) {
            continue;
        }
        const WendEvent *on = off;
        while (!is_note(on) || on->note.id != off->note.id) {
            on--;
        }
        if (!has_like(late, on, MAX(on->tick, tick), end_of(on))) {
            ck_abort_msg("%s\njoined at %g, it lacks %s from %g", song,
                         (double)tick / WEND_TICKS_PER_BEAT, on->note.name, on->beat);
        }
        expected++;
    }
    ck_assert_msg(check_well_formed(late) == expected, "%s\nhas notes too many", song);
    return expected;
}

// Checks that `take` has each note that `other` starts after `tick`.
static size_t check_has_notes_after(const Take *take, const Take *other, int64_t tick,
                                    const char *song)
{
    size_t count = 0;
    for (const WendEvent *on = other->events; on < other->events + other->count; on++) {
        if (is_note(on) && on->tick > tick) {
            ck_assert_msg(has_like(take, on, on->tick, end_of(on)),
                          "%s\njoined at %g, they differ in %s from %g", song,
                          (double)tick / WEND_TICKS_PER_BEAT, on->note.name, on->beat);
            count++;
        }
    }
    return count;
}

START_TEST(a_late_track_plays_what_it_would_have_played)
{
    size_t notes = 0;
    for (int seed = 0; seed < 400; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        add(&song, "seed: %d\nswing: %s\n", seed, PICK(&rng, "50", "66", "70 at 1/8"));
        add(&song, "params: {on: false}\nchords: {steps: 0 3, every: 3 beats}\ntracks:\n"
                   "  m: {when: on, sync: now, follow: chords, rate: 1/8, steps: '");
        add_steps(&song, &rng, CHANCY);
        add(&song, "', direction: %s", PICK(&rng, "forward", "reverse", "pingpong", "random"));
        add(&song, "%s", PICK(&rng, "", "", ", rhythm: 3 of 8"));
        add(&song, "%s}", PICK(&rng, "", ", gate: 0.5", ", gate: 1", ", gate: 3.5"));
        const int eighths = roll(&rng, 80);
        Draft script = {0};
        add(&script, "%d.%03d set on true", eighths / 8, eighths % 8 * 125);

        Take whole = perform(song.text, "0 set on true", 16);
        Take late = perform(song.text, script.text, 16);
        const int64_t entry = eighths * WEND_TICKS_PER_BEAT / 8;
        // An early note waits for the entry, and a tie outlasts the length that its event gives.
        if (strstr(song.text, "t-") || strchr(song.text, '~')) {
            check_well_formed(&late);
            check_has_notes_after(&late, &whole, entry, song.text);
            notes += check_has_notes_after(&whole, &late, entry, song.text);
        } else {
            notes += check_joined(&whole, &late, entry, song.text);
        }
        take_free(&whole);
        take_free(&late);
    }
    ck_assert_uint_gt(notes, 2000);
}
END_TEST

typedef struct Edge {
    int ends[2];
    int slots;
} Edge;

// Every place is joined to an earlier one, and the other paths go anywhere.
static void add_map(Draft *song, Rng *rng, Edge *edges)
{
    add(song, TRACK("walk: true") "walker: {start: n0}\npaths:\n");
    for (int i = 0; i < PATHS; i++) {
        Edge *edge = &edges[i];
        edge->ends[0] = i + 1 < PLACES ? i + 1 : roll(rng, PLACES);
        edge->ends[1] = roll(rng, MIN(i + 1, PLACES));
        edge->slots = 1 + roll(rng, 6);
        add(song, "  p%d: {from: n%d, to: n%d, steps: %.*s}\n", i, edge->ends[0], edge->ends[1],
            2 * edge->slots, "0 0 0 0 0 0 ");
    }
}

// Lowers the cost of being at each place until no path helps.
static void spread(const Edge *edges, int *costs)
{
    for (int i = 0; i < PLACES * PATHS * 2; i++) {
        const Edge *edge = &edges[i / 2 % PATHS];
        int *to = &costs[edge->ends[i % 2]];
        *to = MIN(*to, costs[edge->ends[1 - i % 2]] + edge->slots);
    }
}

// Adds a place or a path to the route, and updates the cost of being at each place after it.
static void add_waypoint(Draft *script, Rng *rng, const Edge *edges, int *costs)
{
    const bool is_path = roll(rng, 2);
    const int index = roll(rng, is_path ? PATHS : PLACES);
    const Edge leg = is_path ? edges[index] : (Edge){{index, index}, 0};
    add(script, " %c%d", is_path ? 'p' : 'n', index);
    spread(edges, costs);
    const int entries[] = {costs[leg.ends[0]], costs[leg.ends[1]]};
    for (int place = 0; place < PLACES; place++) {
        costs[place] = FAR;
    }
    costs[leg.ends[0]] = entries[1] + leg.slots;
    costs[leg.ends[1]] = entries[0] + leg.slots;
}

START_TEST(routes_are_as_short_as_brute_force_finds)
{
    for (int seed = 0; seed < 300; seed++) {
        Rng rng = (Rng)seed;
        Edge edges[PATHS];
        Draft song = {0};
        Draft script = {0};
        add_map(&song, &rng, edges);
        int costs[PLACES] = {0, FAR, FAR, FAR, FAR, FAR, FAR};
        add(&script, "0 go");
        for (int i = 0; i <= seed % 4; i++) {
            add_waypoint(&script, &rng, edges, costs);
        }
        int fewest = FAR;
        for (int place = 0; place < PLACES; place++) {
            fewest = MIN(fewest, costs[place]);
        }
        Take take = perform(song.text, script.text, 100);
        ck_assert_msg((int)check_well_formed(&take) == fewest, "%s%s", song.text, script.text);
        take_free(&take);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("properties", walking_back_mirrors_any_path,
                    a_late_track_plays_what_it_would_have_played,
                    routes_are_as_short_as_brute_force_finds);
}
