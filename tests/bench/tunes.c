// Times the blocks of a band that plays new tunes, early in a song and after ten hours. The longest
// are those in which a tune is composed. It counts processor time, with no synth.
#include <wend/wend.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    TUNES = 21,
};

#define BLOCK_SECONDS (128.0 / 48000)

static double processor_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The longest block up to a time in the song, as a share of its length. It is 0 if no note played.
static double longest_block(WendEngine *engine, double until_beat)
{
    WendPosition position = {.size = sizeof position};
    double longest = 0;
    long notes = 0;
    do {
        const double began = processor_seconds();
        wend_engine_advance(engine, BLOCK_SECONDS, 0);
        const double share = (processor_seconds() - began) / BLOCK_SECONDS;
        longest = share > longest ? share : longest;
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            notes += event->type == WEND_EVENT_NOTE;
        }
        wend_engine_position(engine, &position);
    } while (position.song_beat < until_beat);
    return notes ? longest : 0;
}

// From half a beat before each tune starts, to half a beat after.
static bool time_tunes(WendEngine *engine, double tune_beats, long first)
{
    double shares[TUNES];
    for (int i = 0; i < TUNES; i++) {
        const double start = (double)(first + i) * tune_beats;
        char seek[64];
        snprintf(seek, sizeof seek, "seek %.1f", start - 1);
        if (wend_engine_send(engine, seek, NULL)) {
            return false;
        }
        longest_block(engine, start - 0.5);
        shares[i] = 100 * longest_block(engine, start + 0.5);
    }
    qsort(shares, TUNES, sizeof *shares, compare);
    printf("   median %4.1f%%, worst %4.1f%%", shares[TUNES / 2], shares[TUNES - 1]);
    return shares[0] > 0;
}

int main(void)
{
    bool ok = true;
    printf("The block of 128 frames in which a tune starts\n%-10s%-32s%s\n", "",
           "   in the first minutes", "after ten hours");
    for (size_t i = 0; ok && wend_style_name(i); i++) {
        WendSong *song = NULL;
        WendEngine *engine = NULL;
        ok = !wend_song_load_tune(wend_style_name(i), NULL, &song, NULL) &&
             !wend_engine_new(song, NULL, &engine, NULL);
        if (ok) {
            const WendSongInfo *info = wend_song_info(song);
            const double beats = 16 * 4.0 * info->meter_count / info->meter_unit;
            printf("  %-8s", wend_style_name(i));
            ok = time_tunes(engine, beats, 1) &&
                 time_tunes(engine, beats, (long)(600 * info->tempo / beats));
            putchar('\n');
        }
        wend_engine_free(engine);
        wend_song_release(song);
    }
    return !ok;
}
