// The wait for a four-minute stereo Ogg at 44.1 kHz: streamed, decoded, and decoded by sox if that
// is installed. It writes the file into the working directory.
#include <wend/wend.h>

#include <sndfile.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FILE_NAME "bench-recording.ogg"

enum {
    FILE_RATE = 44100,
    RATE = 48000,
    SECONDS = 240,
    BLOCK = 96,
    SEEKS = 10,
};

static void require(bool done, const char *what)
{
    if (!done) {
        fprintf(stderr, "cannot %s\n", what);
        exit(1);
    }
}

static double cpu_seconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static void write_file(void)
{
    SF_INFO info = {
        .samplerate = FILE_RATE, .channels = 2, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    SNDFILE *file = sf_open(FILE_NAME, SFM_WRITE, &info);
    require(file, "write the file");
    float chunk[FILE_RATE / 100][2];
    for (long first = 0; first < (long)SECONDS * FILE_RATE; first += FILE_RATE / 100) {
        for (int i = 0; i < FILE_RATE / 100; i++) {
            const double time = (double)(first + i) / FILE_RATE;
            chunk[i][0] = chunk[i][1] = (float)(0.3 * sin(2 * M_PI * (200 + time) * time));
        }
        sf_writef_float(file, chunk[0], FILE_RATE / 100);
    }
    require(sf_close(file) == 0, "write the file");
}

static WendSong *load(const char *text)
{
    WendSong *song = NULL;
    require(!wend_song_load_text(text, strlen(text), NULL, NULL, &song, NULL), "load a song");
    return song;
}

// Plays in real time, and gives the mean silence after a seek.
static double seek_gap(WendEngine *engine)
{
    const double start = wend_now();
    long frames = 0;
    long silent = 0;
    for (int seek = 0; seek < SEEKS; seek++) {
        char command[32];
        snprintf(command, sizeof command, "seek %d", 41 * seek + 9);
        require(!wend_engine_send(engine, command, NULL), "seek");
        for (int block = 0; block < RATE / 2 / BLOCK; block++) {
            float samples[BLOCK][2];
            wend_engine_render(engine, samples[0], BLOCK, 0);
            for (int i = 0; i < BLOCK; i++) {
                silent += samples[i][0] == 0;
            }
            frames += BLOCK;
            const double wait = fmax(start + (double)frames / RATE - wend_now(), 0);
            nanosleep(&(struct timespec){.tv_nsec = lround(wait * 1e9)}, NULL);
        }
    }
    return (double)silent / RATE / SEEKS;
}

static void measure_sox(void)
{
    const pid_t child = fork();
    if (child == 0) {
        execlp("sox", "sox", FILE_NAME, "-n", "rate", "-h", "48000", (char *)NULL);
        _exit(1);
    }
    int status = 1;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0) {
        printf("sox, the same work    %7.3f s\n", cpu_seconds(RUSAGE_CHILDREN));
    }
}

int main(void)
{
    write_file();
    WendFont *font = NULL;
    WendEngine *engine = NULL;
    require(!wend_font_load_file("builtin", &font, NULL), "load the font");

    const double megabytes = peak_megabytes();
    double began = cpu_seconds(RUSAGE_SELF);
    WendSong *song = load("tracks: {bed: {audio: " FILE_NAME ", stream: true}}");
    require(!wend_engine_new(song, NULL, &engine, NULL) &&
                !wend_engine_use_synth(engine, font, RATE, NULL),
            "make an engine");
    const double ready = cpu_seconds(RUSAGE_SELF) - began;
    const double gap = seek_gap(engine);
    printf("streamed              %7.3f s %6.1f MB; %.0f ms of silence after a seek\n", ready,
           peak_megabytes() - megabytes, 1000 * gap);
    wend_song_release(song);

    began = cpu_seconds(RUSAGE_SELF);
    song = load("tracks: {bed: {audio: " FILE_NAME "}, lead: {steps: 0 2 4}}");
    require(!wend_song_decode(song, RATE, NULL, NULL, NULL), "decode");
    const double decoded = cpu_seconds(RUSAGE_SELF);
    printf("decoded               %7.3f s %6.1f MB\n", decoded - began,
           peak_megabytes() - megabytes);
    require(!wend_engine_load(engine, song, "now", NULL), "switch");
    printf("then switching to it  %7.3f s\n", cpu_seconds(RUSAGE_SELF) - decoded);
    wend_song_release(song);
    wend_engine_free(engine);
    wend_font_release(font);
    measure_sox();
    return remove(FILE_NAME);
}
