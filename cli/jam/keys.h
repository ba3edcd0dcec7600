// The bytes that a terminal sends, as keys: both the traditional encoding and kitty's protocol.
#ifndef CLI_JAM_KEYS_H
#define CLI_JAM_KEYS_H

#include <stdbool.h>
#include <stddef.h>

// A key's code is one of these, or an ASCII character with letters in lower case.
enum {
    CODE_TAB = '\t',
    CODE_ENTER = '\r',
    CODE_ESCAPE = 0x1B,
    CODE_BACKSPACE = 0x7F,
    CODE_UP = 0x100,
    CODE_DOWN,
    CODE_RIGHT,
    CODE_LEFT,
};

typedef enum KeyAction {
    ACTION_PRESS,
    ACTION_REPEAT,
    ACTION_RELEASE,
} KeyAction;

typedef struct KeyEvent {
    int code;
    KeyAction action;
    bool control;
    double at; // on the clock of wend_now()
} KeyEvent;

// All zeros is a new one.
typedef struct KeyDecoder {
    char sequence[48]; // the escape sequence under way; the middle of a longer one is dropped
    size_t length;
    double began_at;
    bool has_releases; // the terminal tells presses, repeats and releases apart
} KeyDecoder;

// Takes one byte, which came at the time `at`. True if it completes a key.
bool keys_decode(KeyDecoder *decoder, unsigned char byte, double at, KeyEvent *key);

// True if an escape has waited so long for the rest of a sequence that it was the Esc key.
bool keys_expire(KeyDecoder *decoder, double now, KeyEvent *key);

#endif
