#include "line_editor.h"

#include <fcntl.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum {
    HISTORY_LINES = 1000,
};

struct LineEditor {
    EditorHooks hooks;
    EditLine *line;
    History *history;
    // libedit edits only on a terminal, and sets its modes at every line. It gets one of its own.
    int master;
    int terminal;
    FILE *nowhere;
};

static LineEditor *editor_of(EditLine *line)
{
    LineEditor *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

// Bytes that are no character in this locale are skipped.
static int read_character(EditLine *line, wchar_t *character)
{
    const EditorHooks *hooks = &editor_of(line)->hooks;
    mbstate_t state = {0};
    for (int byte; (byte = hooks->read_byte(hooks->user)) != EOF;) {
        const size_t length = mbrtowc(character, &(char){(char)byte}, 1, &state);
        if (length <= 1) {
            return 1;
        }
        state = length == (size_t)-1 ? (mbstate_t){0} : state;
    }
    return 0;
}

static unsigned char complete(EditLine *line, int key)
{
    (void)key;
    const EditorHooks *hooks = &editor_of(line)->hooks;
    const LineInfo *info = el_line(line);
    StrBuf before = {0};
    StrBuf insertion = {0};
    strbuf_add(&before, "%.*s", (int)(info->cursor - info->buffer), info->buffer);
    hooks->complete(hooks->user, before.bytes, &insertion);
    if (insertion.length > 0) {
        el_insertstr(line, insertion.bytes);
    }
    strbuf_free(&insertion);
    strbuf_free(&before);
    return CC_REFRESH;
}

static unsigned char page_up(EditLine *line, int key)
{
    (void)key;
    editor_of(line)->hooks.scroll(editor_of(line)->hooks.user, -1);
    return CC_NORM;
}

static unsigned char page_down(EditLine *line, int key)
{
    (void)key;
    editor_of(line)->hooks.scroll(editor_of(line)->hooks.user, 1);
    return CC_NORM;
}

static unsigned char redraw(EditLine *line, int key)
{
    (void)key;
    editor_of(line)->hooks.redraw(editor_of(line)->hooks.user);
    return CC_NORM;
}

static void bind_keys(EditLine *line)
{
    static const char *const bindings[][2] = {
        {"^I", "wend-complete"},           {"^L", "wend-redraw"},
        {"\\e[5~", "wend-page-up"},        {"\\e[6~", "wend-page-down"},
        {"\\e[3~", "ed-delete-next-char"}, {"\\e[1~", "ed-move-to-beg"},
        {"\\e[4~", "ed-move-to-end"},      {"^W", "ed-delete-prev-word"},
        {"^R", "em-inc-search-prev"},
    };
    el_set(line, EL_EDITOR, "emacs");
    // el_set() would copy these names and never free them.
    el_wset(line, EL_ADDFN, L"wend-complete", L"Complete a verb or name", complete);
    el_wset(line, EL_ADDFN, L"wend-redraw", L"Draw the screen again", redraw);
    el_wset(line, EL_ADDFN, L"wend-page-up", L"Show earlier tracks", page_up);
    el_wset(line, EL_ADDFN, L"wend-page-down", L"Show later tracks", page_down);
    for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++) {
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    }
    el_source(line, NULL); // ~/.editrc
}

LineEditor *line_editor_new(EditorHooks hooks)
{
    LineEditor *editor = checked(malloc(sizeof *editor));
    *editor = (LineEditor){hooks, .master = posix_openpt(O_RDWR | O_NOCTTY), .terminal = -1,
                           .nowhere = fopen("/dev/null", "r+")};
    if (editor->master >= 0 && grantpt(editor->master) == 0 && unlockpt(editor->master) == 0) {
        editor->terminal = open(ptsname(editor->master), O_RDWR | O_NOCTTY);
    }
    if (editor->terminal < 0 || !editor->nowhere) {
        line_editor_free(editor);
        return NULL;
    }
    setlocale(LC_CTYPE, "");
    editor->line = checked(el_init_fd("wend", editor->nowhere, editor->nowhere, editor->nowhere,
                                      editor->terminal, editor->terminal, editor->terminal));
    editor->history = checked(history_init());
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    el_set(editor->line, EL_HIST, history, editor->history);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_wset(editor->line, EL_GETCFN, read_character);
    bind_keys(editor->line);
    el_set(editor->line, EL_EDITMODE, 1); // even after `edit off`, since nothing else echoes
    return editor;
}

void line_editor_free(LineEditor *editor)
{
    if (editor->line) {
        el_end(editor->line);
        history_end(editor->history);
    }
    if (editor->nowhere) {
        fclose(editor->nowhere);
    }
    if (editor->terminal >= 0) {
        close(editor->terminal);
    }
    if (editor->master >= 0) {
        close(editor->master);
    }
    free(editor);
}

const char *line_editor_read(LineEditor *editor)
{
    int count = 0;
    const char *line = el_gets(editor->line, &count);
    if (line && line[strspn(line, " \n")]) {
        history(editor->history, &(HistEvent){0}, H_ENTER, line);
    }
    return line;
}

int line_editor_show(LineEditor *editor, StrBuf *text)
{
    const LineInfoW *wide = el_wline(editor->line);
    const int cursor = (int)(wide->cursor - wide->buffer);
    for (const wchar_t *at = wide->buffer; at < wide->lastchar; at++) {
        strbuf_add(text, "%lc", (wint_t)(*at < L' ' ? L' ' : *at));
    }
    return cursor;
}
