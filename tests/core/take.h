// Performing a song through the public API, and reading what it played.
#ifndef TESTS_CORE_TAKE_H
#define TESTS_CORE_TAKE_H

#include "base/arena.h"

#include <wend/engine.h>

// Events, with copies of their strings. All zeros is an empty take.
typedef struct Take {
    WendEvent *events;
    size_t count;
    Arena strings;
} Take;

// These three fail the test if the song or script is refused. `options` may be null.
WendSong *song_of(const char *text);
WendEngine *engine_of(const char *song, const WendEngineOptions *options);
void schedule(WendEngine *engine, const char *script);

// Adds the events that are waiting.
void take_poll(Take *take, WendEngine *engine);

// Advances in blocks of `seconds` up to the end, and frees the engine.
Take take_all(WendEngine *engine, double seconds);

// A performance that is stopped at `beats`, before the notes there, unless it has ended by then.
Take perform(const char *song, const char *script, double beats);

// Writes one of a take's events as JSON.
void take_json(const WendEvent *event, char *json, size_t size);

// The events as words. A view is a type and a template that names fields of the event's JSON:
// "note {beat}:{name}" gives "0:C4 1:D4". "note/bass ..." keeps to one track, and "|" joins views.
// Numbers are rounded to three decimals. The result lasts as long as the take.
const char *take_show(Take *take, const char *view);

#define NOTES "note {beat}:{name}"
#define NAMES "note {name}"
#define LENGTHS "note {beat}:{name}+{beats}"
#define ONS_AND_OFFS "note {beat}:{key}|note_off {beat}:-{key}"

// The script that replays it, which lasts as long as the take.
const char *take_recording(Take *take);

// Checks that time never runs back, that a track has one note on a key at a time, that each note
// has its own off, and that only what commands give follows the end. Returns the number of notes.
size_t check_well_formed(const Take *take);

void take_free(Take *take);

#endif
