// What every generated phrase promises, over thousands of seeds.
#include "cases.h"
#include "storm.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SEEDS = 2000,
    MOST_NOTES = 8192,
    TWELFTHS = 12, // of a beat: the unit of time here, which every value below is a multiple of
};

typedef struct Tone {
    int start;
    int length;
    int step;
} Tone;

typedef struct Tune {
    char song[512];
    Tone tones[MOST_NOTES];
    int count;
} Tune;

static Tune tune;

// An assertion that passes costs a system call.
#define REQUIRE(condition)                                           \
    do {                                                             \
        if (!(condition)) {                                          \
            ck_abort_msg("%s fails for\n%s", #condition, tune.song); \
        }                                                            \
    } while (0)

static int twelfths(double beats)
{
    REQUIRE(fabs(beats * TWELFTHS - round(beats * TWELFTHS)) < 1e-9);
    return (int)lround(beats * TWELFTHS);
}

// Plays a track with these keys into `tune`, for `clips` times its phrase and the repeats.
static void compose(int seed, const char *keys, int clips)
{
    snprintf(tune.song, sizeof tune.song, "seed: %d\ntracks: {m: {gate: 1, %s}}\n", seed, keys);
    const WendEngineOptions options = {
        .size = sizeof options, .repeats = (uint32_t)clips, .event_capacity = 1024};
    WendEngine *engine = engine_of(tune.song, &options);
    tune.count = 0;
    for (bool ended = false; !ended;) {
        wend_engine_advance(engine, 8, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            ended |= event->type == WEND_EVENT_END;
            if (event->type == WEND_EVENT_NOTE) {
                REQUIRE(tune.count < MOST_NOTES && event->note.has_step);
                tune.tones[tune.count++] =
                    (Tone){twelfths(event->beat), twelfths(event->note.beats), event->note.step};
            }
        }
    }
    wend_engine_free(engine);
    REQUIRE(tune.count > 0);
}

static int notes_before(int time)
{
    int count = 0;
    while (count < tune.count && tune.tones[count].start < time) {
        count++;
    }
    return count;
}

static double share_of_step(int step)
{
    int count = 0;
    for (int i = 0; i < tune.count; i++) {
        count += tune.tones[i].step == step;
    }
    return (double)count / tune.count;
}

// The runs that the manual gives for some `lengths`.
typedef struct Rhythm {
    const char *lengths;
    int runs[4][5];
} Rhythm;

static const Rhythm rhythms[] = {
    {"{1/8: 6, 1/4: 2}", {{6, 6}, {12}}},
    {"{1/8: 1, 1/4: 1, 1/2: 2, 1/1: 2}", {{6, 6}, {12}, {24}, {48}}},
    {"{1/16: 2, 1/8: 1, 3/4: 1}", {{3, 3, 3, 3}, {6, 6}, {36}}},
    {"{1/12: 3, 1/8: 3, 1/4: 1}", {{4, 4, 4}, {6, 6}, {12}}},
    {"{3/16: 3, 1/16: 1}", {{9, 3}, {3, 3, 3, 3}}},
    {"{1/6: 2, 1/12: 1, 1/2: 1}", {{8, 4}, {4, 4, 4}, {24}}},
    {"{3/8: 2, 1/8: 1}", {{18, 18}, {6, 6}}},
    {"{3/16: 1, 1/6: 1, 1/4: 1}", {{9, 9, 9, 9}, {8, 8, 8}, {12}}},
    {"{1/8: 0, 1/2: 1}", {{24}}},
};

// How many notes from `first` on are this run, cut at `end`; 0 if they are not.
static int match_run(const int *run, int first, int end)
{
    int at = tune.tones[first].start;
    int count = 0;
    for (; run[count] && at < end; at += run[count++]) {
        const Tone *tone = &tune.tones[first + count];
        if (first + count == tune.count || tone->start != at ||
            tone->length != MIN(run[count], end - at)) {
            return 0;
        }
    }
    return count;
}

static void require_runs(const Rhythm *rhythm, int phrase, int phrases)
{
    int at = 0;
    for (int next = 0; next < tune.count;) {
        REQUIRE(tune.tones[next].start == at && at % phrase % TWELFTHS == 0);
        int matched = 0;
        for (size_t i = 0; i < COUNT_OF(rhythm->runs); i++) {
            matched = MAX(matched, match_run(rhythm->runs[i], next, at - at % phrase + phrase));
        }
        REQUIRE(matched > 0);
        next += matched;
        at = tune.tones[next - 1].start + tune.tones[next - 1].length;
    }
    REQUIRE(at == phrase * phrases);
}

static void require_repeats(int phrase, int repeats)
{
    for (int i = 0; i < tune.count; i++) {
        const Tone *tone = &tune.tones[i];
        if (tone->start / phrase % repeats > 0) {
            const Tone *echoed = &tune.tones[notes_before(tone->start - phrase)];
            REQUIRE(echoed->start == tone->start - phrase && echoed->step == tone->step);
        }
    }
}

START_TEST(a_phrase_is_whole_runs_that_end_on_its_length_and_repeat)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        Rng rng = (Rng)seed;
        const Rhythm *rhythm = &rhythms[seed % COUNT_OF(rhythms)];
        const int eighths = 4 + roll(&rng, 14);
        const int repeats = 1 + roll(&rng, 3);
        char keys[256];
        snprintf(keys, sizeof keys, "choose: 0 2 4, lengths: %s, phrase: %d/8, repeats: %d",
                 rhythm->lengths, eighths, repeats);
        compose(seed, keys, 3);
        require_runs(rhythm, eighths * TWELFTHS / 2, 3 * repeats);
        require_repeats(eighths * TWELFTHS / 2, repeats);
    }
}
END_TEST

START_TEST(runs_that_cannot_be_cut_are_combined_to_fill_the_phrase)
{
    static const Rhythm rigid = {"3/16 1/6", {{9, 9, 9, 9}, {8, 8, 8}}};
    for (int seed = 0; seed < SEEDS / 10; seed++) {
        const int beats = 2 + seed % 12;
        char keys[256];
        snprintf(keys, sizeof keys, "choose: 0, lengths: %s, phrase: %d beats, repeats: 1",
                 rigid.lengths, beats);
        compose(seed, keys, 3);
        require_runs(&rigid, beats * TWELFTHS, 3);
    }
}
END_TEST

#define CHOOSE "choose: 7 -3 0 9 2 4 1"

// Or -1 for a step that is not listed.
static int place_of(int step)
{
    static const int chosen[] = {7, -3, 0, 9, 2, 4, 1};
    int place = COUNT_OF(chosen) - 1;
    while (place >= 0 && chosen[place] != step) {
        place--;
    }
    return place;
}

START_TEST(it_keeps_to_its_steps_and_its_leap_across_repeats_and_phrases)
{
    static const char *const changes[] = {"", ", mutate: 0.2", ", mutate: 0.6", ", mutate: 1"};
    for (int seed = 0; seed < SEEDS; seed++) {
        Rng rng = (Rng)seed;
        const int leap = 1 + roll(&rng, 6);
        const int beats = 1 + roll(&rng, 8);
        const int repeats = 1 + roll(&rng, 2);
        char keys[256];
        snprintf(keys, sizeof keys,
                 CHOOSE ", leap: %d, phrase: %d beats, repeats: %d, lengths: 1/8 1/4%s", leap,
                 beats, repeats, changes[seed % COUNT_OF(changes)]);
        compose(seed, keys, 5);
        for (int i = 0; i < tune.count; i++) {
            const int place = place_of(tune.tones[i].step);
            REQUIRE(place >= 0 && abs(place - place_of(tune.tones[MAX(i - 1, 0)].step)) <= leap);
        }
    }
}
END_TEST

START_TEST(mutate_changes_its_share_of_the_pitches_and_keeps_the_rhythm)
{
    for (int seed = 0; seed < SEEDS / 2; seed++) {
        const int eighths = seed % 9;
        const bool leaps = seed % 2;
        char keys[256];
        snprintf(keys, sizeof keys, CHOOSE ", lengths: 1/8 1/4, repeats: 1, mutate: %d.%03d%s",
                 eighths / 8, eighths % 8 * 125, leaps ? ", leap: 2" : "");
        compose(seed, keys, 4);
        const int count = notes_before(8 * TWELFTHS);
        const int wanted = (count * eighths + 4) / 8;
        REQUIRE(tune.count == 4 * count);
        for (const Tone *old = tune.tones; old < tune.tones + 3 * count; old += count) {
            int changed = 0;
            for (int i = 0; i < count; i++) {
                REQUIRE(old[count + i].length == old[i].length);
                changed += old[count + i].step != old[i].step;
            }
            // A leap can pin a note between its neighbours, or make it take them along.
            REQUIRE(leaps ? (changed > 0) == (wanted > 0) && abs(changed - wanted) <= count / 2
                          : changed == wanted);
        }
    }
}
END_TEST

typedef struct Melody {
    int steps[16];
    int length;
    char text[64];
} Melody;

static Melody draw_melody(int length, int steps, Rng *rng)
{
    Melody melody = {.length = length};
    for (int i = 0; i < length; i++) {
        melody.steps[i] = roll(rng, steps);
        snprintf(melody.text + strlen(melody.text), 4, " %d", melody.steps[i]);
    }
    return melody;
}

// Whether the melody, read as a loop, has the steps of these `count` notes in a row.
static bool quotes(const Melody *melody, const Tone *tones, int count)
{
    const int length = melody->length;
    for (int first = 0; first < length; first++) {
        int same = 0;
        while (same < count && melody->steps[(first + same) % length] == tones[same].step) {
            same++;
        }
        if (same == count) {
            return true;
        }
    }
    return false;
}

START_TEST(like_makes_only_the_moves_of_its_melody)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        Rng rng = (Rng)seed;
        const int length = 3 + roll(&rng, 12);
        const int memory = 1 + roll(&rng, 3);
        const Melody melody = draw_melody(length, 5, &rng);
        // A phrase that is heard again needs a way back to its start, which the melody's own
        // length is sure to have.
        static const char *const manners[] = {"repeats: 1, lengths: 1/8 1/4", "repeats: 2",
                                              "repeats: 1, mutate: 0.3", "repeats: 2, mutate: 1"};
        char keys[256];
        snprintf(keys, sizeof keys, "like: %s, memory: %d, phrase: %d beats, %s", melody.text,
                 memory, seed % 4 ? length : 5, manners[seed % 4]);
        compose(seed, keys, 4);
        for (int i = 0; i + memory < tune.count; i++) {
            REQUIRE(quotes(&melody, &tune.tones[i], memory + 1));
        }
    }
}
END_TEST

// Whether `count` of the melody's moves can lead from one of its steps back to that step.
static bool has_round(const Melody *melody, int count)
{
    const int length = melody->length;
    for (int home = 0; home < 10; home++) {
        unsigned reached = 1U << home;
        for (int move = 0; move < count; move++) {
            const unsigned from = reached;
            reached = 0;
            for (int i = 0; i < length; i++) {
                const unsigned here = from >> melody->steps[i] & 1;
                reached |= here << melody->steps[(i + 1) % length];
            }
        }
        if (reached >> home & 1) {
            return true;
        }
    }
    return false;
}

START_TEST(like_leads_into_its_repeat_wherever_the_melody_has_a_way)
{
    int checked = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        Rng rng = (Rng)seed;
        const Melody melody = draw_melody(6 + roll(&rng, 9), 10, &rng);
        const int beats = 2 + roll(&rng, 7);
        if (!has_round(&melody, beats)) {
            continue;
        }
        char keys[256];
        snprintf(keys, sizeof keys, "like: %s, phrase: %d beats, repeats: 2", melody.text, beats);
        compose(seed, keys, 4);
        for (int i = 0; i + 1 < tune.count; i++) {
            REQUIRE(quotes(&melody, &tune.tones[i], 2));
        }
        checked++;
    }
    ck_assert_int_gt(checked, SEEDS / 2);
}
END_TEST

START_TEST(weights_are_how_often_things_come)
{
    compose(1, "choose: 0 0 0 1, repeats: 1", 500);
    ck_assert_double_eq_tol(share_of_step(1), 0.25, 0.03);

    // 0 is followed by 1 three times for each 2, and both lead back to 0.
    compose(2, "like: 0 1 0 1 0 1 0 2, repeats: 1", 500);
    ck_assert_double_eq_tol(share_of_step(2), 0.125, 0.02);

    // In 4000 beats, three in four are a pair.
    compose(3, "choose: 0, lengths: {1/8: 6, 1/4: 2}, repeats: 1", 500);
    ck_assert_double_eq_tol(tune.count, 7000, 120);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("phrases", a_phrase_is_whole_runs_that_end_on_its_length_and_repeat,
                    runs_that_cannot_be_cut_are_combined_to_fill_the_phrase,
                    it_keeps_to_its_steps_and_its_leap_across_repeats_and_phrases,
                    mutate_changes_its_share_of_the_pitches_and_keeps_the_rhythm,
                    like_makes_only_the_moves_of_its_melody,
                    like_leads_into_its_repeat_wherever_the_melody_has_a_way,
                    weights_are_how_often_things_come);
}
