// Batches of commands, from being made on a control thread, through the performer's schedule, to
// being freed. The clock thread only counts its uses of a batch; a control thread frees it.
#ifndef WEND_COMMAND_BATCH_H
#define WEND_COMMAND_BATCH_H

#include "base/tempo_map.h"
#include "command/command.h"

#include <stdatomic.h>

// A song that a batch brings. The engine adds what playing it needs before the batch is sent.
struct LoadedSong {
    WendSong *song;                   // held
    Batch *batch;                     // that it lives in
    struct Deck *deck;                // in that batch's arena
    struct SnapshotBuffer *snapshots; // of that deck, in the same arena
    struct SongMixer *mixer;          // held; null without a synth
    atomic_bool applied;              // the performer has had its command
    LoadedSong *next;
};

// Commands in the order of their times. Equal times keep the order of the text.
typedef struct CommandQueue {
    const Command **next;
    const Command **end;
} CommandQueue;

// Each has a queue of events, which point into batches.
typedef enum EventReader {
    READER_HOST,
    READER_OBSERVER,
    READER_COUNT,
} EventReader;

// The commands of one script or one send, and everything that they point to.
struct Batch {
    Arena arena;
    // Which of a time in beats and one in seconds comes first depends on the tempo by then.
    CommandQueue by_ticks;
    CommandQueue by_micros;
    WendSong *songs[2]; // held, for the commands before its first load; or null
    LoadedSong *loads;  // the last in the text first
    size_t song_bytes;  // that those take
    bool is_script;
    bool is_held; // the engine keeps it back until it is released
    bool has_stop;
    bool has_restart;
    bool has_ending;
    Moment ending; // the time of a line with `end` or `stop`

    double happened_at; // on the host's clock, or 0
    bool stamped;
    Micros stamp; // the same on the performance's clock

    // One for the commands still to come, and one for each scale, melody, route or song in use.
    atomic_int users;
    uint64_t events_until[READER_COUNT]; // events before this place in the queue point into it
    Batch *next_pending;                 // the performer's list
    Batch *next_alive;                   // the engine's list
};

// An empty batch with one use, or null.
Batch *wend_batch_new(void);
void wend_batch_free(Batch *batch);

// Adds a song, which the batch then holds. Null if there is no memory.
LoadedSong *wend_batch_add_song(Batch *batch, WendSong *song);

// A batch with one song and no commands, or null.
Batch *wend_batch_of_song(WendSong *song);

// Queues `count` commands that lie in its arena. False if there is no memory.
bool wend_batch_queue(Batch *batch, const Command *commands, size_t count);

// The rest never allocate or free.

// Makes `*user` use `batch` in place of the batch that it had. Either may be null.
void wend_batch_use(Batch **user, Batch *batch);

// The batches that have commands to come. All zeros is empty. Of commands that are due together,
// the earlier batch's goes first.
typedef struct CommandSchedule {
    Batch *first;
    Batch *last;
} CommandSchedule;

// Takes over the use that the batch was made with.
void wend_schedule_add(CommandSchedule *schedule, Batch *batch);

// The tick of the next command, which may be past, or NEVER.
Tick wend_schedule_due(const CommandSchedule *schedule, const TempoMap *map);

// One of the commands to come that `matches`, or null.
const Command *wend_schedule_find(const CommandSchedule *schedule,
                                  bool (*matches)(const Command *command));

// Takes a command that is due by `now`, or returns null. The caller gets a use of its `*batch`.
const Command *wend_schedule_take(CommandSchedule *schedule, const TempoMap *map, Tick now,
                                  Batch **batch);

#endif
