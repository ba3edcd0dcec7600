// An engine that follows a simulated leader.
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"
#include "player/clock_follower.h"

#include <math.h>

// A key for each beat, so that a note tells where the song is.
#define SONG "tempo: 90\ntracks: {a: {steps: 0 1 2 3 4 5 6 7, gate: 1}}"
#define BLOCK 0.005
#define AHEAD 0.01 // of what is heard, as a player runs it

enum {
    MAX_BEATS = 256,
};

static struct Rig {
    WendEngine *engine;
    ClockFollower follower;
    double performed;
    double meant;  // the time of the leader's next pulse
    double jitter; // the most by which a message is early or late
    uint64_t seed;
    int pulse_count;
    double beats[MAX_BEATS]; // when the leader meant each
    double onsets[MAX_BEATS];
    int steps[MAX_BEATS];
    int note_count;
    int sounding;
    int seeks;
    char script[1 << 16];
} rig;

static WendEngine *new_engine(void)
{
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert(!wend_song_load_text(SONG, strlen(SONG), "song.yaml", NULL, &song, NULL));
    ck_assert(!wend_engine_new(song, NULL, &engine, NULL));
    wend_song_release(song);
    return engine;
}

static void set_up(void)
{
    scratch_enter();
    memset(&rig, 0, sizeof rig);
    rig.engine = new_engine();
    rig.meant = 1;
    wend_engine_send(rig.engine, "pause", NULL);
}

static void tear_down(void)
{
    wend_engine_free(rig.engine);
    scratch_leave();
}

static void take(const WendEvent *event)
{
    rig.sounding += (event->type == WEND_EVENT_NOTE) - (event->type == WEND_EVENT_NOTE_OFF);
    if (event->type == WEND_EVENT_NOTE && rig.note_count < MAX_BEATS) {
        rig.steps[rig.note_count] = event->note.step;
        rig.onsets[rig.note_count++] = event->seconds;
    }
    char line[128];
    if (wend_event_to_script(event, line, sizeof line) > 0) {
        rig.seeks += strstr(line, "seek") != NULL;
        const size_t length = strlen(rig.script);
        snprintf(rig.script + length, sizeof rig.script - length, "%s\n", line);
    }
}

static void run_until(double time)
{
    while (rig.performed < time + AHEAD) {
        WendPosition position = {.size = sizeof position};
        wend_engine_position(rig.engine, &position);
        position.heard_at = position.seconds;
        char commands[FOLLOWER_TEXT_SIZE];
        wend_clock_follower_steer(&rig.follower, rig.performed, &position, commands);
        if (*commands) {
            ck_assert_msg(!wend_engine_send(rig.engine, commands, NULL), "%s", commands);
        }
        wend_engine_advance(rig.engine, BLOCK, 0);
        rig.performed += BLOCK;
        for (const WendEvent *event; (event = wend_engine_poll(rig.engine));) {
            take(event);
        }
    }
}

static void hear(double time, int status, int value)
{
    run_until(time);
    wend_clock_follower_receive(
        &rig.follower,
        &(TimedMessage){time, wend_midi_message(status, 0, value & 0x7F, value >> 7)});
}

static void say(int status, int value)
{
    hear(rig.meant - rig.jitter - 0.001, status, value);
}

// So many pulses, while the tempo goes from one value to the other.
static void lead(int pulses, double from, double to)
{
    for (int i = 0; i < pulses; i++) {
        if (rig.follower.started && rig.pulse_count++ % 24 == 0) {
            rig.beats[rig.pulse_count / 24] = rig.meant;
        }
        rig.seed = rig.seed * UINT64_C(6364136223846793005) + 1442695040888963407U;
        hear(rig.meant + rig.jitter * ((double)(rig.seed >> 40) / (1 << 23) - 1), MIDI_CLOCK, 0);
        rig.meant += 2.5 / (from + (to - from) * i / pulses);
    }
}

static void rest(double seconds)
{
    rig.meant += seconds;
    run_until(rig.meant - 0.02);
}

// In milliseconds, over the beats from `first` until `end`.
static double worst_error(int first, int end)
{
    ck_assert_int_ge(rig.note_count, end);
    double worst = 0;
    for (int beat = first; beat < end; beat++) {
        worst = fmax(worst, 1000 * fabs(rig.onsets[beat] - rig.beats[beat]));
    }
    return worst;
}

static const char *steps(void)
{
    static char text[MAX_BEATS + 1];
    for (int i = 0; i < rig.note_count; i++) {
        text[i] = (char)('0' + rig.steps[i]);
    }
    text[rig.note_count] = '\0';
    return text;
}

static const double tempos[] = {30, 60, 120, 174, 300};

START_TEST(it_waits_for_start_and_locks_within_two_beats)
{
    const double tempo = tempos[_i / 2];
    lead(_i % 2 * 48, tempo, tempo); // some leaders keep their clock running
    ck_assert_int_eq(rig.note_count, 0);
    say(MIDI_START, 0);
    lead(24 * 16, tempo, tempo);
    ck_assert_double_lt(worst_error(2, 16), 1.5);
    ck_assert_double_lt(worst_error(8, 16), 0.5);
    ck_assert_int_eq(rig.seeks, 0);
    ck_assert_uint_lt(count_of(rig.script, "tempo"), 30);
}
END_TEST

START_TEST(jitter_of_five_milliseconds_is_smoothed)
{
    rig.seed = (uint64_t)_i;
    rig.jitter = 0.005;
    say(MIDI_START, 0);
    lead(24 * 64, 120, 120);
    ck_assert_double_lt(worst_error(2, 64), 5);
    ck_assert_double_lt(worst_error(6, 64), 3);
}
END_TEST

START_TEST(late_pulses_that_arrive_together_do_not_change_the_tempo)
{
    rig.jitter = 0.0005;
    say(MIDI_START, 0);
    lead(24 * 4 + 16, 120, 120);
    for (int i = 0; i < 3; i++) {
        hear(rig.meant + 2.0 / 48, MIDI_CLOCK, 0);
    }
    rig.pulse_count += 3;
    rig.meant += 3.0 / 48;
    lead(24 * 4, 120, 120);
    ck_assert_double_lt(worst_error(2, 8), 3);
}
END_TEST

static const double changes[] = {60, 110, 122, 140, 240};

START_TEST(a_jump_in_tempo_is_followed_within_two_beats)
{
    rig.jitter = 0.001;
    say(MIDI_START, 0);
    lead(24 * 8, 120, 120);
    lead(24 * 8, changes[_i], changes[_i]);
    ck_assert_double_lt(worst_error(10, 16), 8);
    ck_assert_double_lt(worst_error(12, 16), 2);
}
END_TEST

START_TEST(a_ramp_is_followed_and_a_recording_replays_it)
{
    rig.jitter = 0.001;
    say(MIDI_START, 0);
    lead(24 * 32, 100, 160);
    ck_assert_double_lt(worst_error(2, 32), 5);

    WendEngine *replay = new_engine();
    ck_assert(!wend_engine_schedule(replay, rig.script, strlen(rig.script), NULL, NULL));
    wend_engine_advance(replay, rig.performed, 0);
    int count = 0;
    for (const WendEvent *event; (event = wend_engine_poll(replay));) {
        if (event->type == WEND_EVENT_NOTE) {
            ck_assert_double_eq(event->seconds, rig.onsets[count++]);
        }
    }
    ck_assert_int_eq(count, rig.note_count);
    wend_engine_free(replay);
}
END_TEST

START_TEST(stop_continue_song_position_and_start_are_obeyed)
{
    say(MIDI_START, 0);
    lead(36, 120, 120);
    say(MIDI_STOP, 0);
    lead(30, 120, 120);
    ck_assert_int_eq(rig.sounding, 0);
    say(MIDI_CONTINUE, 0); // with what is left of its note
    lead(24, 120, 120);
    ck_assert_int_eq(rig.seeks, 0);
    say(MIDI_STOP, 0);
    say(MIDI_SONG_POSITION, 4 * (32 + 6));
    rest(1);
    say(MIDI_CONTINUE, 0);
    lead(36, 120, 120);
    say(MIDI_START, 0);
    lead(36, 120, 120);
    say(MIDI_SONG_POSITION, 4 * 4); // as a sequencer does at the end of a loop
    lead(12, 120, 120);
    ck_assert_str_eq(steps(), "011267014");
}
END_TEST

START_TEST(a_clock_that_vanishes_ends_the_notes_and_is_taken_up_where_it_broke_off)
{
    say(MIDI_START, 0);
    lead(48, 120, 120);
    rest(0.35);
    ck_assert_int_eq(rig.sounding, 0);
    rest(5);
    ck_assert_str_eq(steps(), "012");
    rig.note_count = 2;
    lead(24 * 4, 100, 100);
    ck_assert_int_eq(rig.steps[2], 2);
    ck_assert_double_lt(worst_error(4, 6), 1.5);
}
END_TEST

START_TEST(it_joins_a_running_clock_if_asked_but_obeys_stop)
{
    rig.follower.joins = true;
    lead(24 * 4, 120, 120);
    ck_assert_str_eq(steps(), "0123");
    ck_assert_double_eq_tol(rig.onsets[3] - rig.onsets[2], 0.5, 0.002);
    say(MIDI_STOP, 0);
    lead(24 * 2, 120, 120);
    ck_assert_str_eq(steps(), "0123");
}
END_TEST

static const char *const interruptions[] = {"load next.yaml", "seek 4.3", "tempo 200"};

START_TEST(it_finds_the_beat_again_after_a_command)
{
    file_write("next.yaml", "tempo: 70\ntracks: {a: {steps: 0}}");
    say(MIDI_START, 0);
    lead(24 * 3 + 3, 120, 120);
    ck_assert(!wend_engine_send(rig.engine, interruptions[_i], NULL));
    lead(24 * 5 + 9, 120, 120);
    ck_assert_double_eq_tol(rig.onsets[rig.note_count - 1], rig.beats[8], 0.001);
    ck_assert_int_eq(rig.seeks, _i == 1);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("follower");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_loop_test(tcase, it_waits_for_start_and_locks_within_two_beats, 0,
                        2 * COUNT_OF(tempos));
    tcase_add_loop_test(tcase, jitter_of_five_milliseconds_is_smoothed, 0, 10);
    tcase_add_test(tcase, late_pulses_that_arrive_together_do_not_change_the_tempo);
    tcase_add_loop_test(tcase, a_jump_in_tempo_is_followed_within_two_beats, 0, COUNT_OF(changes));
    tcase_add_test(tcase, a_ramp_is_followed_and_a_recording_replays_it);
    tcase_add_test(tcase, it_joins_a_running_clock_if_asked_but_obeys_stop);
    tcase_add_test(tcase, stop_continue_song_position_and_start_are_obeyed);
    tcase_add_test(tcase, a_clock_that_vanishes_ends_the_notes_and_is_taken_up_where_it_broke_off);
    tcase_add_loop_test(tcase, it_finds_the_beat_again_after_a_command, 0, COUNT_OF(interruptions));
    Suite *suite = suite_create("follower");
    suite_add_tcase(suite, tcase);
    return suite;
}
