#include "reply.h"

#include "errors.h"

#include <stdlib.h>
#include <string.h>

Reply wend_reply_no_memory(void)
{
    static const char body[] = "{\"error\": \"out of memory\"}\n";
    return (Reply){HTTP_BUSY, "application/json", body, .length = sizeof body - 1};
}

Reply wend_reply_json(HttpStatus status, json_t *json)
{
    char *dump = json ? json_dumps(json, JSON_REAL_PRECISION(15)) : NULL;
    json_decref(json);
    if (!dump) {
        return wend_reply_no_memory();
    }
    const size_t length = strlen(dump);
    dump[length] = '\n'; // for terminals, in place of the terminator
    return (Reply){.status = status,
                   .type = "application/json",
                   .bytes = dump,
                   .length = length + 1,
                   .release = free};
}

static json_t *error_of(const StringBuilder *message)
{
    return message->failed ? NULL : json_pack("{so}", "error", wend_json_of_text(message->bytes));
}

Reply wend_reply_error(HttpStatus status, const char *format, ...)
{
    StringBuilder message = {0};
    va_list arguments;
    va_start(arguments, format);
    wend_string_add_list(&message, format, arguments);
    va_end(arguments);
    json_t *json = error_of(&message);
    wend_string_free(&message);
    return wend_reply_json(status, json);
}

static HttpStatus http_status_of(WendStatus status)
{
    switch (status) {
    case WEND_ERROR_FULL:
        return HTTP_TOO_MANY;
    case WEND_ERROR_MEMORY:
        return HTTP_BUSY;
    case WEND_ERROR_UNSUPPORTED:
        return HTTP_NOT_BUILT;
    default:
        return HTTP_BAD_REQUEST;
    }
}

Reply wend_reply_refusal(WendStatus status, const WendDiagnostics *diagnostics)
{
    StringBuilder message = {0};
    wend_error_format(&message, status, diagnostics);
    const WendDiagnostic *error = wend_error_first(diagnostics);
    json_t *json = error_of(&message);
    if (error && error->line) {
        wend_json_put(&json, "line", json_integer(error->line));
        wend_json_put(&json, "column", json_integer(error->column));
    }
    wend_string_free(&message);
    return wend_reply_json(http_status_of(status), json);
}

void wend_reply_free(Reply *reply)
{
    if (reply->release) {
        reply->release((void *)reply->bytes);
    }
    free(reply->warnings);
    *reply = NO_REPLY;
}
