// The SoundFonts that renders and the live synth share. Each loads once, when it is first needed.
#ifndef WEND_SERVE_FONTS_H
#define WEND_SERVE_FONTS_H

#include <wend/font.h>

#include <pthread.h>

typedef struct Fonts {
    pthread_mutex_t lock;
    const char *flag; // --soundfont, or null
    WendFont *usual;
    WendFont *builtin;
} Fonts;

void fonts_init(Fonts *fonts, const char *flag);

// The font for a song whose `soundfont` is `song_font`. The caller does not release it. It is null
// if the song names a file and no flag overrules that. Any thread.
WendStatus fonts_get(Fonts *fonts, const char *song_font, WendFont **font,
                     WendDiagnostics *diagnostics);

void fonts_free(Fonts *fonts);

#endif
