// Stands in for this layer in a build without audio. No font can be made, so no mixer either.
#include "audio/mixer.h"
#include "base/diagnostics.h"

#include <string.h>

static WendStatus refuse(WendDiagnostics *diagnostics)
{
    return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL,
                       "this build has no synth: use MIDI, or build with -Daudio=enabled");
}

WendStatus wend_font_load_file(const char *path, WendFont **font, WendDiagnostics *diagnostics)
{
    (void)path;
    return wend_font_load_memory(NULL, 0, font, diagnostics);
}

WendStatus wend_font_load_asset(WendAssets *assets, const char *path, WendFont **font,
                                WendDiagnostics *diagnostics)
{
    (void)assets;
    return wend_font_load_file(path, font, diagnostics);
}

WendStatus wend_font_load_memory(const void *bytes, size_t length, WendFont **font,
                                 WendDiagnostics *diagnostics)
{
    (void)bytes, (void)length;
    if (font) {
        *font = NULL;
    }
    return refuse(diagnostics);
}

const char *wend_font_name(const WendFont *font)
{
    (void)font;
    return "";
}

void wend_font_release(WendFont *font)
{
    (void)font;
}

void wend_silence_fluidsynth(void)
{
}

WendStatus wend_mixer_new(const WendSongInfo *song, const MixerConfig *config, Mixer **result,
                          WendDiagnostics *diagnostics)
{
    (void)song, (void)config;
    *result = NULL;
    return refuse(diagnostics);
}

void wend_mixer_free(Mixer *mixer)
{
    (void)mixer;
}

WendStatus wend_mixer_prepare(Mixer *mixer, const WendSongInfo *song, SongMixer **result,
                              WendDiagnostics *diagnostics)
{
    (void)mixer, (void)song;
    *result = NULL;
    return refuse(diagnostics);
}

void wend_mixer_collect(Mixer *mixer)
{
    (void)mixer;
}

void wend_mixer_load(Mixer *mixer, const WendEvent *event, SongMixer *song_mixer)
{
    (void)mixer, (void)event, (void)song_mixer;
}

void wend_mixer_retire_previous(Mixer *mixer)
{
    (void)mixer;
}

void wend_song_mixer_release(SongMixer *song_mixer)
{
    (void)song_mixer;
}

void wend_mixer_handle(Mixer *mixer, const WendEvent *event)
{
    (void)mixer, (void)event;
}

uint32_t wend_mixer_plan(Mixer *mixer, uint32_t rate, uint32_t frames, int64_t *needed)
{
    (void)mixer, (void)rate;
    *needed = 0;
    return frames;
}

int64_t wend_mixer_play(Mixer *mixer, float *mix, float *const *buses, size_t offset,
                        uint32_t frames)
{
    (void)mixer, (void)buses;
    memset(mix + 2 * offset, 0, sizeof *mix * 2 * frames);
    return 0;
}

bool wend_mixer_finished(const Mixer *mixer)
{
    (void)mixer;
    return true;
}
