// The list into which the melody and the band write a bar's notes.
#ifndef WEND_COMPOSE_PARTS_H
#define WEND_COMPOSE_PARTS_H

#include "compose/score.h"

#include "base/macros.h"

// One part's notes in one bar.
typedef struct PartNotes {
    const Tune *tune;
    const TuneBar *bar;
    int32_t energy;
    TuneNote *notes;
    int32_t count;
} PartNotes;

// Adds a note, whose velocity is then shaped by the meter and the energy.
static inline void wend_part_add(PartNotes *part, TuneNote note)
{
    static const int32_t by_accent[] = {-12, -8, -2, 3, 8};
    note.velocity += by_accent[wend_score_accent(part->tune, part->bar, note.at)];
    note.velocity = note.velocity * (150 + part->energy) / (150 + USUAL_ENERGY);
    note.velocity = CLAMP(note.velocity, 1, 127);
    if (part->count < MAX_PART_NOTES) {
        part->notes[part->count++] = note;
    }
}

#endif
