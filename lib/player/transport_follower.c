#include "player/transport_follower.h"

#include "base/decimal.h"

#include <math.h>
#include <stdio.h>

// After a jump, JACK shows the new frame a cycle late, and its bar and beat may come later still.
#define STEADY_CYCLES 2

// A transport that is already rolling is joined this many seconds ahead of the engine.
#define JOIN_AHEAD 0.05

// The song's position is rounded to its ticks, and its tempo to this.
#define PHASE_NOISE (2.0 / WEND_TICKS_PER_BEAT)
#define TEMPO_STEP 0.001

#define SIXTEENTH 0.25

// Beats are counted as if every bar had this one's length, so a new meter makes them jump.
void wend_transport_follower_receive(TransportFollower *follower, const TransportReport *report)
{
    const TransportReading *before = &follower->last.reading;
    const TransportReading *now = &report->reading;
    const bool steady = now->run == before->run;
    if (steady && before->tempo > 0 && now->tempo > 0 && now->bar_length != before->bar_length) {
        follower->lock.offset -=
            floor(now->beat / now->bar_length) * (now->bar_length - before->bar_length);
    }
    follower->steady_cycles =
        steady ? follower->steady_cycles + (follower->steady_cycles < STEADY_CYCLES) : 0;
    follower->last = *report;
}

static double beat_after(const TransportReading *reading, double seconds)
{
    return reading->beat + seconds * reading->tempo / 60;
}

// How far the engine has run past the start of the cycle.
static double seconds_ahead(const TransportReport *report, uint32_t rate)
{
    return report->position.heard_at - (double)report->reading.cycle_start / rate;
}

// Without bars and beats, the transport's time is the song's.
static TransportSteering cue(TransportFollower *follower, uint32_t rate)
{
    const TransportReading *reading = &follower->last.reading;
    const double ahead = fmax(seconds_ahead(&follower->last, rate), (double)reading->period / rate);
    const int64_t wait =
        reading->state == TRANSPORT_ROLLING ? llround((ahead + JOIN_AHEAD) * rate) : 0;
    TransportSteering steering = {.entry = reading->frame + wait};
    if (reading->tempo > 0) {
        snprintf(steering.commands, sizeof steering.commands, "pause\nseek %s\ntempo %s\nresume",
                 wend_decimal(beat_after(reading, (double)wait / rate), 6).text,
                 wend_decimal(wend_phase_lock_tempo(reading->tempo, 0), 3).text);
    } else {
        snprintf(steering.commands, sizeof steering.commands, "pause\nseek %ss\nresume",
                 wend_decimal((double)steering.entry / rate, 6).text);
    }
    follower->stage = FOLLOWER_CUED;
    follower->run = reading->run;
    follower->entries = follower->last.entries;
    follower->entry = follower->steered_at = steering.entry;
    return steering;
}

static TransportSteering keep_time(TransportFollower *follower, uint32_t rate)
{
    const TransportReading *reading = &follower->last.reading;
    const WendPosition *position = &follower->last.position;
    const double leader = beat_after(reading, seconds_ahead(&follower->last, rate));
    const double error = wend_phase_lock_error(&follower->lock, leader, position);
    if (fabs(error) > PHASE_TOO_FAR) {
        return cue(follower, rate);
    }
    const bool in_phase = fabs(error) <= reading->resolution + PHASE_NOISE;
    const double tempo = wend_phase_lock_tempo(reading->tempo, in_phase ? 0 : error);
    const int64_t since = reading->frame - follower->steered_at;
    const bool is_time = (double)since / rate * reading->tempo / 60 >= SIXTEENTH;
    const bool is_urgent = fabs(tempo / position->tempo - 1) > LARGE_TEMPO_CHANGE &&
                           since > STEADY_CYCLES * reading->period;
    TransportSteering steering = {.entry = NO_ENTRY};
    if (fabs(tempo - position->tempo) >= TEMPO_STEP && (is_time || is_urgent)) {
        snprintf(steering.commands, sizeof steering.commands, "tempo %s",
                 wend_decimal(tempo, 3).text);
        follower->steered_at = reading->frame;
    }
    return steering;
}

TransportSteering wend_transport_follower_steer(TransportFollower *follower, uint32_t rate)
{
    const TransportReport *last = &follower->last;
    const TransportReading *reading = &last->reading;
    if (follower->stage != FOLLOWER_WAITING && reading->run != follower->run) {
        follower->stage = FOLLOWER_WAITING;
        return (TransportSteering){"pause", NO_ENTRY};
    }
    switch (follower->stage) {
    case FOLLOWER_WAITING:
        if (reading->state != TRANSPORT_STOPPED && follower->steady_cycles >= STEADY_CYCLES) {
            return cue(follower, rate);
        }
        break;
    case FOLLOWER_CUED:
        if (last->entries != follower->entries) {
            follower->stage = FOLLOWER_PLAYING;
            follower->lock.offset = 0;
            wend_phase_lock_settle(&follower->lock, &last->position);
        } else if ((double)(reading->frame - follower->entry) > LONGEST_CATCH_UP * rate) {
            return cue(follower, rate);
        }
        break;
    case FOLLOWER_PLAYING:
        if (reading->tempo > 0 && !last->position.paused) {
            return keep_time(follower, rate);
        }
        break;
    }
    return (TransportSteering){.entry = NO_ENTRY};
}
