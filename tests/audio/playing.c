#include "playing.h"

#include "sine_font.h"

#include "base/macros.h"

#include <check.h>
#include <sndfile.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RATE = 48000,
};

double wave_tone(double seconds)
{
    return LEVEL * cos(2 * M_PI * 440 * seconds);
}

double wave_steady(double seconds)
{
    (void)seconds;
    return LEVEL;
}

double wave_noise(double seconds)
{
    uint64_t bits = (uint64_t)llround(seconds * RATE + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U;
    return LEVEL * ((double)(bits >> 40) / (1 << 23) - 1);
}

static int format_of(const char *path)
{
    return strstr(path, ".opus")   ? SF_FORMAT_OGG | SF_FORMAT_OPUS
           : strstr(path, ".flac") ? SF_FORMAT_FLAC | SF_FORMAT_PCM_16
           : strstr(path, ".ogg")  ? SF_FORMAT_OGG | SF_FORMAT_VORBIS
           : strstr(path, ".mp3")  ? SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III
                                   : SF_FORMAT_WAV | SF_FORMAT_FLOAT;
}

void wave_write(const char *path, Waveform wave, double seconds, int rate, int channels)
{
    SF_INFO info = {.samplerate = rate, .channels = channels, .format = format_of(path)};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    ck_assert_msg(file, "%s: %s", path, sf_strerror(NULL));
    const long frames = lround(seconds * rate);
    float *samples = calloc((size_t)(frames * channels) + 1, sizeof *samples);
    for (long i = 0; i < frames * channels; i++) {
        const long frame = i / channels;
        samples[i] = (float)(wave((double)frame / rate) / (double)(1 + i % channels));
    }
    ck_assert_int_eq(sf_writef_float(file, samples, frames), frames);
    free(samples);
    sf_close(file);
}

WendEngine *engine_with_synth(const char *text, const char *script)
{
    WendDiagnostics *errors = wend_diagnostics_new();
    WendFont *font = sine_font_plain();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    if (wend_song_load_text(text, strlen(text), NULL, NULL, &song, errors) ||
        wend_engine_new(song, NULL, &engine, errors) ||
        wend_engine_schedule(engine, script, strlen(script), NULL, errors) ||
        wend_engine_use_synth(engine, font, RATE, errors)) {
        ck_abort_msg("%s", wend_diagnostics_get(errors, 0)->text);
    }
    wend_song_release(song);
    wend_font_release(font);
    wend_diagnostics_free(errors);
    return engine;
}

void engine_fill(WendEngine *engine, Sound sound, bool collecting)
{
    for (size_t done = 0, block = 1; done < sound.frames; block = block * 7 % 1499) {
        const size_t frames = MIN(block, sound.frames - done);
        wend_engine_render(engine, sound.samples + 2 * done, (uint32_t)frames, 0);
        done += frames;
        while (wend_engine_poll(engine)) {
        }
        if (collecting) {
            wend_engine_collect(engine);
        }
    }
}

Sound sound_new(double seconds)
{
    const size_t frames = (size_t)lround(seconds * RATE);
    return (Sound){calloc(frames, 2 * sizeof(float)), frames, RATE};
}

Sound song_play(const char *song, const char *script, double seconds)
{
    WendEngine *engine = engine_with_synth(song, script);
    const Sound sound = sound_new(seconds);
    engine_fill(engine, sound, true);
    wend_engine_free(engine);
    return sound;
}

double sound_largest_step(Sound sound, double from, double to)
{
    double largest = 0;
    const size_t end = MIN((size_t)(to * sound.rate), sound.frames);
    for (size_t i = (size_t)(from * sound.rate); i < end; i++) {
        const double step = sound.samples[2 * i] - (i > 0 ? sound.samples[2 * i - 2] : 0);
        largest = isnan(step) ? INFINITY : fmax(largest, fabs(step));
    }
    return largest;
}

double sound_first_above(Sound sound, double level, double from)
{
    size_t frame = (size_t)(from * sound.rate);
    while (frame < sound.frames && fabsf(sound.samples[2 * frame]) <= level) {
        frame++;
    }
    return (double)frame / sound.rate;
}
