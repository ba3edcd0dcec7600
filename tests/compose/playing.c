#include "playing.h"

#include <string.h>

const TuneStyle *next_style(const TuneStyle *style)
{
    return wend_style_at((int32_t)(style - wend_style_at(0)) + 1);
}

const TuneStyle *style_named(const char *name)
{
    Nearest nearest = wend_nearest(name, strlen(name));
    return wend_style_find(&nearest);
}

TuneSpec spec_of(const TuneStyle *style, const char *form)
{
    static WendScale major;
    wend_scale_init_semitones(&major, (Pitch){0}, (const int32_t[]){0, 2, 4, 5, 7, 9, 11}, 7);
    TuneSpec spec = {.style = style,
                     .scale = &major,
                     .meter_count = style->meter[0],
                     .meter_unit = style->meter[1]};
    if (form) {
        wend_form_read(&spec.form, form, strlen(form));
    }
    return spec;
}

const Tune *tune_of(const TuneSpec *spec, uint64_t seed)
{
    static Tune tune;
    EXPECT(wend_tune_check(spec) == TUNE_FINE, seed);
    wend_tune_compose(&tune, spec, seed, 0, NULL);
    return &tune;
}

void play(Playing *playing, const Tune *tune, TunePart part, int32_t energy)
{
    playing->count = 0;
    for (int32_t bar = 0; bar < tune->bar_count; bar++) {
        playing->count += wend_tune_notes(tune, part, bar, energy, &playing->notes[playing->count]);
    }
}

static int32_t first_from(const Playing *playing, Tick at)
{
    int32_t i = 0;
    while (i < playing->count && playing->notes[i].at < at) {
        i++;
    }
    return i;
}

const TuneNote *note_at(const Playing *playing, Tick at)
{
    const int32_t i = first_from(playing, at);
    return i < playing->count && playing->notes[i].at == at ? &playing->notes[i] : NULL;
}

bool sound_alike(const Playing *a, Tick a_start, const Playing *b, Tick b_start, Tick length)
{
    const int32_t a_first = first_from(a, a_start);
    const int32_t b_first = first_from(b, b_start);
    const int32_t count = first_from(a, a_start + length) - a_first;
    bool alike = count == first_from(b, b_start + length) - b_first;
    for (int32_t i = 0; alike && i < count; i++) {
        const TuneNote *x = &a->notes[a_first + i];
        const TuneNote *y = &b->notes[b_first + i];
        alike = x->at - a_start == y->at - b_start && x->step == y->step && x->sharps == y->sharps;
    }
    return alike;
}

const TuneChord *chord_under(const Tune *tune, Tick at)
{
    return &tune->chords[wend_score_pulse_at(tune, &tune->bars[wend_tune_bar_at(tune, at)], at)];
}

bool is_chord_tone(const Tune *tune, const TuneNote *note)
{
    return wend_mode_in_chord(&tune->mode, chord_under(tune, note->at), note->step);
}

const TuneNote *last_of(const Playing *playing)
{
    return &playing->notes[playing->count - 1];
}

TuneChord minor_chord_at(const void *numerals, Tick at)
{
    const int16_t root = (int16_t)(((const char *)numerals)[at / WHOLE_NOTE % 4] - '1');
    return (TuneChord){
        3, {root, (int16_t)(root + 2), (int16_t)(root + 4)}, root, {0, (int8_t)(root == 4)}};
}
