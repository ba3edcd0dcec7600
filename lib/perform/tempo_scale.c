#include "perform/tempo_scale.h"

#include "command/schedule.h"

#include <string.h>

void wend_tempo_scale_init(TempoScale *setting, DeckContext *stage)
{
    *setting = (TempoScale){
        .stage = stage,
        .base_tempo = stage->song->tempo_plan,
        .base_scale = &stage->song->scale,
        .tempo_commanded = NEVER,
        .scale_commanded = NEVER,
    };
    stage->scale = setting->base_scale;
    stage->chords = &stage->song->chords;
}

static void set_tempo(TempoScale *setting, Tempo tempo)
{
    wend_clock_set_tempo(&setting->stage->clock, tempo, (Duration){0});
}

void wend_tempo_scale_enter(TempoScale *setting, const Section *section)
{
    static const Section plain = {0};
    DeckContext *stage = setting->stage;
    const Tick now = stage->clock.now;
    section = section ? section : &plain;
    const TempoPlan *tempo =
        wend_tempo_scale_tempo_of(setting, setting->tempo_commanded != now ? section : NULL);
    const WendScale *scale =
        section->scale && setting->scale_commanded != now ? section->scale : setting->base_scale;
    if (tempo != setting->tempo) {
        setting->tempo = tempo;
        set_tempo(setting, tempo->from);
    }
    setting->scale_told = setting->scale_told && scale == stage->scale;
    stage->scale = scale;
    stage->chords = section->chords ? section->chords : &stage->song->chords;
}

const TempoPlan *wend_tempo_scale_tempo_of(const TempoScale *setting, const Section *section)
{
    return section && section->tempo ? section->tempo : &setting->base_tempo;
}

void wend_tempo_scale_command_tempo(TempoScale *setting, Tempo tempo, Duration over)
{
    DeckContext *stage = setting->stage;
    setting->base_tempo = (TempoPlan){tempo, tempo, {0}};
    setting->tempo_commanded = stage->muffled ? LONG_AGO : stage->clock.now;
    if (!stage->muffled) { // a song that waits its turn must leave the performance's tempo alone
        setting->tempo = &setting->base_tempo;
        wend_clock_set_tempo(&stage->clock, tempo, over);
    }
}

void wend_tempo_scale_command_scale(TempoScale *setting, const Command *command, Batch *owner)
{
    setting->stage->scale = setting->base_scale = command->scale;
    setting->scale_command = command->original;
    setting->scale_commanded = setting->stage->clock.now;
    setting->scale_told = false;
    wend_batch_use(&setting->scale_owner, owner);
}

void wend_tempo_scale_inherit(TempoScale *setting, const TempoScale *old)
{
    const WendSong *song = setting->stage->song;
    const WendSong *old_song = old->stage->song;
    if (old->tempo_commanded != NEVER && song->tempo_plan.from == old_song->tempo_plan.from &&
        song->tempo_plan.to == old_song->tempo_plan.to) {
        setting->base_tempo = old->base_tempo;
        setting->tempo_commanded =
            old->tempo == &old->base_tempo ? setting->stage->clock.now : LONG_AGO;
    }
    if (old->scale_command && strcmp(song->scale.name, old_song->scale.name) == 0) {
        wend_tempo_scale_command_scale(setting, old->scale_command, old->scale_owner);
        setting->scale_commanded =
            old->stage->scale == old->base_scale ? setting->stage->clock.now : LONG_AGO;
    }
}

// The song's wave counts from its start, and a section's own from the section's.
static Tick wave_time(const TempoScale *setting)
{
    const DeckContext *stage = setting->stage;
    return stage->clock.song_now -
           (setting->tempo == &setting->base_tempo ? 0 : stage->grid.origin);
}

void wend_tempo_scale_step(TempoScale *setting)
{
    const TempoPlan *plan = setting->tempo;
    if (plan->every.amount == 0) {
        return;
    }
    const Tick period = wend_meter_ticks(setting->stage->grid.meter, plan->every);
    const Tick time = wave_time(setting) / RAMP_STEP * RAMP_STEP;
    const double height = 1 - fabs(1 - 2 * (double)(time % period) / (double)period);
    // Nearly a cosine, in arithmetic on which every machine agrees.
    const double eased = height * height * (3 - 2 * height);
    const Tempo tempo = plan->from + (Tempo)lround(eased * (plan->to - plan->from));
    if (tempo != wend_tempo_map_tempo(setting->stage->clock.map)) {
        set_tempo(setting, tempo);
    }
}

Tick wend_tempo_scale_due(const TempoScale *setting)
{
    if (!setting->tempo || setting->tempo->every.amount == 0) {
        return NEVER;
    }
    return setting->stage->clock.song_now + RAMP_STEP - wave_time(setting) % RAMP_STEP;
}

void wend_tempo_scale_tell(TempoScale *setting)
{
    const DeckContext *stage = setting->stage;
    const Meter *meter = stage->grid.meter;
    if (meter != setting->told_meter) {
        WendEvent event = wend_context_event(stage, WEND_EVENT_METER, NO_TRACK);
        event.meter = (WendMeter){meter->count, meter->unit};
        wend_context_emit(stage, &event);
    }
    const Tempo tempo = wend_tempo_map_tempo(stage->clock.map);
    if (tempo != stage->venue->told_tempo) {
        WendEvent event = wend_context_event(stage, WEND_EVENT_TEMPO, NO_TRACK);
        event.tempo.bpm = (double)tempo / ONE_BPM;
        wend_context_emit(stage, &event);
    }
    if (!setting->scale_told) {
        WendEvent event = wend_context_event(stage, WEND_EVENT_SCALE, NO_TRACK);
        event.text = stage->scale->name;
        event.scale = wend_scale_signature(stage->scale);
        wend_context_emit_from(stage, &event, setting->scale_owner);
    }
    setting->told_meter = meter;
    stage->venue->told_tempo = tempo;
    setting->scale_told = true;
}
