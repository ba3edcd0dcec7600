// What must hold whatever the song and the commands.
#include "cases.h"
#include "storm.h"

#include <stdio.h>
#include <string.h>

enum {
    STORMS = 40,
};

typedef struct Storm {
    Rng rng;
    Draft song;
    Draft script;
} Storm;

static Storm storm_of(int seed)
{
    Storm storm = {.rng = (Rng)seed};
    add_song(&storm.song, &storm.rng);
    add_script(&storm.script, &storm.rng, 80);
    return storm;
}

static WendEngine *engine_in(const Storm *storm)
{
    WendEngine *engine = engine_of(storm->song.text, NULL);
    schedule(engine, storm->script.text);
    return engine;
}

static void check_same_events(int seed, const Take *expected, const Take *take)
{
    for (size_t i = 0; i < MIN(take->count, expected->count); i++) {
        char json[2][512];
        take_json(&expected->events[i], json[0], sizeof json[0]);
        take_json(&take->events[i], json[1], sizeof json[1]);
        if (strcmp(json[0], json[1]) != 0) {
            ck_abort_msg("seed %d:\n%s\n%s", seed, json[0], json[1]);
        }
    }
    ck_assert_uint_eq(take->count, expected->count);
}

START_TEST(every_note_has_its_off_in_time_order)
{
    size_t notes = 0;
    for (int seed = 0; seed < 10 * STORMS; seed++) {
        const Storm storm = storm_of(seed);
        Take take = take_all(engine_in(&storm), 1);
        notes += check_well_formed(&take);
        take_free(&take);
    }
    ck_assert_uint_gt(notes, 500 * STORMS);
}
END_TEST

// Between jumps, each bar line is one bar of the meter after the last, in the song's own time.
static int check_bar_lines(int seed, const Take *take)
{
    int bars = 0;
    int64_t length = 0;
    int64_t expected = -1;
    int64_t paused_at = -1;
    for (const WendEvent *event = take->events; event < take->events + take->count; event++) {
        if (event->type == WEND_EVENT_METER) {
            length = event->meter.count * 4 * WEND_TICKS_PER_BEAT / event->meter.unit;
        } else if (event->type == WEND_EVENT_TRANSPORT) {
            expected += expected >= 0 && paused_at >= 0 ? event->tick - paused_at : 0;
            expected = event->transport.jumped ? -1 : expected;
            paused_at = event->transport.paused ? event->tick : -1;
        } else if (event->type == WEND_EVENT_BAR) {
            if (expected >= 0 && event->tick != expected) {
                ck_abort_msg("seed %d: the bar line at beat %g has moved", seed, event->beat);
            }
            bars += expected >= 0;
            expected = event->tick + length;
        }
    }
    return bars;
}

START_TEST(bar_lines_never_move)
{
    int bars = 0;
    for (int seed = 0; seed < 5 * STORMS; seed++) {
        const Storm storm = storm_of(seed);
        Take take = take_all(engine_in(&storm), 1);
        bars += check_bar_lines(seed, &take);
        take_free(&take);
    }
    ck_assert_int_gt(bars, 10 * STORMS);
}
END_TEST

START_TEST(events_are_the_same_at_any_block_size)
{
    static const double blocks[] = {64 / 44100.0, 1 / 60.0, 0.25, 3};
    for (int seed = 0; seed < STORMS; seed++) {
        const Storm storm = storm_of(seed);
        Take whole = take_all(engine_in(&storm), 1000);
        Take parts = take_all(engine_in(&storm), blocks[seed % COUNT_OF(blocks)]);
        check_same_events(seed, &whole, &parts);
        take_free(&whole);
        take_free(&parts);
    }
}
END_TEST

#if WEND_HAVE_AUDIO
START_TEST(rendering_gives_the_same_events_at_any_sample_rate)
{
    static const uint32_t rates[] = {WEND_MIN_SAMPLE_RATE, 22050, 44100, WEND_MAX_SAMPLE_RATE};
    static float samples[2 * 3000];
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file("builtin", &font, NULL), WEND_OK);
    for (int seed = 0; seed < (int)COUNT_OF(rates); seed++) {
        Storm storm = storm_of(seed);
        add(&storm.script, "5s stop\n");
        Take advanced = take_all(engine_in(&storm), 1);
        Take rendered = {0};
        WendEngine *engine = engine_in(&storm);
        ck_assert_int_eq(wend_engine_use_synth(engine, font, rates[seed], NULL), WEND_OK);
        for (WendPosition at = {.size = sizeof at}; !at.finished;
             wend_engine_position(engine, &at)) {
            wend_engine_render(engine, samples, (uint32_t)roll(&storm.rng, 3000), 0);
            take_poll(&rendered, engine);
        }
        check_same_events(seed, &advanced, &rendered);
        wend_engine_free(engine);
        take_free(&advanced);
        take_free(&rendered);
    }
    wend_font_release(font);
}
END_TEST
#endif

static Take play_live(Storm *storm)
{
    WendEngine *engine =
        engine_of(storm->song.text, &(WendEngineOptions){sizeof(WendEngineOptions), .bars = 8});
    Take take = {0};
    for (WendPosition at = {.size = sizeof at}; !at.finished; wend_engine_position(engine, &at)) {
        const double now = 500 + at.seconds;
        while (roll(&storm->rng, 3) == 0) {
            Draft command = {0};
            add_command(&command, &storm->rng);
            const double happened_at = now - roll(&storm->rng, 100000) / 1.3e6;
            ck_assert(!wend_engine_send_stamped(engine, command.text, happened_at, NULL));
        }
        wend_engine_advance(engine, roll(&storm->rng, 6000) / 44100.0, now + 0.02);
        take_poll(&take, engine);
    }
    wend_engine_free(engine);
    return take;
}

START_TEST(a_recording_of_live_sends_replays_exactly)
{
    for (int seed = 0; seed < STORMS; seed++) {
        Storm storm = storm_of(seed);
        Take live = play_live(&storm);
        WendEngine *engine = engine_of(storm.song.text, NULL);
        schedule(engine, take_recording(&live));
        Take replay = take_all(engine, 1);

        // The recording ends with a command where the live run came to its length.
        size_t last = replay.count - 1;
        while (replay.events[last].type != WEND_EVENT_COMMAND) {
            last--;
        }
        memmove(&replay.events[last], &replay.events[last + 1],
                (--replay.count - last) * sizeof(WendEvent));
        check_same_events(seed, &live, &replay);
        take_free(&live);
        take_free(&replay);
    }
}
END_TEST

static void check_same_tracks(int seed, Take *expected, Take *take, const char *except)
{
    static const char *const tracks[] = {"lead", "arp", "pad", "kit", "pool", "walk", "sting"};
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        Draft view = {0};
        add(&view, "note/%s {beat}:{name}+{beats}v{velocity}*{gain}|note_off/%s {beat}-{key}",
            tracks[i], tracks[i]);
        ck_assert_msg(strcmp(tracks[i], except) == 0 ||
                          strcmp(take_show(expected, view.text), take_show(take, view.text)) == 0,
                      "seed %d, track %s", seed, tracks[i]);
    }
}

START_TEST(muting_or_adding_a_track_changes_no_other)
{
    for (int seed = 0; seed < STORMS / 2; seed++) {
        Storm storm = storm_of(seed);
        Take plain = take_all(engine_in(&storm), 1);

        // The new track is the first, and it plays between the others' notes.
        const char *tracks = strstr(storm.song.text, "  lead:");
        Draft song = {0};
        add(&song, "%.*s  extra: {steps: '0?*7 1?*5', direction: random}\n%s",
            (int)(tracks - storm.song.text), storm.song.text, tracks);
        storm.song = song;
        const char *muted = PICK(&storm.rng, "lead", "pad", "walk");
        add(&storm.script, "%d.123 mute %s\n", roll(&storm.rng, 8), muted);

        Take changed = take_all(engine_in(&storm), 1);
        check_same_tracks(seed, &plain, &changed, muted);
        take_free(&plain);
        take_free(&changed);
    }
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        every_note_has_its_off_in_time_order,
        bar_lines_never_move,
        events_are_the_same_at_any_block_size,
#if WEND_HAVE_AUDIO
        rendering_gives_the_same_events_at_any_sample_rate,
#endif
        a_recording_of_live_sends_replays_exactly,
        muting_or_adding_a_track_changes_no_other,
        NULL,
    };
    return suite_of("storms", tests);
}
