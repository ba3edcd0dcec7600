#include "compose/band.h"

#include "compose/draw.h"

#include <string.h>

enum {
    SUSTAINED_ENERGY = 20, // below it, bass and chords only hold each chord, and no drum plays
    SPARSE_ENERGY = 35,    // below it, only the first two drums play
    BUSY_ENERGY = 70,      // from it, every part has the patterns of the second
    LOWEST_BASS = -250,    // in cents from the tonic of the bass's octave
    DRUM_VELOCITY = 84,
};

// A note of a pattern, with any holds after it.
typedef struct BandStroke {
    int32_t at, length;
    char mark;
    const TuneChord *chord;
    bool opens_chord;
} BandStroke;

static bool is_last(const PartNotes *part)
{
    return part->bar == &part->tune->bars[part->tune->bar_count - 1];
}

static bool is_busy(const PartNotes *part)
{
    return part->energy >= BUSY_ENERGY ||
           (part->energy >= SPARSE_ENERGY && wend_score_in_second_part(part->tune, part->bar));
}

// A note that is held into another chord is played again. The `bass` never rests where a chord
// starts, or on the long pulse of a meter such as 7/8.
static int32_t read_strokes(const PartNotes *part, const char *pattern, bool bass,
                            BandStroke *strokes)
{
    const Tune *tune = part->tune;
    const TuneBar *bar = part->bar;
    StyleSlot slots[MAX_BAR_SLOTS];
    const int32_t slot_count =
        wend_pulse_fit(pattern, &tune->pulses[bar->first_pulse], bar->pulse_count, slots);
    int32_t count = 0;
    for (const StyleSlot *slot = slots; slot < slots + slot_count; slot++) {
        const int32_t pulse = wend_score_pulse_at(tune, bar, slot->at);
        const TuneChord *chord = &tune->chords[pulse];
        const bool is_long =
            slot->at == tune->pulses[pulse].at && tune->pulses[pulse].length > tune->meter.length;
        BandStroke *last = count ? &strokes[count - 1] : NULL;
        const bool changes = !last || !wend_tune_chords_equal(chord, last->chord);
        const bool holds = slot->mark == '_' && last && last->at + last->length == slot->at;
        if (holds && !changes) {
            last->length += slot->length;
        } else if (holds || !strchr("._", slot->mark)) {
            strokes[count++] = (BandStroke){slot->at, slot->length,
                                            *(holds ? &last->mark : &slot->mark), chord, changes};
        } else if (bass && (changes || is_long)) {
            strokes[count++] = (BandStroke){slot->at, slot->length, '5', chord, changes};
        }
    }
    return count;
}

// The last bar holds its chords, as does one too short for the pattern to sound in.
static int32_t strokes_of(const PartNotes *part, const StyleOption *plain, const StyleOption *busy,
                          TuneDraw what, BandStroke *strokes)
{
    const char *pattern = wend_style_draw(is_busy(part) ? busy : plain,
                                          wend_draw(part->tune->seed, what, is_busy(part)));
    const bool sustains = part->energy < SUSTAINED_ENERGY || is_last(part);
    const int32_t count = sustains ? 0 : read_strokes(part, pattern, what == DRAW_BASS, strokes);
    return count ? count : read_strokes(part, "x _ _ _ _ _ _", false, strokes);
}

// The octave of a step that lies from `low` cents to an octave above.
static int32_t placed_above(const TuneMode *mode, int32_t step, int32_t low)
{
    const int32_t octave = wend_mode_cents(mode, mode->octave);
    const int32_t base = wend_mode_class(mode, step);
    const int32_t octaves =
        (int32_t)wend_floor_div(low - wend_mode_cents(mode, base) + octave - 1, octave);
    return base + mode->octave * CLAMP(octaves, -3, 3);
}

// The note that leads by step to the next bar's bass, from the side on which the bass is now.
static int32_t approach(const PartNotes *part, int32_t from)
{
    const TuneMode *mode = &part->tune->mode;
    const int32_t to =
        placed_above(mode, part->tune->chords[part->bar[1].first_pulse].bass, LOWEST_BASS);
    const int32_t side = from < to ? -1 : 1;
    int32_t step = to + side;
    while (wend_mode_is_accidental(mode, step)) {
        step += side;
    }
    return to == from || step == from ? from : step;
}

static int32_t bass_step(const TuneMode *mode, const BandStroke *stroke)
{
    const TuneChord *chord = stroke->chord;
    const int32_t bass = placed_above(mode, chord->bass, LOWEST_BASS);
    const int32_t cents = wend_mode_cents(mode, bass);
    const int32_t fifth = chord->tones[MIN(2, chord->count - 1)];
    switch (stroke->opens_chord ? '1' : stroke->mark) {
    case '3':
        return placed_above(mode, chord->tones[MIN(1, chord->count - 1)], cents);
    case '5':
        return placed_above(mode, fifth, cents < 400 ? cents : cents - OCTAVE_CENTS + 100);
    case '8':
        return bass + mode->octave;
    default:
        return bass;
    }
}

void wend_part_bass(PartNotes *part)
{
    const TuneStyle *style = part->tune->spec.style;
    BandStroke strokes[MAX_BAR_SLOTS];
    const int32_t count = strokes_of(part, style->basses, style->busy_basses, DRAW_BASS, strokes);
    for (int32_t i = 0; i < count; i++) {
        const BandStroke *stroke = &strokes[i];
        int32_t step = bass_step(&part->tune->mode, stroke);
        const bool late = stroke->at >= wend_score_halfway(part->tune, part->bar) &&
                          stroke->at >= part->bar->at + part->bar->length - 3 * BEAT / 2;
        if (i == count - 1 && late && !stroke->opens_chord &&
            (stroke->mark == '>' || part->bar->ending != ENDING_NONE)) {
            step =
                approach(part, placed_above(&part->tune->mode, stroke->chord->bass, LOWEST_BASS));
        }
        wend_part_add(part, (TuneNote){stroke->at, stroke->length, step, 0,
                                       style->players[TUNE_BASS].velocity});
    }
}

// Every chord takes its tones from one octave, which lies under most of the melody. So each voice
// moves as little as it can. Returns the number of voices, which rise.
static int32_t voice_chord(const Tune *tune, const TuneChord *chord, bool ninth, int32_t *voices)
{
    const TuneMode *mode = &tune->mode;
    const StylePlayer *players = tune->spec.style->players;
    const int32_t octaves_below = players[TUNE_MELODY].octave - players[TUNE_CHORDS].octave - 1;
    const int32_t under_melody = tune->gamut.cents[tune->floor] + octaves_below * OCTAVE_CENTS + 50;
    const int32_t low = CLAMP(under_melody, 150, 650);
    int32_t count = 0;
    for (int32_t i = 0; i < chord->count + ninth; i++) {
        const int32_t tone = i < chord->count ? chord->tones[i] : chord->tones[0] + 1;
        const int32_t rise = wend_mode_cents(mode, tone) - wend_mode_cents(mode, chord->tones[0]);
        if (i == chord->count &&
            (rise < 170 || rise > 230 || wend_mode_in_chord(mode, chord, tone))) {
            break;
        }
        const int32_t step = placed_above(mode, tone, low + (i == chord->count ? 500 : 0));
        int32_t at = count++;
        for (; at > 0 && voices[at - 1] > step; at--) {
            voices[at] = voices[at - 1];
        }
        voices[at] = step;
    }
    return count;
}

void wend_part_chords(PartNotes *part)
{
    const TuneStyle *style = part->tune->spec.style;
    BandStroke strokes[MAX_BAR_SLOTS];
    const int32_t count = strokes_of(part, style->comps, style->busy_comps, DRAW_COMP, strokes);
    for (const BandStroke *stroke = strokes; stroke < strokes + count; stroke++) {
        int32_t voices[MAX_TUNE_CHORD_TONES + 1] = {0};
        const int32_t voice_count =
            voice_chord(part->tune, stroke->chord, stroke->mark == '9', voices);
        TuneNote note = {stroke->at, stroke->length, 0, 0, style->players[TUNE_CHORDS].velocity};
        if (stroke->mark == 'x' || stroke->mark == '9') {
            for (int32_t voice = 0; voice < voice_count; voice++) {
                note.step = voices[voice];
                wend_part_add(part, note);
            }
        } else {
            const int32_t voice = stroke->mark - '1';
            note.step = voices[voice % voice_count] + voice / voice_count * part->tune->mode.octave;
            wend_part_add(part, note);
        }
    }
}

// Keeps the notes in order of time.
static void add_hit(PartNotes *part, TuneNote hit)
{
    wend_part_add(part, hit);
    for (TuneNote *note = &part->notes[part->count - 1];
         note > part->notes && note[-1].at > note->at; note--) {
        const TuneNote later = note[-1];
        note[-1] = *note;
        *note = later;
    }
}

static void add_hits(PartNotes *part, int32_t key, const char *pattern)
{
    StyleSlot slots[MAX_BAR_SLOTS];
    const int32_t count = wend_pulse_fit(pattern, &part->tune->pulses[part->bar->first_pulse],
                                         part->bar->pulse_count, slots);
    for (const StyleSlot *slot = slots; slot < slots + count; slot++) {
        const int32_t stress = slot->mark == 'X' ? 20 : slot->mark == 'o' ? -26 : 0;
        if (!strchr("._", slot->mark)) {
            add_hit(part, (TuneNote){slot->at, slot->length, key, 0, DRUM_VELOCITY + stress});
        }
    }
}

// The first drum marks each chord of the last bar, and the crash the last of them.
static void end_drums(PartNotes *part)
{
    const TuneStyle *style = part->tune->spec.style;
    BandStroke strokes[MAX_BAR_SLOTS];
    const int32_t count = read_strokes(part, "x _ _ _ _ _ _", false, strokes);
    for (int32_t i = 0; i < count; i++) {
        TuneNote hit = {strokes[i].at, MIN(strokes[i].length, BEAT / 4), style->drums[0].key, 0,
                        DRUM_VELOCITY + 12};
        add_hit(part, hit);
        if (i == count - 1 && style->crash) {
            hit.step = style->crash;
            add_hit(part, hit);
        }
    }
}

// A fill ends each answer, and a crash follows it.
void wend_part_drums(PartNotes *part)
{
    const TuneStyle *style = part->tune->spec.style;
    if (!style->drums[0].key || part->energy < SUSTAINED_ENERGY) {
        return;
    }
    if (is_last(part)) {
        end_drums(part);
        return;
    }
    const bool sparse = part->energy < SPARSE_ENERGY;
    const bool fills = part->bar->ending == ENDING_FULL && !sparse;
    for (const StyleDrum *drum = style->drums; drum->key && !(sparse && drum == style->drums + 2);
         drum++) {
        add_hits(part, drum->key, fills ? drum->fill : is_busy(part) ? drum->busy : drum->plain);
    }
    if (style->crash && !sparse && part->bar->at > 0 && part->bar[-1].ending == ENDING_FULL) {
        add_hit(part, (TuneNote){part->bar->at, MIN(part->bar->length, BEAT / 4), style->crash, 0,
                                 DRUM_VELOCITY});
    }
}
