// Songs to one output's messages, on a simulated clock.
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"
#include "engine/engine.h"
#include "player/midi_output.h"
#include "player/timeline.h"

#include <math.h>

#define START 1.0
#define BLOCK 0.021333
#define TUNE "tracks: {a: {steps: 0}}"

enum {
    MAX_SENT = 1 << 15,
};

static MidiOutput output;
static TimedMessage sent[MAX_SENT];
static size_t sent_count;

static void keep(void *user, double time, MidiMessage message)
{
    (void)user;
    if (sent_count < MAX_SENT) {
        sent[sent_count++] = (TimedMessage){time - START, message};
    }
}

static void listen(void *user, const WendEvent *event)
{
    wend_midi_output_handle(user, event);
}

// Output 0 has the alias "here", and output 1 "there". It comes back after `return_at` seconds.
static void play(const char *text, const char *script, double return_at)
{
    static OutputRoute list[] = {{"here", 0}, {"there", 1}};
    static const Routes routes = {list, COUNT_OF(list)};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert(!wend_song_load_text(text, strlen(text), "song.yaml", NULL, &song, NULL));
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));
    ck_assert(!wend_engine_schedule(engine, script, strlen(script), NULL, NULL));
    sent_count = 0;
    wend_midi_output_init(&output, &(MidiOutputConfig){&routes, 0, true, keep, NULL},
                          wend_song_info(song));
    output.start = START;
    wend_engine_listen(engine, listen, &output, false);
    wend_engine_enable_clock_events(engine);
    for (WendPosition position = {.size = sizeof position}; !position.finished;) {
        if (position.seconds >= return_at) {
            wend_midi_output_restore(&output);
            return_at = INFINITY;
        }
        wend_engine_advance(engine, BLOCK, 0);
        wend_engine_position(engine, &position);
        wend_midi_output_release(&output, START + position.seconds - 0.1);
    }
    wend_midi_output_release(&output, INFINITY);
    wend_engine_free(engine);
    wend_song_release(song);
}

// The clock's messages in words, with the length of each run of pulses.
static const char *transport(void)
{
    static char text[256];
    char *end = text;
    int pulses = 0;
    for (size_t i = 0; i < sent_count; i++) {
        const uint8_t *bytes = sent[i].message.bytes;
        pulses += bytes[0] == MIDI_CLOCK;
        if (bytes[0] == MIDI_CLOCK || bytes[0] < MIDI_SYSTEM) {
            continue;
        }
        end += pulses > 0 ? sprintf(end, "%d ", pulses) : 0;
        pulses = 0;
        static const char *const words[] = {"start", "continue", "stop"};
        end += bytes[0] == MIDI_SONG_POSITION ? sprintf(end, "at:%d ", bytes[2] << 7 | bytes[1])
                                              : sprintf(end, "%s ", words[bytes[0] - MIDI_START]);
    }
    ck_assert_int_eq(pulses, 0);
    return text;
}

START_TEST(ten_minutes_at_120_are_28800_pulses_that_never_drift)
{
    play("swing: 66\n" TUNE, "600s stop", INFINITY);
    ck_assert_str_eq(transport(), "start 28800 stop ");
    ck_assert_double_eq_tol(sent[0].time, -0.001, 1e-9);
    double worst = 0;
    for (size_t i = 1; i <= 28800; i++) {
        worst = fmax(worst, fabs(sent[i].time - (double)(i - 1) / 48));
    }
    ck_assert_double_le(worst, 1e-6);
}
END_TEST

static const char *const transports[][2] = {
    {"2 pause\n3 resume\n5 stop", "start 48 stop continue 48 stop "},
    {"0.1 pause\n1 resume\n1.9 stop", "start 3 stop continue 21 stop "},
    {"0 pause\n1 resume\n2 stop", "start 24 stop "},
    {"1 seek 8\n2 stop", "start 24 stop at:32 continue 24 stop "},
    {"1 seek 8.1\n1.9 stop", "start 24 stop at:33 continue 18 stop "},
    {"1 seek 0\n2 stop", "start 24 stop at:0 start 24 stop "},
    {"0 seek 100\n1 stop", "at:400 continue 24 stop "},
    {"1 pause\n2 seek 4\n3 resume\n4 stop", "start 24 stop at:16 continue 24 stop "},
    {"1 seek 4097\n2 stop", "start 24 stop at:4 continue 24 stop "},
    {"1 load next.yaml\n5 stop", "start 96 stop at:0 start 24 stop "},
    {"1 load next.yaml over 1 bar\n12 stop", "start 96 stop at:0 start 192 stop "},
};

START_TEST(the_transport_is_passed_on)
{
    file_write("next.yaml", "tempo: 90\n" TUNE);
    play(TUNE, transports[_i][0], INFINITY);
    ck_assert_str_eq(transport(), transports[_i][1]);
}
END_TEST

START_TEST(a_device_that_returns_gets_the_song_position)
{
    play(TUNE, "4 stop", 1.03);
    ck_assert_str_eq(transport(), "start 51 at:9 continue 42 stop ");
}
END_TEST

START_TEST(through_a_ramp_every_beat_falls_on_its_pulse)
{
    play("tracks: {a: {steps: 0, port: here, channel: 1}}", "1 tempo 200 over 6 beats\n8 stop",
         INFINITY);
    int pulses = 0;
    int notes = 0;
    for (size_t i = 0; i < sent_count; i++) {
        pulses += sent[i].message.bytes[0] == MIDI_CLOCK;
        if (sent[i].message.bytes[0] == MIDI_NOTE_ON) {
            ck_assert_int_eq(pulses, 24 * notes++ + 1);
            ck_assert_double_eq(sent[i].time, sent[i - 1].time);
        }
    }
    ck_assert_int_eq(notes, 8);
    ck_assert_int_eq(pulses, 192);
}
END_TEST

START_TEST(tracks_come_by_their_alias_and_early_by_their_latency_in_every_song)
{
    file_write("next.yaml", "tracks: {b: {steps: 4, port: there, channel: 1},\n"
                            "         c: {steps: 5, port: here, channel: 2, latency: 30ms}}");
    play("tracks: {a: {steps: 0, rate: 1/2, port: here, channel: 1},\n"
         "         b: {steps: 1, rate: 1 bar, port: here, channel: 2, latency: 12ms},\n"
         "         c: {steps: 2, port: there, channel: 1}, d: {steps: 3}}",
         "1 load next.yaml\n5 stop", INFINITY);
    char text[256] = "";
    char *end = text;
    for (size_t i = 0; i < sent_count; i++) {
        if (wend_midi_kind(sent[i].message) == MIDI_NOTE_ON) {
            end += sprintf(end, "%d@%.0f ", sent[i].message.bytes[1], 1000 * sent[i].time);
        }
    }
    ck_assert_str_eq(text, "62@-12 60@0 60@1000 69@1970 ");
    ck_assert_double_eq(output.lead, 0.03);
}
END_TEST

START_TEST(locks_come_before_their_notes_while_waves_fill_the_cable)
{
#define WAVE "{between: 0..127, every: 1 beat}"
    play("tracks: {pad: {steps: ., port: here, channel: 2,\n"
         "               cc: {1: " WAVE ", 2: " WAVE ", 3: " WAVE ", 4: " WAVE "}},\n"
         "         bass: {steps: 0c20=9c21=9c22=9c23=9~ 1, rate: 1/16, port: here, channel: 1}}",
         "8 stop", INFINITY);
    int values[128] = {0};
    int notes = 0;
    for (size_t i = 0; i < sent_count; i++) {
        const uint8_t *bytes = sent[i].message.bytes;
        if (bytes[0] == MIDI_CONTROL) {
            values[bytes[1]] = bytes[2];
        } else if (bytes[0] == MIDI_NOTE_ON) {
            ck_assert_int_eq(values[20] + values[21] + values[22] + values[23],
                             bytes[1] == 60 ? 36 : 0);
            notes++;
        }
    }
    ck_assert_int_eq(notes, 32);
}
END_TEST

START_TEST(an_output_without_an_alias_takes_the_rest)
{
    OutputRoute list[] = {{"mono", 0}, {NULL, 1}};
    const Routes both = {list, 2};
    const WendTrackInfo mono = {.port = "mono"};
    const WendTrackInfo other = {.port = "other"};
    ck_assert(wend_routes_lead_to(&both, &mono, 0) && !wend_routes_lead_to(&both, &mono, 1));
    ck_assert(!wend_routes_lead_to(&both, &other, 0) && wend_routes_lead_to(&both, &other, 1));
    ck_assert(wend_routes_lead_to(&(Routes){list + 1, 1}, &mono, 1));
    ck_assert(!wend_routes_have_track(&(Routes){list, 1}, &other));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("midi_output");
    tcase_add_checked_fixture(tcase, scratch_enter, scratch_leave);
    tcase_add_test(tcase, ten_minutes_at_120_are_28800_pulses_that_never_drift);
    tcase_add_loop_test(tcase, the_transport_is_passed_on, 0, COUNT_OF(transports));
    tcase_add_test(tcase, a_device_that_returns_gets_the_song_position);
    tcase_add_test(tcase, through_a_ramp_every_beat_falls_on_its_pulse);
    tcase_add_test(tcase, tracks_come_by_their_alias_and_early_by_their_latency_in_every_song);
    tcase_add_test(tcase, locks_come_before_their_notes_while_waves_fill_the_cable);
    tcase_add_test(tcase, an_output_without_an_alias_takes_the_rest);
    Suite *suite = suite_create("midi_output");
    suite_add_tcase(suite, tcase);
    return suite;
}
