// Playing what has loaded, and the promises that every performance keeps.
#include "trial.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BARS = 6,
    LONGEST_SECONDS = 14,
    MOST_EVENTS = 3000,
};

typedef struct Listener {
    uint32_t notes[2][WEND_MAX_TRACKS][128];
    uint32_t passes[2][WEND_MAX_TRACKS][WEND_MAX_PASSES];
    int64_t sounding;
    int64_t tick;
    double seconds;
    size_t count;
    uint64_t hash;
    bool ended;
} Listener;

void trial_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

char *trial_string(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    return memcpy(text, data, size);
}

bool trial_accepted(WendStatus status, WendDiagnostics *diagnostics)
{
    const WendDiagnostic *last = NULL;
    for (size_t i = 0; wend_diagnostics_get(diagnostics, i); i++) {
        last = wend_diagnostics_get(diagnostics, i);
    }
    REQUIRE(status == WEND_OK || (status != WEND_ERROR_MEMORY && last && last->status == status));
    wend_diagnostics_clear(diagnostics);
    return status == WEND_OK;
}

static bool is_share(double value)
{
    return value >= 0 && value <= 1 + 1e-9;
}

static void hear_note(Listener *listener, const WendEvent *event)
{
    const WendNote *note = &event->note;
    REQUIRE(event->track >= 0 && note->id && note->key >= 0 && note->key <= 127);
    uint32_t *held = &listener->notes[event->deck % 2][event->track][note->key];
    if (event->type == WEND_EVENT_NOTE_OFF) {
        REQUIRE(*held == note->id);
        *held = 0;
        listener->sounding--;
        return;
    }
    REQUIRE(*held == 0);
    REQUIRE(note->velocity >= 1 && note->velocity <= 127);
    REQUIRE(note->channel >= 1 && note->channel <= 16);
    REQUIRE(note->beats > 0 && note->hz > 0 && isfinite(note->hz));
    REQUIRE(is_share(note->gain) && is_share(note->mean_gain));
    *held = note->id;
    listener->sounding++;
    if (event->seconds < LONGEST_SECONDS - 1) {
        listener->hash = wend_hash(wend_hash(listener->hash, (uint64_t)event->tick), note->key);
    }
}

static void hear_pass(Listener *listener, const WendEvent *event)
{
    const bool starts = event->type == WEND_EVENT_AUDIO;
    REQUIRE(event->track >= 0 && event->audio.id);
    uint32_t *passes = listener->passes[event->deck % 2][event->track];
    size_t place = 0;
    while (place < WEND_MAX_PASSES && passes[place] != (starts ? 0 : event->audio.id)) {
        place++;
    }
    REQUIRE(place < WEND_MAX_PASSES);
    passes[place] = starts ? event->audio.id : 0;
    listener->sounding += starts ? 1 : -1;
}

static void hear(Listener *listener, const WendEvent *event)
{
    REQUIRE(!listener->ended);
    REQUIRE(event->tick >= listener->tick && event->seconds >= listener->seconds);
    REQUIRE(event->track >= -1 && event->track < (int32_t)event->song->track_count);
    listener->tick = event->tick;
    listener->seconds = event->seconds;
    listener->ended = event->type == WEND_EVENT_END;
    listener->count++;
    if (event->type == WEND_EVENT_NOTE || event->type == WEND_EVENT_NOTE_OFF) {
        hear_note(listener, event);
    } else if (event->type == WEND_EVENT_AUDIO || event->type == WEND_EVENT_AUDIO_OFF) {
        hear_pass(listener, event);
    } else if (event->type == WEND_EVENT_GAIN) {
        REQUIRE(is_share(event->gain.volume) && is_share(event->gain.fade));
        REQUIRE(event->gain.over >= 0);
    }
    // Writing an event out reads all its strings, but takes longer than making it.
    if (listener->count % 16 == 0 || (event->text && event->type != WEND_EVENT_NOTE)) {
        char line[256];
        wend_event_to_json(event, line, sizeof line);
        wend_event_to_script(event, line, sizeof line);
        wend_event_explain(event, line, sizeof line);
    }
}

static const char *send_line(WendEngine *engine, const char *lines)
{
    const size_t length = strcspn(lines, "\n");
    char *line = trial_string((const uint8_t *)lines, length);
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    if (strcmp(line, "save") == 0) {
        char *save = NULL;
        REQUIRE(wend_engine_save(engine, &save, NULL) == WEND_OK);
        REQUIRE(wend_engine_restore(engine, save, strlen(save), NULL) == WEND_OK);
        wend_free(save);
    } else if (*line) {
        trial_accepted(wend_engine_send(engine, line, diagnostics), diagnostics);
    }
    wend_diagnostics_free(diagnostics);
    free(line);
    return lines[length] ? lines + length + 1 : NULL;
}

uint64_t trial_play(WendEngine *engine, double block_seconds, const char *live)
{
    Listener *listener = calloc(1, sizeof *listener);
    REQUIRE(listener);
    WendPosition position = {.size = sizeof position};
    while (!listener->ended) {
        const bool enough = position.seconds > LONGEST_SECONDS || listener->count > MOST_EVENTS;
        if (enough) {
            REQUIRE(wend_engine_send(engine, "stop", NULL) == WEND_OK);
        } else if (live) {
            live = send_line(engine, live);
        }
        wend_engine_advance(engine, block_seconds, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            hear(listener, event);
        }
        wend_engine_position(engine, &position);
        REQUIRE(position.finished == listener->ended && (listener->ended || !enough));
    }
    REQUIRE(listener->sounding == 0);
    const bool whole = listener->count <= MOST_EVENTS && position.dropped_events == 0;
    const uint64_t hash = whole ? listener->hash | 1 : 0;
    free(listener);
    wend_engine_free(engine);
    return hash;
}

WendEngine *trial_engine(WendSong *song, const char *script, size_t length)
{
    const WendEngineOptions options = {
        .size = sizeof options, .bars = BARS, .event_capacity = 1024};
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendEngine *engine = NULL;
    REQUIRE(wend_engine_new(song, &options, &engine, NULL) == WEND_OK);
    trial_accepted(wend_engine_schedule(engine, script, length, NULL, diagnostics), diagnostics);
    wend_diagnostics_free(diagnostics);
    return engine;
}

static bool take_phrase(void *user, const WendPhrase *phrase)
{
    REQUIRE(*phrase->steps && *phrase->rate);
    return ++*(int *)user < 4;
}

static void export(WendSong *song, const char *script, size_t length, const char *format)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendEngine *engine = trial_engine(song, script, length);
    REQUIRE(wend_engine_schedule(engine, "14s stop", strlen("14s stop"), NULL, NULL) == WEND_OK);
    void *bytes = NULL;
    size_t size = 0;
    trial_accepted(wend_export_memory(engine, format, NULL, &bytes, &size, diagnostics),
                   diagnostics);
    wend_free(bytes);
    wend_engine_free(engine);
    wend_diagnostics_free(diagnostics);
}

void trial_perform(WendSong *song, const char *script, size_t length)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    int phrases = 0;
    REQUIRE(wend_song_check(song, diagnostics) == WEND_OK);
    REQUIRE(wend_song_phrases(song, 1, take_phrase, &phrases, diagnostics) == WEND_OK);
    wend_diagnostics_free(diagnostics);

    // The notes choose one further trial, which keeps each run short.
    const uint64_t hash = trial_play(trial_engine(song, script, length), 0.5, NULL);
    if (hash % 16 == 1) {
        export(song, script, length, "svg");
    } else if (hash % 16 == 3 || hash % 16 == 5) {
        export(song, script, length, "mid");
    } else if (hash % 16 == 7) {
        trial_play(trial_engine(song, script, length), 0.61, "\n\nsave\n\n\nsave\n\n\n\nsave");
    } else if (hash % 16 > 9) {
        const uint64_t again = trial_play(trial_engine(song, script, length), 0.173, NULL);
        REQUIRE(again == hash || again == 0);
    }
}
