#include "perform/tempo_scale.h"

#include "command/batch.h"

#include <string.h>

void wend_tempo_scale_init(TempoScale *tempo_scale, DeckContext *context)
{
    *tempo_scale = (TempoScale){
        .context = context,
        .base_tempo = context->song->tempo_plan,
        .base_scale = &context->song->scale,
        .tempo_commanded = NEVER,
        .scale_commanded = NEVER,
    };
    wend_context_set_harmony(context, tempo_scale->base_scale, &context->song->chords);
}

static void set_tempo(TempoScale *tempo_scale, Tempo tempo)
{
    wend_clock_set_tempo(&tempo_scale->context->clock, tempo, (Duration){0});
}

void wend_tempo_scale_enter(TempoScale *tempo_scale, const Section *section)
{
    static const Section plain = {0};
    DeckContext *context = tempo_scale->context;
    const Tick now = context->clock.now;
    section = section ? section : &plain;
    const TempoPlan *tempo = wend_tempo_scale_tempo_of(
        tempo_scale, tempo_scale->tempo_commanded != now ? section : NULL);
    const WendScale *scale = section->scale && tempo_scale->scale_commanded != now
                                 ? section->scale
                                 : tempo_scale->base_scale;
    if (tempo != tempo_scale->tempo) {
        tempo_scale->tempo = tempo;
        set_tempo(tempo_scale, tempo->from);
    }
    tempo_scale->scale_reported = tempo_scale->scale_reported && scale == context->scale;
    wend_context_set_harmony(context, scale,
                             section->chords ? section->chords : &context->song->chords);
}

const TempoPlan *wend_tempo_scale_tempo_of(const TempoScale *tempo_scale, const Section *section)
{
    return section && section->tempo ? section->tempo : &tempo_scale->base_tempo;
}

void wend_tempo_scale_command_tempo(TempoScale *tempo_scale, Tempo tempo, Duration over)
{
    DeckContext *context = tempo_scale->context;
    tempo_scale->base_tempo = (TempoPlan){.from = tempo, .to = tempo};
    tempo_scale->tempo_commanded = context->standby ? LONG_AGO : context->clock.now;
    if (!context->standby) { // a waiting song must leave the performance's tempo alone
        tempo_scale->tempo = &tempo_scale->base_tempo;
        wend_clock_set_tempo(&context->clock, tempo, over);
    }
}

void wend_tempo_scale_command_scale(TempoScale *tempo_scale, const Command *command, Batch *owner)
{
    wend_context_set_harmony(tempo_scale->context, command->scale, tempo_scale->context->chords);
    tempo_scale->base_scale = command->scale;
    tempo_scale->scale_command = command->original;
    tempo_scale->scale_commanded = tempo_scale->context->clock.now;
    tempo_scale->scale_reported = false;
    wend_batch_use(&tempo_scale->scale_owner, owner);
}

void wend_tempo_scale_inherit(TempoScale *tempo_scale, const TempoScale *old,
                              const Section *section)
{
    DeckContext *context = tempo_scale->context;
    const WendSong *song = context->song;
    const WendSong *old_song = old->context->song;
    const Tick now = context->clock.now;
    if (old->tempo_commanded != NEVER && song->tempo_plan.from == old_song->tempo_plan.from &&
        song->tempo_plan.to == old_song->tempo_plan.to) {
        tempo_scale->base_tempo = old->base_tempo;
        tempo_scale->tempo_commanded = old->tempo == &old->base_tempo ? now : LONG_AGO;
    }
    if (tempo_scale->tempo_commanded == now) {
        tempo_scale->tempo = &tempo_scale->base_tempo;
        context->clock.ramp = old->context->clock.ramp;
    }
    if (old->scale_command && strcmp(song->scale.name, old_song->scale.name) == 0) {
        wend_tempo_scale_command_scale(tempo_scale, old->scale_command, old->scale_owner);
        tempo_scale->scale_commanded = old->context->scale == old->base_scale ? now : LONG_AGO;
    }
    // Setting the same tempo again would round the clock, which can move `seconds` by a tick.
    const TempoPlan *plan = wend_tempo_scale_tempo_of(tempo_scale, section);
    if (!tempo_scale->tempo && plan->from == wend_tempo_map_tempo(context->clock.map)) {
        tempo_scale->tempo = plan;
    }
    wend_tempo_scale_enter(tempo_scale, section);
    // A command that overrode this section must not also override one that starts now.
    if (tempo_scale->tempo_commanded == now && old->tempo_commanded != now) {
        tempo_scale->tempo_commanded = LONG_AGO;
    }
    if (tempo_scale->scale_commanded == now && old->scale_commanded != now) {
        tempo_scale->scale_commanded = LONG_AGO;
    }
}

// The song's wave counts from its start, and a section's own from the section's.
static Tick wave_time(const TempoScale *tempo_scale)
{
    const DeckContext *context = tempo_scale->context;
    return context->clock.song_now -
           (tempo_scale->tempo == &tempo_scale->base_tempo ? 0 : context->grid.origin);
}

// The tempo of a wave or a list at a time within it.
static ValueInForce moving_tempo(const TempoScale *tempo_scale, Tick at)
{
    const TempoPlan *plan = tempo_scale->tempo;
    if (plan->list.count > 0) {
        return wend_value_list_at(&plan->list, BEAT, MAX(at, 0));
    }
    const Tick period = wend_meter_ticks(tempo_scale->context->grid.meter, plan->every);
    const Tick time = at / RAMP_STEP * RAMP_STEP;
    const double height = 1 - fabs(1 - 2 * (double)(time % period) / (double)period);
    // Nearly a cosine, in arithmetic on which every machine agrees.
    const double eased = height * height * (3 - 2 * height);
    return (ValueInForce){plan->from + (Tempo)lround(eased * (plan->to - plan->from)),
                          time + RAMP_STEP};
}

static bool moves(const TempoPlan *plan)
{
    return plan && (plan->every.amount > 0 || plan->list.count > 0);
}

void wend_tempo_scale_step(TempoScale *tempo_scale)
{
    if (!moves(tempo_scale->tempo)) {
        return;
    }
    const Tempo tempo = moving_tempo(tempo_scale, wave_time(tempo_scale)).value;
    if (tempo != wend_tempo_map_tempo(tempo_scale->context->clock.map)) {
        set_tempo(tempo_scale, tempo);
    }
}

Tick wend_tempo_scale_due(const TempoScale *tempo_scale)
{
    if (!moves(tempo_scale->tempo)) {
        return NEVER;
    }
    const Tick at = wave_time(tempo_scale);
    return tempo_scale->context->clock.song_now + moving_tempo(tempo_scale, at).until - at;
}

void wend_tempo_scale_emit_changes(TempoScale *tempo_scale)
{
    const DeckContext *context = tempo_scale->context;
    const Meter *meter = context->grid.meter;
    if (meter != tempo_scale->reported_meter) {
        WendEvent event = wend_context_event(context, WEND_EVENT_METER, NO_TRACK);
        event.meter = (WendMeter){meter->count, meter->unit};
        wend_context_emit(context, &event);
    }
    const Tempo tempo = wend_tempo_map_tempo(context->clock.map);
    if (tempo != context->shared->reported_tempo) {
        WendEvent event = wend_context_event(context, WEND_EVENT_TEMPO, NO_TRACK);
        event.tempo.bpm = (double)tempo / ONE_BPM;
        wend_context_emit(context, &event);
    }
    if (!tempo_scale->scale_reported) {
        WendEvent event = wend_context_event(context, WEND_EVENT_SCALE, NO_TRACK);
        event.text = context->scale->name;
        event.scale = wend_scale_signature(context->scale);
        wend_context_emit_from(context, &event, tempo_scale->scale_owner);
    }
    tempo_scale->reported_meter = meter;
    context->shared->reported_tempo = tempo;
    tempo_scale->scale_reported = true;
}
