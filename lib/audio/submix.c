#include "audio/submix.h"

#include <string.h>

void wend_submix_step_trims(Submix *submix)
{
    wend_smooth_gain_step(&submix->bus_trim);
    wend_smooth_gain_step(&submix->all_trim);
}

void wend_submix_process(Submix *submix, const SmoothGain *pause, MixOutput *outputs)
{
    wend_submix_step_trims(submix);
    if (!submix->fed && !submix->sounding) {
        return;
    }
    submix->sounding =
        wend_reverb_process(submix->reverb, submix->send, &submix->effects) || submix->fed;
    const float from = submix->bus_trim.from * submix->all_trim.from * (pause ? pause->from : 1);
    const float to = submix->bus_trim.to * submix->all_trim.to * (pause ? pause->to : 1);
    wend_block_ramp(&submix->dry, from, to);
    wend_block_ramp(&submix->effects, from, to);
    wend_block_add(&submix->effects, &submix->dry);
    for (const SubmixRoute *route = submix->routes; route < submix->routes + submix->route_count;
         route++) {
        wend_block_add(&outputs[route->output].sum, route->dry ? &submix->dry : &submix->effects);
    }
    memset(&submix->dry, 0, sizeof submix->dry);
    memset(&submix->effects, 0, sizeof submix->effects);
    memset(submix->send, 0, sizeof submix->send);
    submix->fed = false;
}
