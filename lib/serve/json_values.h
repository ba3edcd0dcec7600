// Building JSON. A null value means that memory ran out, and makes whatever it is put in null too.
#ifndef WEND_SERVE_JSON_VALUES_H
#define WEND_SERVE_JSON_VALUES_H

#include <jansson.h>

// A JSON string, or JSON's null for null. Bytes that are not UTF-8, as in a file's name, become
// `?`.
json_t *wend_json_of_text(const char *text);

// A JSON number, without a point if it is whole.
json_t *wend_json_of_number(double number);

// These take over `value`.
void wend_json_put(json_t **object, const char *key, json_t *value);
void wend_json_append(json_t **array, json_t *value);

#endif
