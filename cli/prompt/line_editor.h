// Line editing, history and completion, by libedit. It neither reads nor draws on the terminal: it
// asks its owner for each key, and the owner shows the line.
#ifndef CLI_PROMPT_LINE_EDITOR_H
#define CLI_PROMPT_LINE_EDITOR_H

#include "../strbuf.h"

typedef struct LineEditor LineEditor;

typedef struct EditorHooks {
    void *user;
    int (*read_byte)(void *user); // waits for one; EOF ends the input
    // Adds what Tab inserts after `before`, the text up to the cursor.
    void (*complete)(void *user, const char *before, StrBuf *insertion);
    void (*scroll)(void *user, int pages);
    void (*redraw)(void *user);
} EditorHooks;

// Null if there is no pseudo-terminal to be had.
LineEditor *line_editor_new(EditorHooks hooks);
void line_editor_free(LineEditor *editor);

// The next line, with its newline, until the next call. Null at Ctrl-D or the end of the input.
const char *line_editor_read(LineEditor *editor);

// Adds the line as it stands, and returns how many characters lie before the cursor.
int line_editor_show(LineEditor *editor, StrBuf *text);

#endif
