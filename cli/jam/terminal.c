// ncurses draws, but the keys are read here: it knows neither kitty's protocol nor when they came.
#include "terminal.h"

#include "../terminal_signals.h"

#include <wend/player.h>

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

// Asks for every key, with its repeats, its release and its place on the keyboard, and then whether
// that was granted. Terminals without kitty's protocol ignore both.
#define PUSH_KEYBOARD "\033[>15u\033[?u"
#define POP_KEYBOARD "\033[<u"

#define FRAME_SECONDS (1.0 / 60)

enum {
    WAIT_MS = 4
};

// What a signal handler needs to put the terminal back, where ncurses may not be called.
static struct {
    atomic_bool taken;
    struct termios modes;
    char reset_sequence[256];
} original;

static atomic_bool stop_asked;
static atomic_bool continued;

static void send_text(const char *text)
{
    const ssize_t written = write(STDOUT_FILENO, text, strlen(text));
    (void)written; // nothing can be done if the terminal has gone
}

static void emergency_restore(void)
{
    if (atomic_exchange(&original.taken, false)) {
        send_text(original.reset_sequence);
        tcsetattr(STDIN_FILENO, TCSANOW, &original.modes);
    }
}

static void on_signal(int number)
{
    if (number == SIGTSTP) {
        stop_asked = true;
    } else if (number == SIGCONT) {
        continued = true;
    } else {
        emergency_restore();
        signal(number, SIG_DFL);
        raise(number);
    }
}

// "" if the terminal lacks it.
static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text ? text : "";
}

// Without its padding, which is for terminals too old to have anything to undo.
static void add_to_reset_sequence(const char *text)
{
    const size_t used = strlen(original.reset_sequence);
    snprintf(original.reset_sequence + used, sizeof original.reset_sequence - used, "%.*s",
             (int)strcspn(text, "$"), text);
}

Exit terminal_check(const char *command, const char *advice)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        return fail(EXIT_FAILED, "`wend %s` needs a terminal, and standard %s is not one; %s",
                    command, isatty(STDIN_FILENO) ? "output" : "input", advice);
    }
    int error = 0;
    const bool known = setupterm(NULL, STDOUT_FILENO, &error) == OK;
    const bool able = known && *capability("cup");
    if (known) {
        del_curterm(cur_term);
    }
    const char *name = getenv("TERM");
    return able ? EXIT_OK
                : fail(EXIT_FAILED, "cannot draw on a terminal of type \"%s\"; try TERM=xterm",
                       name ? name : "");
}

// Each screen has its own keyboard mode, so that is pushed after entering the alternate one, and
// popped before leaving it.
static void enter_screen(void)
{
    original.taken = true;
    refresh();
    struct termios modes;
    if (tcgetattr(STDIN_FILENO, &modes) == 0) {
        modes.c_iflag &= ~(tcflag_t)IXON; // Ctrl-S would freeze the picture and not the music
        modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        modes.c_cc[VMIN] = 1;
        modes.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    curs_set(0);
    send_text(PUSH_KEYBOARD);
    clearok(curscr, TRUE);
    continued = false;
}

static void leave_screen(void)
{
    send_text(POP_KEYBOARD);
    endwin();
    tcflush(STDIN_FILENO, TCIFLUSH); // the last taps are not for the shell
    tcsetattr(STDIN_FILENO, TCSANOW, &original.modes);
    original.taken = false;
}

Exit terminal_open(Terminal *terminal)
{
    terminal_signals_catch(on_signal);
    atexit(emergency_restore);
    setlocale(LC_CTYPE, "");
    tcgetattr(STDIN_FILENO, &original.modes);
    *terminal = (Terminal){.screen = newterm(NULL, stdout, stdin)};
    if (!terminal->screen) {
        return fail(EXIT_FAILED, "cannot set up the terminal");
    }
    add_to_reset_sequence(POP_KEYBOARD);
    add_to_reset_sequence(capability("sgr0"));
    add_to_reset_sequence(capability("cnorm"));
    add_to_reset_sequence(capability("rmcup"));
    typeahead(-1);
    leaveok(stdscr, TRUE);
    paint_set_up();
    enter_screen();
    return EXIT_OK;
}

void terminal_close(Terminal *terminal)
{
    leave_screen();
    delscreen(terminal->screen);
}

void terminal_wait(Terminal *terminal)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    const int ready = poll(&input, 1, WAIT_MS);
    terminal->read_at = wend_now();
    if (ready > 0) {
        const ssize_t count = read(STDIN_FILENO, terminal->input, sizeof terminal->input);
        terminal->input_length = count > 0 ? (size_t)count : 0;
        terminal->input_used = 0;
        terminal->gone = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    }
}

// In kitty's protocol these are ordinary keys, which the terminal's driver lets through.
static void obey_control(KeyEvent key)
{
    if (key.code == 'c') {
        raise(SIGINT);
    } else if (key.code == '\\') {
        raise(SIGQUIT);
    } else if (key.code == 'z') {
        kill(0, SIGTSTP); // the whole job, or a shell that waits for a wrapper would hang
    } else if (key.code == 'l') {
        clearok(curscr, TRUE);
    }
}

bool terminal_next_key(Terminal *terminal, KeyEvent *key)
{
    while (terminal->input_used < terminal->input_length) {
        const unsigned char byte = terminal->input[terminal->input_used++];
        if (!keys_decode(&terminal->decoder, byte, terminal->read_at, key)) {
            continue;
        }
        if (!key->control || key->action == ACTION_RELEASE) {
            return true;
        }
        if (key->action == ACTION_PRESS) {
            obey_control(*key);
        }
    }
    return keys_expire(&terminal->decoder, terminal->read_at, key);
}

bool terminal_must_suspend(void)
{
    return stop_asked;
}

void terminal_suspend(Terminal *terminal)
{
    leave_screen();
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    stop_asked = false;
    terminal_signals_catch(on_signal);
    terminal->decoder.length = 0;
    enter_screen();
}

// A terminal that is behind misses frames, since keys that waited for it would be stamped late.
bool terminal_begin_frame(Terminal *terminal, Pane *whole)
{
    const double now = wend_now();
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    if (now < terminal->next_frame || poll(&output, 1, 0) <= 0) {
        return false;
    }
    const bool behind = now > terminal->next_frame + FRAME_SECONDS;
    terminal->next_frame = (behind ? now : terminal->next_frame) + FRAME_SECONDS;
    if (continued) { // after SIGSTOP, when a shell may have had the terminal
        leave_screen();
        enter_screen();
    }
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
        clearok(curscr, TRUE);
    }
    erase();
    *whole = (Pane){0, 0, COLS, LINES};
    return true;
}

void terminal_end_frame(void)
{
    refresh();
}
