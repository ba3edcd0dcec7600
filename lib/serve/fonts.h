// The SoundFonts that renders use, and may share with the host's synth. Each loads once, when it is
// first needed.
#ifndef WEND_SERVE_FONTS_H
#define WEND_SERVE_FONTS_H

#include <wend/font.h>

#include <pthread.h>

typedef struct Fonts {
    pthread_mutex_t lock;
    WendFont *given; // the host's, which overrules the songs'; or null
    WendFont *usual;
    WendFont *builtin;
} Fonts;

void wend_fonts_init(Fonts *fonts, WendFont *given);

// The font for a song whose `soundfont` is `song_font`. The caller does not release it. It is null
// if the song names a file and no font was given. Any thread.
WendStatus wend_fonts_get(Fonts *fonts, const char *song_font, WendFont **font,
                          WendDiagnostics *diagnostics);

void wend_fonts_free(Fonts *fonts);

#endif
