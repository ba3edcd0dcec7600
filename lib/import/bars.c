// Bar lines, with a meter and a tempo for each bar.
#include "import/score.h"

#include "load/values.h"

enum {
    MAX_METER = 64,
    MAX_UNIT_LOGARITHM = 6,
    MAX_CLOSING_BARS = 4, // of rest, which a loop may need
    DEFAULT_BEAT_MICROSECONDS = 500000,
};

// A song's meter and tempo change only at bar lines. These go through the file's changes in order.
typedef struct Conductor {
    Score *score;
    size_t next_meter;
    size_t next_other;
    WendMeter meter;
    int32_t beat; // in microseconds
} Conductor;

static Tick length_of(WendMeter meter)
{
    return meter.count * WHOLE_NOTE / meter.unit;
}

// The meter of a bar that is cut to `length`. Its count is 0 if there is none.
static WendMeter meter_for(Tick length, int32_t unit)
{
    while (unit < MAX_METER && length % (WHOLE_NOTE / unit) != 0) {
        unit *= 2;
    }
    const Tick count = length / (WHOLE_NOTE / unit);
    const bool fits = length % (WHOLE_NOTE / unit) == 0 && count <= MAX_METER;
    return (WendMeter){fits ? (int32_t)count : 0, unit};
}

static WendMeter meter_at(Conductor *conductor, Tick start)
{
    Score *score = conductor->score;
    for (; conductor->next_meter < score->change_count; conductor->next_meter++) {
        const Change *change = &score->changes[conductor->next_meter];
        const int32_t count = change->value >> 8;
        const int32_t logarithm = change->value & 0xFF;
        if (change->tick >= start + length_of(conductor->meter)) {
            break;
        }
        if (change->kind != CHANGE_METER) {
            continue;
        }
        if (count < 1 || count > MAX_METER || logarithm > MAX_UNIT_LOGARITHM) {
            score->losses[LOSS_METER]++;
        } else if (change->tick <= start) {
            conductor->meter = (WendMeter){count, 1 << logarithm};
        } else {
            // A new meter starts a bar, or waits for the next if this one cannot be cut there.
            const WendMeter cut = meter_for(change->tick - start, conductor->meter.unit);
            score->losses[LOSS_METER] += cut.count == 0;
            return cut.count ? cut : conductor->meter;
        }
    }
    return conductor->meter;
}

// The mean tempo keeps each bar line at its time.
static void conduct(Conductor *conductor, Bar *bar, Tick end)
{
    Score *score = conductor->score;
    double total = 0;
    Tick at = bar->start;
    for (; conductor->next_other < score->change_count; conductor->next_other++) {
        const Change *change = &score->changes[conductor->next_other];
        if (change->tick >= end) {
            break;
        }
        if (change->kind == CHANGE_MARKER && !bar->marker.at) {
            bar->marker = change->text;
        } else if (change->kind == CHANGE_TEMPO && change->value != conductor->beat) {
            score->losses[LOSS_TEMPO] += change->tick > bar->start;
            total += (double)(change->tick - at) * conductor->beat;
            at = change->tick;
            conductor->beat = change->value;
        }
    }
    total += (double)(end - at) * conductor->beat;
    const double bpm = 60e6 * (double)(end - bar->start) / fmax(total, 1);
    score->losses[LOSS_TEMPO_RANGE] += bpm < MIN_BPM || bpm > MAX_BPM;
    // Microseconds cannot say most whole tempos exactly.
    const double plain = fabs(bpm - round(bpm)) * 60e6 < bpm * bpm ? round(bpm) : bpm;
    bar->tempo = (Tempo)lround(CLAMP(plain, MIN_BPM, MAX_BPM) * ONE_BPM);
}

void wend_import_bars(Score *score)
{
    Tick music_end = 0;
    for (const PlayedNote *note = score->notes; note < score->notes + score->note_count; note++) {
        music_end = MAX(music_end, wend_firm_end(note->start, note->end));
    }
    Conductor conductor = {.score = score, .meter = {4, 4}, .beat = DEFAULT_BEAT_MICROSECONDS};
    Bar *bars = PARSER_NEW(&score->parser, Bar, MAX_IMPORT_BARS + 1);
    int32_t count = 0;
    for (; bars && count < MAX_IMPORT_BARS; count++) {
        Bar *bar = &bars[count];
        const Tick rest = score->file_end - bar->start;
        const Tick last_length = length_of(conductor.meter);
        if (bar->start >= music_end &&
            (rest <= 0 || rest % last_length != 0 || rest > MAX_CLOSING_BARS * last_length)) {
            break;
        }
        bar->meter = meter_at(&conductor, bar->start);
        bar[1].start = bar->start + length_of(bar->meter);
        conduct(&conductor, bar, bar[1].start);
        score->meter_changes |=
            bar->meter.count != bars->meter.count || bar->meter.unit != bars->meter.unit;
    }
    if (bars && bars[count].start < music_end) {
        wend_import_say(score, WEND_ERROR_INPUT, "past the limit of %d bars", MAX_IMPORT_BARS);
    }
    score->bars = bars;
    score->bar_count = count;
}
