#include "reply.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_WHOLE 1e15

Reply reply_json(HttpStatus status, json_t *json)
{
    char *dump = checked(json_dumps(checked(json), JSON_REAL_PRECISION(15)));
    json_decref(json);
    const size_t length = strlen(dump);
    dump[length] = '\n'; // for terminals, in place of the terminator
    return (Reply){.status = status,
                   .type = "application/json",
                   .bytes = dump,
                   .length = length + 1,
                   .release = free};
}

Reply reply_error(HttpStatus status, const char *format, ...)
{
    StrBuf message = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_add_list(&message, format, arguments);
    va_end(arguments);
    json_t *json = json_pack("{so}", "error", json_of_text(message.bytes));
    strbuf_free(&message);
    return reply_json(status, json);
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

Reply reply_refusal(WendStatus status, const WendDiagnostics *diagnostics)
{
    StrBuf message = {0};
    const WendDiagnostic *error = strbuf_add_error(&message, status, diagnostics);
    json_t *json = json_pack("{so}", "error", json_of_text(message.bytes));
    if (error && error->line) {
        json_object_set_new(json, "line", json_integer(error->line));
        json_object_set_new(json, "column", json_integer(error->column));
    }
    strbuf_free(&message);
    return reply_json(http_status_of(status), json);
}

void reply_free(Reply *reply)
{
    if (reply->release) {
        reply->release((void *)reply->bytes);
    }
    free(reply->warnings);
    *reply = NO_REPLY;
}

const WendDiagnostic *strbuf_add_error(StrBuf *text, WendStatus status,
                                       const WendDiagnostics *diagnostics)
{
    const WendDiagnostic *error = wend_diagnostics_get(diagnostics, 0);
    for (size_t i = 1; error && error->status == WEND_OK; i++) {
        error = wend_diagnostics_get(diagnostics, i);
    }
    if (error && error->line) {
        strbuf_add(text, "%s:%u:%u: ", error->file, error->line, error->column);
    } else if (error && *error->file) {
        strbuf_add(text, "%s: ", error->file);
    }
    strbuf_add(text, "%s", error ? error->message : wend_status_text(status));
    return error;
}

json_t *json_of_text(const char *text)
{
    json_t *json = text ? json_string(text) : json_null();
    if (json || !text) {
        return json;
    }
    char *ascii = checked(strdup(text));
    for (unsigned char *at = (unsigned char *)ascii; *at; at++) {
        *at = *at > '~' ? '?' : *at;
    }
    json = checked(json_string(ascii));
    free(ascii);
    return json;
}

json_t *json_of_number(double number)
{
    if (fabs(number) < LARGEST_WHOLE && number == floor(number)) {
        return json_integer((json_int_t)number);
    }
    return isfinite(number) ? json_real(number) : json_null();
}
