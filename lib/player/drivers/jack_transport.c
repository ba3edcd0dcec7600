// JACK's beat is the meter's unit, and its tempo counts those. Wend's beat is a quarter note.
#include "player/drivers/jack_transport.h"

#include <math.h>

#define JACK_TICKS 1920.0 // to a beat, as most programs have it

// A tick is a dozen frames. If the tempo has never changed, the frame gives the beat exactly, and
// also shows whether the beat was that of the cycle before. `age` is in frames.
static void refine_beat(JackTransport *transport, TransportReading *reading, int64_t age)
{
    const double per_frame = reading->tempo / 60 / transport->base.rate;
    const double exact = (double)reading->frame * per_frame;
    const double cycle = (double)reading->period * per_frame;
    reading->beat += (double)age * per_frame;
    for (int late = 0; late < 2; late++) {
        if (fabs(reading->beat + late * cycle - exact) <= 1.01 * reading->resolution) {
            transport->bars_are_late = late;
            reading->beat = exact;
            reading->resolution = 0;
            return;
        }
    }
    reading->beat += transport->bars_are_late && reading->state == TRANSPORT_ROLLING ? cycle : 0;
}

static void read_bars(JackTransport *transport, TransportReading *reading,
                      const jack_position_t *position)
{
    if (!(position->valid & JackPositionBBT) ||
        !(position->beats_per_minute > 0 && position->beats_per_bar > 0 &&
          position->beat_type > 0 && position->ticks_per_beat > 0)) {
        return;
    }
    const double unit = 4 / position->beat_type;
    reading->tempo = position->beats_per_minute * unit;
    reading->bar_length = position->beats_per_bar * unit;
    reading->resolution = unit / position->ticks_per_beat;
    reading->beat = (position->bar - 1.0) * reading->bar_length + (position->beat - 1.0) * unit +
                    position->tick * reading->resolution;
    refine_beat(transport, reading,
                position->valid & JackBBTFrameOffset ? position->bbt_offset : 0);
    reading->beat = fmax(reading->beat, 0);
}

void wend_jack_transport_read(JackTransport *transport, int64_t cycle_start, jack_nframes_t period)
{
    jack_position_t position;
    const jack_transport_state_t state = jack_transport_query(transport->client, &position);
    const TransportReading before = transport->base.reading;
    TransportReading now = {.state = state == JackTransportStopped   ? TRANSPORT_STOPPED
                                     : state == JackTransportRolling ? TRANSPORT_ROLLING
                                                                     : TRANSPORT_STARTING,
                            .cycle_start = cycle_start,
                            .period = period,
                            .frame = position.frame};
    const bool rolled = before.state == TRANSPORT_ROLLING;
    const bool rolls = now.state == TRANSPORT_ROLLING;
    const int64_t moved = now.frame - before.frame - (rolled ? before.period : 0);
    const bool is_dropout = rolls && before.state != TRANSPORT_STOPPED && moved > 0 &&
                            (double)moved < LONGEST_CATCH_UP * transport->base.rate;
    now.skipped = is_dropout && rolled ? moved : 0;
    now.run = before.run +
              (now.state == TRANSPORT_STOPPED || (rolled && !rolls) || (moved != 0 && !is_dropout));
    read_bars(transport, &now, &position);
    transport->base.reading = now;
}

static int is_ready(jack_transport_state_t state, jack_position_t *position, void *user)
{
    const Transport *transport = user;
    const int64_t entry = atomic_load(&transport->entry);
    return state == JackTransportRolling || entry == ANY_ENTRY || entry == position->frame;
}

static void write_bars(jack_transport_state_t state, jack_nframes_t period,
                       jack_position_t *position, int is_new, void *user)
{
    (void)state;
    (void)period;
    (void)is_new;
    const Transport *transport = user;
    const BarPosition *known = &transport->bars;
    if (known->tempo == 0) {
        return;
    }
    const double unit = 4.0 / known->meter.unit;
    const double beat =
        known->beat + (position->frame - known->frame) / transport->rate * known->tempo / 60;
    const double bar_ticks = known->meter.count * JACK_TICKS;
    const double ticks = round((fmax(beat, 0) - known->bar_start) / unit * JACK_TICKS);
    const double bars = floor(ticks / bar_ticks);
    const double in_bar = ticks - bars * bar_ticks;
    position->valid = JackPositionBBT;
    position->bar = (int32_t)(known->bar + (int64_t)bars);
    position->beat = (int32_t)(in_bar / JACK_TICKS) + 1;
    position->tick = (int32_t)fmod(in_bar, JACK_TICKS);
    position->bar_start_tick = known->bar_start / unit * JACK_TICKS + bars * bar_ticks;
    position->beats_per_bar = (float)known->meter.count;
    position->beat_type = (float)known->meter.unit;
    position->ticks_per_beat = JACK_TICKS;
    position->beats_per_minute = known->tempo / unit;
}

static void locate(Transport *transport, int64_t frame)
{
    jack_transport_locate(((JackTransport *)transport)->client, (jack_nframes_t)frame);
}

static void set_rolling(Transport *transport, bool rolling)
{
    (rolling ? jack_transport_start : jack_transport_stop)(((JackTransport *)transport)->client);
}

bool wend_jack_transport_open(JackTransport *transport, jack_client_t *client, bool leads)
{
    *transport = (JackTransport){
        .base = {.rate = jack_get_sample_rate(client),
                 .entry = NO_ENTRY,
                 .locate = locate,
                 .set_rolling = set_rolling},
        .client = client,
        .leads = leads,
    };
    return jack_set_sync_callback(client, is_ready, transport) == 0 &&
           (!leads || jack_set_timebase_callback(client, false, write_bars, transport) == 0);
}
