#include "theory/euclid.h"

#include "base/macros.h"

#include <string.h>

// `count` copies of a group of slots.
typedef struct Run {
    const char *group;
    size_t length;
    size_t count;
} Run;

static char *write_run(char *out, Run run)
{
    for (size_t i = 0; i < run.count; i++, out += run.length) {
        memmove(out, run.group, run.length);
    }
    return out;
}

// Appends the groups at the back to those at the front until at most one is left over. The front
// group only grows at its end, so it is built in place, and an older front is its prefix.
void wend_euclid(size_t hits, size_t slots, char *rhythm)
{
    Run front = {rhythm, 1, hits};
    Run back = {".", 1, slots - hits};
    rhythm[0] = 'x';
    for (size_t enough = 0; front.count > 0 && back.count > enough; enough = 1) {
        const size_t paired = MIN(front.count, back.count);
        Run left = front.count > back.count ? front : back;
        left.count -= paired;
        memcpy(rhythm + front.length, back.group, back.length);
        front = (Run){rhythm, front.length + back.length, paired};
        back = left;
    }
    write_run(write_run(rhythm, front), back);
}
