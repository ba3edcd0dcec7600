#include "key_repeat.h"

// Desktops repeat every 30 to 90 ms, after a delay of 250 to 660 ms.
#define LONGEST_GAP 0.095
#define LONGEST_DELAY 0.75

bool key_repeat_release(KeyRepeat *key_repeat, int code, double now, KeyEvent *key)
{
    const bool other = code != 0 && code != key_repeat->last.code;
    if (!key_repeat->held_back || (!other && now - key_repeat->last.at < LONGEST_GAP)) {
        return false;
    }
    key_repeat->held_back = false;
    *key = key_repeat->last;
    return true;
}

bool key_repeat_admit(KeyRepeat *key_repeat, KeyEvent key, bool expected)
{
    const bool same = key.code == key_repeat->last.code;
    const double gap = key.at - key_repeat->last.at;
    const bool repeated = same && gap < LONGEST_GAP;
    key_repeat->last = key;
    key_repeat->held_back = same && !repeated && !expected && gap < LONGEST_DELAY;
    return !repeated && !key_repeat->held_back;
}
