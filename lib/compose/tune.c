#include "compose/tune.h"

#include "compose/band.h"
#include "compose/character.h"
#include "compose/development.h"
#include "compose/draw.h"
#include "compose/energy.h"
#include "compose/harmony.h"
#include "compose/layout.h"
#include "compose/melody.h"
#include "compose/rhythm.h"

#include <string.h>

enum {
    FORM_DRAWS = 6,
};

static void take_chords(Tune *tune, const TuneHarmony *harmony, int64_t pass)
{
    const Tick start = pass * wend_tune_length(&tune->spec);
    for (int32_t i = 0; i < tune->pulse_count; i++) {
        tune->chords[i] = harmony->chord_at(harmony->context, start + tune->pulses[i].at);
    }
    wend_layout_chords(tune);
}

// Whether each letter comes back over the chords with which it opened.
static bool form_suits_chords(const Tune *tune)
{
    bool suits = true;
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        const TuneBar *bars = &tune->bars[phrase * tune->phrase_bars];
        const TuneBar *first =
            &tune->bars[wend_form_first(&tune->spec.form, phrase) * tune->phrase_bars];
        for (int32_t i = 0; i < (tune->phrase_bars + 1) / 2; i++) {
            suits = suits && wend_score_same_chords(tune, &bars[i], &first[i], bars[i].pulse_count);
        }
    }
    return suits;
}

void wend_tune_compose(Tune *tune, const TuneSpec *spec, uint64_t seed, int64_t pass,
                       const TuneHarmony *harmony)
{
    const int64_t first_pass =
        spec->repeats < 0 ? 0 : pass - wend_floor_mod(pass, MAX(spec->repeats, 1));
    const char *name = spec->style->name;
    wend_layout(tune, spec,
                wend_draw(wend_hash_text(seed, name, strlen(name)), DRAW_TUNE,
                          first_pass / MAX(spec->repeats, 1)));
    if (harmony) {
        take_chords(tune, harmony, first_pass);
        for (int32_t draw = 1; draw < FORM_DRAWS && !spec->form.count && !form_suits_chords(tune);
             draw++) {
            wend_layout_form(tune, draw);
        }
    } else {
        wend_compose_chords(tune);
        wend_layout_chords(tune);
    }
    wend_compose_development(tune);
    wend_compose_rhythm(tune);
    wend_compose_character(tune);
    wend_compose_melody(tune);
    if (harmony && pass != first_pass) { // the chords may have moved on under a repeat
        wend_tune_refit(tune, harmony, pass);
    }
}

void wend_tune_refit(Tune *tune, const TuneHarmony *harmony, int64_t pass)
{
    GamutSet before[MAX_TUNE_PULSES];
    memcpy(before, tune->chord_tones, (size_t)tune->pulse_count * sizeof(before[0]));
    take_chords(tune, harmony, pass);
    wend_compose_refit(tune, before);
}

int32_t wend_tune_bar_at(const Tune *tune, Tick at)
{
    int32_t bar = tune->bar_count - 1;
    while (bar > 0 && tune->bars[bar].at > at) {
        bar--;
    }
    return bar;
}

int32_t wend_tune_notes(const Tune *tune, TunePart part, int32_t bar, int32_t energy,
                        TuneNote notes[MAX_PART_NOTES])
{
    PartNotes written = {tune, &tune->bars[bar], CLAMP(energy, 0, FULL_ENERGY), notes, 0};
    switch (part) {
    case TUNE_MELODY:
        wend_part_melody(&written);
        break;
    case TUNE_BASS:
        wend_part_bass(&written);
        break;
    case TUNE_CHORDS:
        wend_part_chords(&written);
        break;
    case TUNE_DRUMS:
        wend_part_drums(&written);
        break;
    }
    return written.count;
}
