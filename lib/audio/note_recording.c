// A block is the sum of one to four rows of 16-bit samples, each with a scale of its own. A loud
// channel has a second row, which holds what the first one rounded off.
#include "audio/note_recording.h"

#include "base/macros.h"

#include <stdlib.h>

#define LARGEST_STEP 0x1p-21F

enum {
    FIRST_ROWS = 256,
    MOST_ROWS_PER_BLOCK = 4,
    CACHE_LINE = 64,
};

typedef enum RowChannels {
    ROW_LEFT,
    ROW_RIGHT,
    ROW_BOTH,
} RowChannels;

typedef struct PackedRow {
    int16_t samples[BLOCK_FRAMES];
    float scale;
    uint8_t channels;
    bool ends_block;
} PackedRow;

// Leaves in `samples` what the row does not hold.
static void pack_row(PackedRow *restrict row, float *restrict samples, RowChannels channels)
{
    const float scale = MAX(wend_channel_peak(samples) / (INT16_MAX - 1), 0x1p-40F);
    const float inverse = 1 / scale;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        // The offset makes it positive, so that the conversion rounds to the nearest.
        const int32_t step = (int32_t)(samples[i] * inverse + 32768.5F) - 32768;
        row->samples[i] = (int16_t)step;
        samples[i] -= (float)step * scale;
    }
    row->scale = scale;
    row->channels = (uint8_t)channels;
    row->ends_block = false;
}

static void pack_channel(NoteRecording *recording, float *samples, RowChannels channels)
{
    PackedRow *row = &recording->rows[recording->row_count++];
    pack_row(row, samples, channels);
    if (row->scale > LARGEST_STEP) {
        pack_row(&recording->rows[recording->row_count++], samples, channels);
    }
}

static bool is_mono(const Block *block)
{
    int differences = 0;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        differences += block->left[i] != block->right[i];
    }
    return differences == 0;
}

static bool resize(NoteRecording *recording, int32_t capacity)
{
    PackedRow *rows = realloc(recording->rows, (size_t)capacity * sizeof *rows);
    if (rows) {
        recording->rows = rows;
        recording->capacity = capacity;
    }
    return rows != NULL;
}

bool wend_note_recording_append(NoteRecording *recording, const Block *block)
{
    if (recording->row_count + MOST_ROWS_PER_BLOCK > recording->capacity &&
        !resize(recording, MAX(2 * recording->capacity, FIRST_ROWS))) {
        return false;
    }
    Block rest = *block;
    if (is_mono(block)) {
        pack_channel(recording, rest.left, ROW_BOTH);
    } else {
        pack_channel(recording, rest.left, ROW_LEFT);
        pack_channel(recording, rest.right, ROW_RIGHT);
    }
    recording->rows[recording->row_count - 1].ends_block = true;
    recording->block_count++;
    return true;
}

size_t wend_note_recording_trim(NoteRecording *recording)
{
    if (recording->row_count < recording->capacity) {
        resize(recording, recording->row_count);
    }
    return (size_t)recording->row_count * sizeof(PackedRow);
}

void wend_note_recording_free(NoteRecording *recording)
{
    free(recording->rows);
}

static void add_to_one(float *restrict sum, const PackedRow *restrict row)
{
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        sum[i] += (float)row->samples[i] * row->scale;
    }
}

static void add_to_both(Block *restrict sum, const PackedRow *restrict row)
{
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float sample = (float)row->samples[i] * row->scale;
        sum->left[i] += sample;
        sum->right[i] += sample;
    }
}

// The processor's own prefetching cannot keep up with so many recordings at once.
static void prefetch(const PackedRow *rows, int32_t count)
{
#ifdef __GNUC__
    for (size_t offset = 0; offset < (size_t)count * sizeof *rows; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)rows + offset);
    }
#else
    (void)rows;
    (void)count;
#endif
}

void wend_note_recording_play(const NoteRecording *recording, RecordingCursor *cursor, Block *sum)
{
    const int32_t first = cursor->row;
    const PackedRow *row = NULL;
    do {
        row = &recording->rows[cursor->row++];
        if (row->channels == ROW_BOTH) {
            add_to_both(sum, row);
        } else {
            add_to_one(row->channels == ROW_LEFT ? sum->left : sum->right, row);
        }
    } while (!row->ends_block);
    cursor->block++;
    prefetch(row + 1, MIN(cursor->row - first + 1, recording->row_count - cursor->row));
}
