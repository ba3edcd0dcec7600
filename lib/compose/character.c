#include "compose/character.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <stdlib.h>

typedef struct Compass {
    int32_t low, high; // in cents
} Compass;

// A range that is given is there to be used, so a wide one widens the style's compass.
static Compass draw_compass(const Tune *tune)
{
    const char *text =
        wend_style_draw(tune->spec.style->compasses, wend_draw(tune->seed, DRAW_COMPASS, 0));
    char *rest = NULL;
    const int32_t low = 100 * (int32_t)strtol(text, &rest, 10);
    const int32_t high = 100 * (int32_t)strtol(rest, NULL, 10);
    if (!tune->spec.has_range) {
        return (Compass){low, high};
    }
    const Gamut *gamut = &tune->gamut;
    const int32_t room = gamut->cents[gamut->count - 1] - gamut->cents[0];
    const int32_t span = CLAMP(high - low, room * 3 / 4, room);
    const int32_t bottom =
        gamut->cents[0] + wend_draw_between(wend_draw(tune->seed, DRAW_COMPASS, 1), 0, room - span);
    return (Compass){bottom, bottom + span};
}

// Moves it to hold the theme's first note, and stretches it to hold the rest, with a third to
// spare.
static Compass around_theme(const Tune *tune, Compass compass)
{
    for (int32_t i = 0; i < tune->spec.theme_count; i++) {
        const int32_t cents = wend_mode_cents(&tune->mode, tune->spec.theme[i].step);
        const int32_t below = MAX(compass.low - cents, 0);
        const int32_t above = MAX(cents + 300 - compass.high, 0);
        compass.low += (i ? 0 : above) - below;
        compass.high += above - (i ? 0 : below);
    }
    return compass;
}

// It has five notes if it can, and a tonic to end on.
static void set_compass(Tune *tune, Compass compass)
{
    const Gamut *gamut = &tune->gamut;
    tune->floor = wend_gamut_nearest(gamut, ~gamut->accidentals, compass.low);
    tune->peak = wend_gamut_nearest(gamut, ~gamut->accidentals, compass.high);
    if (tune->peak - tune->floor < 4) {
        tune->floor = MAX(0, tune->peak - 4);
        tune->peak = MIN(gamut->count - 1, tune->floor + 4);
    }
    if (gamut->tonics && !(gamut->tonics & wend_gamut_between(tune->floor, tune->peak - 1))) {
        const int32_t tonic = wend_gamut_nearest(gamut, gamut->tonics, compass.low);
        tune->floor = MIN(tune->floor, tonic);
        tune->peak = MAX(tune->peak, tonic);
    }
}

static int32_t draw_level(const Tune *tune, int32_t which)
{
    return wend_draw_between(wend_draw(tune->seed, DRAW_TASTE, which), 0, TASTE_LEVELS - 1);
}

void wend_compose_character(Tune *tune)
{
    set_compass(tune, around_theme(tune, draw_compass(tune)));
    tune->taste = (TuneTaste){.repertoire = tune->spec.style->repertoires[draw_level(tune, 3) % 2],
                              .leaps = draw_level(tune, 0),
                              .repeats = draw_level(tune, 1),
                              .gaps = draw_level(tune, 2)};
}
