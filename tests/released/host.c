// Plays, saves and restores a song through the public API, so that it builds against any release.
//
//   host play SONG SCRIPT           prints every event as JSON
//   host save SONG SCRIPT SECONDS   prints the save at that time
//   host restore SONG SCRIPT SAVE   restores the save, and then plays as `play` does
#include <wend/wend.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_SECONDS 0.01
#define LONGEST_SECONDS 600

static WendDiagnostics *errors;

static void check(WendStatus status)
{
    for (size_t i = 0; status && wend_diagnostics_get(errors, i); i++) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(errors, i)->text);
    }
    if (status) {
        exit(EXIT_FAILURE);
    }
}

static void restore(WendEngine *engine, const char *path)
{
    static char save[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    const size_t length = fread(save, 1, sizeof save, file);
    fclose(file);
    check(wend_engine_restore(engine, save, length, errors));
}

static void play(WendEngine *engine, double seconds, bool print)
{
    static char json[4096];
    for (int block = 0; (block + 0.5) * BLOCK_SECONDS < seconds; block++) {
        wend_engine_advance(engine, BLOCK_SECONDS, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            if (print) {
                wend_event_to_json(event, json, sizeof json);
                puts(json);
            }
            if (event->type == WEND_EVENT_END) {
                return;
            }
        }
    }
}

int main(int count, char **arguments)
{
    if (count < 4 || count != (strcmp(arguments[1], "play") == 0 ? 4 : 5)) {
        fputs("usage: host play|save|restore SONG SCRIPT [SECONDS|SAVE]\n", stderr);
        return EXIT_FAILURE;
    }
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    errors = wend_diagnostics_new();
    check(wend_song_load_file(arguments[2], NULL, &song, errors));
    check(wend_engine_new(song, NULL, &engine, errors));
    if (strcmp(arguments[1], "restore") == 0) {
        restore(engine, arguments[4]);
    }
    check(wend_engine_schedule_file(engine, arguments[3], errors));
    if (strcmp(arguments[1], "save") == 0) {
        char *save = NULL;
        play(engine, strtod(arguments[4], NULL), false);
        check(wend_engine_save(engine, &save, errors));
        fputs(save, stdout);
        wend_free(save);
    } else {
        play(engine, LONGEST_SECONDS, true);
    }
    wend_engine_free(engine);
    wend_song_release(song);
    wend_diagnostics_free(errors);
    return EXIT_SUCCESS;
}
