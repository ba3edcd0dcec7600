#include "page.h"

#include "web_files.h"

#include <string.h>

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(strrchr(name, '.'), types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return "application/json";
}

// What the audition panel offers to choose from.
static Reply list_names(void)
{
    json_t *scales = json_array();
    json_t *instruments = json_array();
    const WendName *entry = NULL;
    for (size_t i = 0; (entry = wend_scale_name(i)); i++) {
        json_array_append_new(scales, json_string(entry->name));
    }
    for (int32_t i = 1; (entry = wend_instrument_name(i)); i++) {
        json_array_append_new(instruments, json_string(entry->name));
    }
    return reply_json(HTTP_OK, json_pack("{so so}", "scales", scales, "instruments", instruments));
}

Reply page_file(const char *name)
{
    for (const WebFile *file = web_files; file->name; file++) {
        if (strcmp(name, file->name) == 0) {
            return (Reply){HTTP_OK, type_of(name), file->bytes, .length = file->length};
        }
    }
    return strcmp(name, "names.json") == 0
               ? list_names()
               : reply_error(HTTP_NOT_FOUND, "the page has no such file");
}
