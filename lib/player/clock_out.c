#include "player/clock_out.h"

enum {
    TICKS_PER_PULSE = WEND_TICKS_PER_BEAT / PULSES_PER_BEAT,
    POSITIONS = 1 << 14, // 1,024 bars of 4/4, after which the count starts again
};

static void send(const ClockOut *clock, double seconds, int status)
{
    clock->sink(clock->user, seconds, (MidiMessage){{(uint8_t)status}});
}

static void stop(ClockOut *clock, double seconds)
{
    if (clock->running) {
        send(clock, seconds, MIDI_STOP);
    }
    clock->running = false;
}

// A device can be put only on a sixteenth, so it waits at the next for the song to get there.
static void send_position(ClockOut *clock, double seconds)
{
    const int64_t sixteenth = (clock->pulse + PULSES_PER_POSITION - 1) / PULSES_PER_POSITION;
    const int position = (int)(sixteenth % POSITIONS);
    clock->sink(clock->user, seconds,
                wend_midi_message(MIDI_SONG_POSITION, 0, position & 0x7F, position >> 7));
    clock->needs_position = false;
    clock->first_pulse = sixteenth * PULSES_PER_POSITION;
}

static void follow_transport(ClockOut *clock, double seconds, const WendTransport *transport)
{
    const int64_t pulse = (transport->song_tick + TICKS_PER_PULSE - 1) / TICKS_PER_PULSE;
    if (transport->jumped && pulse != clock->pulse) {
        stop(clock, seconds - CLOCK_OUT_LEAD);
        clock->pulse = pulse;
        send_position(clock, seconds - CLOCK_OUT_LEAD);
    } else if (transport->paused) {
        stop(clock, seconds);
    }
}

static void pulse(ClockOut *clock, double seconds)
{
    if (clock->needs_position) {
        send_position(clock, seconds - CLOCK_OUT_LEAD);
    }
    if (!clock->running && clock->pulse >= clock->first_pulse) {
        send(clock, seconds - CLOCK_OUT_LEAD / 2, clock->pulse == 0 ? MIDI_START : MIDI_CONTINUE);
        clock->running = true;
    }
    if (clock->running) {
        send(clock, seconds, MIDI_CLOCK);
    }
    clock->pulse++;
}

void wend_clock_out_handle(ClockOut *clock, const WendEvent *event)
{
    if (event->type == WEND_EVENT_CLOCK) {
        pulse(clock, event->seconds);
    } else if (event->type == WEND_EVENT_TRANSPORT) {
        follow_transport(clock, event->seconds, &event->transport);
    } else if (event->type == WEND_EVENT_END) {
        stop(clock, event->seconds);
    }
}

void wend_clock_out_rejoin(ClockOut *clock)
{
    clock->running = false;
    clock->needs_position = true;
}
