// Wend in a game that plays the notes itself: cc embed.c $(pkg-config --cflags --libs wend)
#include <wend/wend.h>

#include <stdio.h>
#include <string.h>

static const char text[] = "scale: D dorian\n"
                           "paths: {corridor: {from: hall, to: yard, steps: 3 2 3 0 1 2}}\n"
                           "tracks: {melody: {walk: true}}\n";

int main(void)
{
    WendDiagnostics *errors = wend_diagnostics_new();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    const bool failed = wend_song_load_text(text, strlen(text), NULL, NULL, &song, errors) ||
                        wend_engine_new(song, NULL, &engine, errors) ||
                        wend_engine_send(engine, "go yard hall", errors);

    for (bool playing = !failed; playing;) {
        wend_engine_advance(engine, 1.0 / 60, 0); // one frame of the game
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            if (event->type == WEND_EVENT_NOTE) {
                printf("%.2f s: %s\n", event->seconds, event->note.name);
            } else if (event->type == WEND_EVENT_ARRIVE) {
                printf("reached %s\n", event->text);
                playing = strcmp(event->text, "hall") != 0;
            }
        }
    }

    for (size_t i = 0; wend_diagnostics_get(errors, i); i++) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(errors, i)->text);
    }
    wend_engine_free(engine);
    wend_song_release(song);
    wend_diagnostics_free(errors);
    return failed;
}
