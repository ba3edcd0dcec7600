// Turns people's tunes into what the composer would tell the idiom of each of their notes, so that
// fitting and composing share one definition of that. fit.py writes its input and reads its output.
#include "base/macros.h"
#include "compose/context.h"
#include "compose/layout.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BARS = 16,
    TICKS = BEAT / 48, // in one of the input's
    FAR = 99,
};

static int32_t next(void)
{
    int32_t value = 0;
    if (fread(&value, sizeof(value), 1, stdin) != 1) {
        exit(EXIT_SUCCESS);
    }
    return value;
}

static void put(int32_t value)
{
    fwrite(&(int16_t){(int16_t)value}, sizeof(int16_t), 1, stdout);
}

static void read_spec(TuneSpec *spec, WendScale *scale)
{
    int32_t semitones[LETTERS];
    for (int32_t i = 0; i < LETTERS; i++) {
        semitones[i] = next();
    }
    wend_scale_init_semitones(scale, (Pitch){0}, semitones, LETTERS);
    *spec = (TuneSpec){.style = wend_style_at(0), .scale = scale, .has_range = true};
    int32_t *fields[] = {&spec->meter_count, &spec->meter_unit, &spec->lowest, &spec->highest};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        *fields[i] = next();
    }
    for (; spec->form.count < BARS / 4; spec->form.count++) {
        spec->form.phrases[spec->form.count].letter = (uint8_t)next();
    }
}

static void read_bar(Tune *tune, TuneBar *bar, int16_t *heights)
{
    const int32_t first_root = next();
    const int32_t second_root = next();
    for (int32_t i = 0; i < bar->pulse_count; i++) {
        const bool early = i < wend_pulse_halfway(bar->pulse_count);
        tune->roots[bar->first_pulse + i] = (uint8_t)(early ? first_root : second_root);
    }
    bar->development = (Development)next();
    bar->model = next();
    bar->first_note = tune->note_count;
    bar->note_count = next();
    for (int32_t i = 0; i < bar->note_count; i++) {
        MelodyNote *note = &tune->notes[tune->note_count];
        note->at = bar->at + next() * TICKS;
        note->length = next() * TICKS;
        heights[tune->note_count++] = (int16_t)next();
        note->role = next() ? ROLE_FINAL : ROLE_ORDINARY;
        note->model = (int16_t)next();
        note->imitation = note->model == NO_MODEL ? IMITATE_NOTHING : IMITATE_COPY;
    }
}

static void write_example(const Tune *tune, const TuneBar *bar, int32_t note,
                          const int16_t *heights)
{
    NoteContext context;
    LineContext line;
    wend_note_context_init(&context, tune, bar, note);
    wend_line_context_init(&line, &context, heights);
    const int32_t head[] = {context.facts.count + line.facts.count,
                            line.facts.next_row,
                            (int32_t)tune->seed,
                            (int32_t)(bar - tune->bars),
                            line.height,
                            context.root,
                            context.floor,
                            context.top,
                            heights[note]};
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        put(head[i]);
    }
    for (int32_t i = 0; i < IDIOM_TARGETS; i++) {
        put(CLAMP(line.targets[i] - line.height, -FAR, FAR));
    }
    fwrite(context.facts.rows, sizeof(int16_t), (size_t)context.facts.count, stdout);
    fwrite(line.facts.rows, sizeof(int16_t), (size_t)line.facts.count, stdout);
}

int main(void)
{
    static Tune tune;
    for (uint64_t number = 0;; number++) {
        TuneSpec spec;
        WendScale scale;
        int16_t heights[MAX_TUNE_NOTES];
        read_spec(&spec, &scale);
        wend_layout(&tune, &spec, number);
        tune.taste.repertoire = (Repertoire)next();
        int32_t *fields[] = {&tune.taste.leaps, &tune.taste.repeats, &tune.taste.gaps};
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            *fields[i] = next();
        }
        tune.floor = tune.note_count = 0;
        tune.peak = tune.gamut.count - 1;
        for (int32_t bar = 0; bar < BARS; bar++) {
            read_bar(&tune, &tune.bars[bar], heights);
        }
        wend_layout_notes(&tune);
        for (const TuneBar *bar = tune.bars; bar < tune.bars + BARS; bar++) {
            for (int32_t i = bar->first_note; i < bar->first_note + bar->note_count; i++) {
                if (!wend_score_is_fixed(&tune.notes[i])) {
                    write_example(&tune, bar, i, heights);
                }
            }
        }
    }
}
