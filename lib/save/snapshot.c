#include "save/snapshot.h"

#include "save/fields.h"
#include "save/format.h"

#include <string.h>

enum {
    UNTAKEN = 4, // added to an index
};

// The three indexes always differ. Each side swaps its own with the one in the middle.
struct SnapshotBuffer {
    Snapshot snapshots[3];
    int writing;
    int published; // last, so it is the middle one or is being read
    atomic_int middle;
    int reading;
};

typedef struct Copier {
    Archive archive;
    Snapshot *snapshot;
} Copier;

SnapshotBuffer *wend_snapshot_buffer_new(const WendSong *song, Arena *arena)
{
    const size_t capacity = wend_archive_most_fields(song);
    SnapshotBuffer *buffer = ARENA_NEW(arena, SnapshotBuffer, 1);
    CopiedField *fields = ARENA_NEW(arena, CopiedField, COUNT_OF(buffer->snapshots) * capacity);
    if (!buffer || !fields) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(buffer->snapshots); i++) {
        buffer->snapshots[i] = (Snapshot){.song = song,
                                          .fields = fields + i * capacity,
                                          .capacity = capacity,
                                          .state_version = UINT64_MAX};
    }
    atomic_init(&buffer->middle, 1);
    buffer->reading = 2;
    return buffer;
}

static FieldValue value_to_save(const SavedField *field)
{
    FieldValue value = field->value;
    switch (field->kind) {
    case FIELD_INTEGER:
        return (FieldValue){CLAMP(value.integer, field->low.integer, field->high.integer)};
    case FIELD_REAL:
        return (FieldValue){.real = CLAMP(value.real, field->low.real, field->high.real)};
    case FIELD_NAME:
        value.text = value.integer == NOT_FOUND ? NULL : name_at(field->names, value.integer);
        break;
    case FIELD_COMMAND:
        value.text = value.command ? value.command->text : NULL;
        break;
    case FIELD_TICKS:
    case FIELD_MICROS:
    case GROUP_NAMED:
    case GROUP_NUMBERED:
    case GROUP_END:
        break;
    }
    return value;
}

static FieldValue copy_field(Archive *archive, const SavedField *field)
{
    Snapshot *snapshot = ((Copier *)archive)->snapshot;
    if (snapshot->count < snapshot->capacity) {
        snapshot->fields[snapshot->count] =
            (CopiedField){field->kind, field->name, value_to_save(field)};
    }
    snapshot->count++;
    return field->value;
}

// Copying another snapshot's fields is far quicker than running their list again.
static void update_state(Copier *copier, const Snapshot *last, Deck *deck)
{
    Snapshot *snapshot = copier->snapshot;
    if (last->state_version == deck->context.state_version) {
        snapshot->state_count = last->state_count;
        memcpy(snapshot->fields, last->fields,
               MIN(last->state_count, last->capacity) * sizeof *last->fields);
    } else {
        snapshot->count = 0;
        wend_archive_state(&copier->archive, deck);
        snapshot->state_count = snapshot->count;
    }
    snapshot->state_version = deck->context.state_version;
}

void wend_snapshot_publish(SnapshotBuffer *buffer, Deck *deck, Instant now)
{
    Snapshot *snapshot = &buffer->snapshots[buffer->writing];
    Copier copier = {{.visit = copy_field, .version = SAVE_VERSION}, snapshot};
    if (snapshot->state_version != deck->context.state_version) {
        update_state(&copier, &buffer->snapshots[buffer->published], deck);
    }
    snapshot->count = snapshot->state_count;
    snapshot->now = now;
    wend_archive_position(&copier.archive, deck);
    buffer->published = buffer->writing;
    buffer->writing = atomic_exchange(&buffer->middle, buffer->writing + UNTAKEN) % UNTAKEN;
}

const Snapshot *wend_snapshot_take(SnapshotBuffer *buffer)
{
    if (atomic_load(&buffer->middle) >= UNTAKEN) {
        buffer->reading = atomic_exchange(&buffer->middle, buffer->reading) % UNTAKEN;
    }
    return &buffer->snapshots[buffer->reading];
}
