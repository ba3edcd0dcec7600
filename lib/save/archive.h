// What the list of saved fields is written in. An archive either copies each field out of a deck,
// or reads it from a save. So each function here takes a field's present value, and returns the
// value that it is to have: the same while saving, and one within its range while restoring. A
// field that a save lacks keeps the value that it has in a new deck.
//
// A value that the song does not allow is a misfit. That refuses the save, unless it is being
// adapted to an edited song. Then a number is clamped, a name or a command keeps its present value,
// and the list drops whatever makes no sense without the field.
#ifndef WEND_SAVE_ARCHIVE_H
#define WEND_SAVE_ARCHIVE_H

#include "command/command.h"

#define LATEST_TICK ((int64_t)1 << 44)  // beyond any song's, and far from overflow
#define LONGEST_RAMP ((int64_t)1 << 40) // in ticks or microseconds; a day is less

enum {
    MAX_GROUP_DEPTH = 8,
};

typedef enum FieldKind {
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_NAME,     // an index, which is saved as the name that it stands for
    FIELD_COMMAND,  // or null
    FIELD_TICKS,    // a time on the performance's clock, which a save counts from its own moment
    FIELD_MICROS,   // likewise
    GROUP_NAMED,    // opens a group of fields, such as `judge` or `track/bass`
    GROUP_NUMBERED, // such as `hold/0`
    GROUP_END,
} FieldKind;

typedef union FieldValue {
    int64_t integer;
    double real;
    const char *text;
    const Command *command;
} FieldValue;

// Names that lie `stride` bytes apart, so that they may be members of an array of structs.
typedef struct NameArray {
    const char *const *first;
    size_t stride;
    int32_t count;
} NameArray;

typedef struct SavedField {
    FieldKind kind;
    const char *name;
    FieldValue value;
    FieldValue low; // for a command, both are its verb
    FieldValue high;
    const NameArray *names;
} SavedField;

typedef struct Archive {
    FieldValue (*visit)(struct Archive *archive, const SavedField *field);
    int32_t version;
    bool restoring;
    bool adapting;   // to an edited song, while restoring
    bool found;      // the last field was in the save
    int32_t misfits; // so far
} Archive;

// Version 1 has no names, and is read in the order of the list. A field that it lacks is given this
// in place of the archive: null for such a save, which every function below takes as "skip it".
static inline Archive *since_version_2(Archive *archive)
{
    return archive && archive->version >= 2 ? archive : NULL;
}

static inline bool is_restoring(const Archive *archive)
{
    return archive && archive->restoring;
}

static inline bool is_adapting(const Archive *archive)
{
    return archive && archive->adapting;
}

static inline FieldValue archive_field(Archive *archive, const SavedField *field)
{
    return archive ? archive->visit(archive, field) : field->value;
}

static inline int64_t archive_int64(Archive *archive, const char *name, int64_t value, int64_t low,
                                    int64_t high)
{
    const SavedField field = {FIELD_INTEGER, name, {value}, {low}, {high}, NULL};
    return archive_field(archive, &field).integer;
}

static inline int32_t archive_int(Archive *archive, const char *name, int32_t value, int32_t low,
                                  int32_t high)
{
    return (int32_t)archive_int64(archive, name, value, low, high);
}

static inline bool archive_flag(Archive *archive, const char *name, bool value)
{
    return archive_int64(archive, name, value, 0, 1);
}

static inline double archive_real(Archive *archive, const char *name, double value, double low,
                                  double high)
{
    const SavedField field = {FIELD_REAL,    name,           {.real = value},
                              {.real = low}, {.real = high}, NULL};
    return archive_field(archive, &field).real;
}

// A time in the song.
static inline Tick archive_tick(Archive *archive, const char *name, Tick tick)
{
    return archive_int64(archive, name, tick, -LATEST_TICK, LATEST_TICK);
}

// A time on the performance's clock, at most `latest` after the save. It is restored as a distance
// from the save, to which wend_deck_resume() must add the time at which the deck takes over.
static inline int64_t archive_time(Archive *archive, const char *name, Moment time, int64_t latest)
{
    const FieldKind kind = time.in_micros ? FIELD_MICROS : FIELD_TICKS;
    const SavedField field = {kind, name, {time.value}, {-LONGEST_RAMP}, {latest}, NULL};
    return archive_field(archive, &field).integer;
}

static inline NameArray names_in(const NameIndex *index)
{
    return (NameArray){index->names, sizeof *index->names, index->count};
}

static inline const char *name_at(const NameArray *names, int64_t index)
{
    return *(const char *const *)((const char *)names->first + (size_t)index * names->stride);
}

// An index into `names`. `low` is NOT_FOUND if it may be that, and otherwise 0.
static inline int32_t archive_name(Archive *archive, const char *name, int32_t index, int32_t low,
                                   NameArray names)
{
    const SavedField field = {FIELD_NAME, name, {index}, {low}, {names.count - 1}, &names};
    return (int32_t)archive_field(archive, &field).integer;
}

// A command with this verb, or null. It is saved as its text, and parsed again.
static inline const Command *archive_command(Archive *archive, const char *name,
                                             const Command *command, Verb verb)
{
    const SavedField field = {FIELD_COMMAND, name, {.command = command}, {verb}, {verb}, NULL};
    return archive_field(archive, &field).command;
}

// Opens a group. `which` tells it from others of its name, or is null.
static inline void archive_begin(Archive *archive, const char *name, const char *which)
{
    archive_field(archive, &(SavedField){.kind = GROUP_NAMED, .name = name, .value.text = which});
}

static inline void archive_begin_item(Archive *archive, const char *name, int64_t number)
{
    archive_field(archive, &(SavedField){.kind = GROUP_NUMBERED, .name = name, .value = {number}});
}

static inline void archive_end(Archive *archive)
{
    archive_field(archive, &(SavedField){.kind = GROUP_END});
}

// Counts a misfit if this does not hold.
static inline void archive_require(Archive *archive, bool holds)
{
    if (!holds && is_restoring(archive)) {
        archive->misfits++;
    }
}

#endif
