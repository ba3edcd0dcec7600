// What the fuzz targets share. A check that fails aborts, which is how libFuzzer hears of it.
#ifndef TESTS_FUZZ_TRIAL_H
#define TESTS_FUZZ_TRIAL_H

#include <wend/wend.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : trial_fail(#condition, __FILE__, __LINE__))
_Noreturn void trial_fail(const char *condition, const char *file, int line);

// A terminated copy, which the caller frees.
char *trial_string(const uint8_t *data, size_t size);

// Checks that a refusal came with its reason, empties the list, and says whether all went well.
bool trial_accepted(WendStatus status, WendDiagnostics *diagnostics);

// Songs may name the files of a scratch folder and no others. These are in it: band.yaml, which
// uses most of what a song can, duo.yaml, tuning.scl and loop.wav, which lasts two seconds.
const char *trial_path(const char *name);
void trial_write(const char *name, const void *bytes, size_t length);
extern const WendSongOptions trial_options;

// Null if it is refused. The caller releases it.
WendSong *trial_song(const char *text, size_t length);

// band.yaml, which is never released.
WendSong *trial_band(void);

// An engine that ends after a few bars. The script is left out if it is refused.
WendEngine *trial_engine(WendSong *song, const char *script, size_t length);

// Plays it to its end, checks each event, and frees it. Returns a hash of the notes, or 0 if there
// were too many to hear out. Before each block it sends one of the lines of `live`, if any is left.
// For the line `save` it saves the game and restores it.
uint64_t trial_play(WendEngine *engine, double block_seconds, const char *live);

// Checks the song, plays it, and makes sure that the size of a block changes no note.
void trial_perform(WendSong *song, const char *script, size_t length);

#endif
