// The commands that are still to come, from every batch, in the order that they are due.
#ifndef WEND_COMMAND_SCHEDULE_H
#define WEND_COMMAND_SCHEDULE_H

#include "base/tempo_map.h"
#include "command/command.h"

// All zeros is empty. Of commands that are due together, the earlier batch goes first.
typedef struct CommandSchedule {
    Batch *first;
    Batch *last;
} CommandSchedule;

// Takes over the use that the batch was made with.
void wend_schedule_add(CommandSchedule *agenda, Batch *batch);

// The tick of the next command, which may be past, or NEVER.
Tick wend_schedule_due(const CommandSchedule *agenda, const TempoMap *map);

// Takes a command that is due by `now`, or returns null. The caller gets a use of its `*batch`.
const Command *wend_schedule_take(CommandSchedule *agenda, const TempoMap *map, Tick now,
                                  Batch **batch);

// Makes `*user` use `batch` in place of the batch that it had. Either may be null.
void wend_batch_use(Batch **user, Batch *batch);

#endif
