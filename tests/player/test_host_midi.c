// MIDI for a host's own ports.
#include "support/suite.h"

#include <wend/midi.h>

#include <string.h>

// A note each second on each track.
static const char SONG[] = "tempo: 60\nscale: C major\ntracks:\n"
                           "  lead: {steps: 0, rate: 1/4, instrument: flute, channel: 2}\n"
                           "  bass: {steps: 1, rate: 1/4, port: rack, channel: 1, latency: 30ms}\n";

typedef struct SentMessage {
    uint32_t output;
    double seconds;
    uint8_t bytes[3];
} SentMessage;

static SentMessage sent[512];
static size_t sent_count;
static WendEngine *engine;
static WendMidiOut *out;

static void keep(void *user, uint32_t output, double seconds, const uint8_t *bytes, size_t length)
{
    (void)user;
    ck_assert_uint_lt(sent_count, sizeof sent / sizeof *sent);
    sent[sent_count] = (SentMessage){output, seconds, {0}};
    memcpy(sent[sent_count++].bytes, bytes, length);
}

static WendStatus open_outputs(const char *const *aliases, uint32_t count, bool clock)
{
    const WendMidiOutOptions options = {sizeof options, keep, NULL, aliases, count, clock};
    return wend_midi_out_new(engine, &options, &out, NULL);
}

static void set_up(void)
{
    WendSong *song = NULL;
    sent_count = 0;
    ck_assert_int_eq(wend_song_load_text(SONG, strlen(SONG), NULL, NULL, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    wend_song_release(song);
}

static void tear_down(void)
{
    wend_midi_out_free(out);
    wend_engine_free(engine);
}

static double play(int hundredths)
{
    double lead = 0;
    for (int i = 0; i < hundredths; i++) {
        wend_engine_advance(engine, 0.01, 0);
        lead = wend_midi_out_update(out);
    }
    return lead;
}

// How many messages had that status, and when the last was due.
static int count(uint32_t output, int status, double *last)
{
    int found = 0;
    for (size_t i = 0; i < sent_count; i++) {
        if (sent[i].output == output && sent[i].bytes[0] == status) {
            found++;
            *last = sent[i].seconds;
        }
    }
    return found;
}

START_TEST(each_output_gets_its_tracks_early_by_their_latency)
{
    ck_assert_int_eq(open_outputs((const char *[]){NULL, "rack"}, 2, false), WEND_OK);
    ck_assert_double_eq_tol(play(150), 0.03, 1e-6);
    double due = 0;
    ck_assert_int_eq(count(0, 0xC1, &due), 1);
    ck_assert_double_lt(due, -0.5);
    ck_assert_int_eq(count(0, 0x91, &due), 2);
    ck_assert_double_eq_tol(due, 1, 1e-4);
    ck_assert_int_eq(count(1, 0x90, &due), 2);
    ck_assert_double_eq_tol(due, 0.97, 1e-4);
    ck_assert_int_eq(count(0, 0x90, &due) + count(1, 0x91, &due) + count(0, 0xF8, &due), 0);
}
END_TEST

START_TEST(a_stop_ends_the_notes_and_the_clock_at_once)
{
    ck_assert_int_eq(open_outputs((const char *[]){"rack"}, 1, true), WEND_OK);
    play(50);
    ck_assert_int_eq(wend_engine_send(engine, "stop", NULL), WEND_OK);
    play(1);
    double due = 0;
    ck_assert_int_eq(count(0, 0x80, &due), 1);
    ck_assert_int_eq(count(0, 0x91, &due), 0);
    ck_assert_int_ge(count(0, 0xF8, &due), 12);
    ck_assert_int_eq(count(0, 0xFC, &due), 1);
}
END_TEST

START_TEST(it_needs_an_output_and_an_engine_that_has_not_moved)
{
    ck_assert_int_eq(open_outputs((const char *[]){NULL}, 0, false), WEND_ERROR_ARGUMENT);
    wend_engine_advance(engine, 0.1, 0);
    ck_assert_int_eq(open_outputs((const char *[]){NULL}, 1, false), WEND_ERROR_ARGUMENT);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("host_midi");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, each_output_gets_its_tracks_early_by_their_latency);
    tcase_add_test(tcase, a_stop_ends_the_notes_and_the_clock_at_once);
    tcase_add_test(tcase, it_needs_an_output_and_an_engine_that_has_not_moved);
    Suite *suite = suite_create("host_midi");
    suite_add_tcase(suite, tcase);
    return suite;
}
