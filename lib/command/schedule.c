#include "command/schedule.h"

void wend_batch_use(Batch **user, Batch *batch)
{
    if (batch) {
        atomic_fetch_add(&batch->users, 1);
    }
    if (*user) {
        atomic_fetch_sub(&(*user)->users, 1);
    }
    *user = batch;
}

static Tick queue_due(const CommandQueue *queue, const TempoMap *map)
{
    return queue->next == queue->end ? NEVER : wend_tempo_map_resolve(map, (*queue->next)->at);
}

static bool is_done(const Batch *batch)
{
    return batch->by_ticks.next == batch->by_ticks.end &&
           batch->by_micros.next == batch->by_micros.end;
}

void wend_schedule_add(CommandSchedule *agenda, Batch *batch)
{
    if (is_done(batch)) {
        wend_batch_use(&batch, NULL);
        return;
    }
    *(agenda->last ? &agenda->last->next_pending : &agenda->first) = batch;
    agenda->last = batch;
}

Tick wend_schedule_due(const CommandSchedule *agenda, const TempoMap *map)
{
    Tick due = NEVER;
    for (const Batch *batch = agenda->first; batch; batch = batch->next_pending) {
        const Tick by_ticks = queue_due(&batch->by_ticks, map);
        const Tick by_micros = queue_due(&batch->by_micros, map);
        due = MIN(due, MIN(by_ticks, by_micros));
    }
    return due;
}

static const Command *take_from(Batch *batch, const TempoMap *map, Tick now)
{
    const Tick by_ticks = queue_due(&batch->by_ticks, map);
    const Tick by_micros = queue_due(&batch->by_micros, map);
    if (MIN(by_ticks, by_micros) > now) {
        return NULL;
    }
    // Addresses follow the order of the text.
    const bool ticks_first = by_ticks == by_micros ? *batch->by_ticks.next < *batch->by_micros.next
                                                   : by_ticks < by_micros;
    return ticks_first ? *batch->by_ticks.next++ : *batch->by_micros.next++;
}

const Command *wend_schedule_take(CommandSchedule *agenda, const TempoMap *map, Tick now,
                                  Batch **batch)
{
    Batch *previous = NULL;
    for (Batch *each = agenda->first; each; previous = each, each = each->next_pending) {
        const Command *command = take_from(each, map, now);
        if (!command) {
            continue;
        }
        wend_batch_use(batch, each);
        if (is_done(each)) {
            *(previous ? &previous->next_pending : &agenda->first) = each->next_pending;
            agenda->last = each == agenda->last ? previous : agenda->last;
            wend_batch_use(&each, NULL);
        }
        return command;
    }
    return NULL;
}
