// A composed tune's notes, a bar at a time, at any energy. wend_tune_notes() describes them.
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

// energy.c
void wend_part_melody(PartNotes *part);

// band.c
void wend_part_bass(PartNotes *part);
void wend_part_chords(PartNotes *part);
void wend_part_drums(PartNotes *part);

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
