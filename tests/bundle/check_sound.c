// Whether a bundle's library has the synth, the built-in font, each format of recording, the
// resampler and the stretcher. It writes its files in the current folder.
#include <wend/export.h>
#include <wend/wend.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FILE_RATE = 44100,
    RATE = 48000,
    FRAMES = RATE,
    A4_HZ = 440,
};

static const char tone[] = "scale: A minor\ntracks: {a: {instrument: flute, steps: 0 _ _ _}}\n";

// The share of the left channel's power that lies within 3% of a frequency.
static double share_near(const float *samples, int hertz)
{
    double power = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        power += samples[2 * i] * samples[2 * i];
    }
    double near = 0;
    for (int bin = hertz * 97 / 100; bin <= hertz * 103 / 100; bin++) {
        double real = 0;
        double imaginary = 0;
        for (size_t i = 0; i < FRAMES; i++) {
            const double angle = 2 * acos(-1) * bin * (double)i / RATE;
            real += samples[2 * i] * cos(angle);
            imaginary += samples[2 * i] * sin(angle);
        }
        near += 2 * (real * real + imaginary * imaginary) / FRAMES;
    }
    return power > 1e-5 * FRAMES ? near / power : 0;
}

// Writes a song to `path`, or without one checks that it sounds an A.
static bool play(const char *text, const char *path, WendFont *font, WendDiagnostics *errors)
{
    static float samples[2 * FRAMES];
    const WendEngineOptions length = {.size = sizeof length, .bars = 1};
    const WendExportOptions export = {
        .size = sizeof export, .font = font, .sample_rate = FILE_RATE};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    bool good = !wend_song_load_text(text, strlen(text), NULL, NULL, &song, errors) &&
                !wend_engine_new(song, &length, &engine, errors) &&
                !(path ? wend_export(engine, path, &export, errors)
                       : wend_engine_use_synth(engine, font, RATE, errors));
    if (good && !path) {
        wend_engine_render(engine, samples, FRAMES, 0);
        good = share_near(samples, A4_HZ) > 0.5;
    }
    wend_engine_free(engine);
    wend_song_release(song);
    return good;
}

int main(void)
{
    static const char *const paths[] = {"flûte.wav", "flûte.ogg", "flûte.flac"};
    WendDiagnostics *errors = wend_diagnostics_new();
    WendFont *font = NULL;
    const char *failed =
        !wend_font_load_file("builtin", &font, errors) && play(tone, NULL, font, errors)
            ? NULL
            : "the synth";
    for (size_t i = 0; i < sizeof paths / sizeof *paths && !failed; i++) {
        char text[128];
        snprintf(text, sizeof text, "tempo: 100\ntracks: {a: {audio: %s, bpm: 120}}\n", paths[i]);
        failed =
            play(tone, paths[i], font, errors) && play(text, NULL, font, errors) ? NULL : paths[i];
    }
    if (failed) {
        fprintf(stderr, "%s does not sound an A\n", failed);
        for (size_t i = 0; wend_diagnostics_get(errors, i); i++) {
            fprintf(stderr, "%s\n", wend_diagnostics_get(errors, i)->text);
        }
    }
    wend_font_release(font);
    wend_diagnostics_free(errors);
    return failed != NULL;
}
