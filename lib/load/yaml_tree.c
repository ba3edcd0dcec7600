#include "load/yaml_tree.h"

#include "load/file.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum {
    MAX_DEPTH = 16, // libyaml takes quadratic time over deep brackets
    MAX_NODES = 1000000,
    MAX_ANCHORS = 10000,
};

typedef struct YamlReader {
    Parser *parser;
    Text file;
    yaml_parser_t yaml;
    yaml_event_t event;
    size_t characters; // libyaml counts characters; `cursor` is the byte that far in
    const char *cursor;
    const Node **stack; // the items of the lists and maps that are open
    size_t stacked;
    size_t stack_capacity;
    NameIndex anchors;
    const Node **anchored; // by anchor
} YamlReader;

static const Node *read_node(YamlReader *reader, int depth);

// The rest of the file from a mark. Marks come nearly in order, so the cursor seldom goes far.
static Text from_mark(YamlReader *reader, yaml_mark_t mark)
{
    const Text file = reader->file;
    for (; reader->characters < mark.index && reader->cursor < file.end; reader->characters++) {
        do {
            reader->cursor++;
        } while (reader->cursor < file.end && (*reader->cursor & 0xC0) == 0x80);
    }
    for (; reader->characters > mark.index; reader->characters--) {
        do {
            reader->cursor--;
        } while (reader->cursor > file.at && (*reader->cursor & 0xC0) == 0x80);
    }
    return (Text){reader->cursor, file.end, file.origin};
}

static size_t offset_of(YamlReader *reader, yaml_mark_t mark)
{
    return (size_t)(from_mark(reader, mark).at - reader->file.at);
}

// The first // that stands at the start of a word before `end`, or empty text.
static Text find_slashes(Text file, const char *end)
{
    for (const char *at = file.at; at + 1 < end; at++) {
        if (at[0] == '/' && at[1] == '/' && (at == file.at || wend_is_one_of(at[-1], SPACES))) {
            return (Text){at, end, file.origin};
        }
    }
    return (Text){0};
}

static void refuse_syntax(YamlReader *reader)
{
    const yaml_parser_t *yaml = &reader->yaml;
    Parser *parser = reader->parser;
    if (!wend_require_memory(parser, yaml->error != YAML_MEMORY_ERROR)) {
        return;
    }
    if (yaml->error == YAML_READER_ERROR) {
        Text where = reader->file;
        where.at += MIN(yaml->problem_offset, wend_text_length(where));
        wend_fail(parser, where, "%s; save the file as UTF-8 text", yaml->problem);
        return;
    }
    const Text where = from_mark(reader, yaml->problem_mark);
    const char *context = yaml->context ? yaml->context : "";
    const Text slashes = find_slashes(reader->file, where.at);
    if (!wend_text_empty(slashes)) {
        wend_fail(parser, slashes, "a comment starts with #, not //");
    } else if (wend_text_peek(where) == '\t') {
        wend_fail(parser, where, "YAML is indented with spaces, not tabs");
    } else if (strstr(context, "flow") && wend_is_one_of(wend_text_peek(where), "?:|>")) {
        wend_fail(parser, where,
                  "inside { } or [ ], text with %c needs quotes around it, or else "
                  "a comma or bracket is missing before it",
                  *where.at);
    } else if (strstr(context, "flow") && wend_text_peek(where) == '[') {
        wend_fail(parser, where,
                  "inside { } YAML cuts text at a bracket or a comma, so put quotes around it, as "
                  "in when: \"section in [verse, drop]\"; or else a comma is missing here");
    } else if (wend_text_peek(where) == '@') {
        wend_fail(parser, where,
                  "YAML allows no @ at the start of a value; it follows its step: 0@3");
    } else if (strstr(context, "block scalar")) {
        wend_fail(parser, where, "text that starts with > or | needs quotes around it");
    } else if (*context) {
        wend_fail(parser, where, "not valid YAML: %s (%s from line %zu)", yaml->problem, context,
                  yaml->context_mark.line + 1);
    } else {
        wend_fail(parser, where,
                  "not valid YAML: %s; check the indents, and put quotes around "
                  "text that has a colon or starts with a dash",
                  yaml->problem);
    }
}

static bool next_event(YamlReader *reader)
{
    yaml_event_delete(&reader->event);
    if (reader->parser->status == WEND_OK && !yaml_parser_parse(&reader->yaml, &reader->event)) {
        refuse_syntax(reader);
    }
    return reader->parser->status == WEND_OK;
}

static bool count_values(Parser *parser, Text where, size_t count)
{
    parser->cost.values += count;
    return parser->cost.values <= MAX_NODES ||
           wend_fail(parser, where, "past the limit of %d values in one song or script", MAX_NODES);
}

static bool push(YamlReader *reader, const Node *node)
{
    if (!count_values(reader->parser, node->text, 1)) {
        return false;
    }
    const Node **stack = wend_parser_grow(reader->parser, reader->stack, reader->stacked,
                                          &reader->stack_capacity, sizeof(const Node *));
    if (stack) {
        reader->stack = stack;
        stack[reader->stacked++] = node;
    }
    return stack != NULL;
}

// Takes the pair at `items` into the open map. `keys` are the map's so far.
static void add_pair(YamlReader *reader, NameIndex *keys, const Node *const *items, bool merged)
{
    const Text key = items[0]->text;
    if (!wend_parser_count_bytes(reader->parser, key, wend_text_length(key))) {
        return;
    }
    if (wend_name_index_find(keys, key.at, wend_text_length(key)) == NOT_FOUND) {
        wend_name_index_add(keys, key.at);
        if (push(reader, items[0])) {
            push(reader, items[1]);
        }
    } else if (!merged) {
        wend_fail(reader->parser, key, "'%.*s' is given twice", SHOWN(key));
    }
}

// The maps that a << key names: its value, or the items of that.
static Node merged_maps(const Node *const *pair)
{
    if (!pair[0]->is_merge) {
        return (Node){0};
    }
    return pair[1]->kind == NODE_LIST ? *pair[1] : (Node){.items = &pair[1], .count = 1};
}

static size_t count_pairs(YamlReader *reader, const Node *map)
{
    size_t pairs = map->count / 2;
    for (size_t i = 0; i < map->count && reader->parser->status == WEND_OK; i += 2) {
        const Node *key = map->items[i];
        if (key->kind != NODE_SCALAR) {
            wend_fail(reader->parser, key->text, "a key is plain text, not a list or a map");
        }
        const Node maps = merged_maps(&map->items[i]);
        wend_parser_count_bytes(reader->parser, key->text, maps.count);
        for (size_t m = 0; m < maps.count; m++) {
            pairs += maps.items[m]->count / 2;
            if (maps.items[m]->kind != NODE_MAP) {
                wend_fail(reader->parser, key->text, "<< takes a map, as in <<: *defaults");
            } else if (pairs > MAX_NODES) {
                wend_fail(reader->parser, key->text, "past the limit of %d values", MAX_NODES);
            }
        }
    }
    return pairs;
}

// Pushes a map's own pairs, then those that it merges and does not already have.
static void push_pairs(YamlReader *reader, const Node *map)
{
    Parser *parser = reader->parser;
    const size_t pairs = count_pairs(reader, map);
    NameIndex keys;
    if (parser->status ||
        !wend_require_memory(parser, wend_name_index_init(&keys, parser->arena, pairs))) {
        return;
    }
    for (size_t i = 0; i < map->count; i += 2) {
        if (merged_maps(&map->items[i]).count == 0) {
            add_pair(reader, &keys, &map->items[i], false);
        }
    }
    for (size_t i = 0; i < map->count; i += 2) {
        const Node maps = merged_maps(&map->items[i]);
        for (size_t m = 0; m < maps.count; m++) {
            for (size_t pair = 0; pair < maps.items[m]->count; pair += 2) {
                add_pair(reader, &keys, &maps.items[m]->items[pair], true);
            }
        }
    }
}

// Moves the stack's items from `base` on into the node.
static void pop_items(YamlReader *reader, Node *node, size_t base)
{
    const size_t count = reader->stacked - base;
    const Node **items = PARSER_NEW(reader->parser, const Node *, count);
    for (size_t i = 0; items && i < count; i++) {
        items[i] = reader->stack[base + i];
    }
    node->items = items;
    node->count = items ? count : 0;
    reader->stacked = base;
}

// Readers of the tree follow every alias, so the limits apply to it with its aliases written out.
static void check_expanded_size(Parser *parser, Node *node)
{
    for (size_t i = 0; i < node->count && parser->status == WEND_OK; i++) {
        node->values += 1 + node->items[i]->values;
        node->bytes += wend_text_length(node->items[i]->text) + node->items[i]->bytes;
        if (node->values > MAX_NODES || node->bytes > MAX_FILE_BYTES) {
            wend_fail(parser, node->text,
                      "with its aliases written out, this is past the limit of %d values or %d MB "
                      "of text",
                      MAX_NODES, MAX_FILE_MEGABYTES);
        }
    }
}

static void read_items(YamlReader *reader, Node *node, int depth)
{
    if (depth == MAX_DEPTH) {
        wend_fail(reader->parser, node->text, "nested past the limit of %d deep", MAX_DEPTH);
    }
    const size_t base = reader->stacked;
    while (next_event(reader) && reader->event.type != YAML_SEQUENCE_END_EVENT &&
           reader->event.type != YAML_MAPPING_END_EVENT) {
        const Node *item = read_node(reader, depth + 1);
        if (item) {
            push(reader, item);
        }
    }
    pop_items(reader, node, base);
    if (node->kind == NODE_MAP) {
        reader->parser->cost.values -= node->count; // they are about to be counted again
        push_pairs(reader, node);
        pop_items(reader, node, base);
    }
    check_expanded_size(reader->parser, node);
}

static const Node *follow_alias(YamlReader *reader)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const int32_t anchor = wend_name_index_find(&reader->anchors, name, strlen(name));
    if (anchor != NOT_FOUND) {
        return reader->anchored[anchor];
    }
    wend_fail(reader->parser, from_mark(reader, reader->event.start_mark),
              "there is no &%.60s before this; text that starts with * needs quotes", name);
    return NULL;
}

// A name may be given again, and then means the newer node.
static void add_anchor(YamlReader *reader, const char *name, const Node *node)
{
    Parser *parser = reader->parser;
    if (!reader->anchored) {
        reader->anchored = PARSER_NEW(parser, const Node *, MAX_ANCHORS);
        wend_require_memory(parser,
                            wend_name_index_init(&reader->anchors, parser->arena, MAX_ANCHORS));
    }
    const int32_t known = wend_name_index_find(&reader->anchors, name, strlen(name));
    if (known == NOT_FOUND && reader->anchors.count == MAX_ANCHORS) {
        wend_fail(parser, node->text, "past the limit of %d anchors", MAX_ANCHORS);
    }
    if (parser->status == WEND_OK) {
        reader->anchored[known != NOT_FOUND ? known : wend_name_index_add(&reader->anchors, name)] =
            node;
    }
}

static const char *copy_of(YamlReader *reader, const yaml_char_t *text, size_t length)
{
    return wend_parser_string(reader->parser,
                              (Text){(const char *)text, (const char *)text + length, NULL});
}

// Fills in what the event says of the node, and returns its anchor's name or null.
static const char *begin_node(YamlReader *reader, Node *node, TextOrigin *origin)
{
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *anchor = event->data.sequence_start.anchor;
    const yaml_char_t *tag = event->data.sequence_start.tag;
    *origin = (TextOrigin){"", reader->file.origin->start, 0};
    origin->start.offset = origin->end_offset = offset_of(reader, event->start_mark);
    *node = (Node){.kind = NODE_LIST};
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
        node->kind = NODE_SCALAR;
        origin->value = copy_of(reader, event->data.scalar.value, event->data.scalar.length);
        const bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        Text after = from_mark(reader, event->end_mark);
        wend_text_skip(&after, " ");
        node->is_null = plain && strcmp(origin->value, "null") == 0;
        node->is_merge = plain && strcmp(origin->value, "<<") == 0;
        node->is_bare = wend_text_peek(after) != ':';
        if (strlen(origin->value) < event->data.scalar.length) {
            wend_fail(reader->parser, from_mark(reader, event->start_mark), "text cannot hold \\0");
        }
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
        node->kind = NODE_MAP;
        node->in_braces = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    }
    node->text = (Text){origin->value, strchr(origin->value, '\0'), origin};
    if (tag) {
        wend_fail(reader->parser, from_mark(reader, event->start_mark),
                  "YAML takes a leading ! for a tag; in a condition write not, as in: not paused; "
                  "in steps it follows its step: 0!3");
    }
    return anchor ? copy_of(reader, anchor, strlen((const char *)anchor)) : NULL;
}

static const Node *read_node(YamlReader *reader, int depth)
{
    if (reader->event.type == YAML_ALIAS_EVENT) {
        return follow_alias(reader);
    }
    Node *node = PARSER_NEW(reader->parser, Node, 1);
    TextOrigin *origin = PARSER_NEW(reader->parser, TextOrigin, 1);
    if (!node || !origin) {
        return NULL;
    }
    const char *anchor = begin_node(reader, node, origin);
    if (node->kind != NODE_SCALAR) {
        read_items(reader, node, depth);
    }
    if (anchor) {
        add_anchor(reader, anchor, node);
    }
    if (reader->parser->status) {
        return NULL;
    }
    origin->end_offset = MAX(origin->end_offset, offset_of(reader, reader->event.end_mark));
    return node;
}

static const Node *read_document(YamlReader *reader)
{
    const Node *root = NULL;
    while (next_event(reader) && reader->event.type != YAML_STREAM_END_EVENT) {
        if (reader->event.type != YAML_DOCUMENT_START_EVENT || !next_event(reader)) {
            continue;
        }
        const Node *node = read_node(reader, 0);
        if (node) {
            push(reader, node); // so that empty documents count too
        }
        if (node && (node->kind != NODE_SCALAR || !wend_text_empty(node->text))) {
            if (root) {
                wend_fail(reader->parser, node->text, "a file holds one song; this is a second");
            }
            root = node;
        }
    }
    if (!root) {
        wend_fail(reader->parser, reader->file,
                  "the song is empty; the least is  tracks: {melody: {steps: 0 1 2}}");
    }
    return reader->parser->status ? NULL : root;
}

const Node *wend_yaml_parse(Parser *parser, Text file)
{
    YamlReader reader = {.parser = parser, .file = file, .cursor = file.at};
    if (!wend_require_memory(parser, yaml_parser_initialize(&reader.yaml))) {
        return NULL;
    }
    yaml_parser_set_encoding(&reader.yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.yaml, (const unsigned char *)file.at,
                                 wend_text_length(file));
    const size_t before = parser->cost.values;
    const Node *root = read_document(&reader);
    const size_t written = parser->cost.values - before;
    if (root && root->values > written && !count_values(parser, file, root->values - written)) {
        root = NULL; // for what its aliases add
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.yaml);
    free(reader.stack);
    return root;
}
