#include "fonts.h"

#include <string.h>

void wend_fonts_init(Fonts *fonts, WendFont *given)
{
    *fonts = (Fonts){.given = given};
    pthread_mutex_init(&fonts->lock, NULL);
}

WendStatus wend_fonts_get(Fonts *fonts, const char *song_font, WendFont **font,
                          WendDiagnostics *diagnostics)
{
    const bool builtin = song_font && strcmp(song_font, "builtin") == 0;
    *font = fonts->given;
    if (fonts->given || (song_font && !builtin)) {
        return WEND_OK;
    }
    WendFont **kept = builtin ? &fonts->builtin : &fonts->usual;
    pthread_mutex_lock(&fonts->lock);
    const WendStatus status = *kept ? WEND_OK : wend_font_load_file(song_font, kept, diagnostics);
    *font = *kept;
    pthread_mutex_unlock(&fonts->lock);
    return status;
}

void wend_fonts_free(Fonts *fonts)
{
    wend_font_release(fonts->usual);
    wend_font_release(fonts->builtin);
    pthread_mutex_destroy(&fonts->lock);
}
