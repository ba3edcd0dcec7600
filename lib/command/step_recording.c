#include "command/step_recording.h"

#include "base/text_buffer.h"

#include <stdio.h>
#include <string.h>

#define SIXTEENTH (BEAT / 4)

enum {
    LONGEST_NOTE_TEXT = sizeof "+-9999##v127",
};

int32_t wend_recorded_cells_in_slot(Tick rate)
{
    return rate % SIXTEENTH == 0 ? (int32_t)(rate / SIXTEENTH) : 1;
}

StepRecording *wend_step_recording_new(Arena *arena, int32_t capacity, const char *track)
{
    const size_t items = (size_t)capacity * MAX_RECORDED_CHORD;
    StepRecording *recording = ARENA_NEW(arena, StepRecording, 1);
    if (!recording) {
        return NULL;
    }
    recording->capacity = capacity;
    recording->cells = ARENA_NEW(arena, RecordedChord, capacity);
    recording->items = ARENA_NEW(arena, PatternItem, items);
    recording->text_size = sizeof "steps \"\" " + strlen(track) + items * LONGEST_NOTE_TEXT;
    recording->text = ARENA_NEW(arena, char, recording->text_size);
    const bool ready =
        recording->cells && recording->items && recording->text &&
        wend_arena_nest(&recording->arena, arena, wend_pattern_most_bytes(items, (size_t)capacity));
    return ready ? recording : NULL;
}

void wend_step_recording_add(RecordedChord *cell, WrittenNote note, uint8_t velocity)
{
    int32_t place = 0;
    while (place < cell->count && wend_written_compare(&cell->notes[place], &note) < 0) {
        place++;
    }
    cell->velocity = MAX(cell->velocity, velocity);
    if (cell->count < MAX_RECORDED_CHORD &&
        (place == cell->count || wend_written_compare(&cell->notes[place], &note) != 0)) {
        memmove(&cell->notes[place + 1], &cell->notes[place],
                (size_t)(cell->count++ - place) * sizeof note);
        cell->notes[place] = note;
    }
}

// Writes the text of the steps and their items side by side, so that the two agree.
typedef struct RecordingWriter {
    TextBuffer text;
    PatternItem *item; // the next
    int32_t velocity;
    double cells_left; // of the chord that is held
    bool has_notes;
} RecordingWriter;

static void put_number(RecordingWriter *writer, const char *prefix, int number)
{
    char text[LONGEST_NOTE_TEXT];
    snprintf(text, sizeof text, "%s%d", prefix, number);
    put(&writer->text, text);
}

static void put_chord(RecordingWriter *writer, const RecordedChord *chord, PatternItem place)
{
    const uint8_t velocity = chord->velocity == writer->velocity ? 0 : chord->velocity;
    for (int32_t i = 0; i < chord->count; i++) {
        const WrittenNote *note = &chord->notes[i];
        put(&writer->text, i ? "+" : "");
        if (note->fixed) {
            char name[WEND_NOTE_NAME_SIZE];
            wend_pitch_name(note->pitch, name);
            put(&writer->text, name);
        } else {
            put_number(writer, "", note->step);
            put(&writer->text, note->pitch.key > 0 ? "#" : note->pitch.key < 0 ? "b" : "");
        }
        place.kind = i ? ITEM_CHORD_NOTE : ITEM_NOTE;
        place.written = *note;
        place.written.velocity = velocity;
        *writer->item++ = place;
    }
    if (velocity) {
        put_number(writer, "v", velocity);
    }
    writer->cells_left = chord->cells;
    writer->has_notes = true;
}

// A slot is shared only as finely as the notes that start in it need. A note is held through each
// share that it fills at least half of.
static void put_slot(RecordingWriter *writer, const RecordedChord *cells, int32_t count,
                     int64_t slot)
{
    int32_t share = count;
    for (int32_t i = 0; i < count; i++) {
        share = cells[i].count ? (int32_t)wend_common_divisor(share, i) : share;
    }
    put(&writer->text, share < count ? " (" : " ");
    for (int32_t i = 0; i < count; i += share) {
        PatternItem place = {.written.percent = ALWAYS,
                             .start = slot * ONE_SLOT + i * ONE_SLOT / count,
                             .end = slot * ONE_SLOT + (i + share) * ONE_SLOT / count};
        put(&writer->text, i ? " " : "");
        if (cells[i].count) {
            put_chord(writer, &cells[i], place);
        } else {
            place.kind = writer->cells_left >= share / 2.0 ? ITEM_HOLD : ITEM_REST;
            writer->cells_left = place.kind == ITEM_HOLD ? writer->cells_left : 0;
            put(&writer->text, place.kind == ITEM_HOLD ? "_" : ".");
            *writer->item++ = place;
        }
        writer->cells_left -= share;
    }
    put(&writer->text, share < count ? ")" : "");
}

const char *wend_step_recording_finish(StepRecording *recording, const Command *record,
                                       RecordedLayout layout)
{
    RecordingWriter writer = {.text = output_to(recording->text, recording->text_size),
                              .item = recording->items,
                              .velocity = layout.velocity};
    const char *name = record->song->tracks[record->target].info.name;
    const char *quote = strpbrk(name, " \t#") ? "\"" : "";
    put(&writer.text, "steps ");
    put(&writer.text, quote);
    put(&writer.text, name);
    put(&writer.text, quote);
    const char *steps = recording->text + writer.text.length + 1;
    for (int32_t slot = 0; slot < layout.slot_count; slot++) {
        const ptrdiff_t from = (layout.first_slot + slot) % layout.slot_count;
        put_slot(&writer, &recording->cells[from * layout.cells_in_slot], layout.cells_in_slot,
                 slot);
    }
    if (!writer.has_notes) {
        return NULL;
    }
    recording->steps.pattern = wend_pattern_new_in_place(&recording->arena, recording->items,
                                                         (size_t)(writer.item - recording->items),
                                                         (uint32_t)layout.slot_count);
    recording->command = (Command){.verb = VERB_STEPS,
                                   .target = record->target,
                                   .song = record->song,
                                   .batch = record->batch,
                                   .text = recording->text,
                                   .original = &recording->command,
                                   .steps = &recording->steps};
    return steps;
}
