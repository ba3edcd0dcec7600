#include "keys.h"

#include <string.h>

#define ESCAPE_SECONDS 0.05

// The numbers of https://sw.kovidgoyal.net/kitty/keyboard-protocol/
enum {
    MODIFIER_SHIFT = 1,
    MODIFIER_CONTROL = 4,
    MODIFIER_LOCKS = 64 | 128,
    EVENT_REPEAT = 2,
    EVENT_RELEASE = 3,
    FLAG_EVENT_TYPES = 2,
    FIRST_FUNCTIONAL = 57344,
    KEYPAD_0 = 57399,
    KEYPAD_9 = 57408,
    KEYPAD_SUBTRACT = 57412,
    KEYPAD_ADD = 57413,
    KEYPAD_ENTER = 57414,
};

enum {
    FIELDS = 2,
    SUBFIELDS = 3,
    BEYOND_UNICODE = 0x110000,
};

// "code:shifted:base;modifiers:event", with 0 for each that is left out.
typedef struct Parameters {
    int of[FIELDS][SUBFIELDS];
} Parameters;

static Parameters read_parameters(const char *text)
{
    Parameters parameters = {0};
    for (int field = 0, subfield = 0; *text && field < FIELDS; text++) {
        if (*text == ';') {
            field++;
            subfield = 0;
        } else if (*text == ':') {
            subfield++;
        } else if (*text >= '0' && *text <= '9' && subfield < SUBFIELDS) {
            int *number = &parameters.of[field][subfield];
            *number = *number < BEYOND_UNICODE ? *number * 10 + (*text - '0') : *number;
        }
    }
    return parameters;
}

static int lower_case(int code)
{
    return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
}

// 0 for a key that no game uses.
static int kitty_code(const int *codes, bool shift)
{
    const int plain = codes[0];
    const int shifted = codes[1];
    const int on_us_layout = codes[2];
    if (plain >= KEYPAD_0 && plain <= KEYPAD_9) {
        return '0' + plain - KEYPAD_0;
    }
    if (plain >= FIRST_FUNCTIONAL) {
        return plain == KEYPAD_ENTER      ? CODE_ENTER
               : plain == KEYPAD_ADD      ? '+'
               : plain == KEYPAD_SUBTRACT ? '-'
                                          : 0;
    }
    // Some layouts need Shift for digits. Other keys ignore it, so that a release matches its
    // press.
    if (shift && shifted >= '0' && shifted <= '9') {
        return shifted;
    }
    const int code = plain <= CODE_BACKSPACE ? plain : on_us_layout;
    return code <= CODE_BACKSPACE ? lower_case(code) : 0;
}

static bool finish_sequence(KeyDecoder *decoder, char final, KeyEvent *key)
{
    const char *text = decoder->sequence + 2;
    const Parameters parameters = read_parameters(text);
    if (*text == '?') {
        decoder->has_releases |= final == 'u' && parameters.of[0][0] & FLAG_EVENT_TYPES;
        return false;
    }
    const int modifiers = parameters.of[1][0] ? parameters.of[1][0] - 1 : 0;
    const int event = parameters.of[1][1];
    decoder->has_releases |= event != 0;
    *key = (KeyEvent){
        .code = final == 'u' ? kitty_code(parameters.of[0], modifiers & MODIFIER_SHIFT)
                : final >= 'A' && final <= 'D' ? CODE_UP + (final - 'A')
                                               : 0,
        .action = event == EVENT_RELEASE  ? ACTION_RELEASE
                  : event == EVENT_REPEAT ? ACTION_REPEAT
                                          : ACTION_PRESS,
        .control = modifiers & MODIFIER_CONTROL,
        .at = decoder->began_at,
    };
    // Alt and the like make a shortcut of a press, but a key that was down must still come up.
    const bool shortcut = modifiers & ~(MODIFIER_SHIFT | MODIFIER_CONTROL | MODIFIER_LOCKS);
    return key->code != 0 && (!shortcut || key->action == ACTION_RELEASE);
}

static bool plain_key(unsigned char byte, double at, KeyEvent *key)
{
    *key = (KeyEvent){.code = lower_case(byte), .at = at};
    if (byte == '\n') {
        key->code = CODE_ENTER;
    } else if (byte == '\b') {
        key->code = CODE_BACKSPACE;
    } else if (byte < ' ' && byte != CODE_TAB && byte != CODE_ENTER) {
        key->code = lower_case(byte + '@');
        key->control = true;
    }
    return byte <= CODE_BACKSPACE;
}

bool keys_decode(KeyDecoder *decoder, unsigned char byte, double at, KeyEvent *key)
{
    if (byte == CODE_ESCAPE) {
        const bool after_escape = decoder->length == 1;
        *key = (KeyEvent){.code = CODE_ESCAPE, .at = decoder->began_at};
        memset(decoder->sequence, 0, sizeof decoder->sequence);
        decoder->length = 1;
        decoder->began_at = at;
        return after_escape;
    }
    if (decoder->length == 0) {
        return plain_key(byte, at, key);
    }
    if (decoder->length == 1) {
        decoder->length = byte == '[' || byte == 'O' ? 2 : 0; // any other is Alt and a key
        return false;
    }
    if (byte < ' ' || byte > '?') {
        decoder->length = 0;
        return finish_sequence(decoder, (char)byte, key);
    }
    if (decoder->length < sizeof decoder->sequence - 1) {
        decoder->sequence[decoder->length++] = (char)byte;
    }
    return false;
}

bool keys_expire(KeyDecoder *decoder, double now, KeyEvent *key)
{
    if (decoder->length != 1 || now - decoder->began_at < ESCAPE_SECONDS) {
        return false;
    }
    decoder->length = 0;
    *key = (KeyEvent){.code = CODE_ESCAPE, .at = decoder->began_at};
    return true;
}
