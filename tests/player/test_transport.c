// The program, following and leading JACK's transport. This client stands in for a recorder.
#include "server.h"
#include "support/process.h"
#include "support/suite.h"

#include <jack/jack.h>
#include <jack/midiport.h>

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    BEAT = SERVER_RATE / 5, // at the song's tempo
    TICKS = 1920,
    MAX_NOTES = 256,
    FIRST_KEY = 60,
};

// Each beat has its own key, and the sound starts on the second.
#define SONG                                                         \
    "tempo: 300\nmeter: 3/4\nscale: C chromatic\ntracks:\n"          \
    "  a: {steps: 0 1 2 3 4 5 6 7 8 9 10 11, port: a, channel: 1}\n" \
    "  b: {steps: . 0, instrument: square, channel: 2}\n"

#define await(condition)                                                \
    for (int polls = 0; !(condition); polls++) {                        \
        ck_assert_msg(polls < 10000, "waited in vain for " #condition); \
        sleep_seconds(0.002);                                           \
    }

// With how the transport stood in its cycle.
typedef struct RecordedNote {
    int step;
    bool rolling;
    int64_t frame;
    jack_position_t position;
} RecordedNote;

static struct {
    jack_client_t *client;
    jack_port_t *midi;
    jack_port_t *audio;
    RecordedNote notes[MAX_NOTES];
    atomic_int count;
    atomic_int sounding;
    _Atomic int64_t sound_frame;
    atomic_int slow_cycles; // that it takes to get ready
    int waited;
} recorder;

static int record(jack_nframes_t frames, void *user)
{
    (void)user;
    jack_position_t position;
    const bool rolling = jack_transport_query(recorder.client, &position) == JackTransportRolling;
    void *buffer = jack_port_get_buffer(recorder.midi, frames);
    jack_midi_event_t event;
    for (uint32_t i = 0; jack_midi_event_get(&event, buffer, i) == 0; i++) {
        recorder.sounding += (event.buffer[0] == 0x90) - (event.buffer[0] == 0x80);
        if (event.buffer[0] == 0x90 && recorder.count < MAX_NOTES) {
            recorder.notes[recorder.count] = (RecordedNote){event.buffer[1] - FIRST_KEY, rolling,
                                                            position.frame + event.time, position};
            recorder.count++;
        }
    }
    const float *samples = jack_port_get_buffer(recorder.audio, frames);
    for (jack_nframes_t i = 0; i < frames && recorder.sound_frame == 0; i++) {
        recorder.sound_frame = fabsf(samples[i]) > 1e-6F ? position.frame + i : 0;
    }
    return 0;
}

static int get_ready(jack_transport_state_t state, jack_position_t *position, void *user)
{
    (void)position;
    (void)user;
    const bool ready = state != JackTransportStarting || ++recorder.waited > recorder.slow_cycles;
    recorder.waited = ready ? 0 : recorder.waited;
    return ready;
}

// In 6/8, at 420 quarter notes a minute for the first four and 360 from then on.
static double masters_frame(double beat)
{
    return (fmin(beat, 4) / 420 + fmax(beat - 4, 0) / 360) * 60 * SERVER_RATE;
}

static void give_bars(jack_transport_state_t state, jack_nframes_t frames,
                      jack_position_t *position, int is_new, void *user)
{
    (void)state;
    (void)frames;
    (void)is_new;
    (void)user;
    const double past = (position->frame - masters_frame(4)) / 60 / SERVER_RATE;
    const int tempo = past < 0 ? 420 : 360;
    const int ticks = (int)fmax((4 + past * tempo) * 2 * TICKS, 0);
    position->valid = JackPositionBBT;
    position->bar = ticks / (6 * TICKS) + 1;
    position->beat = ticks / TICKS % 6 + 1;
    position->tick = ticks % TICKS;
    position->beats_per_bar = 6;
    position->beat_type = 8;
    position->ticks_per_beat = TICKS;
    position->beats_per_minute = 2 * tempo;
}

static bool is_stopped_at(int64_t frame)
{
    jack_position_t position;
    return jack_transport_query(recorder.client, &position) == JackTransportStopped &&
           (frame < 0 || llabs(position.frame - frame) <= 1);
}

static void set_up(void)
{
    scratch_enter();
    file_write("song.yaml", SONG);
    memset(&recorder, 0, sizeof recorder);
    jack_client_t *client = recorder.client = jack_client_open("recorder", JackNoStartServer, NULL);
    ck_assert_ptr_nonnull(client);
    recorder.midi = jack_port_register(client, "in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
    recorder.audio = jack_port_register(client, "speaker", JACK_DEFAULT_AUDIO_TYPE,
                                        JackPortIsInput | JackPortIsPhysical, 0);
    jack_set_process_callback(client, record, NULL);
    jack_set_sync_callback(client, get_ready, NULL);
    ck_assert_int_eq(jack_activate(client), 0);
    jack_transport_stop(client);
    jack_transport_locate(client, 0);
    await(is_stopped_at(0));
}

static void tear_down(void)
{
    jack_client_close(recorder.client);
    scratch_leave();
}

// With or without the built-in synth, which makes the engine run ahead.
static Process play(const char *flag, bool with_synth)
{
    const Process player = process_start(ARGS(WEND, "play", flag, "jack", "song.yaml", "--port",
                                              with_synth ? "a=recorder" : "recorder", "--soundfont",
                                              "builtin", "--json", "--record", "take.script"));
    process_await(player.err, "JACK's transport", 1);
    return player;
}

static Outcome finish(Process *player)
{
    process_send(player, "stop\n");
    const Outcome outcome = process_wait(player);
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    await(recorder.sounding == 0);
    return outcome;
}

static void expect_finish(Process *player)
{
    Outcome outcome = finish(player);
    outcome_free(&outcome);
}

// Waits for a note of `step` from the note `from` on, and returns its index.
static int await_step(int from, int step)
{
    for (int i = from;; i++) {
        await(recorder.count > i);
        if (recorder.notes[i].step == step) {
            return i;
        }
    }
}

// Checks that `count` notes from `first` are those of the beats from `beat`, on their frames.
static void expect_beats(int first, int beat, int count)
{
    await(recorder.count >= first + count);
    for (int i = 0; i < count; i++) {
        const RecordedNote *note = &recorder.notes[first + i];
        ck_assert(note->rolling);
        ck_assert_int_eq(note->step, (beat + i) % 12);
        ck_assert_int_le(llabs(note->frame - (int64_t)(beat + i) * BEAT), 1);
    }
}

START_TEST(it_follows_a_start_a_jump_and_a_stop_to_the_frame)
{
    recorder.slow_cycles = _i == 2 ? 30 : 0;
    Process player = play("--clock-in", _i > 0);
    ck_assert_int_eq(recorder.count, 0);
    jack_transport_start(recorder.client);
    expect_beats(0, 0, 3);
    ck_assert(_i == 0 || llabs(recorder.sound_frame - BEAT) <= 64); // the synth's own block
    jack_transport_locate(recorder.client, 21 * BEAT);
    expect_beats(await_step(3, 9), 21, 2);
    jack_transport_stop(recorder.client);
    await(is_stopped_at(-1) && recorder.sounding == 0);
    expect_finish(&player);
}
END_TEST

START_TEST(it_joins_a_transport_that_is_rolling)
{
    jack_transport_locate(recorder.client, 100 * BEAT);
    jack_transport_start(recorder.client);
    Process player = play("--clock-in", _i);
    await(recorder.count >= 2); // the first may be the rest of a note
    const int beat = (int)((recorder.notes[1].frame + BEAT / 2) / BEAT);
    ck_assert_int_ge(beat, 100);
    expect_beats(1, beat, 2);
    expect_finish(&player);
}
END_TEST

static void keep_notes(char *events)
{
    char *end = events;
    for (char *line = strtok(events, "\n"); line; line = strtok(NULL, "\n")) {
        const size_t length = strstr(line, "\"type\":\"note\"") ? strlen(line) : 0;
        memmove(end, line, length);
        end += length;
    }
    *end = '\0';
}

START_TEST(it_takes_the_tempo_of_a_timebase_master_and_a_recording_replays_that)
{
    ck_assert_int_eq(jack_set_timebase_callback(recorder.client, 0, give_bars, NULL), 0);
    Process player = play("--clock-in", _i);
    jack_transport_start(recorder.client);
    await(recorder.count >= 13);
    Outcome live = finish(&player);
    for (int beat = 0; beat < 4; beat++) {
        ck_assert_double_eq_tol((double)recorder.notes[beat].frame, masters_frame(beat), 1.5);
    }
    // A change is followed from another thread, and so less closely.
    ck_assert_double_eq_tol((double)recorder.notes[12].frame, masters_frame(12),
                            SERVER_RATE / 1000.0);

    Outcome replay =
        process_run(ARGS(WEND, "notes", "song.yaml", "--script", "take.script", "--json"));
    keep_notes(live.out);
    keep_notes(replay.out);
    assert_contains(live.out, "\"note\"");
    ck_assert_msg(strcmp(live.out, replay.out) == 0, "the replay differs: %s", replay.err);
    outcome_free(&live);
    outcome_free(&replay);
}
END_TEST

START_TEST(it_leads_to_the_frame_and_gives_bars_and_beats)
{
    recorder.slow_cycles = _i == 2 ? 10 : 0;
    Process player = play("--clock-out", _i > 0);
    expect_beats(0, 0, 5);
    const RecordedNote *note = &recorder.notes[4];
    const jack_position_t *at = &note->position;
    ck_assert(at->valid & JackPositionBBT && at->beats_per_minute == 300 && at->beats_per_bar == 3);
    ck_assert_double_eq_tol((at->bar - 1) * 3 + at->beat - 1 + at->tick / at->ticks_per_beat,
                            (double)at->frame / BEAT, 1.0 / TICKS);
    process_send(&player, "pause\nseek 34\n");
    await(is_stopped_at(34 * BEAT));
    const int before = recorder.count;
    process_send(&player, "resume\n");
    expect_beats(await_step(before, 0), 36, 2);
    process_send(&player, "seek 20\n");
    expect_beats(await_step(recorder.count, 10), 22, 2);
    expect_finish(&player);
    await(is_stopped_at(-1));
}
END_TEST

START_TEST(a_track_with_latency_is_early_by_that_from_its_second_note)
{
    file_write("song.yaml", "tempo: 300\ntracks:\n"
                            "  a: {steps: 0, port: a, channel: 1, latency: 40ms}\n"
                            "  b: {steps: . 0, instrument: square, channel: 2}\n");
    Process player = play(_i ? "--clock-out" : "--clock-in", true);
    if (_i == 0) {
        jack_transport_start(recorder.client);
    }
    await(recorder.count >= 4);
    expect_finish(&player);
    for (int beat = 1; beat < 4; beat++) {
        ck_assert_int_le(llabs(recorder.notes[beat].frame - beat * BEAT + SERVER_RATE / 25), 1);
    }
    ck_assert_int_le(llabs(recorder.sound_frame - BEAT), 64);
}
END_TEST

START_TEST(a_midi_port_of_that_name_is_found_first)
{
    jack_port_register(recorder.client, "Jack", JACK_DEFAULT_MIDI_TYPE,
                       _i ? JackPortIsInput : JackPortIsOutput, 0);
    Process player = process_start(ARGS(WEND, "play", "song.yaml", "--port", "recorder:in",
                                        _i ? "--clock-out" : "--clock-in", "jack"));
    process_await(player.err, _i ? "MIDI port recorder:Jack" : "waiting for MIDI Start", 1);
    Outcome outcome = finish(&player);
    assert_lacks(outcome.err, "transport");
    outcome_free(&outcome);
}
END_TEST

START_TEST(it_cannot_both_follow_and_lead)
{
    Outcome outcome =
        process_run(ARGS(WEND, "play", "0", "--clock-in", "jack", "--clock-out=jack"));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "both followed and led");
    outcome_free(&outcome);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("transport");
    tcase_add_unchecked_fixture(tcase, server_start, server_stop);
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_set_timeout(tcase, 60);
    tcase_add_loop_test(tcase, it_follows_a_start_a_jump_and_a_stop_to_the_frame, 0, 3);
    tcase_add_loop_test(tcase, it_joins_a_transport_that_is_rolling, 0, 2);
    tcase_add_loop_test(tcase, it_takes_the_tempo_of_a_timebase_master_and_a_recording_replays_that,
                        0, 2);
    tcase_add_loop_test(tcase, it_leads_to_the_frame_and_gives_bars_and_beats, 0, 3);
    tcase_add_loop_test(tcase, a_midi_port_of_that_name_is_found_first, 0, 2);
    tcase_add_loop_test(tcase, a_track_with_latency_is_early_by_that_from_its_second_note, 0, 2);
    tcase_add_test(tcase, it_cannot_both_follow_and_lead);
    Suite *suite = suite_create("transport");
    suite_add_tcase(suite, tcase);
    return suite;
}
