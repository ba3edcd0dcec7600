// Copies of a deck's fields, which the clock thread keeps up to date for saves.
//
// A saver that read the deck itself would have to keep the clock out meanwhile, and a clock that
// copied only when asked could not answer once it had stopped. So the clock publishes after every
// block, through a triple buffer, and neither side ever holds what the other needs.
#ifndef WEND_SAVE_SNAPSHOT_H
#define WEND_SAVE_SNAPSHOT_H

#include "perform/deck.h"
#include "save/archive.h"

// A name or a command is its text, or null. The text lies in the song or in the command's batch.
typedef struct CopiedField {
    FieldKind kind;
    const char *name;
    FieldValue value;
} CopiedField;

typedef struct Snapshot {
    const WendSong *song;
    Instant now;
    CopiedField *fields; // the state's, and then the position's
    size_t state_count;
    size_t count; // past the capacity, fields have been lost
    size_t capacity;
    uint64_t state_version; // the deck's, when the state was copied
} Snapshot;

typedef struct SnapshotBuffer SnapshotBuffer;

// For the decks of one song, in that arena. Null if there is no memory.
SnapshotBuffer *wend_snapshot_buffer_new(const WendSong *song, Arena *arena);

// [clock] Publishes the deck, whose `saved_position` is that of `now`. Until its `state_version`
// changes, only the position is copied again.
void wend_snapshot_publish(SnapshotBuffer *buffer, Deck *deck, Instant now);

// The last that was published. It stays as it is until the next call. One thread at a time.
const Snapshot *wend_snapshot_take(SnapshotBuffer *buffer);

#endif
