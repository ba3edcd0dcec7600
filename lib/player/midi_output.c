#include "player/midi_output.h"

#include <math.h>

#define MICROSECOND 1e-6

// A track's number is its latency in microseconds, which is all that is needed of it later.
static int route(void *user, const WendSongInfo *song, uint32_t deck, int index)
{
    (void)deck;
    MidiOutput *output = user;
    const WendTrackInfo *track = song->tracks[index];
    if (!wend_routes_lead_to(output->config.routes, track, output->config.output)) {
        return NOT_ROUTED;
    }
    output->lead = fmax(output->lead, track->latency);
    return (int)lround(track->latency / MICROSECOND);
}

// What a song sets as it starts goes out as soon as it is known, to be out of its first notes' way.
static void post_encoded(void *user, const MidiEvent *event)
{
    MidiOutput *output = user;
    const bool prepares = event->tick == 0 && wend_midi_kind(event->message) != MIDI_NOTE_ON;
    const double time = output->start + event->seconds - event->track * MICROSECOND;
    wend_throttle_post(&output->throttle, prepares ? 0 : time, event->message, event->can_wait);
}

static void post_clock(void *user, double seconds, MidiMessage message)
{
    MidiOutput *output = user;
    wend_throttle_post(&output->throttle, output->start + seconds, message, false);
}

void wend_midi_output_init(MidiOutput *output, const MidiOutputConfig *config,
                           const WendSongInfo *song)
{
    output->config = *config;
    output->start = 0;
    output->lead = config->sends_clock ? CLOCK_OUT_LEAD : 0;
    output->clock = (ClockOut){.sink = post_clock, .user = output};
    wend_throttle_init(&output->throttle, config->sink, config->user);
    wend_midi_encoder_init(&output->encoder, route, post_encoded, output);
    wend_midi_encoder_start(&output->encoder, song);
}

void wend_midi_output_handle(MidiOutput *output, const WendEvent *event)
{
    wend_midi_encoder_handle(&output->encoder, event);
    if (output->config.sends_clock) {
        wend_clock_out_handle(&output->clock, event);
    }
}

void wend_midi_output_release(MidiOutput *output, double until)
{
    wend_midi_encoder_flush(&output->encoder);
    wend_throttle_release(&output->throttle, until);
}

void wend_midi_output_restore(MidiOutput *output)
{
    wend_throttle_restore(&output->throttle);
    wend_clock_out_rejoin(&output->clock);
}
