// The time and memory of a score made of audio loops: 11 tracks, with stereo loops of 8 bars.
// It writes them into the working directory. tests/bench/loops runs it.
#include <wend/wend.h>

#include <sndfile.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum {
    TRACKS = 11,
    RATE = 48000,
    BARS = 8,
    BLOCK = 256,
    SECONDS = 300, // that are mixed
};

typedef struct Case {
    int clips;
    int file_rate;
    int bpm; // of the files; the song's is 120
    const char *commands;
} Case;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

// A tone of its own, struck on each eighth.
static bool write_loop(const Case *test, int index)
{
    char path[32];
    snprintf(path, sizeof path, "%d.wav", index);
    SF_INFO info = {
        .samplerate = test->file_rate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    const long frames = lround(30.0 * test->file_rate / test->bpm);
    float *eighth = calloc((size_t)frames, 2 * sizeof *eighth);
    SNDFILE *file = eighth ? sf_open(path, SFM_WRITE, &info) : NULL;
    bool whole = file != NULL;
    for (long i = 0; whole && i < frames; i++) {
        const double time = (double)i / test->file_rate;
        eighth[2 * i] = (float)(0.1 * exp(-20 * time) * sin(2 * M_PI * (110 + 7 * index) * time));
        eighth[2 * i + 1] = eighth[2 * i] / 2;
    }
    for (int i = 0; whole && i < 8 * BARS; i++) {
        whole = sf_writef_float(file, eighth, frames) == frames;
    }
    free(eighth);
    return file && sf_close(file) == 0 && whole;
}

static bool write_song(const Case *test)
{
    FILE *song = fopen("song.yaml", "w");
    bool whole = song && fputs("params: {on: true}\ntracks:\n", song) >= 0;
    for (int track = 0; whole && track < TRACKS; track++) {
        fprintf(song, "  t%d:\n    when: on\n    bars: %d\n    bpm: %d\n    clips:\n", track, BARS,
                test->bpm);
        for (int clip = track; whole && clip < test->clips; clip += TRACKS) {
            fprintf(song, "      c%d: {audio: %d.wav}\n", clip, clip);
            whole = write_loop(test, clip);
        }
    }
    return song && fclose(song) == 0 && whole;
}

static WendEngine *load(const Case *test)
{
    WendDiagnostics *errors = wend_diagnostics_new();
    WendSong *song = NULL;
    WendFont *font = NULL;
    WendEngine *engine = NULL;
    if (wend_song_load_file("song.yaml", NULL, &song, errors) ||
        wend_font_load_file("builtin", &font, errors) ||
        wend_engine_new(song, NULL, &engine, errors) ||
        wend_engine_use_synth(engine, font, RATE, errors) ||
        wend_engine_send(engine, test->commands, errors)) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(errors, 0)->text);
        wend_engine_free(engine);
        engine = NULL;
    }
    wend_font_release(font);
    wend_song_release(song);
    wend_diagnostics_free(errors);
    return engine;
}

// Returns the level, which shows that the work was done.
static double mix(WendEngine *engine)
{
    double energy = 0;
    const int blocks = SECONDS * RATE / BLOCK;
    for (int i = 0; i < blocks; i++) {
        float samples[2 * BLOCK];
        wend_engine_render(engine, samples, BLOCK, 0);
        energy += samples[0] * samples[0];
        while (wend_engine_poll(engine)) {
        }
    }
    return sqrt(energy / blocks);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: loops CLIPS FILE_RATE BPM COMMANDS\n", stderr);
        return 2;
    }
    const Case test = {(int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10),
                       (int)strtol(argv[3], NULL, 10), argv[4]};
    if (!write_song(&test)) {
        perror("cannot write the song");
        return 1;
    }
    const double began = cpu_seconds();
    WendEngine *engine = load(&test);
    if (!engine) {
        return 1;
    }
    const double loaded = cpu_seconds();
    const double level = mix(engine);
    const double mixed = cpu_seconds();
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const double decoded = test.clips * BARS * 2.0 * RATE * 2 * sizeof(float) / (1 << 20);
    printf("%6.2f s %7.0f MB %7.0f MB %8.0f x %7.3f\n", loaded - began,
           (double)usage.ru_maxrss / 1024, 1.2 * decoded + 30, SECONDS / (mixed - loaded), level);
    wend_engine_free(engine);
    return 0;
}
