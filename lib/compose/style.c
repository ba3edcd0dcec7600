#include "compose/style.h"

#include "base/macros.h"
#include "base/random.h"

#include <string.h>

// The General MIDI drums that the styles use.
enum {
    KICK = 36,
    RIM = 37,
    SNARE = 38,
    SNARE_2 = 40,
    FLOOR_TOM = 41,
    HAT = 42,
    LOW_TOM = 45,
    OPEN_HAT = 46,
    CRASH = 49,
    HIGH_TOM = 50,
    TAMBOURINE = 54,
};

static const TuneStyle styles[] = {
#include "compose/styles.def"
};

const TuneStyle *wend_style_at(int32_t index)
{
    return (size_t)index < COUNT_OF(styles) ? &styles[index] : NULL;
}

const TuneStyle *wend_style_find(Nearest *name)
{
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        if (strcmp(name->wanted.text, styles[i].name) == 0) {
            return &styles[i];
        }
        wend_nearest_offer(name, styles[i].name, strlen(styles[i].name));
    }
    return NULL;
}

const char *wend_style_draw(const StyleOption *options, uint64_t hash)
{
    int32_t total = 0;
    for (const StyleOption *option = options; option->weight; option++) {
        total += option->weight;
    }
    int32_t drawn = (int32_t)wend_random_below(hash, (uint32_t)total);
    while (drawn >= options->weight) {
        drawn -= options->weight;
        options++;
    }
    return options->text;
}
