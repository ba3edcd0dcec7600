#include "key_repeat.h"

// Desktops repeat every 30 to 90 ms, after a delay of 250 to 660 ms.
#define LONGEST_GAP 0.095
#define LONGEST_DELAY 0.75

bool key_repeat_release(KeyRepeat *repeats, int code, double now, Key *key)
{
    const bool other = code != 0 && code != repeats->last.code;
    if (!repeats->held_back || (!other && now - repeats->last.at < LONGEST_GAP)) {
        return false;
    }
    repeats->held_back = false;
    *key = repeats->last;
    return true;
}

bool key_repeat_admit(KeyRepeat *repeats, Key key, bool expected)
{
    const bool same = key.code == repeats->last.code;
    const double gap = key.at - repeats->last.at;
    const bool repeated = same && gap < LONGEST_GAP;
    repeats->last = key;
    repeats->held_back = same && !repeated && !expected && gap < LONGEST_DELAY;
    return !repeated && !repeats->held_back;
}
