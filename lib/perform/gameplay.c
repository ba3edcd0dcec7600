// What the player does: taps, and the walker's moves.
#include "perform/deck.h"

void wend_deck_walk(Deck *deck, Tick start)
{
    const DeckContext *stage = &deck->stage;
    Crossing crossing;
    if (!wend_walker_move(&deck->walker, &crossing)) {
        return;
    }
    wend_walk_history_add(&deck->strides, stage->song, &stage->grid, &crossing, start,
                          stage->clock.song_now);
    WendEvent event = wend_context_event(stage, WEND_EVENT_MOVE, NO_TRACK);
    event.text = stage->song->map.path_names.names[crossing.path];
    event.move = (WendMove){crossing.path, (int32_t)deck->walker.offset, crossing.arrival,
                            crossing.mirrored};
    wend_context_emit(stage, &event);
    if (crossing.arrival != NOT_FOUND) {
        wend_context_say(stage, WEND_EVENT_ARRIVE, NO_TRACK,
                         stage->song->map.place_names.names[crossing.arrival]);
    }
}

// Follows up the judge's verdict: a grid point or NO_HIT.
static void reward(Deck *deck, Tick point)
{
    if (point != NO_HIT && deck->stage.song->walker.on_tap) {
        wend_deck_walk(deck, point);
    }
}

void wend_deck_tap(Deck *deck, int32_t lane, Micros age)
{
    reward(deck, lane == NO_LANE ? wend_judge_tap(&deck->judge, &deck->stage, age)
                                 : wend_chart_tap(&deck->chart, lane, age));
}

static bool walks_by_itself(const Deck *deck)
{
    return deck->walker.goal != GOAL_NONE && !deck->stage.song->walker.on_tap;
}

void wend_deck_step_player(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    const Tick now = stage->clock.song_now;
    reward(deck, wend_judge_step(&deck->judge, stage));
    for (Tick hit; (hit = wend_chart_step(&deck->chart)) != NO_HIT;) {
        reward(deck, hit);
    }
    if (walks_by_itself(deck)) {
        const Tick slot = wend_grid_multiple(&stage->grid, deck->strides.slot_length, now);
        if (wend_grid_swing(&stage->grid, slot) == now) {
            wend_deck_walk(deck, slot);
        }
    }
}

Tick wend_deck_player_due(const Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    const Tick judge = wend_judge_due(&deck->judge, stage);
    const Tick move =
        walks_by_itself(deck)
            ? wend_grid_next(&stage->grid, deck->strides.slot_length, stage->clock.song_now + 1)
            : NEVER;
    const Tick chart = wend_chart_due(&deck->chart);
    return MIN(MIN(judge, move) + wend_clock_lead(&stage->clock), chart);
}
