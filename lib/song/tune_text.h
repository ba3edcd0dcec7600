// A composed tune's notes in step notation.
#ifndef WEND_SONG_TUNE_TEXT_H
#define WEND_SONG_TUNE_TEXT_H

#include "song/tune_rules.h"

#include <stdio.h>

// Changes a note before it is written.
typedef void (*TuneNoteFunc)(const void *user, TuneNote *note);

typedef struct TuneText {
    const Tune *tune;
    TunePart part; // not the drums
    int32_t energy;
    TuneNoteFunc respell; // or null
    const void *user;
} TuneText;

// Writes one phrase, with bar lines, in slots of wend_tune_slot(). It leaves out the velocities.
void wend_tune_write_phrase(FILE *out, const TuneText *text, int32_t phrase);

// A length as a fraction of a whole note, such as 3/8.
typedef struct NoteValueText {
    char text[48];
} NoteValueText;
NoteValueText wend_note_value_text(Tick length);

#endif
