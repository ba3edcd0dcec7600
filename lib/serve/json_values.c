#include "json_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_WHOLE 1e15

json_t *wend_json_of_text(const char *text)
{
    json_t *json = text ? json_string(text) : json_null();
    char *ascii = json || !text ? NULL : strdup(text);
    if (!ascii) {
        return json;
    }
    for (unsigned char *at = (unsigned char *)ascii; *at; at++) {
        *at = *at > '~' ? '?' : *at;
    }
    json = json_string(ascii);
    free(ascii);
    return json;
}

json_t *wend_json_of_number(double number)
{
    if (fabs(number) < LARGEST_WHOLE && number == floor(number)) {
        return json_integer((json_int_t)number);
    }
    return isfinite(number) ? json_real(number) : json_null();
}

void wend_json_put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void wend_json_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}
