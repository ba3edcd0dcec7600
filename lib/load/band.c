// The song that plays a tune with its band.
#include "load/tunes.h"

#include <wend/compose.h>

#include <stdio.h>
#include <string.h>

const char *wend_style_name(size_t index)
{
    const TuneStyle *style = wend_style_at((int32_t)MIN(index, INT32_MAX));
    return style ? style->name : NULL;
}

const char *wend_style_summary(size_t index)
{
    const TuneStyle *style = wend_style_at((int32_t)MIN(index, INT32_MAX));
    return style ? style->summary : NULL;
}

WendStatus wend_song_load_tune(const char *style, const WendSongOptions *options, WendSong **song,
                               WendDiagnostics *diagnostics)
{
    *song = NULL;
    TextOrigin origin;
    Parser parser = {.diagnostics = diagnostics};
    const TuneStyle *found = wend_parse_style(
        &parser, wend_text_trim(wend_text_of_file(&origin, "<tune>", style, strlen(style))));
    if (parser.status) {
        return parser.status;
    }
    const char *name = found->name;
    char text[512];
    int length = snprintf(text, sizeof text,
                          "tempo: %d\nmeter: %d/%d\nscale: %s\ntracks:\n"
                          "  melody: {tune: %s, octave: %d}\n"
                          "  bass: {tune: %s, part: bass}\n"
                          "  chords: {tune: %s, part: chords}\n",
                          found->tempo, found->meter[0], found->meter[1], found->scale, name,
                          found->players[TUNE_MELODY].octave, name, name);
    if (found->drums[0].key) {
        length += snprintf(text + length, sizeof text - (size_t)length,
                           "  drums: {tune: %s, part: drums}\n", name);
    }
    return wend_song_load_text(text, (size_t)length, "<tune>", options, song, diagnostics);
}
