#include "command/batch.h"

#include <stdlib.h>

Batch *wend_batch_new(void)
{
    Arena arena = {0};
    Batch *batch = wend_arena_alloc(&arena, 1, sizeof *batch);
    if (batch) {
        batch->arena = arena;
        atomic_init(&batch->users, 1);
    }
    return batch;
}

void wend_batch_free(Batch *batch)
{
    for (const LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
        wend_song_release(loaded->song);
    }
    wend_song_release(batch->songs[0]);
    wend_song_release(batch->songs[1]);
    wend_arena_free(&batch->arena);
}

LoadedSong *wend_batch_add_song(Batch *batch, WendSong *song)
{
    LoadedSong *loaded = wend_arena_alloc(&batch->arena, 1, sizeof *loaded);
    if (loaded) {
        *loaded = (LoadedSong){.song = wend_song_hold(song), .batch = batch, .next = batch->loads};
        batch->loads = loaded;
        batch->song_bytes += song->arena.size;
    }
    return loaded;
}

Batch *wend_batch_of_song(WendSong *song)
{
    Batch *batch = wend_batch_new();
    if (batch && !wend_batch_add_song(batch, song)) {
        wend_batch_free(batch);
        return NULL;
    }
    return batch;
}

// The commands lie in one array in the order of the text, so their addresses break ties.
static int compare_times(const void *left, const void *right)
{
    const Command *a = *(const Command *const *)left;
    const Command *b = *(const Command *const *)right;
    if (a->at.in_micros != b->at.in_micros) {
        return a->at.in_micros - b->at.in_micros;
    }
    if (a->at.value != b->at.value) {
        return a->at.value < b->at.value ? -1 : 1;
    }
    return (a > b) - (a < b);
}

bool wend_batch_queue(Batch *batch, const Command *commands, size_t count)
{
    const Command **sorted = wend_arena_alloc(&batch->arena, count, sizeof(const Command *));
    if (!sorted) {
        return false;
    }
    size_t in_ticks = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &commands[i];
        in_ticks += !commands[i].at.in_micros;
        batch->has_stop |= commands[i].verb == VERB_STOP;
        batch->has_restart |= wend_command_restarts(&commands[i]);
        if (!batch->has_ending && (batch->has_stop || commands[i].verb == VERB_END)) {
            batch->has_ending = true;
            batch->ending = commands[i].at;
        }
    }
    qsort(sorted, count, sizeof(const Command *), compare_times);
    batch->by_ticks = (CommandQueue){sorted, sorted + in_ticks};
    batch->by_micros = (CommandQueue){sorted + in_ticks, sorted + count};
    return true;
}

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

void wend_schedule_add(CommandSchedule *schedule, Batch *batch)
{
    if (is_done(batch)) {
        wend_batch_use(&batch, NULL);
        return;
    }
    *(schedule->last ? &schedule->last->next_pending : &schedule->first) = batch;
    schedule->last = batch;
}

Tick wend_schedule_due(const CommandSchedule *schedule, const TempoMap *map)
{
    Tick due = NEVER;
    for (const Batch *batch = schedule->first; batch; batch = batch->next_pending) {
        const Tick by_ticks = queue_due(&batch->by_ticks, map);
        const Tick by_micros = queue_due(&batch->by_micros, map);
        due = MIN(due, MIN(by_ticks, by_micros));
    }
    return due;
}

const Command *wend_schedule_find(const CommandSchedule *schedule,
                                  bool (*matches)(const Command *command))
{
    for (const Batch *batch = schedule->first; batch; batch = batch->next_pending) {
        const CommandQueue queues[] = {batch->by_ticks, batch->by_micros};
        for (size_t i = 0; i < COUNT_OF(queues); i++) {
            for (const Command **each = queues[i].next; each != queues[i].end; each++) {
                if (matches(*each)) {
                    return *each;
                }
            }
        }
    }
    return NULL;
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

const Command *wend_schedule_take(CommandSchedule *schedule, const TempoMap *map, Tick now,
                                  Batch **batch)
{
    Batch *previous = NULL;
    for (Batch *each = schedule->first; each; previous = each, each = each->next_pending) {
        const Command *command = take_from(each, map, now);
        if (!command) {
            continue;
        }
        wend_batch_use(batch, each);
        if (is_done(each)) {
            *(previous ? &previous->next_pending : &schedule->first) = each->next_pending;
            schedule->last = each == schedule->last ? previous : schedule->last;
            wend_batch_use(&each, NULL);
        }
        return command;
    }
    return NULL;
}
