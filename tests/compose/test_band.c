// What holds of the band that accompanies every tune.
#include "playing.h"

static Playing playing;

START_TEST(the_band_plays_the_chords_and_marks_the_form)
{
    EACH_STYLE_AND_SEED(50)
    {
        const TuneSpec spec = spec_of(style, NULL);
        const Tune *tune = tune_of(&spec, seed);
        play(&playing, tune, TUNE_BASS, USUAL_ENERGY);
        for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
            const TuneNote *note = note_at(&playing, bar->at);
            EXPECT(note && (note->step - chord_under(tune, bar->at)->bass) % 7 == 0, seed);
        }
        play(&playing, tune, TUNE_CHORDS, USUAL_ENERGY);
        for (const TuneNote *note = playing.notes; note <= last_of(&playing); note++) {
            const bool ninth = (note->step - chord_under(tune, note->at)->tones[0] + 69) % 7 == 0;
            EXPECT(is_chord_tone(tune, note) || ninth, seed);
        }
        play(&playing, tune, TUNE_DRUMS, USUAL_ENERGY);
        EXPECT((playing.count > 0) == (style->drums[0].key != 0), seed);
        const TuneBar *bars = tune->bars;
        EXPECT(!playing.count ||
                   !sound_alike(&playing, bars[6].at, &playing, bars[7].at, bars->length),
               seed);
        EXPECT(!style->crash || last_of(&playing)->step == style->crash, seed);
    }
}
END_TEST

START_TEST(the_bass_starts_every_chord_in_any_meter)
{
    EACH_STYLE_AND_SEED(40)
    {
        TuneSpec spec = spec_of(style, NULL);
        spec.meter_count = 3 + (int32_t)seed % 5;
        spec.meter_unit = seed % 2 ? 4 : 8;
        const Tune *tune = tune_of(&spec, seed);
        play(&playing, tune, TUNE_BASS, USUAL_ENERGY);
        for (int32_t i = 1; i < tune->pulse_count; i++) {
            const TuneChord *chord = &tune->chords[i];
            const TuneNote *note = note_at(&playing, tune->pulses[i].at);
            EXPECT(wend_tune_chords_equal(chord, chord - 1) ||
                       (note && (note->step - chord->bass) % 7 == 0),
                   seed);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("band", the_band_plays_the_chords_and_marks_the_form,
                    the_bass_starts_every_chord_in_any_meter);
}
