// Reading the keys of a song's maps.
#ifndef WEND_LOAD_FIELDS_H
#define WEND_LOAD_FIELDS_H

#include "load/keys.h"
#include "load/values.h"
#include "load/yaml_tree.h"

// A key and its value. The value is null if the key is not there.
typedef struct Field {
    const char *name;
    const Node *key;
    const Node *value;
    SongKey id;
    const char *fallback; // the table's default, unless the caller changes it
} Field;

typedef struct Loader {
    Parser *parser;
    Arena *scratch; // for what the song does not keep
    WendSong *song;
    Tempo written_tempo; // the opening tempo in the file, which an option may replace
    bool has_mix;
    bool has_tunes; // among its tracks, so that it has chords even if none are written
    size_t clip_count;
    const WendSong *before;         // the song that is playing, if a command loads this one
    Field scale_field;              // the song's own, even if an option replaces it
    const WendScale *written_scale; // that field's, once a chord has needed it
} Loader;

// The number of entries in a field that is a map. A field that is missing has none.
size_t wend_field_entries(Loader *loader, Field field);
Field wend_field_entry(Field map, size_t index);

// The same number, but a failure if it is more than the table allows.
size_t wend_field_limited_entries(Loader *loader, Field field);

// Checks that a field, if it is there, is a map with the keys that the table allows and requires.
void wend_field_check(Loader *loader, Field field);

// Fails if the map has a key that is a track's and not its own.
void wend_refuse_track_keys(Loader *loader, Field map);

// A value of null counts as missing.
Field wend_field(Field map, SongKey key);

// A clip's map and its track's. For a track without `clips` the two are the same.
typedef struct ClipFields {
    Field own;
    Field track;
} ClipFields;

// The clip's own field, or else the one that it inherits.
Field wend_clip_field(ClipFields fields, SongKey key);

// As wend_field(), unless `option` is not null: then it is the value.
Field wend_field_or_option(Loader *loader, Field map, SongKey key, const char *option);

// The rest read a field, or its default if it is missing. With neither they give 0 or empty text.

// The text of a scalar, trimmed.
Text wend_field_text(Loader *loader, Field field);

// The same, where a list stands for its items with spaces between them.
Text wend_field_items(Loader *loader, Field field);

int32_t wend_field_integer(Loader *loader, Field field);
double wend_field_number(Loader *loader, Field field);
bool wend_field_flag(Loader *loader, Field field);
Duration wend_field_duration(Loader *loader, Field field);

// These two need a value or a default.
Duration wend_field_period(Loader *loader, Field field);
Duration wend_field_sync(Loader *loader, Field field);

// 66, or 66 at 1/8.
Swing wend_field_swing(Loader *loader, Field field);

// In thousandths.
uint32_t wend_field_weight(Loader *loader, Field field);

// One or more whole numbers, each in the key's range. `what` names one in a message.
const int32_t *wend_field_integers(Loader *loader, Field field, const char *what, int32_t *count);

// Whole numbers that take turns: {VALUES_KEY: 0 5 3, every: 1 bar}, or the numbers alone.
Sequence wend_field_sequence(Loader *loader, Field field, SongKey values_key);

// Allocates one of the song's name indexes. False if the parser has failed, now or before.
bool wend_loader_index(Loader *loader, NameIndex *index, size_t capacity);

// A condition, or null if the field is missing. `*text` gets it as it is written.
const Condition *wend_field_condition(Loader *loader, Field field, const char **text);

#endif
