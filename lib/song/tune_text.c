#include "song/tune_text.h"

#include "base/macros.h"
#include "compose/phrase_rules.h"

#include <stdlib.h>

typedef struct BarText {
    FILE *out;
    TuneNote notes[MAX_PART_NOTES];
    int32_t count;
    int32_t next;    // the first that has not been written
    Tick held_until; // the end of the last that has
} BarText;

// The longest equal share of a span at which all of its notes start and end.
static Tick share_of(const BarText *bar, Tick start, Tick length)
{
    Tick share = wend_common_divisor(length, CLAMP(bar->held_until - start, 0, length));
    for (int32_t i = bar->next; i < bar->count && bar->notes[i].at < start + length; i++) {
        const Tick at = bar->notes[i].at - start;
        share = wend_common_divisor(share, at);
        share = wend_common_divisor(share, MIN(at + bar->notes[i].length, length));
    }
    return share;
}

static void put_item(BarText *bar, Tick at)
{
    const int32_t first = bar->next;
    for (; bar->next < bar->count && bar->notes[bar->next].at == at; bar->next++) {
        const TuneNote *note = &bar->notes[bar->next];
        fprintf(bar->out, "%s%d%.*s", bar->next > first ? "+" : "", note->step, abs(note->sharps),
                note->sharps > 0 ? "##" : "bb");
        bar->held_until = at + note->length;
    }
    if (bar->next == first) {
        fputc(bar->held_until > at ? '_' : '.', bar->out);
    }
}

// Groups nest as beams do: (0 (1 2)) is an eighth and two sixteenths.
static void put_span(BarText *bar, Tick start, Tick length)
{
    const Tick shares = length / share_of(bar, start, length);
    if (shares == 1) {
        put_item(bar, start);
        return;
    }
    const Tick parts = shares % 3 == 0 ? 3 : shares % 2 == 0 ? 2 : shares;
    for (Tick part = 0; part < parts; part++) {
        fputc(part ? ' ' : '(', bar->out);
        put_span(bar, start + part * length / parts, length / parts);
    }
    fputc(')', bar->out);
}

void wend_tune_write_phrase(FILE *out, const TuneText *text, int32_t phrase)
{
    const Tune *tune = text->tune;
    const Tick slot = wend_tune_slot(tune);
    BarText bar = {.out = out};
    for (int32_t i = 0; i < tune->phrase_bars; i++) {
        const int32_t number = phrase * tune->phrase_bars + i;
        bar.count = wend_tune_notes(tune, text->part, number, text->energy, bar.notes);
        bar.next = 0;
        for (int32_t note = 0; text->respell && note < bar.count; note++) {
            text->respell(text->user, &bar.notes[note]);
        }
        for (Tick at = 0; at < tune->bars[number].length; at += slot) {
            fputs(at ? " " : i ? " | " : "", out);
            put_span(&bar, tune->bars[number].at + at, slot);
        }
    }
}

NoteValueText wend_note_value_text(Tick length)
{
    const Tick unit = wend_common_divisor(length, WHOLE_NOTE);
    NoteValueText value;
    snprintf(value.text, sizeof value.text, "%lld/%lld", (long long)(length / unit),
             (long long)(WHOLE_NOTE / unit));
    return value;
}
