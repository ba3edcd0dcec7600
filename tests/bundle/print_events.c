// Prints a song's events, for same_events. Usage: print_events SONG SCRIPT SEED BARS
#include <wend/wend.h>

#include <stdio.h>
#include <stdlib.h>

static void print_until_end(WendEngine *engine)
{
    for (bool ended = false; !ended;) {
        wend_engine_advance(engine, 1.0 / 60, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            char line[4096];
            wend_event_to_json(event, line, sizeof line);
            puts(line);
            ended |= event->type == WEND_EVENT_END;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        return EXIT_FAILURE;
    }
    const WendSongOptions seeded = {.size = sizeof seeded, .seed = argv[3]};
    const WendEngineOptions length = {.size = sizeof length,
                                      .bars = (uint32_t)strtoul(argv[4], NULL, 10)};
    WendDiagnostics *errors = wend_diagnostics_new();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    const bool failed = wend_song_load_file(argv[1], &seeded, &song, errors) ||
                        wend_engine_new(song, &length, &engine, errors) ||
                        wend_engine_schedule_file(engine, argv[2], errors);
    if (!failed) {
        print_until_end(engine);
    }
    for (size_t i = 0; failed && wend_diagnostics_get(errors, i); i++) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(errors, i)->text);
    }
    wend_engine_free(engine);
    wend_song_release(song);
    wend_diagnostics_free(errors);
    return failed;
}
