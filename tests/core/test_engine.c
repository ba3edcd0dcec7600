// The engine as a host sees it: sending, polling, lengths and events as text.
#include "cases.h"

#include "engine/state.h"
#include "support/process.h"

#include <math.h>

static WendPosition position_of(const WendEngine *engine)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    return position;
}

// Checks the events that are waiting.
static void check_polled(WendEngine *engine, const char *view, const char *expected)
{
    Take take = {0};
    take_poll(&take, engine);
    ck_assert_str_eq(take_show(&take, view), expected);
    take_free(&take);
}

START_TEST(a_block_takes_in_its_start_but_not_its_end)
{
    WendEngine *engine = engine_of(STEPS("0 1 2"), NULL);
    wend_engine_advance(engine, 0, 0);
    wend_engine_advance(engine, -1, 0);
    wend_engine_advance(engine, NAN, 0);
    ck_assert_ptr_null(wend_engine_poll(engine));
    wend_engine_advance(engine, 1, 0);
    check_polled(engine, NOTES, "0:C4 1:D4");
    ck_assert_int_eq(wend_engine_send(engine, "scale C minor\noctave m 2", NULL), WEND_OK);
    schedule(engine, "1 mute m\n0.5s unmute m"); // both have passed
    wend_engine_advance(engine, 0.001, 0);
    check_polled(engine, NOTES "|command {beat}", "2 2 2 2 2:Eb2");
    wend_engine_free(engine);
}
END_TEST

START_TEST(a_refused_send_applies_nothing)
{
    static const char script[] = "0 mute m\n1 mute nobody";
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    ck_assert_int_eq(wend_engine_send(engine, "mute m\ntempo x", diagnostics), WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_engine_schedule(engine, script, strlen(script), "a.script", diagnostics),
                     WEND_ERROR_INPUT);
    ck_assert_int_eq(wend_engine_schedule_file(engine, SOURCE_ROOT "/none", NULL), WEND_ERROR_FILE);
    ck_assert_int_eq(wend_engine_send(engine, " \n# nothing\n", NULL), WEND_OK);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text, "<command>:2:7: ");
    assert_contains(wend_diagnostics_get(diagnostics, 1)->text, "a.script:2:8: ");
    wend_engine_advance(engine, 1, 0);
    check_polled(engine, NOTES "|command {text}", "0:C4 1:C4");
    wend_engine_free(engine);
    wend_diagnostics_free(diagnostics);
}
END_TEST

START_TEST(a_full_command_queue_refuses_until_the_next_block)
{
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    size_t sent = 0;
    while (sent < 100000 && wend_engine_send(engine, "mute m", NULL) == WEND_OK) {
        sent++;
    }
    ck_assert_int_eq(wend_engine_send(engine, "unmute m", NULL), WEND_ERROR_FULL);
    wend_engine_advance(engine, 0.01, 0);
    ck_assert_int_eq(wend_engine_send(engine, "unmute m", NULL), WEND_OK);
    Take take = {0};
    take_poll(&take, engine);
    ck_assert_uint_eq(count_of(take_show(&take, "command {text}"), "mute m"), sent);
    ck_assert(sent >= 256 && !position_of(engine).finished);
    take_free(&take);
    wend_engine_free(engine);
}
END_TEST

static void fill_queue(WendEngine *engine, const char *text, bool timed)
{
    WendStatus status = WEND_OK;
    for (int i = 0; i <= MAX_PENDING_BATCHES; i++) {
        ck_assert_int_eq(status, WEND_OK);
        status = timed ? wend_engine_schedule(engine, text, strlen(text), NULL, NULL)
                       : wend_engine_send(engine, text, NULL);
    }
    ck_assert_int_eq(status, WEND_ERROR_FULL);
}

START_TEST(waiting_commands_do_not_keep_out_a_stop)
{
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    fill_queue(engine, "99999 mute m", true);
    fill_queue(engine, "unmute m", false);
    ck_assert_int_eq(wend_engine_send(engine, "stop", NULL), WEND_OK);
    wend_engine_advance(engine, 0.01, 0);
    ck_assert(position_of(engine).finished);
    wend_engine_free(engine);
}
END_TEST

static size_t bytes_held(const WendEngine *engine)
{
    size_t bytes = 0;
    for (const Batch *batch = engine->batches; batch; batch = batch->next_alive) {
        bytes += batch->arena.size + batch->song_bytes;
    }
    return bytes;
}

START_TEST(a_host_that_never_polls_keeps_few_old_songs)
{
    static char song[2 << 20] = STEPS("0");
    const size_t used = strlen(song);
    memset(song + used, '#', sizeof song - used - 1);
    scratch_enter();
    file_write("big.yaml", song);
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    size_t after_ten = 0;
    for (int i = 1; i <= 20; i++) {
        ck_assert_int_eq(wend_engine_send(engine, "load big.yaml", NULL), WEND_OK);
        wend_engine_advance(engine, 2, 0);
        after_ten = i == 10 ? bytes_held(engine) : after_ten;
    }
    ck_assert_uint_le(bytes_held(engine), after_ten);
    ck_assert_uint_gt(position_of(engine).dropped_events, 0);

    // Polling, with no control call, is enough to get events again.
    Take take = {0};
    take_poll(&take, engine);
    take_free(&take);
    wend_engine_advance(engine, 1, 0);
    check_polled(engine, NAMES, "C4 C4");
    wend_engine_free(engine);
    scratch_leave();
}
END_TEST

START_TEST(a_forgotten_size_does_not_pass_in_silence)
{
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    wend_engine_advance(engine, 1, 0);
    ck_assert_int_eq(wend_engine_track(engine, 0, &(WendTrackState){0}), WEND_ERROR_ARGUMENT);
    WendPosition position = {0};
    wend_engine_position(engine, &position);
    ck_assert(position.beat == 2 && position.volume == 1);
    wend_engine_free(engine);
}
END_TEST

START_TEST(what_a_command_brought_outlives_collection)
{
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    wend_engine_send(engine, "scale D minor\nsteps m 0 2", NULL);
    wend_engine_advance(engine, 0.5, 0);
    wend_engine_collect(engine);
    wend_engine_advance(engine, 0.5, 0);
    wend_engine_send(engine, "scale E minor\nsteps m 4", NULL);
    wend_engine_advance(engine, 0.5, 0);
    wend_engine_collect(engine);
    check_polled(engine, NAMES "|scale {name}", "D minor D4 F4 E minor B4");
    wend_engine_free(engine);
}
END_TEST

// The second block starts at 0.6 s of the song and is heard at 100.6 on the host's clock.
START_TEST(a_stamped_tap_is_graded_by_what_was_being_heard)
{
    static const struct {
        double happened_at, heard_at;
        const char *expected;
    } cases[] = {
        {100.51, 100.6, "perfect:10"},
        {100.44, 100.6, "good:-60"},
        {0, 100.6, "ok:100"},
        {100.51, 0, "ok:100"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WendEngine *engine = engine_of(STEPS("0"), NULL);
        wend_engine_advance(engine, 0.6, 0);
        wend_engine_send_stamped(engine, "tap", cases[i].happened_at, NULL);
        wend_engine_advance(engine, 0.1, cases[i].heard_at);
        check_polled(engine, "judge {grade}:{error_ms}", cases[i].expected);
        wend_engine_free(engine);
    }
}
END_TEST

START_TEST(a_full_event_queue_keeps_the_offs_and_the_end)
{
    for (uint32_t capacity = 4; capacity <= 32; capacity *= 2) {
        const WendEngineOptions options = {sizeof options, .bars = 8, .event_capacity = capacity};
        WendEngine *engine = engine_of(TRACK("steps: 0+2+4 1+3 0, gate: 2.5"), &options);
        Take take = {0};
        for (int block = 0; block < 4; block++) {
            wend_engine_advance(engine, 5, 0);
            take_poll(&take, engine);
        }
        ck_assert_uint_gt(check_well_formed(&take), 0);
        ck_assert_uint_gt(position_of(engine).dropped_events, 0);
        take_free(&take);
        wend_engine_free(engine);
    }
}
END_TEST

START_TEST(the_first_length_reached_ends_the_song)
{
    static const struct {
        uint32_t bars, repeats, fallback_bars;
        const char *script, *end;
    } cases[] = {
        {2, 0, 0, "", "8"},        {0, 3, 0, "", "18"},       {2, 1, 0, "", "6"},
        {1, 1, 0, "", "4"},        {0, 0, 2, "1 pause", "8"}, {3, 0, 2, "", "12"},
        {0, 0, 2, "13 end", "16"}, {2, 0, 0, "13 end", "8"},  {2, 0, 0, "3 stop", "3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const WendEngineOptions options = {sizeof options, .bars = cases[i].bars,
                                           .repeats = cases[i].repeats,
                                           .fallback_bars = cases[i].fallback_bars};
        WendEngine *engine = engine_of(
            "tracks: {a: {steps: 0 1 2 3, direction: pingpong}, b: {steps: 0 1 2 3 4}}", &options);
        schedule(engine, cases[i].script);
        Take take = take_all(engine, 1);
        ck_assert_str_eq(take_show(&take, "end {beat}"), cases[i].end);
        ck_assert_int_eq(take.events[take.count - 1].end.ring_out,
                         !strstr(cases[i].script, "stop"));
        take_free(&take);
    }
}
END_TEST

START_TEST(a_rhythm_sets_the_length_of_a_pass)
{
    const WendEngineOptions twice = {.size = sizeof twice, .repeats = 2};
    Take take = take_all(engine_of(TRACK("steps: 0 1, rhythm: 3 of 8"), &twice), 1);
    ck_assert_str_eq(take_show(&take, "end {beat}"), "16");
    take_free(&take);
}
END_TEST

START_TEST(lengths_that_cannot_be_played_are_refused)
{
    static const WendEngineOptions wrong[] = {
        {sizeof wrong[0], .bars = WEND_MAX_BARS + 1},
        {sizeof wrong[0], .repeats = 1},
        {sizeof wrong[0], .event_capacity = UINT32_MAX},
    };
    WendSong *song = song_of("paths: {p: {from: a, to: b, steps: 0}}\n" TRACK("walk: true"));
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        WendEngine *engine = NULL;
        ck_assert_int_eq(wend_engine_new(song, &wrong[i], &engine, NULL), WEND_ERROR_ARGUMENT);
        ck_assert_ptr_null(engine);
    }
    wend_song_release(song);
}
END_TEST

START_TEST(the_position_is_that_of_the_last_block)
{
    WendEngine *engine = engine_of(STEPS("0"), NULL);
    WendPosition at = position_of(engine);
    ck_assert(at.beat == 0 && at.bar == 1 && at.tempo == 120 && !at.paused && !at.finished);
    schedule(engine, "0 auto on\n4 tempo 60\n5.5 pause\n20 stop");
    wend_engine_advance(engine, 10.25, 0);
    at = position_of(engine);
    ck_assert(at.beat == 12.25 && at.seconds == 10.25 && at.tempo == 60 && at.bar == 2);
    ck_assert(at.streak == 6 && at.level == 1 && at.score == 60 && at.paused && !at.finished);

    WendPosition older = {.size = offsetof(WendPosition, tempo), .tempo = -1};
    wend_engine_position(engine, &older);
    ck_assert(older.seconds == 10.25 && older.tempo == -1);

    float samples[] = {1, 1, 1, 1};
    wend_engine_render(engine, samples, 2, 0);
    ck_assert(samples[0] == 0 && samples[3] == 0 && position_of(engine).seconds == 10.25);

    wend_engine_advance(engine, 10, 0);
    ck_assert(position_of(engine).finished);
    check_polled(engine, "end {beat}", "20");
    ck_assert_int_eq(wend_engine_send(engine, "resume", NULL), WEND_OK);
    wend_engine_advance(engine, 10, 0);
    ck_assert_int_eq(wend_engine_poll(engine)->type, WEND_EVENT_WARNING);
    ck_assert_ptr_null(wend_engine_poll(engine));
    wend_engine_free(engine);
}
END_TEST

START_TEST(json_escapes_text_and_is_cut_like_snprintf)
{
    static const char expected[] = "{\"type\":\"arrive\",\"beat\":0.333333,\"seconds\":1.5,"
                                   "\"place\":\"a\\\"b\\\\c\\u000a\\u001bé\"}";
    const WendEvent event = {
        .type = WEND_EVENT_ARRIVE, .beat = 1.0 / 3, .seconds = 1.5, .text = "a\"b\\c\n\033é"};
    char json[sizeof expected];
    ck_assert_uint_eq(wend_event_to_json(&event, json, sizeof json), strlen(expected));
    ck_assert_str_eq(json, expected);
    ck_assert_uint_eq(wend_event_to_json(&event, json, 4), strlen(expected));
    ck_assert_str_eq(json, "{\"t");
    ck_assert_uint_eq(wend_event_to_json(&event, NULL, 0), strlen(expected));
}
END_TEST

START_TEST(a_recording_has_the_commands_and_the_age_of_taps)
{
    const WendEngineOptions options = {sizeof options, .bars = 1};
    WendEngine *engine = engine_of(STEPS("0"), &options);
    schedule(engine, "0.25s scale D minor # why\n1.03 tap ago 14.2ms\n1:3 tap");
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_recording(&take),
                     "0.5 scale D minor\n1.03 tap ago 14.2ms\n2 tap\n4 end now\n");
    take_free(&take);
}
END_TEST

static bool spend(void *user)
{
    int *allowance = user;
    return (*allowance)-- > 0;
}

START_TEST(a_watchdog_ends_a_song_between_the_commands_of_one_moment)
{
    int allowance = 1000;
    const WendEngineOptions options = {sizeof options, .watchdog = spend, .user = &allowance};
    WendEngine *engine = engine_of(STEPS("0 _ _ _"), &options);
    wend_engine_advance(engine, 0.5, 0);
    schedule(engine, "1 scale D\n1 scale E\n1 scale F");
    allowance = 2;
    Take take = take_all(engine, 1);
    ck_assert_str_eq(take_recording(&take), "1 scale D\n1 scale E\n1 stop\n");
    ck_assert_str_eq(take_show(&take, "note_off {beat}"), "1");
    ck_assert_int_eq(allowance, -1);
    take_free(&take);
}
END_TEST

START_TEST(a_watchdog_cuts_short_the_phrases_that_a_seek_passes)
{
    int allowance = 100;
    const WendEngineOptions options = {sizeof options, .watchdog = spend, .user = &allowance};
    WendEngine *engine = engine_of("tracks: {m: {choose: 0 2 4, mutate: 0.5}}", &options);
    schedule(engine, "0 seek 9999");
    wend_engine_advance(engine, 0.001, 0);
    ck_assert_int_eq(allowance, -1);
    wend_engine_advance(engine, 2, 0);
    ck_assert(position_of(engine).finished);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "engine", a_block_takes_in_its_start_but_not_its_end, a_refused_send_applies_nothing,
        a_full_command_queue_refuses_until_the_next_block, waiting_commands_do_not_keep_out_a_stop,
        a_host_that_never_polls_keeps_few_old_songs, a_forgotten_size_does_not_pass_in_silence,
        what_a_command_brought_outlives_collection, a_stamped_tap_is_graded_by_what_was_being_heard,
        a_full_event_queue_keeps_the_offs_and_the_end, the_first_length_reached_ends_the_song,
        a_rhythm_sets_the_length_of_a_pass, lengths_that_cannot_be_played_are_refused,
        the_position_is_that_of_the_last_block, json_escapes_text_and_is_cut_like_snprintf,
        a_recording_has_the_commands_and_the_age_of_taps,
        a_watchdog_ends_a_song_between_the_commands_of_one_moment,
        a_watchdog_cuts_short_the_phrases_that_a_seek_passes);
}
