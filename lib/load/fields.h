// Reading the keys of a song's maps.
#ifndef WEND_LOAD_FIELDS_H
#define WEND_LOAD_FIELDS_H

#include "load/values.h"
#include "load/yaml_tree.h"

// A key and its value. The value is null if the key is not there.
typedef struct Field {
    const char *name;
    const Node *key;
    const Node *value;
} Field;

typedef struct Loader {
    Parser *parser;
    Arena *scratch; // for what the song does not keep
    WendSong *song;
    Tempo written_tempo; // that the song opens in, unless an option replaces it
    bool has_mix;
    size_t clip_count;
    const WendSong *before; // that a command loads it after, or null
} Loader;

// The keys that a map may have.
typedef struct Shape {
    const char *example;
    const char *const *keys;
    size_t key_count;
} Shape;

bool wend_shape_has(const Shape *shape, const char *key);

// The number of entries in a field that is a map. A field that is missing has none.
size_t wend_field_entries(Loader *loader, Field field, const char *example);
Field wend_field_entry(Field map, size_t index);

// Checks that a field, if it is there, is a map with only these keys.
void wend_field_check(Loader *loader, Field field, const Shape *shape);

// A value of null is as good as none.
Field wend_field(Field map, const char *name);

// The same, unless `option` is not null: then it is the value.
Field wend_field_or_option(Loader *loader, Field map, const char *name, const char *option);

// The same, but a failure if it is missing.
Field wend_field_required(Loader *loader, Field map, const char *name);

// The text of a scalar, trimmed, or `fallback` if the field is missing.
Text wend_field_text(Loader *loader, Field field, const char *fallback);

// The same, where a list stands for its items with spaces between them.
Text wend_field_items(Loader *loader, Field field, const char *fallback);

int32_t wend_field_integer(Loader *loader, Field field, const char *fallback, int32_t low,
                           int32_t high);
double wend_field_number(Loader *loader, Field field, const char *fallback, double low,
                         double high);
Duration wend_field_duration(Loader *loader, Field field, const char *fallback);
Duration wend_field_period(Loader *loader, Field field, const char *fallback);

// A weight, 1 if it is missing, in thousandths.
uint32_t wend_field_weight(Loader *loader, Field field);

// Whole numbers that take turns: {VALUES_KEY: 0 5 3, every: 1 bar}, or the numbers alone.
Cycle wend_field_cycle(Loader *loader, Field field, const char *values_key, int32_t limit);

// Makes room in an index of the song's. False on failure, now or before.
bool wend_loader_index(Loader *loader, NameIndex *index, size_t capacity);

// A condition, or null if the field is missing. `*text` gets it as it is written.
const Condition *wend_field_condition(Loader *loader, Field field, const char **text);

// A new name that conditions can tell from a number, an operator or a keyword.
const char *wend_load_word(Loader *loader, Text text, const char *what);

// A param or `level`, for something that follows it across its range.
ParamFollower wend_parse_follower(Parser *parser, Text name, const WendSong *song);

TempoPlan wend_load_tempo(Loader *loader, Field tempo);

// Adds it to the song's meters if it is new. Null on failure.
const Meter *wend_load_meter(Loader *loader, Field field);

// Fails if the map has a key that is a track's and not its own.
void wend_refuse_track_keys(Loader *loader, Field map, const Shape *shape);

// The parts of a song, in the order that they are loaded.
void wend_load_params(Loader *loader, Field params);
void wend_load_judge(Loader *loader, Field judge);
void wend_load_sections(Loader *loader, Field sections);
void wend_load_paths(Loader *loader, Field paths, Field walker);
void wend_load_tracks(Loader *loader, Field tracks, Field cues);
void wend_load_lead_ins(Loader *loader, Field sections);
void wend_load_mix(Loader *loader, Field mix);

#endif
