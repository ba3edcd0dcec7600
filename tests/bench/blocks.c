// Times each block of five minutes of a song, as a game would run it.
//   blocks SONG COMMANDS [FONT]
// Without a font it runs the sequencer alone, 60 times a second.
#include <wend/wend.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    RATE = 48000,
    BLOCK = 128,
    GAME_FRAME = RATE / 60,
    SECONDS = 300,
    MAX_BLOCKS = SECONDS * RATE / BLOCK,
};

static WendEngine *load(const char *path, const char *commands, const char *font_path)
{
    WendDiagnostics *errors = wend_diagnostics_new();
    WendSong *song = NULL;
    WendFont *font = NULL;
    WendEngine *engine = NULL;
    if (wend_song_load_file(path, NULL, &song, errors) ||
        wend_engine_new(song, NULL, &engine, errors) ||
        wend_engine_send(engine, commands, errors) ||
        (font_path && (wend_font_load_file(font_path, &font, errors) ||
                       wend_engine_use_synth(engine, font, RATE, errors)))) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(errors, 0)->text);
        wend_engine_free(engine);
        engine = NULL;
    }
    wend_font_release(font);
    wend_song_release(song);
    wend_diagnostics_free(errors);
    return engine;
}

static long count_notes(WendEngine *engine)
{
    long notes = 0;
    for (const WendEvent *event; (event = wend_engine_poll(engine));) {
        notes += event->type == WEND_EVENT_NOTE;
    }
    return notes;
}

static void time_sequencer(WendEngine *engine)
{
    long notes = 0;
    const double began = wend_now();
    for (int i = 0; i < SECONDS * RATE / GAME_FRAME; i++) {
        wend_engine_advance(engine, (double)GAME_FRAME / RATE, 0);
        notes += count_notes(engine);
    }
    printf("%6ld notes, %.0f times real time\n", notes, SECONDS / (wend_now() - began));
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_blocks(WendEngine *engine)
{
    static double percents[MAX_BLOCKS];
    long notes = 0;
    for (int i = 0; i < MAX_BLOCKS; i++) {
        float samples[2 * BLOCK];
        const double began = wend_now();
        wend_engine_render(engine, samples, BLOCK, 0);
        percents[i] = 100 * (wend_now() - began) * RATE / BLOCK;
        notes += count_notes(engine);
    }
    qsort(percents, MAX_BLOCKS, sizeof *percents, compare);
    printf("%6ld notes, median %.1f%%, 99.9th percentile %.1f%%, worst %.1f%%\n", notes,
           percents[MAX_BLOCKS / 2], percents[MAX_BLOCKS - MAX_BLOCKS / 1000],
           percents[MAX_BLOCKS - 1]);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4) {
        fputs("usage: blocks SONG COMMANDS [FONT]\n", stderr);
        return 2;
    }
    WendEngine *engine = load(argv[1], argv[2], argv[3]);
    if (!engine) {
        return 1;
    }
    (argv[3] ? time_blocks : time_sequencer)(engine);
    wend_engine_free(engine);
    return 0;
}
