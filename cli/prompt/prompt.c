#include "prompt.h"

#include "../event_table.h"
#include "../terminal_signals.h"
#include "completion.h"
#include "line_editor.h"
#include "panel.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define FRAME_SECONDS (1.0 / 60)
#define PAUSE_SECONDS 1.0 // that Ctrl-Z waits for the notes to end
#define TAIL_SECONDS 0.1  // and then for their offs to leave the ports

enum {
    WAIT_MS = 5,
    MESSAGE_LINES = 4, // left above a full panel, for an error and its caret
};

struct Prompt {
    const Performance *performance;
    Console *console;
    LineEditor *editor;
    bool (*serve)(void *user);
    void *user;
    bool over;

    Heard heard;
    Panel panel;
    StrBuf choices; // of the last Tab
    struct winsize size;
    StrBuf frame; // that is on the screen, or empty
    int lines;    // above the cursor in that
    double next_frame;

    unsigned char input[256];
    size_t input_length;
    size_t input_used;
};

// What signal handlers use.
static struct termios original_modes;
static atomic_bool terminal_taken;
static atomic_bool suspend_asked;
static atomic_bool was_continued;

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void give_terminal_back(void)
{
    if (atomic_exchange(&terminal_taken, false) && !in_background()) {
        tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
    }
}

static void take_terminal(void)
{
    struct termios modes = original_modes;
    modes.c_iflag &= ~(tcflag_t)IXON; // Ctrl-S would freeze the commands and not the music
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN);
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    terminal_taken = true;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

static void on_signal(int number)
{
    if (number == SIGTSTP) {
        suspend_asked = true;
    } else if (number == SIGCONT) {
        was_continued = true;
    } else {
        give_terminal_back();
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void erase(void *user)
{
    Prompt *prompt = user;
    if (prompt->frame.length > 0) {
        printf(prompt->lines ? "\r\033[%dA\033[J" : "\r\033[J", prompt->lines);
        fflush(stdout);
        strbuf_drop_front(&prompt->frame, prompt->frame.length);
    }
    prompt->lines = 0;
}

// The terminal may have wrapped the old lines anew, so where they start is no longer known.
static void clear_screen(void *user)
{
    Prompt *prompt = user;
    fputs("\033[H\033[2J", stdout);
    strbuf_drop_front(&prompt->frame, prompt->frame.length);
    prompt->lines = 0;
}

static void print_above(Prompt *prompt, const char *prefix, const char *text)
{
    StrBuf line = {0};
    erase(prompt);
    strbuf_add_printable(&line, prefix, 0);
    strbuf_add_printable(&line, text, 0);
    strbuf_add(&line, "\n");
    strbuf_print(&line);
    fflush(stdout);
    strbuf_free(&line);
}

static void add_hint(const Prompt *prompt, const char *line, StrBuf *frame)
{
    const WendVerb *verb = completion_verb(line);
    StrBuf hint = {0};
    if (prompt->choices.length > 0) {
        strbuf_add(&hint, "%s", prompt->choices.bytes);
    } else if (verb) {
        strbuf_add(&hint, "%s: %s", verb->usage, verb->help);
    } else {
        strbuf_add(&hint, "Type a command, or help. Tab completes, and Ctrl-D stops.");
    }
    strbuf_add(frame, prompt->panel.colour ? "\033[2m" : "");
    panel_add_text(frame, hint.bytes, prompt->panel.width);
    strbuf_add(frame, "\033[m\033[K\r\n");
    strbuf_free(&hint);
}

// A long line scrolls sideways, half a screen at a time. The cursor is placed by writing the line
// again up to there, which is right for wide characters too.
static void add_input(const Prompt *prompt, const char *line, int cursor, StrBuf *frame)
{
    const int room = prompt->panel.width > 3 ? prompt->panel.width - 2 : 2;
    const int skipped = cursor < room ? 0 : (cursor - room / 2) / (room / 2) * (room / 2);
    for (int i = 0; i < skipped && *line; i += ((unsigned char)*++line & 0xC0) != 0x80) {
    }
    strbuf_add(frame, skipped ? "< " : "> ");
    panel_add_text(frame, line, room);
    strbuf_add(frame, "\033[J\r%s", skipped ? "< " : "> ");
    panel_add_text(frame, line, cursor - skipped);
}

static void measure(Prompt *prompt)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    if (prompt->frame.length > 0 &&
        (size.ws_col != prompt->size.ws_col || size.ws_row != prompt->size.ws_row)) {
        clear_screen(prompt);
    }
    prompt->size = size;
    const int rows = size.ws_row ? size.ws_row : 24;
    prompt->panel.width = (size.ws_col ? size.ws_col : 80) - 1;
    prompt->panel.height = rows - 1 - (rows >= 8) - (rows >= 12 ? MESSAGE_LINES : 0);
}

static void draw(Prompt *prompt, bool with_input)
{
    StrBuf frame = {0};
    StrBuf line = {0};
    measure(prompt);
    heard_forecast(&prompt->heard, prompt->performance->engine);
    int lines = panel_draw(&prompt->panel, &prompt->heard, prompt->performance->engine, &frame);
    strbuf_add(&line, "%s", "");
    if (with_input) {
        const int cursor = line_editor_show(prompt->editor, &line);
        if (prompt->size.ws_row == 0 || prompt->size.ws_row >= 8) {
            add_hint(prompt, line.bytes, &frame);
            lines++;
        }
        add_input(prompt, line.bytes, cursor, &frame);
    } else {
        strbuf_add(&frame, "\033[J");
    }
    if (prompt->frame.length == 0 || strcmp(frame.bytes, prompt->frame.bytes) != 0) {
        // While it draws, the cursor is hidden and lines do not wrap.
        printf(prompt->lines ? "\033[?25l\033[?7l\r\033[%dA" : "\033[?25l\033[?7l\r",
               prompt->lines);
        printf("%s\033[?7h\033[?25h", frame.bytes);
        fflush(stdout);
    }
    strbuf_free(&prompt->frame);
    strbuf_free(&line);
    prompt->frame = frame;
    prompt->lines = lines;
}

static void serve_for_a_moment(Prompt *prompt, int descriptor)
{
    struct pollfd input = {.fd = descriptor, .events = POLLIN};
    if (poll(&input, 1, WAIT_MS) > 0) {
        const ssize_t count = read(descriptor, prompt->input, sizeof prompt->input);
        prompt->input_length = count > 0 ? (size_t)count : 0;
        prompt->input_used = 0;
        prompt->over |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    }
    prompt->over |= !prompt->serve(prompt->user);
}

// A stopped program could not end its notes, so the song is paused first.
static void suspend(Prompt *prompt)
{
    WendEngine *engine = prompt->performance->engine;
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    const bool pauses = position.beat > 0 && !position.paused && !prompt->heard.ended &&
                        wend_engine_send(engine, "pause", NULL) == WEND_OK;
    double until = wend_now() + (pauses ? PAUSE_SECONDS : 0);
    while (wend_now() < until && !prompt->over) {
        serve_for_a_moment(prompt, -1);
        if (prompt->heard.paused && until > wend_now() + TAIL_SECONDS) {
            until = wend_now() + TAIL_SECONDS;
        }
    }
    erase(prompt);
    give_terminal_back();
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    suspend_asked = false;
    terminal_signals_catch(on_signal);
    if (pauses) {
        wend_engine_send(engine, "resume", NULL);
    }
}

// In the background it plays on, and leaves the terminal to the shell.
static bool has_terminal(Prompt *prompt)
{
    const bool background = in_background();
    if (atomic_exchange(&was_continued, false) || background) {
        terminal_taken = false;
        strbuf_drop_front(&prompt->frame, prompt->frame.length);
        prompt->lines = 0;
    }
    if (!background && !terminal_taken) {
        take_terminal();
    }
    return !background;
}

static int read_byte(void *user)
{
    Prompt *prompt = user;
    while (prompt->input_used == prompt->input_length && !prompt->over) {
        if (suspend_asked) {
            suspend(prompt);
        }
        const bool in_front = has_terminal(prompt);
        struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
        if (in_front && wend_now() >= prompt->next_frame && poll(&output, 1, 0) > 0) {
            prompt->next_frame = wend_now() + FRAME_SECONDS;
            draw(prompt, true);
        }
        serve_for_a_moment(prompt, in_front ? STDIN_FILENO : -1);
    }
    strbuf_drop_front(&prompt->choices, prompt->choices.length);
    return prompt->over ? EOF : prompt->input[prompt->input_used++];
}

static void complete(void *user, const char *before, StrBuf *insertion)
{
    Prompt *prompt = user;
    StrBuf *choices = &prompt->choices;
    complete_command(wend_engine_song(prompt->performance->engine), before, insertion, choices);
    if (choices->length > 0 && count_characters(choices->bytes) > prompt->panel.width) {
        print_above(prompt, "", choices->bytes);
        strbuf_drop_front(choices, choices->length);
    }
}

static void scroll(void *user, int pages)
{
    Panel *panel = &((Prompt *)user)->panel;
    panel->first_track += pages * panel->shown_tracks;
}

Prompt *prompt_open(const Performance *performance, Console *console)
{
    const char *type = getenv("TERM");
    if (performance->arguments->values[FLAG_JSON] || !isatty(STDOUT_FILENO) || !type || !*type ||
        strcmp(type, "dumb") == 0 || in_background() ||
        tcgetattr(STDIN_FILENO, &original_modes) != 0) {
        return NULL;
    }
    Prompt *prompt = checked(calloc(1, sizeof *prompt));
    prompt->editor =
        line_editor_new((EditorHooks){prompt, read_byte, complete, scroll, clear_screen});
    if (!prompt->editor) {
        free(prompt);
        return NULL;
    }
    prompt->performance = performance;
    prompt->console = console;
    prompt->panel.colour = wants_colour();
    console->ended = true;
    heard_init(&prompt->heard, performance->info);
    terminal_signals_catch(on_signal);
    atexit(give_terminal_back);
    report_call_first(erase, prompt);
    take_terminal();
    return prompt;
}

void prompt_add(Prompt *prompt, const WendEvent *event)
{
    heard_add(&prompt->heard, event, wend_now());
    if (event->type == WEND_EVENT_RECORDED) {
        StrBuf prefix = {0};
        strbuf_add(&prefix,
                   strchr(event->track_name, ' ') ? "recorded: steps \"%s\" "
                                                  : "recorded: steps %s ",
                   event->track_name);
        print_above(prompt, prefix.bytes, event->text);
        strbuf_free(&prefix);
    } else if (event->type == WEND_EVENT_LOAD) {
        print_above(prompt, "now playing ", *event->text ? event->text : event->song->file);
    }
}

static void print_help(Prompt *prompt)
{
    StrBuf names = {0};
    for (size_t i = 0; wend_verb(i); i++) {
        const char *name = wend_verb(i)->name;
        if (names.length + strlen(name) + 2 > (size_t)prompt->panel.width && names.length > 0) {
            print_above(prompt, "", names.bytes);
            strbuf_drop_front(&names, names.length);
        }
        strbuf_add(&names, "%s  ", name);
    }
    print_above(prompt, "", names.bytes);
    print_above(prompt, "", "Type one to see what it takes. `wend help verbs` describes them all.");
    strbuf_free(&names);
}

void prompt_run(Prompt *prompt, bool (*serve)(void *user), void *user)
{
    prompt->serve = serve;
    prompt->user = user;
    for (const char *line; (line = line_editor_read(prompt->editor)) && !prompt->over;) {
        line += strspn(line, " ");
        if (strncmp(line, "help", 4) == 0 && strchr(" \n", line[4])) {
            print_help(prompt);
        } else if (*line != '\n') {
            print_above(prompt, "> ", line);
            console_add(prompt->console, line);
        }
    }
}

void prompt_close(Prompt *prompt)
{
    if (has_terminal(prompt)) {
        draw(prompt, false);
    }
    report_call_first(NULL, NULL);
    give_terminal_back();
    signal(SIGTSTP, SIG_DFL);
    line_editor_free(prompt->editor);
    strbuf_free(&prompt->choices);
    strbuf_free(&prompt->frame);
    free(prompt);
}
