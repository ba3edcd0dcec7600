#include "import/names.h"

#include <string.h>
#include <yaml.h>

enum {
    MAX_IMPORTED_NAME = 120,
};

// Whether YAML's reader takes it as a key, which it does if it is printable UTF-8 on one line.
static bool is_text(const char *name)
{
    char mapping[MAX_IMPORTED_NAME + 8];
    const int length = snprintf(mapping, sizeof mapping, "\"%s\": 0", name);
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) {
        return false;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)mapping, (size_t)length);
    const bool loaded = yaml_parser_load(&parser, &document);
    if (loaded) {
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return loaded;
}

static void mask_foreign_bytes(ImportState *state, char *name)
{
    for (char *at = name; *at; at++) {
        *at = (char)(*at & 0x80 ? '?' : *at);
    }
    if (!state->warned_of_encoding) {
        state->warned_of_encoding = true;
        wend_import_report(
            state, WEND_OK,
            "the name \"%s\" is not in UTF-8, so ? stands for what could not be read", name);
    }
}

const char *wend_import_name(ImportState *state, Text text)
{
    char *name = text.at ? PARSER_NEW(&state->parser, char, MAX_IMPORTED_NAME + 1) : NULL;
    if (!name) {
        return "";
    }
    size_t length = 0;
    for (; text.at < text.end && length < MAX_IMPORTED_NAME; text.at++) {
        const char byte = *text.at;
        if ((unsigned char)byte > ' ' && byte != 0x7F) {
            name[length++] = (char)(byte == '"' ? '\'' : byte == '\\' ? '/' : byte);
        } else if (length > 0 && name[length - 1] != ' ') {
            name[length++] = ' ';
        }
    }
    // What is cut short loses the whole of its last character.
    bool split = text.at < text.end && (*text.at & 0xC0) == 0x80;
    while (length > 0 && (split || name[length - 1] == ' ')) {
        split = (name[--length] & 0xC0) == 0x80;
    }
    name[length] = '\0';
    if (!is_text(name)) {
        mask_foreign_bytes(state, name);
    }
    return name;
}

static bool is_letter(char byte)
{
    return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte & 0x80;
}

void wend_write_name(FILE *out, const char *name)
{
    bool plain = is_letter(*name) && !wend_text_is((Text){name, strchr(name, '\0'), NULL}, "null");
    for (const char *at = name; *at; at++) {
        plain &= is_letter(*at) || wend_is_digit(*at) || wend_is_one_of(*at, " -_.()'/+");
    }
    fprintf(out, plain ? "%s" : "\"%s\"", name);
}

const char *wend_import_drum_name(int32_t key)
{
    static const char *const usual[KEY_COUNT] = {
        [35] = "kick 2", [36] = "kick",      [38] = "snare",    [39] = "clap",  [40] = "snare 2",
        [42] = "hi-hat", [44] = "pedal hat", [46] = "open hat", [49] = "crash", [51] = "ride"};
    const WendName *drum = wend_drum_name(key);
    return usual[key] ? usual[key] : drum ? drum->name : NULL;
}
