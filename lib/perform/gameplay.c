#include "perform/gameplay.h"

#include "perform/track_notes.h"

void wend_deck_walk(Deck *deck, Tick start)
{
    const DeckContext *context = &deck->context;
    Crossing crossing;
    if (!wend_walker_move(&deck->walker, &crossing)) {
        return;
    }
    wend_walk_history_add(&deck->walk_history, context->song, &context->grid, &crossing, start,
                          context->clock.song_now);
    WendEvent event = wend_context_event(context, WEND_EVENT_MOVE, NO_TRACK);
    event.text = context->song->map.path_names.names[crossing.path];
    event.move = (WendMove){crossing.path, (int32_t)deck->walker.offset, crossing.arrival,
                            crossing.mirrored};
    wend_context_emit(context, &event);
    if (crossing.arrival != NOT_FOUND) {
        wend_context_emit_text(context, WEND_EVENT_ARRIVE, NO_TRACK,
                               context->song->map.place_names.names[crossing.arrival]);
    }
}

// `point` is the straight time that a tap hit, or NO_HIT.
static void walk_on_hit(Deck *deck, Tick point)
{
    if (point != NO_HIT && deck->context.song->walker.on_tap) {
        wend_deck_walk(deck, point);
    }
}

void wend_deck_tap(Deck *deck, int32_t lane, Micros age)
{
    walk_on_hit(deck, lane == NO_LANE ? wend_judge_tap(&deck->judge, &deck->context, age)
                                      : wend_chart_tap(&deck->chart, lane, age));
}

static bool walks_by_itself(const Deck *deck)
{
    return deck->walker.goal != GOAL_NONE && !deck->context.song->walker.on_tap;
}

void wend_deck_step_gameplay(Deck *deck)
{
    const DeckContext *context = &deck->context;
    const Tick now = context->clock.song_now;
    walk_on_hit(deck, wend_judge_step(&deck->judge, context));
    for (Tick hit; (hit = wend_chart_step(&deck->chart)) != NO_HIT;) {
        walk_on_hit(deck, hit);
    }
    if (walks_by_itself(deck)) {
        const Tick slot = wend_grid_multiple(&context->grid, deck->walk_history.slot_length, now);
        if (wend_grid_swing(&context->grid, slot) == now) {
            wend_deck_walk(deck, slot);
        }
    }
}

Tick wend_deck_gameplay_due(const Deck *deck)
{
    const DeckContext *context = &deck->context;
    const Tick judge = wend_judge_due(&deck->judge, context);
    const Tick move = walks_by_itself(deck)
                          ? wend_grid_next(&context->grid, deck->walk_history.slot_length,
                                           context->clock.song_now + 1)
                          : NEVER;
    const Tick chart = wend_chart_due(&deck->chart);
    return MIN(MIN(judge, move) + wend_clock_offset(&context->clock), chart);
}

static void play_on_walkers(void *user, const Onset *onset)
{
    const Deck *deck = user;
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        for (ClipInstance *instance = track->instances; instance < track->instances_end;
             instance++) {
            if (wend_clip_instance_is_running(instance) &&
                instance->cursor.clip->source == SOURCE_WALK && !instance->cursor.feel.reach) {
                wend_clip_instance_play(instance, onset);
            }
        }
    }
}

void wend_deck_play_walked_slots(Deck *deck)
{
    const DeckContext *context = &deck->context;
    wend_walk_history_play(&deck->walk_history, &context->grid, context->clock.song_now,
                           play_on_walkers, deck);
}
