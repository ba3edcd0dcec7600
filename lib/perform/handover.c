#include "perform/handover.h"

#include "perform/reload.h"

static void inherit_mix(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->context.song;
    deck->context.master.volume = old->context.master.volume;
    deck->context.master.has_volume = old->context.master.has_volume;
    bool keeps_solo = false;
    for (const TrackState *track = old->tracks; track < old->tracks_end; track++) {
        const int32_t match = wend_song_match_track(old->context.song, track->index, song);
        if (match != NOT_FOUND) {
            deck->tracks[match].muted = track->muted;
        }
        if (match != NOT_FOUND && track->soloed) {
            if (!keeps_solo) {
                wend_deck_clear_solo(deck);
            }
            keeps_solo = deck->tracks[match].soloed = true;
        }
    }
    wend_deck_update_silences(deck);
    for (TrackState *track = deck->tracks;
         deck->context.master.has_volume && track < deck->tracks_end; track++) {
        wend_track_gain_changed(&track->gain, 0);
    }
}

static void inherit_gameplay(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->context.song;
    deck->judge.streak = old->judge.streak;
    deck->judge.level = MIN(old->judge.level, song->judge.level_count);
    deck->judge.score = old->judge.score;
    deck->judge.automatic = old->judge.automatic;
    wend_judge_restart(&deck->judge, &deck->context.clock);
    deck->chart.last_id = old->chart.last_id;
    if (song->map.path_names.count > 0 &&
        song->map.fingerprint == old->context.song->map.fingerprint) {
        wend_walker_inherit(&deck->walker, &old->walker);
        deck->route_command = old->route_command;
        wend_batch_use(&deck->route_owner, old->route_owner);
    }
}

void wend_deck_take_over(Deck *deck, Deck *old, bool keeps_place)
{
    DeckContext *context = &deck->context;
    context->number = old->context.number + 1;
    context->clock.now = old->context.clock.now;
    context->clock.micros = old->context.clock.micros;
    deck->transport_jumped = true;
    wend_params_inherit(&deck->params, context->song, &old->params, old->context.song);
    inherit_gameplay(deck, old);
    inherit_mix(deck, old);
    wend_keyboard_inherit(&deck->keyboard, &old->keyboard);
    if (keeps_place) {
        wend_deck_reload(deck, old);
    }
    wend_recorder_cancel(&old->keyboard.recorder);
    context->standby = false;

    wend_deck_emit_upcoming(old, &NO_CHANGE);
    wend_cues_clear(&old->cues);
    wend_chart_clear(&old->chart);
    old->context.clock.ramp.next_step = NEVER;
    old->leaving = true;
}

static void shift_ramp(Ramp *ramp, Tick ticks)
{
    ramp->start += ticks;
    ramp->end += ticks;
}

static void shift_moment(Moment *moment, const Clock *clock)
{
    moment->value += moment->in_micros ? clock->micros : clock->now;
}

// In a deck that was read from a save, times on the performance's clock count from 0.
static void shift_times(Deck *deck)
{
    Clock *clock = &deck->context.clock;
    if (clock->ramp.next_step != NEVER) {
        shift_moment(&clock->ramp.start, clock);
        shift_moment(&clock->ramp.end, clock);
        clock->ramp.next_step += clock->now;
    }
    for (int32_t i = 0; i < deck->params.timer_count; i++) {
        shift_moment(&deck->params.timers[i].until, clock);
    }
    for (int32_t i = 0; i < deck->params.ramps_end; i++) {
        shift_ramp(&deck->params.ramps[i].line, clock->now);
    }
    shift_ramp(&deck->context.master.volume, clock->now);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        for (size_t side = 0; side < COUNT_OF(track->gain.sides); side++) {
            shift_ramp(&track->gain.sides[side].fader.volume, clock->now);
            shift_ramp(&track->gain.sides[side].fader.fade, clock->now);
        }
    }
}

void wend_deck_resume(Deck *deck, const Deck *old)
{
    DeckContext *context = &deck->context;
    Clock *clock = &context->clock;
    clock->now = old->context.clock.now;
    clock->micros = old->context.clock.micros;
    clock->song_now = deck->saved_position.song_now;
    clock->song_micros = deck->saved_position.song_micros;
    clock->in_pauses = deck->saved_position.in_pauses;
    wend_tempo_map_resume(clock->map, clock->now, &deck->saved_position.tempos);
    shift_times(deck);
    context->number = old->context.number + 1;
    context->standby = false;
    deck->transport_jumped = true;
    // A song that is loaded later may keep these, after this deck has released its batch.
    wend_batch_use(&deck->route_owner, deck->owner);
    wend_batch_use(&deck->tempo_scale.scale_owner, deck->owner);
    wend_batch_use(&context->chord_owner, deck->owner);
}
