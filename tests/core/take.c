#include "take.h"

#include "base/decimal.h"
#include "platform/file.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require_success(WendStatus status, WendDiagnostics *diagnostics)
{
    const WendDiagnostic *entry = wend_diagnostics_get(diagnostics, 0);
    ck_assert_msg(status == WEND_OK, "%s", entry ? entry->text : wend_status_text(status));
    wend_diagnostics_free(diagnostics);
}

WendSong *song_of(const char *text)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendSong *song = NULL;
    require_success(wend_song_load_text(text, strlen(text), NULL, NULL, &song, diagnostics),
                    diagnostics);
    return song;
}

WendEngine *engine_of(const char *song, const WendEngineOptions *options)
{
    WendSong *loaded = song_of(song);
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_engine_new(loaded, options, &engine, NULL), WEND_OK);
    wend_song_release(loaded);
    return engine;
}

void schedule(WendEngine *engine, const char *script)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    require_success(wend_engine_schedule(engine, script, strlen(script), NULL, diagnostics),
                    diagnostics);
}

static const char *keep(Take *take, const char *text)
{
    return text ? wend_arena_string(&take->strings, text, strlen(text)) : NULL;
}

void take_poll(Take *take, WendEngine *engine)
{
    for (const WendEvent *event; (event = wend_engine_poll(engine));) {
        if ((take->count & (take->count - 1)) == 0) { // room doubles at each power of two
            WendEvent *events = realloc(take->events, (2 * take->count + 1) * sizeof *events);
            ck_assert_ptr_nonnull(events);
            take->events = events;
        }
        WendEvent *copy = &take->events[take->count++];
        *copy = *event;
        copy->text = keep(take, event->text);
        copy->track_name = keep(take, event->track_name);
        if (event->type == WEND_EVENT_NOTE) {
            copy->note.clip = keep(take, event->note.clip);
        } else if (event->type == WEND_EVENT_CLIP || event->type == WEND_EVENT_SECTION ||
                   event->type == WEND_EVENT_CUE) {
            copy->choice.when = keep(take, event->choice.when);
        } else if (event->type == WEND_EVENT_PARAM) {
            char json[1024];
            wend_event_to_json(event, json, sizeof json);
            copy->text = keep(take, json); // writing that needs the song, which will be gone
        }
    }
}

Take take_all(WendEngine *engine, double seconds)
{
    Take take = {0};
    WendPosition position = {.size = sizeof position};
    while (!position.finished) {
        wend_engine_advance(engine, seconds, 0);
        take_poll(&take, engine);
        wend_engine_position(engine, &position);
    }
    ck_assert_uint_eq(position.dropped_events, 0);
    wend_engine_free(engine);
    return take;
}

Take perform(const char *song, const char *script, double beats)
{
    char stop[64];
    snprintf(stop, sizeof stop, "%s stop", wend_decimal(beats, 6).text);
    WendEngine *engine = engine_of(song, NULL);
    schedule(engine, script);
    schedule(engine, stop);
    return take_all(engine, 1);
}

void take_json(const WendEvent *event, char *json, size_t size)
{
    if (event->type == WEND_EVENT_PARAM) {
        snprintf(json, size, "%s", event->text);
    } else {
        wend_event_to_json(event, json, size);
    }
}

static void put_field(FILE *out, const char *json, const char *name, int length)
{
    char key[64];
    snprintf(key, sizeof key, "\"%.*s\":", length, name);
    const char *value = strstr(json, key);
    if (!value) {
        fprintf(out, "(no %.*s)", length, name);
        return;
    }
    value += strlen(key);
    double number = 0;
    if (wend_decimal_read(value, strlen(value), &number)) {
        fputs(wend_decimal(number, 3).text, out);
    } else if (*value == '"') {
        fwrite(value + 1, 1, strcspn(value + 1, "\""), out);
    } else {
        fwrite(value, 1, strcspn(value, ",}"), out);
    }
}

static bool is_word(const char *word, size_t length, const char *text, const char *ends)
{
    return text && strcspn(text, ends) == length && memcmp(word, text, length) == 0;
}

static void put_event(FILE *out, const WendEvent *event, const char *json, const char *view)
{
    const size_t type_length = strcspn(view, "/ ");
    const char *track = view + type_length + 1;
    if (!is_word(view, type_length, json + strlen("{\"type\":\""), "\"") ||
        (track[-1] == '/' && !is_word(track, strcspn(track, " "), event->track_name, ""))) {
        return;
    }
    for (const char *at = strchr(view, ' '); *at && *at != '|'; at++) {
        if (*at == '{') {
            const size_t length = strcspn(at + 1, "}");
            put_field(out, json, at + 1, (int)length);
            at += length + 1;
        } else {
            fputc(*at, out);
        }
    }
}

const char *take_show(Take *take, const char *view)
{
    MemoryFile memory;
    FILE *out = wend_memory_file_open(&memory);
    for (const WendEvent *event = take->events; event < take->events + take->count; event++) {
        char json[1024];
        take_json(event, json, sizeof json);
        for (const char *each = view; *each; each += *each == '|') {
            put_event(out, event, json, each);
            each += strcspn(each, "|");
        }
    }
    char *text = wend_memory_file_close(&memory);
    const char *kept = keep(take, text + (memory.length > 0));
    free(text);
    return kept;
}

const char *take_recording(Take *take)
{
    MemoryFile memory;
    FILE *out = wend_memory_file_open(&memory);
    for (size_t i = 0; i < take->count; i++) {
        char line[1024];
        if (wend_event_to_script(&take->events[i], line, sizeof line)) {
            fprintf(out, "%s\n", line);
        }
    }
    char *text = wend_memory_file_close(&memory);
    const char *kept = keep(take, text);
    free(text);
    return kept;
}

size_t check_well_formed(const Take *take)
{
    uint32_t decks[2][WEND_MAX_TRACKS][128] = {{{0}}};
    size_t ons = 0;
    size_t offs = 0;
    bool ended = false;
    int64_t key_tick = -1; // only a key's note has no planned length
    for (size_t i = 0; i < take->count; i++) {
        const WendEvent *event = &take->events[i];
        if (event->type == WEND_EVENT_COMMAND && strncmp(event->text, "key ", 4) == 0) {
            key_tick = event->tick;
        }
        const WendEvent *before = event - (i > 0);
        uint32_t(*sounding)[128] = decks[event->deck % 2];
        bool right = event->tick >= before->tick && event->seconds >= before->seconds &&
                     (!ended || event->type == WEND_EVENT_WARNING ||
                      event->type == WEND_EVENT_COMMAND || event->type == WEND_EVENT_TRIM);
        ended |= event->type == WEND_EVENT_END;
        if (event->type == WEND_EVENT_NOTE) {
            const WendNote *note = &event->note;
            right &= note->id && !sounding[event->track][note->key] &&
                     (note->beats > 0 || event->tick == key_tick) && note->velocity >= 1 &&
                     note->velocity <= 127 && note->gain >= 0 && note->gain <= 1 &&
                     note->mean_gain >= 0 && note->mean_gain <= 1 + 1e-9;
            sounding[event->track][note->key] = note->id;
            ons++;
        } else if (event->type == WEND_EVENT_NOTE_OFF) {
            right &= sounding[event->track][event->note.key] == event->note.id;
            sounding[event->track][event->note.key] = 0;
            offs++;
        }
        if (!right) { // an assertion that passes costs a system call
            char json[1024];
            take_json(event, json, sizeof json);
            ck_abort_msg("event %zu: %s", i, json);
        }
    }
    ck_assert(ended && ons == offs);
    return ons;
}

void take_free(Take *take)
{
    free(take->events);
    wend_arena_free(&take->strings);
    *take = (Take){0};
}
