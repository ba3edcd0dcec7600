#include "player/midi_output.h"

#include <math.h>

#define MICROSECOND 1e-6

// A track's number is its latency in microseconds, which is all that is needed of it later.
static int route(void *user, const WendSongInfo *song, uint32_t deck, int index)
{
    (void)deck;
    MidiOutput *feed = user;
    const WendTrackInfo *track = song->tracks[index];
    if (!wend_routes_lead_to(feed->plan.routes, track, feed->plan.output)) {
        return NOT_ROUTED;
    }
    feed->lead = fmax(feed->lead, track->latency);
    return (int)lround(track->latency / MICROSECOND);
}

// What a song sets as it starts goes out as soon as it is known, to be out of its first notes' way.
static void post_encoded(void *user, const MidiEvent *event)
{
    MidiOutput *feed = user;
    const bool prepares = event->tick == 0 && wend_midi_kind(event->message) != MIDI_NOTE_ON;
    const double time = feed->start + event->seconds - event->track * MICROSECOND;
    wend_throttle_post(&feed->cable, prepares ? 0 : time, event->message, event->can_wait);
}

static void post_clock(void *user, double seconds, MidiMessage message)
{
    MidiOutput *feed = user;
    wend_throttle_post(&feed->cable, feed->start + seconds, message, false);
}

void wend_midi_output_init(MidiOutput *feed, const MidiOutputConfig *plan, const WendSongInfo *song)
{
    feed->plan = *plan;
    feed->start = 0;
    feed->lead = plan->sends_clock ? CLOCK_OUT_LEAD : 0;
    feed->clock = (ClockOut){.sink = post_clock, .user = feed};
    wend_throttle_init(&feed->cable, plan->sink, plan->user);
    wend_midi_encoder_init(&feed->encoder, route, post_encoded, feed);
    wend_midi_encoder_start(&feed->encoder, song);
}

void wend_midi_output_handle(MidiOutput *feed, const WendEvent *event)
{
    wend_midi_encoder_handle(&feed->encoder, event);
    if (feed->plan.sends_clock) {
        wend_clock_out_handle(&feed->clock, event);
    }
}

void wend_midi_output_release(MidiOutput *feed, double until)
{
    wend_midi_encoder_flush(&feed->encoder);
    wend_throttle_release(&feed->cable, until);
}

void wend_midi_output_restore(MidiOutput *feed)
{
    wend_throttle_restore(&feed->cable);
    wend_clock_out_rejoin(&feed->clock);
}
