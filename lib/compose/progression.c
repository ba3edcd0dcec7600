#include "compose/progression.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <string.h>

// The numerals of a bar's two halves.
typedef struct BarNumerals {
    int32_t first, second;
} BarNumerals;

enum {
    TONIC = 0,
    DOMINANT = 4,
};

// Reads a Roman numeral of either case, and the spaces after it.
static int32_t read_numeral(const char **text)
{
    int32_t value = 0;
    for (; (**text | 0x20) == 'i' || (**text | 0x20) == 'v'; ++*text) {
        value = (**text | 0x20) == 'v' ? 5 - value : value + 1;
    }
    *text += strspn(*text, " ");
    return value - 1;
}

// One bar of a text such as "I | IV V".
static BarNumerals read_bar(const char *text, int32_t bar)
{
    for (; bar > 0; bar--) {
        text = strchr(text, '|') + 2;
    }
    const int32_t first = read_numeral(&text);
    return (BarNumerals){first, *text && *text != '|' ? read_numeral(&text) : first};
}

// Whether a phrase ends on the tonic chord.
static bool closes(const HarmonicPlan *plan, int32_t phrase)
{
    return phrase == plan->form.count - 1 ||
           (wend_form_answers(&plan->form, phrase) &&
            wend_draw_percent(wend_draw(plan->seed, DRAW_CLOSE, phrase), plan->style->closes));
}

// A letter's four bars, which end open. Any but A may start away from the tonic.
static const char *progression_of(const HarmonicPlan *plan, int32_t letter)
{
    const TuneStyle *style = plan->style;
    return wend_style_draw(letter ? style->bridges : style->progressions,
                           wend_draw(plan->seed, DRAW_PROGRESSION, letter));
}

// The two bars that close a letter. Most tunes close all their parts in the same way.
static const char *cadence_of(const HarmonicPlan *plan, int32_t letter)
{
    const bool rhymes = wend_draw_percent(wend_draw(plan->seed, DRAW_CADENCE, -1), 85);
    return wend_style_draw(plan->style->cadences,
                           wend_draw(plan->seed, DRAW_CADENCE, rhymes ? 0 : letter));
}

static BarNumerals bar_numerals(const HarmonicPlan *plan, int32_t phrase, int32_t bar, int32_t bars)
{
    const int32_t letter = plan->form.phrases[phrase].letter;
    const int32_t left = bars - 1 - bar;
    if (bars <= 2 && left == 0) { // no room for two bars of cadence
        const bool closed = closes(plan, phrase);
        const int32_t opening = read_bar(progression_of(plan, letter), 0).first;
        return (BarNumerals){bars == 1 ? opening : DOMINANT, closed ? TONIC : DOMINANT};
    }
    if (bars <= 2 || left >= 2) {
        return read_bar(progression_of(plan, letter), bar % 4);
    }
    // A later letter may ask as the first did, and an answer may keep all but its last bar.
    const bool rhymes = wend_draw_percent(wend_draw(plan->seed, DRAW_RHYME, 0), 18);
    const char *question = progression_of(plan, rhymes && plan->style->closes > 50 ? 0 : letter);
    if (!closes(plan, phrase)) {
        return read_bar(question, 3 - left);
    }
    if (plan->meter.count % 2 == 0 && wend_draw_percent(wend_draw(plan->seed, DRAW_CLOSE, -1), 4)) {
        return left ? read_bar(question, 2) : (BarNumerals){DOMINANT, TONIC};
    }
    return read_bar(cadence_of(plan, letter), 1 - left);
}

int32_t wend_progression_numeral(const HarmonicPlan *plan, Tick at, Tick *until)
{
    const Tick length = wend_pulse_bar_length(&plan->meter);
    const Tick in_phrase = wend_floor_mod(at, plan->phrase);
    const Tick phrase = wend_floor_mod(wend_floor_div(at, plan->phrase), plan->form.count);
    const int32_t bar = (int32_t)(in_phrase / length);
    const int32_t bars = (int32_t)((plan->phrase + length - 1) / length);
    const BarNumerals numerals = bar_numerals(plan, (int32_t)phrase, bar, bars);

    // A bar too short for two chords keeps its first, but in a cadence its second.
    const Tick end = MIN((bar + 1) * length, plan->phrase);
    const Tick middle =
        bar * length + (Tick)wend_pulse_halfway(plan->meter.count) * plan->meter.length;
    const Tick half = middle < end && plan->meter.count > 1 ? middle : bar < bars - 2 ? end : 0;
    const bool early = in_phrase < half && numerals.first != numerals.second;
    if (until) {
        *until = at - in_phrase + (early ? half : end);
    }
    return early ? numerals.first : numerals.second;
}

HarmonicPlan wend_progression_auto(uint64_t seed, int32_t meter_count, int32_t meter_unit)
{
    HarmonicPlan plan = {
        .style = wend_style_at(0),
        .seed = seed,
        .meter = wend_pulse_meter(meter_count, meter_unit, true),
    };
    plan.phrase = 4 * (Tick)wend_pulse_bar_length(&plan.meter);
    wend_form_read(&plan.form, "AABA", 4);
    return plan;
}
