// YAML as a tree of text. libyaml's events keep C#4, on and 1/8 just as they were written.
#ifndef WEND_LOAD_YAML_TREE_H
#define WEND_LOAD_YAML_TREE_H

#include "load/parser.h"

typedef enum NodeKind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} NodeKind;

typedef struct Node {
    NodeKind kind;
    bool in_braces;                  // a map written { }
    bool is_null;                    // JSON's null, which is still there as text
    bool is_merge;                   // the key <<, without quotes
    bool is_bare;                    // a key without a colon, which { } allows
    Text text;                       // for a list or map it is empty, but still has its place
    const struct Node *const *items; // a map has each key, then its value
    size_t count;
    size_t values; // within it, at any depth, with each alias written out
    size_t bytes;  // of those
} Node;

// The file's one document, in the parser's arena, or null on failure.
// Keys are scalars and none is there twice. Aliases and merges (<<) are resolved.
const Node *wend_yaml_parse(Parser *parser, Text file);

#endif
