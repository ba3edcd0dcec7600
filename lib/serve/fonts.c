#include "fonts.h"

#include <string.h>

void fonts_init(Fonts *fonts, const char *flag)
{
    *fonts = (Fonts){.flag = flag};
    pthread_mutex_init(&fonts->lock, NULL);
}

WendStatus fonts_get(Fonts *fonts, const char *song_font, WendFont **font,
                     WendDiagnostics *diagnostics)
{
    const char *name = fonts->flag ? fonts->flag : song_font;
    const bool builtin = name && strcmp(name, "builtin") == 0;
    *font = NULL;
    if (name && !builtin && !fonts->flag) {
        return WEND_OK;
    }
    WendFont **kept = builtin ? &fonts->builtin : &fonts->usual;
    pthread_mutex_lock(&fonts->lock);
    const WendStatus status = *kept ? WEND_OK : wend_font_load_file(name, kept, diagnostics);
    *font = *kept;
    pthread_mutex_unlock(&fonts->lock);
    return status;
}

void fonts_free(Fonts *fonts)
{
    wend_font_release(fonts->usual);
    wend_font_release(fonts->builtin);
    pthread_mutex_destroy(&fonts->lock);
}
