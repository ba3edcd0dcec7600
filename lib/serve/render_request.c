#include "render_request.h"

#include "service_limits.h"

#include <wend/export.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define EXAMPLE "{\"steps\": \"3 2 3 0 1 2\", \"format\": \"mid\"}"

static const RenderFormat formats[] = {
    {"mid", "audio/midi", false},
    {"midi", "audio/midi", false},
    {"json", "application/x-ndjson", false},
    {"svg", "image/svg+xml", false},
    {"wav", "audio/wav", true},
    {"flac", "audio/flac", true},
    {"ogg", "audio/ogg", true},
    {"mp3", "audio/mpeg", true},
    {0},
};

enum {
    MAX_KEYS = 32
};

// Every value is read as the text that the flag of its name would take.
typedef struct RequestKey {
    const char *name;
    const char **text;
    uint32_t *number; // in place of `text`
    uint32_t low;
    uint32_t high;
} RequestKey;

// Makes a number, or a song that is written as JSON, into text. Null if it is neither, nor text,
// or if there is no memory.
static const char *as_text(json_t *object, void *member)
{
    json_t *value = json_object_iter_value(member);
    const bool is_song = strcmp(json_object_iter_key(member), "song") == 0;
    if (json_is_number(value) || (is_song && json_is_object(value))) {
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        const size_t length = text ? strlen(text) : 0;
        const bool whole = length > 2 && strcmp(text + length - 2, ".0") == 0;
        value = json_stringn(text, whole ? length - 2 : length);
        json_object_iter_set_new(object, member, value);
        free(text);
    }
    return json_string_value(value);
}

static Reply take(const RequestKey *key, const char *text)
{
    if (!text) {
        return wend_reply_error(HTTP_BAD_REQUEST, "`%s` must be %s", key->name,
                                key->text ? "text" : "a number");
    }
    if (key->text) {
        *key->text = text;
        return NO_REPLY;
    }
    char *end = NULL;
    const long long number = strtoll(text, &end, 10);
    if (*end || number < key->low || number > key->high) {
        return wend_reply_error(HTTP_BAD_REQUEST, "`%s` must be a whole number from %u to %u",
                                key->name, key->low, key->high);
    }
    *key->number = (uint32_t)number;
    return NO_REPLY;
}

static Reply read_member(const RequestKey *keys, json_t *object, void *member)
{
    const char *name = json_object_iter_key(member);
    for (const RequestKey *key = keys; key->name; key++) {
        if (strcmp(key->name, name) == 0) {
            const bool absent = json_is_null(json_object_iter_value(member));
            return absent ? NO_REPLY : take(key, as_text(object, member));
        }
    }
    const char *names[MAX_KEYS];
    size_t count = 0;
    for (; keys[count].name; count++) {
        names[count] = keys[count].name;
    }
    const char *nearest = wend_suggest_name(name, names, count);
    return nearest ? wend_reply_error(HTTP_BAD_REQUEST, "unknown key `%.60s`; did you mean `%s`?",
                                      name, nearest)
                   : wend_reply_error(HTTP_BAD_REQUEST,
                                      "unknown key `%.60s`; /openapi.json lists the keys", name);
}

static Reply read_members(RenderRequest *request, const char **format)
{
    WendSongOptions *song = &request->song_options;
    WendEngineOptions *engine = &request->engine_options;
    const RequestKey keys[MAX_KEYS] = {
        {"song", .text = &request->song},
        {"steps", .text = &request->steps},
        {"choose", .text = &request->choose},
        {"like", .text = &request->like},
        {"tune", .text = &request->tune},
        {"theme", .text = &song->theme},
        {"leap", .text = &song->leap},
        {"script", .text = &request->script},
        {"format", .text = format},
        {"scale", .text = &song->scale},
        {"tempo", .text = &song->tempo},
        {"seed", .text = &song->seed},
        {"octave", .text = &song->octave},
        {"direction", .text = &song->direction},
        {"rate", .text = &song->rate},
        {"gate", .text = &song->gate},
        {"swing", .text = &song->swing},
        {"instrument", .text = &song->instrument},
        {"channel", .text = &song->channel},
        {"bars", NULL, &engine->bars, 1, MAX_RENDER_BARS},
        {"repeat", NULL, &engine->repeats, 1, MAX_RENDER_EVENTS},
        {"sample_rate", NULL, &request->sample_rate, WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE},
        {0},
    };
    Reply refusal = NO_REPLY;
    for (void *member = json_object_iter(request->json); member && !refusal.status;
         member = json_object_iter_next(request->json, member)) {
        refusal = read_member(keys, request->json, member);
    }
    return refusal;
}

static Reply complete(RenderRequest *request, const char *format)
{
    if (!!request->song + !!request->steps + !!request->choose + !!request->like +
            !!request->tune !=
        1) {
        return wend_reply_error(
            HTTP_BAD_REQUEST,
            "give exactly one of `song`, `steps`, `tune`, `choose` and `like`, as in " EXAMPLE);
    }
    if (request->script && strlen(request->script) > MAX_SCRIPT_BYTES) {
        return wend_reply_error(HTTP_BAD_REQUEST, "the limit for a script is %d kB",
                                MAX_SCRIPT_BYTES >> 10);
    }
    if ((request->steps || request->tune) && !request->engine_options.bars &&
        !request->engine_options.repeats) {
        request->engine_options.repeats = 1;
    }
    for (request->format = formats; request->format->name; request->format++) {
        if (strcasecmp(format + (*format == '.'), request->format->name) == 0) {
            return NO_REPLY;
        }
    }
    return wend_reply_error(
        HTTP_BAD_REQUEST, "`format` is mid, json, svg, wav, flac, ogg or mp3, not `%.60s`", format);
}

Reply wend_render_request_read(RenderRequest *request, const StringBuilder *body)
{
    json_error_t error;
    *request = (RenderRequest){
        .json =
            json_loadb(body->bytes, body->length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error),
        .song_options = {.size = sizeof(WendSongOptions), .files = WEND_FILES_NONE},
        .engine_options = {.size = sizeof(WendEngineOptions),
                           .fallback_bars = WEND_EXPORT_FALLBACK_BARS},
    };
    if (!request->json) {
        return wend_reply_error(HTTP_BAD_REQUEST, "<body>:%d:%d: %s; send JSON such as " EXAMPLE,
                                error.line, error.column, error.text);
    }
    if (!json_is_object(request->json)) {
        return wend_reply_error(HTTP_BAD_REQUEST, "send a JSON object, such as " EXAMPLE);
    }
    const char *format = formats[0].name;
    const Reply refusal = read_members(request, &format);
    return refusal.status ? refusal : complete(request, format);
}

void wend_render_request_free(RenderRequest *request)
{
    json_decref(request->json);
}
