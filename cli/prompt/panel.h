// The picture above the prompt: a line of status, a ruler, and a row of steps for each track.
#ifndef CLI_PROMPT_PANEL_H
#define CLI_PROMPT_PANEL_H

#include "../strbuf.h"
#include "heard.h"

typedef struct Panel {
    int width;
    int height; // the most lines that it may take
    bool colour;
    int first_track; // if they do not all fit
    int shown_tracks;
} Panel;

// Adds its lines, each of which clears what was to its right, and returns how many.
int panel_draw(Panel *panel, const Heard *heard, WendEngine *engine, StrBuf *text);

// Adds at most `room` characters of a user's text, and returns how many.
int panel_add_text(StrBuf *text, const char *string, int room);

#endif
