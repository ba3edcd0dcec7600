#include "perform/fader.h"

Fader wend_fader(void)
{
    return (Fader){.volume.to = 1, .fade.to = 1};
}

double wend_ramp_at(const Ramp *ramp, Tick tick)
{
    if (tick >= ramp->end) {
        return ramp->to;
    }
    const double done = (double)(tick - ramp->start) / (double)(ramp->end - ramp->start);
    return ramp->from + (ramp->to - ramp->from) * done;
}

double wend_ramp_mean(const Ramp *ramp, Tick from, Tick until)
{
    if (from >= ramp->end) {
        return ramp->to;
    }
    const Tick corner = MIN(ramp->end, until);
    const double slope = (wend_ramp_at(ramp, from) + wend_ramp_at(ramp, corner)) / 2;
    return (slope * (double)(corner - from) + ramp->to * (double)(until - corner)) /
           (double)(until - from);
}

void wend_ramp_move(Ramp *ramp, Tick now, double to, Tick length)
{
    *ramp = (Ramp){wend_ramp_at(ramp, now), to, now, now + length};
}

static void emit_gain(const Stage *stage, int32_t track, const Fader *own, const Fader *master,
                      Tick reached)
{
    const Clock *clock = &stage->clock;
    WendEvent event = wend_stage_event(stage, WEND_EVENT_GAIN, track);
    event.gain = (WendGain){
        .volume = wend_ramp_at(&own->volume, reached) * wend_ramp_at(&master->volume, reached),
        .fade = wend_ramp_at(&own->fade, reached) * wend_ramp_at(&master->fade, reached),
        .over = (double)(wend_tempo_map_micros(&clock->map, reached) - clock->micros) / SECOND,
        .has_volume = own->has_volume || master->has_volume,
    };
    wend_stage_emit(stage, &event);
}

void wend_gain_report(GainReport *report, const Stage *stage, int32_t track, const Fader *own,
                      const Fader *master)
{
    const Tick now = stage->clock.now;
    if (report->jumped) {
        emit_gain(stage, track, own, master, now);
    }
    *report = (GainReport){.due = NEVER};
    const Ramp *const ramps[] = {&own->volume, &own->fade, &master->volume, &master->fade};
    for (size_t i = 0; i < COUNT_OF(ramps); i++) {
        if (ramps[i]->end > now) {
            report->due = MIN(report->due, MIN(ramps[i]->end, now + RAMP_STEP));
        }
    }
    if (report->due != NEVER) {
        emit_gain(stage, track, own, master, report->due);
    }
}
