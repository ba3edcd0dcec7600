// An answer to an HTTP request, made without a connection at hand.
#ifndef WEND_SERVE_REPLY_H
#define WEND_SERVE_REPLY_H

#include "json_values.h"
#include "string_builder.h"

#include <wend/diagnostics.h>

typedef enum HttpStatus {
    HTTP_OK = 200,
    HTTP_NO_CONTENT = 204,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY = 429,
    HTTP_FAILED = 500,
    HTTP_NOT_BUILT = 501,
    HTTP_BUSY = 503,
} HttpStatus;

// A status of 0 is no answer yet: a step that may refuse returns NO_REPLY to let the work go on.
typedef struct Reply {
    HttpStatus status;
    const char *type;
    const void *bytes;
    size_t length;
    void (*release)(void *bytes); // or null if they are static
    bool has_seed;
    uint64_t seed;  // one that a render drew
    char *warnings; // a render's, as JSON in ASCII; or null. The reply owns it.
} Reply;

#define NO_REPLY ((Reply){0})

Reply wend_reply_no_memory(void);

// Takes over `json`. This and the next two may give wend_reply_no_memory() instead.
Reply wend_reply_json(HttpStatus status, json_t *json);

// {"error": MESSAGE}
PRINTF_LIKE(2) Reply wend_reply_error(HttpStatus status, const char *format, ...);

// The same, for a call of the library that failed, with `line` and `column` if it has a place.
Reply wend_reply_refusal(WendStatus status, const WendDiagnostics *diagnostics);

void wend_reply_free(Reply *reply);

#endif
