#include "load/fields.h"

#include "load/conditions.h"

#include <stdio.h>
#include <string.h>

static bool is_blank(const Node *node)
{
    return node->is_null ||
           (node->kind == NODE_SCALAR && wend_text_empty(wend_text_trim(node->text)));
}

static bool has_colon(Text text)
{
    return memchr(text.at, ':', wend_text_length(text));
}

// {steps: 3, 2} and {gate: 0,5} each have two keys.
static void check_commas(Loader *loader, const Node *map)
{
    for (size_t i = 2; i < map->count && map->in_braces && loader->parser->status == WEND_OK;
         i += 2) {
        const Node *before = map->items[i - 1];
        const Text key = map->items[i]->text;
        if (map->items[i]->is_bare && is_blank(map->items[i + 1]) && !has_colon(key) &&
            before->kind == NODE_SCALAR && !is_blank(before)) {
            wend_fail(loader->parser, key,
                      "inside { } a comma starts a new key, so '%.*s' became one; "
                      "put quotes around text with commas, or use spaces%s",
                      SHOWN(key), wend_is_digit(*key.at) ? "; decimals take a point" : "");
        }
    }
}

size_t wend_field_entries(Loader *loader, Field field)
{
    if (!field.value || is_blank(field.value)) {
        return 0;
    }
    if (field.value->kind == NODE_MAP) {
        for (size_t i = 0; i < field.value->count; i += 2) {
            const Text key = field.value->items[i]->text;
            wend_parser_count_bytes(loader->parser, key, wend_text_length(key));
        }
        check_commas(loader, field.value);
    } else {
        wend_fail(loader->parser, field.value->text, "%s takes keys and values, as in %s; %s",
                  field.name, wend_keys[field.id].example,
                  has_colon(field.value->text) ? "a key needs a space after its colon"
                                               : "check the indents");
    }
    return loader->parser->status ? 0 : field.value->count / 2;
}

Field wend_field_entry(Field map, size_t index)
{
    const Node *const *pair = &map.value->items[2 * index];
    return (Field){pair[0]->text.at, pair[0], pair[1], wend_keys[map.id].entry, NULL};
}

size_t wend_field_limited_entries(Loader *loader, Field field)
{
    const size_t count = wend_field_entries(loader, field);
    const int most = wend_keys[field.id].most;
    if (count > (size_t)most) {
        wend_fail(loader->parser, field.key->text, "past the limit of %d %s", most, field.name);
    }
    return count;
}

static void refuse_key(Loader *loader, Text name, SongKey parent)
{
    const char *names[SONG_KEY_COUNT];
    size_t count = 0;
    for (SongKey key = KEY_NONE; key < SONG_KEY_COUNT; key++) {
        if (wend_key_stands_in(key, parent)) {
            names[count++] = wend_keys[key].name;
        }
    }
    if (has_colon(name)) {
        wend_fail(loader->parser, name, "a key needs a space after its colon");
    }
    wend_fail_not_among(loader->parser, name, "key", names, count);
}

void wend_field_check(Loader *loader, Field field)
{
    const size_t count = wend_field_entries(loader, field);
    for (size_t i = 0; i < count && loader->parser->status == WEND_OK; i++) {
        const Field entry = wend_field_entry(field, i);
        if (!wend_key_find(field.id, entry.name)) {
            refuse_key(loader, entry.key->text, field.id);
        }
    }
    for (SongKey key = KEY_NONE; key < SONG_KEY_COUNT && field.value; key++) {
        if (wend_keys[key].required && wend_key_stands_in(key, field.id) &&
            !wend_field(field, key).value) {
            wend_fail(loader->parser, field.key->text, "%s needs '%s'", field.name,
                      wend_keys[key].name);
        }
    }
}

void wend_refuse_track_keys(Loader *loader, Field map)
{
    const size_t count = wend_field_entries(loader, map);
    for (size_t i = 0; i < count && loader->parser->status == WEND_OK; i++) {
        const Field entry = wend_field_entry(map, i);
        const SongKey key =
            wend_key_find(map.id, entry.name) ? KEY_NONE : wend_key_find(KEY_TRACK, entry.name);
        if (key) {
            wend_fail(loader->parser, entry.key->text,
                      "%s belongs to a track; put it right under the track's name%s", entry.name,
                      key == KEY_BPM ? ", or write tempo" : "");
        }
    }
}

Field wend_field(Field map, SongKey key)
{
    const KeySpec *spec = &wend_keys[key];
    const size_t count = map.value && map.value->kind == NODE_MAP ? map.value->count / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        const Field entry = wend_field_entry(map, i);
        if (strcmp(entry.name, spec->name) == 0 && !entry.value->is_null) {
            return (Field){spec->name, entry.key, entry.value, key, spec->fallback};
        }
    }
    return (Field){spec->name, map.key, NULL, key, spec->fallback};
}

Field wend_clip_field(ClipFields fields, SongKey key)
{
    const Field own = wend_field(fields.own, key);
    const Field inherited = wend_field(fields.track, key);
    return own.value || !inherited.value ? own : inherited;
}

// A node for text that is in no file, under the name "<name>".
static const Node *option_node(Loader *loader, const char *name, const char *text)
{
    struct OptionNode {
        Node node;
        TextOrigin origin;
        char name[24];
    } *option = ARENA_NEW(loader->scratch, struct OptionNode, 1);
    if (!option) {
        wend_require_memory(loader->parser, false);
        return NULL;
    }
    snprintf(option->name, sizeof option->name, "<%s>", name);
    option->node.text = wend_text_of_file(&option->origin, option->name, text, strlen(text));
    return &option->node;
}

Field wend_field_or_option(Loader *loader, Field map, SongKey key, const char *option)
{
    const char *name = wend_keys[key].name;
    const Node *node = option ? option_node(loader, name, option) : NULL;
    return node ? (Field){name, node, node, key, NULL} : wend_field(map, key);
}

Text wend_field_text(Loader *loader, Field field)
{
    if (!field.value) {
        const char *fallback = field.fallback ? field.fallback : "";
        return (Text){fallback, strchr(fallback, '\0'), field.key->text.origin};
    }
    if (field.value->kind != NODE_SCALAR) {
        wend_fail(loader->parser, field.value->text, "%s takes one value, not a %s", field.name,
                  field.value->kind == NODE_LIST ? "list" : "map");
    } else if (is_blank(field.value)) {
        wend_fail(loader->parser, field.key->text, "%s has no value%s", field.name,
                  field.key == field.value ? "" : "; text that starts with #, > or | needs quotes");
    }
    const Text text = field.value->text;
    const bool ok = wend_parser_count_bytes(loader->parser, text, wend_text_length(text));
    return ok ? wend_text_trim(text) : wend_text_taken(text, text);
}

static void warn_of_sharp_after(Loader *loader, const Node *scalar)
{
    TextOrigin whole;
    Text after = wend_text_after(scalar->text, &whole);
    wend_text_take(&after, ",");
    wend_warn_of_sharp_comment(loader->parser, after);
}

static size_t read_item(Loader *loader, const Node *item)
{
    if (item->kind != NODE_SCALAR) {
        wend_fail(loader->parser, item->text,
                  "the items of this list are plain "
                  "text; steps share a slot in round brackets: (0 1)");
    } else if (is_blank(item)) {
        wend_fail(loader->parser, item->text,
                  "this item is empty; a rest is . and text that starts with # needs quotes");
    }
    warn_of_sharp_after(loader, item);
    wend_parser_count_bytes(loader->parser, item->text, wend_text_length(item->text) + 1);
    return wend_text_length(item->text);
}

static Text join_items(Loader *loader, const Node *list)
{
    size_t length = 0;
    for (size_t i = 0; i < list->count && loader->parser->status == WEND_OK; i++) {
        length += read_item(loader, list->items[i]) + 1;
    }
    char *joined = loader->parser->status ? NULL : ARENA_NEW(loader->scratch, char, length + 1);
    TextOrigin *origin = ARENA_NEW(loader->scratch, TextOrigin, 1);
    if (!joined || !origin) {
        wend_require_memory(loader->parser, false);
        return list->text;
    }
    *origin = *list->text.origin;
    origin->value = joined;
    for (size_t i = 0; i < list->count; i++) {
        const Text item = wend_text_less_point_zero(list->items[i]->text);
        memcpy(joined, item.at, wend_text_length(item));
        joined += wend_text_length(item);
        *joined++ = ' ';
    }
    return wend_text_trim((Text){origin->value, joined, origin});
}

Text wend_field_items(Loader *loader, Field field)
{
    if (field.value && field.value->kind == NODE_LIST) {
        return join_items(loader, field.value);
    }
    if (field.value) {
        warn_of_sharp_after(loader, field.value);
    }
    return wend_field_text(loader, field);
}

static bool is_unset(Field field)
{
    return !field.value && !field.fallback;
}

double wend_field_number(Loader *loader, Field field)
{
    const Text text = wend_field_text(loader, field);
    return is_unset(field) ? 0 : wend_parse_in_range(loader->parser, text, field.name, field.id);
}

int32_t wend_field_integer(Loader *loader, Field field)
{
    return (int32_t)wend_field_number(loader, field);
}

bool wend_field_flag(Loader *loader, Field field)
{
    return !is_unset(field) &&
           wend_parse_flag(loader->parser, wend_field_text(loader, field), field.name);
}

Duration wend_field_duration(Loader *loader, Field field)
{
    const Text text = wend_field_text(loader, field);
    return is_unset(field) ? (Duration){0} : wend_parse_duration(loader->parser, text, field.name);
}

Duration wend_field_period(Loader *loader, Field field)
{
    const Text text = wend_field_text(loader, field);
    return wend_parse_period(loader->parser, text, field.name, loader->song);
}

Duration wend_field_sync(Loader *loader, Field field)
{
    return wend_parse_sync(loader->parser, wend_field_text(loader, field), loader->song);
}

Swing wend_field_swing(Loader *loader, Field field)
{
    Parser *parser = loader->parser;
    const WendSong *song = loader->song;
    Swing swing;
    Text rest = wend_field_text(loader, field);
    const Text percent = wend_text_take_until(&rest, SPACES "%");
    wend_text_skip(&rest, SPACES "%");
    swing.share = wend_parse_in_range(parser, percent, "swing (50 is straight)", KEY_SWING) / 100;
    swing.unit = BEAT / 4;
    if (wend_text_empty(rest)) {
        return swing;
    }
    const Text at = wend_text_take_word(&rest);
    if (!wend_text_is(at, "at")) {
        wend_fail(parser, at, "swing is written 66, or 66 at 1/8");
    }
    rest = wend_text_trim(rest);
    swing.unit = wend_song_ticks(song, wend_parse_period(parser, rest, "what swings", song));
    if (2 * swing.unit > song->bar) {
        wend_fail(parser, rest, "a pair of the notes that swing must fit in a bar");
    }
    return swing;
}

uint32_t wend_field_weight(Loader *loader, Field field)
{
    return (uint32_t)ceil(wend_field_number(loader, field) * 1000 - 1e-6);
}

const int32_t *wend_field_integers(Loader *loader, Field field, const char *what, int32_t *count)
{
    Text text = wend_field_items(loader, field);
    int32_t *numbers = PARSER_NEW(loader->parser, int32_t, wend_text_length(text) / 2 + 1);
    *count = 0;
    while (numbers && wend_parser_count_items(loader->parser, text, 1)) {
        const Text item = wend_text_take_item(&text);
        if (wend_text_empty(item) && *count > 0) {
            break;
        }
        numbers[(*count)++] = (int32_t)wend_parse_in_range(loader->parser, item, what, field.id);
    }
    return numbers;
}

Sequence wend_field_sequence(Loader *loader, Field field, SongKey values_key)
{
    if (!field.value) {
        return (Sequence){0};
    }
    Field values = {field.name, field.key, field.value, values_key, NULL};
    if (field.value->kind == NODE_MAP) {
        wend_field_check(loader, field);
        values = wend_field(field, values_key);
    }
    Sequence sequence = {.every = wend_field_period(loader, wend_field(field, KEY_SEQUENCE_EVERY))};
    sequence.values = wend_field_integers(loader, values, "each item", &sequence.count);
    return sequence;
}

const Condition *wend_field_condition(Loader *loader, Field field, const char **text)
{
    if (!field.value) {
        return NULL;
    }
    const Text condition = wend_field_text(loader, field);
    *text = wend_parser_string(loader->parser, condition);
    const Condition *parsed = wend_parse_condition(loader->parser, condition, loader->song);
    loader->song->reads_seconds |= wend_condition_reads(parsed, VALUE_SECONDS);
    return parsed;
}

bool wend_loader_index(Loader *loader, NameIndex *index, size_t capacity)
{
    Parser *parser = loader->parser;
    return parser->status == WEND_OK &&
           wend_require_memory(parser, wend_name_index_init(index, parser->arena, capacity));
}
