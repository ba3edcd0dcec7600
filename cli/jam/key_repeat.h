// Distinguishes auto-repeat from playing, on a terminal that sends both as presses.
//
// Repeats follow each other faster than a finger can, but the first comes after a delay and looks
// like a tap. So a press of the same key that would hit nothing is held back for a moment, to see
// whether more follow. It keeps its time, and a miss makes no sound that could be late.
#ifndef CLI_JAM_KEY_REPEAT_H
#define CLI_JAM_KEY_REPEAT_H

#include "keys.h"

// All zeros is a new one.
typedef struct KeyRepeat {
    KeyEvent last;
    bool held_back;
} KeyRepeat;

// True, with the key, if one that was held back has proved real by the time `now`, or by the coming
// of a key with another `code` (0 for none). Call it before each key_repeat_admit(), and often.
bool key_repeat_release(KeyRepeat *key_repeat, int code, double now, KeyEvent *key);

// Whether a press counts now. It is `expected` unless it is sure to miss.
bool key_repeat_admit(KeyRepeat *key_repeat, KeyEvent key, bool expected);

#endif
