// The packed recordings of the note cache.
#include "audio/note_recording.h"
#include "base/random.h"
#include "support/suite.h"

enum {
    BLOCKS = 1000,
};

// Noise that falls from twice full scale to nothing. Every third block differs between its sides.
static Block noise_at(int index)
{
    const float level = index < BLOCKS - 10 ? 2 * exp2f((float)-index / 30) : 0;
    Block block;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const uint32_t draw = wend_random_below(wend_hash((uint64_t)index, (uint64_t)i), 1000001);
        block.left[i] = level * ((float)draw / 500000 - 1);
        block.right[i] = index % 3 ? block.left[i] : -block.left[i] / 7;
    }
    return block;
}

START_TEST(a_recording_gives_back_its_samples_in_less_than_half_the_room)
{
    NoteRecording recording = {0};
    for (int index = 0; index < BLOCKS; index++) {
        const Block block = noise_at(index);
        ck_assert(wend_note_recording_append(&recording, &block));
        if (index % 300 == 0) { // a held note is recorded in several goes
            wend_note_recording_trim(&recording);
        }
    }
    ck_assert_uint_lt(wend_note_recording_trim(&recording), BLOCKS * sizeof(Block) / 2);

    float error = 0;
    for (RecordingCursor cursor = {0}; cursor.block < BLOCKS;) {
        Block difference = noise_at(cursor.block);
        wend_block_ramp(&difference, -1, -1);
        wend_note_recording_play(&recording, &cursor, &difference);
        error = fmaxf(error, wend_block_peak(&difference));
    }
    ck_assert_double_lt(20 * log10f(error), -130);
    wend_note_recording_free(&recording);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("note_recording");
    tcase_add_test(tests, a_recording_gives_back_its_samples_in_less_than_half_the_room);
    Suite *suite = suite_create("note_recording");
    suite_add_tcase(suite, tests);
    return suite;
}
