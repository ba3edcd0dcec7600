// A seek lands where playing does, or is refused.
#include "cases.h"
#include "storm.h"

#include <math.h>
#include <string.h>

enum {
    BEATS_AFTER = 24,
    TICKS_IN_BEAT = 20160,
};

// A seek finishes fades and cancels cues, so the notes of those are not compared.
static bool is_compared(const WendEvent *event, int64_t from)
{
    if (event->tick <= from || (event->track_name && strcmp(event->track_name, "fill") == 0)) {
        return false;
    }
    if (event->type == WEND_EVENT_NOTE) {
        return strstr("lead arp kit late", event->track_name) != NULL;
    }
    return event->type == WEND_EVENT_SECTION || event->type == WEND_EVENT_MIX ||
           event->type == WEND_EVENT_CLIP || event->type == WEND_EVENT_LAYER ||
           event->type == WEND_EVENT_BAR;
}

static const WendEvent *next_compared(const Take *take, size_t *index, int64_t from)
{
    while (*index < take->count && !is_compared(&take->events[*index], from)) {
        ++*index;
    }
    return *index < take->count ? &take->events[(*index)++] : NULL;
}

static bool is_same(const WendEvent *a, const WendEvent *b, int64_t offset)
{
    return a && b && a->type == b->type && a->tick == b->tick + offset && a->track == b->track &&
           strcmp(a->text ? a->text : "", b->text ? b->text : "") == 0 &&
           (a->type != WEND_EVENT_NOTE || a->note.key == b->note.key) &&
           (a->type != WEND_EVENT_BAR || a->metronome.bar == b->metronome.bar);
}

START_TEST(a_seek_equals_playing)
{
    int compared = 0;
    for (int seed = 0; seed < 300; seed++) {
        Rng rng = (Rng)seed;
        Draft song = {0};
        add_song(&song, &rng);
        if (strstr(song.text, "tempo: {between")) {
            continue; // a seek takes a tempo wave at its middle, so `seconds` differs
        }
        add(&song, "  late: {sync: %s, when: %s, pick: %s,\n",
            PICK(&rng, "now", "3 beats", "8 bars"),
            PICK(&rng, "bar > 2", "bar in 5..9", "seconds > 7.3", "bar < seconds", "bar != n"),
            strstr(song.text, "mix:") ? "mix" : "loop");
        add(&song, "    clips: {a: {steps: 0 1 2}, b: {steps: 3, when: %s}}}\n",
            PICK(&rng, "bar >= 4.5", "seconds < 11", "section == calm"));
        const double beat = (1 + roll(&rng, 400)) / 8.0;
        Draft sets = {0};
        add(&sets, "0 set n %d\n0 set hit %s\n", 1 + roll(&rng, 3),
            PICK(&rng, "true", "false", "false"));
        Take played = perform(song.text, sets.text, beat + BEATS_AFTER);
        add(&sets, "0 seek %g", beat);
        Take sought = perform(song.text, sets.text, BEATS_AFTER);
        const int64_t offset = llround(beat * TICKS_IN_BEAT);
        for (size_t at[2] = {0};; compared++) {
            const WendEvent *a = next_compared(&played, &at[0], offset);
            const WendEvent *b = next_compared(&sought, &at[1], 0);
            if (!a && !b) {
                break;
            }
            if (!is_same(a, b, offset)) {
                ck_abort_msg("seed %d, seek %g: they differ at beat %g", seed, beat,
                             a ? a->beat : b->beat + beat);
            }
        }
        take_free(&played);
        take_free(&sought);
    }
    ck_assert_int_gt(compared, 10000);
}
END_TEST

START_TEST(a_far_seek_lands_or_is_refused)
{
    static const Case cases[] = {
        {"sections: {one: {bars: 1}, two: {when: bar in 2000000..2000001}, three: {}}\n" STEPS("0"),
         "0 seek 2000001:1", 8, "section {beat}:{name}", "0:two 4:three"},
        {TRACK("steps: 0, rate: 1 bar, when: bar > 2, sync: 8 bars"), "0 seek 7:1", 12, NOTES,
         "8:C4"},
        {TRACK("pick: order, clips: {a: {steps: 0}, b: {steps: 1}, c: {steps: 2}}"),
         "0 seek 100000", 3, NAMES, "D4 E4 C4"},
        {TRACK("pick: order, clips: {a: {steps: 0}, b: {steps: 1}, c: {steps: 2}}"),
         "1.5 seek 9000000", 4, NOTES "|warning {beat}:warning", "0:C4 1:D4 1.5:warning 2:E4 3:C4"},
    };
    check_cases(ALL(cases));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("seek", a_seek_equals_playing, a_far_seek_lands_or_is_refused);
}
