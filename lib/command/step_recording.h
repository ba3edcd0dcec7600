// The notes that one `record` collects, and the `steps` command that they become. Its memory is set
// aside when the command is parsed, so that the clock thread can do the rest.
#ifndef WEND_COMMAND_STEP_RECORDING_H
#define WEND_COMMAND_STEP_RECORDING_H

#include "command/command.h"

enum {
    MAX_RECORDED_CELLS = 1024,
    MAX_RECORDED_CHORD = 10,
};

// The notes that start at one point of the grid that keys are quantised to.
typedef struct RecordedChord {
    WrittenNote notes[MAX_RECORDED_CHORD]; // from low to high, without marks
    int32_t count;
    uint8_t velocity; // of the loudest
    double cells;     // the length of the longest
} RecordedChord;

struct StepRecording {
    RecordedChord *cells;
    int32_t capacity;
    PatternItem *items;
    Arena arena; // for the pattern, inside the batch's
    char *text;
    size_t text_size;
    Steps steps;
    Command command;
};

// The cells in a slot: sixteenth notes if it is a whole number of those, or else one.
int32_t wend_recorded_cells_in_slot(Tick rate);

// Null if there is no memory.
StepRecording *wend_step_recording_new(Arena *arena, int32_t capacity, const char *track);

// Adds a note to a cell, unless that is full or has it already.
void wend_step_recording_add(RecordedChord *cell, WrittenNote note, uint8_t velocity);

// How the cells become slots.
typedef struct RecordedLayout {
    int32_t slot_count;
    int32_t cells_in_slot;
    int32_t first_slot; // of the cells, which the steps begin with; they go round from there
    int32_t velocity;   // that needs no mark, or 0
} RecordedLayout;

// Fills in `command`, which sets the steps of the track that `record` names, and returns the steps
// within its text. Null if there is no note. It allocates nothing, and may be called once.
const char *wend_step_recording_finish(StepRecording *recording, const Command *record,
                                       RecordedLayout layout);

#endif
