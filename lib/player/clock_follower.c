#include "player/clock_follower.h"

#include "base/decimal.h"
#include "player/clock_out.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A clock has timed out after this many seconds and this many pulses of silence.
#define SILENCE 0.3
#define SILENT_PULSES 4

// Pulses that came within less time than this may have been delivered all at once.
#define ENOUGH_SPAN 0.05

// A change of tempo by less than this ratio is not sent.
#define SMALL_CHANGE 0.0005

// On starting, a phase error of more beats than this is corrected by a seek.
#define NEAR_ENOUGH (2.0 / PULSES_PER_BEAT)

// The block that is under way when a command is sent does not have it yet; the next does.
#define SETTLING_BLOCKS 2

static bool has_timed_out(const ClockFollower *follower, double now)
{
    return now - follower->received_at > fmax(SILENCE, SILENT_PULSES * follower->filter.period);
}

// Many leaders keep their clock running while they are stopped, which gives the tempo in advance.
static void receive_pulse(ClockFollower *follower, double time)
{
    if (has_timed_out(follower, time)) {
        follower->filter = (ClockFilter){0};
    }
    // Waiting for the tempo lets the song begin in time.
    follower->started |= follower->joins && follower->filter.span >= ENOUGH_SPAN;
    if (follower->started && !follower->rolling) {
        wend_clock_filter_restart(&follower->filter, time);
        follower->rolling = true;
        follower->entry = follower->next_pulse;
        follower->entering = true;
    } else {
        wend_clock_filter_add(&follower->filter, time);
    }
    follower->received_at = time;
    follower->next_pulse += follower->started;
}

static void move_to(ClockFollower *follower, int64_t pulse)
{
    follower->next_pulse = pulse;
    follower->rolling = false;
    follower->moved = true;
}

void wend_clock_follower_receive(ClockFollower *follower, const TimedMessage *timed)
{
    const uint8_t *bytes = timed->message.bytes;
    follower->joins &= bytes[0] != MIDI_STOP;
    switch (bytes[0]) {
    case MIDI_CLOCK:
        receive_pulse(follower, timed->time);
        break;
    case MIDI_START:
        move_to(follower, 0);
        follower->started = true;
        break;
    case MIDI_CONTINUE:
        follower->started = true;
        break;
    case MIDI_STOP:
        follower->started = false;
        follower->rolling = false;
        break;
    case MIDI_SONG_POSITION:
        move_to(follower, (int64_t)(bytes[2] << 7 | bytes[1]) * PULSES_PER_POSITION);
        break;
    default:
        break;
    }
}

static void add(char *commands, const char *verb, const char *value)
{
    const size_t length = strlen(commands);
    snprintf(commands + length, FOLLOWER_TEXT_SIZE - length, "%s%s\n", verb, value);
}

// 0 while it is not known.
static double leaders_tempo(const ClockFollower *follower)
{
    const ClockFilter *filter = &follower->filter;
    return filter->span >= ENOUGH_SPAN ? 60 / (PULSES_PER_BEAT * filter->period) : 0;
}

static void set_tempo(ClockFollower *follower, double tempo, char *commands)
{
    add(commands, "tempo ", wend_decimal(tempo, 3).text);
    follower->steered_at = follower->next_pulse;
}

static void seek(ClockFollower *follower, double beat, char *commands)
{
    add(commands, "seek ", wend_decimal(fmax(beat, 0), 6).text);
    follower->unsettled = SETTLING_BLOCKS;
}

// The song runs a little past a Stop before that arrives, and a long way past a clock that times
// out. A seek is still avoided where it can be, since it clears a chart.
static void enter(ClockFollower *follower, const WendPosition *position, char *commands)
{
    follower->lock.offset = follower->moved ? 0 : follower->lock.offset;
    const double beat = (double)follower->entry / PULSES_PER_BEAT + follower->lock.offset;
    if (fabs(position->song_beat - beat) > (follower->moved ? 0 : NEAR_ENOUGH)) {
        seek(follower, beat, commands);
    }
    if (leaders_tempo(follower) > 0) {
        set_tempo(follower, wend_phase_lock_tempo(leaders_tempo(follower), 0), commands);
    }
    add(commands, "resume", "");
    follower->playing = true;
    follower->entering = false;
    follower->moved = false;
    follower->unsettled = SETTLING_BLOCKS;
}

static double phase_error(ClockFollower *follower, const WendPosition *position)
{
    const ClockFilter *filter = &follower->filter;
    const double since = (position->heard_at - filter->time) / filter->period;
    const double leader = ((double)follower->next_pulse - 1 + since) / PULSES_PER_BEAT;
    return wend_phase_lock_error(&follower->lock, leader, position);
}

static void keep_time(ClockFollower *follower, const WendPosition *position, char *commands)
{
    const bool in_step = follower->unsettled == 0 && !position->paused;
    double error = in_step ? phase_error(follower, position) : 0;
    if (fabs(error) > PHASE_TOO_FAR) {
        seek(follower, position->song_beat + error, commands);
        error = 0;
    }
    const double tempo = wend_phase_lock_tempo(leaders_tempo(follower), error);
    const bool is_time = llabs(follower->next_pulse - follower->steered_at) >= PULSES_PER_POSITION;
    if (fabs(tempo / position->tempo - 1) > (is_time ? SMALL_CHANGE : LARGE_TEMPO_CHANGE)) {
        set_tempo(follower, tempo, commands);
    }
}

static void settle(ClockFollower *follower, const WendPosition *position)
{
    if (follower->unsettled > 0 && position->seconds != follower->seen_at) {
        follower->unsettled--;
        wend_phase_lock_settle(&follower->lock, position);
    }
    follower->seen_at = position->seconds;
}

void wend_clock_follower_steer(ClockFollower *follower, double now, const WendPosition *position,
                               char commands[FOLLOWER_TEXT_SIZE])
{
    commands[0] = '\0';
    settle(follower, position);
    const bool timed_out = has_timed_out(follower, now);
    follower->rolling &= !timed_out;
    if (follower->rolling && follower->entering) {
        enter(follower, position, commands);
    } else if (follower->playing && (!follower->started || timed_out)) {
        add(commands, "pause", "");
        follower->playing = false;
    } else if (follower->rolling && follower->checked_at != follower->next_pulse &&
               leaders_tempo(follower) > 0) {
        follower->checked_at = follower->next_pulse;
        keep_time(follower, position, commands);
    }
}
